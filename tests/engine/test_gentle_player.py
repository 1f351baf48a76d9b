"""One player plays gently while the others are fined."""

from engine import Game, format_line, parse_line

DEAL = "deal 7H 9S 2C 4D"


def fined(lines):
    game = Game(("Ann", "Bo", "Cy"))
    for line in lines.split("; "):
        assert format_line(parse_line(line)) == line
        game, _ = game.apply(parse_line(line))
    return [(fine.player, fine.reason) for fine in game.receipt.fines if fine.chips and fine.reason != "cards_left"]


def test_it_lasts_from_round_to_round():
    assert fined(f"gently Bo; {DEAL}; out Ann; {DEAL}; draw; draw; draw") == [("Cy", "pass"), ("Ann", "pass")]


def test_it_begins_and_ends_in_mid_round_and_leaves_earlier_fines():
    laps = "draw; draw; draw"
    passes = [name for name, _ in fined(f"{DEAL}; {laps}; gently Bo; {laps}; strictly Bo; {laps}")]
    assert (passes.count("Ann"), passes.count("Bo")) == (3, 2)


def test_a_king_still_held_is_forgiven_too_unless_the_round_was_already_scored():
    ending = f"{DEAL}; play 6S N; draw; play 5H N; draw; hand Bo 1; out Cy; show Bo KS"
    assert fined(f"gently Bo; {ending}") == []
    assert fined(f"{ending}; gently Bo; pot 5") == [("Bo", "withheld_king")]
