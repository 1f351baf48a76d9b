"""Records as a parent types them."""

import pytest

from engine import Refusal, format_line, parse_line, read_record, write_record
from engine.actions import Join, Play, SetTurn, Show
from engine.cards import DECK
from engine.piles import Pile
from engine.record.record import replay

CLEAN = """players: Ann, Bo, Cy
target: 500
deal JS 4S QC 8H
play 10H N
play KH NE
move S NE
draw
hand Bo 2
hand Cy 1
turn Bo
out Ann
show Bo AS 3D
show Cy 2C
join Di
result Ann 12, Bo 3
"""


def outcome(text):
    return [said.event.to_json() for said in replay(text)]


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        *(("Bo, Cy", f"Bo{between}Cy") for between in (" & ", "&", " and ", ", and ", ", & ", " + ", " AND ")),
        ("Ann, Bo, Cy", "Ann and Bo and Cy"),
        *(("10H", card) for card in ("10❤️", "10 ♥", "10 ❤️", "10 H", "ten of hearts", "the Ten of Hearts", "10 of ♥")),
        ("10H N", "10 hearts on the north pile"),
        ("KH NE", "king of hearts to the north-east corner"),
        ("JS 4S QC 8H", "jack of spades, 4 ♠, Q C and eight of hearts"),
        ("move S NE", "Move the south pile onto north east"),
        ("Bo AS 3D", "Bo: ace of spades and three of diamonds"),
        ("Bo AS 3D", "Bo A ♠, 3 ♦"),
        ("hand Bo 2", "Hand: Bo: 2"),
        ("\n", ".\n"),
        ("\n", ". # and then\n"),
        ("draw", "Draw!"),
        ("\nplay", "\n- play"),
        ("\nturn", "\n12. Turn"),
        ("\ndeal", "\n\nRound 1:\n-------\ndeal"),
        ("result Ann 12, Bo 3", "Result: Ann: 12, Bo: 3"),
        ("result Ann 12, Bo 3", "Result: Ann:12 Bo:3."),
        ("Ann 12, Bo 3", "Ann = 12 and Bo = 3"),
        ("Ann 12, Bo 3", "Ann - 12 points, Bo - 3 points"),
        ("Ann 12, Bo 3", '"Ann": 12, "Bo": 3'),
        *(
            ("players", f"{title}\n\nplayers")
            for title in (
                "Sunday at home",
                "Game night: Friday",
                "KINGS IN THE CORNER\n=====\nDate: 25/12/2026, 19:30",
                "Family night at Nan's",
                'Scores, as played on the 12" table',
                "Game: 3",
                "End of the holidays",
                "🎄",
            )
        ),
    ],
)
def test_everyday_wording_gives_the_same_game(clean, typed):
    assert clean in CLEAN
    assert outcome(CLEAN.replace(clean, typed)) == outcome(CLEAN)
    assert write_record(read_record(CLEAN.replace(clean, typed))) == write_record(read_record(CLEAN))


RANKS = "ace two three four five six seven eight nine ten jack queen king"
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def test_every_card_can_be_spelt_out_on_every_pile():
    for card in DECK:
        for pile in Pile:
            for typed in (f"{RANKS.split()[card.rank - 1]} of {SUITS[card.suit]}", f"{str(card)[:-1]} {card.suit}"):
                assert parse_line(f"Play {typed} {pile}.") == Play(card, pile)


@pytest.mark.parametrize(
    "line",
    [
        *("traget: 50", "target 50", "Target: fifty", "Goal: 50", "First to 50", "king value 25", "Ante = 2"),
        *("Family rules", "rule: family", "Preset: classic", "deal 7H 9S 2C", "result Ann 5", "x" * 3000),
    ],
    ids=lambda line: line[:20],
)
def test_a_mistyped_rule_or_play_on_top_is_not_passed_over_as_a_title(line):
    with pytest.raises(Refusal, match="line 1: "):
        outcome(f"{line}\nplayers: Ann, Bo")


@pytest.mark.parametrize(
    ("record", "players"),
    [
        ("players: Ann & Bo", ("Ann", "Bo")),
        ("players: Mum & Dad, Bo", ("Mum & Dad", "Bo")),
        ("players: Mum & Dad, Ann & Bo", ("Mum & Dad", "Ann & Bo")),
        ('players: Bo, "Mum & Dad"', ("Bo", "Mum & Dad")),
        ("players: Bo, Mum & Dad\nresult mum & dad 4", ("Bo", "Mum & Dad")),
        ("players: Bo, Mum & Dad\n# Mum & Dad were late", ("Bo", "Mum", "Dad")),
        ("players: Bo, Nan.\nresult Nan. 4", ("Bo", "Nan.")),
        ("players: Bo, M&M", ("Bo", "M&M")),
        ("players: Bo, +", ("Bo", "+")),
        ("players: Ann B., Ann C.\nresult Ann B. 3, Ann C. 4.", ("Ann B.", "Ann C.")),
        ("players: Nan., Bo Jr.\ndeal 7H 9S 2C 4D\nturn Bo Jr.\nturn Nan.", ("Nan.", "Bo Jr.")),
    ],
)
def test_who_is_seated(record, players):
    assert read_record(record).game.players == players


def test_a_player_named_like_a_card_in_words_still_shows_a_hand():
    record = "players: Ann, Ten of Hearts\ndeal 7H 9S 2C 4D\nhand Ten of Hearts 1\nout Ann\nshow Ten of Hearts 7D"
    assert read_record(record).steps[-1].action.player == "Ten of Hearts"


@pytest.mark.parametrize("name", ["Under", "Ten", "King", "Hearts", "Of", "The", "Pile", "Round", "Points", "K", "S"])
def test_a_line_that_the_first_release_stored_means_the_same_whatever_the_player_is_called(name):
    seven = parse_line("play 7D N").card
    stored = {
        f"play 7D N by {name}": Play(seven, Pile.N, by=name),
        f"play 7D N arm {name}": Play(seven, Pile.N, arm=name),
        f"show {name} 7D": Show(name, (seven,)),
        f"turn {name}": SetTurn(name),
        f"join {name} after {name}": Join(name, name),
    }
    for line, action in stored.items():
        assert parse_line(line) == parse_line(format_line(action)) == action
