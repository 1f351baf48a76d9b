from random import Random

import pytest

from engine import Log, Refusal, Rules, format_line, parse_line, read_record, write_record
from engine.actions import Foul, Join, Leave, Play, Result, SetHand, SetTurn, Show, Waive, WentOut
from engine.cards import DECK
from engine.piles import Pile
from engine.record.record import MAX_RECORD_BYTES, replay
from engine.rules.options import OPTIONS
from tests.engine.table import DEAL, say

FORMAT_1 = """format: 1
rules: boxed
target: 500
players: Ann, Bo, Cy
deal 7H 9S 2C KD
play 6S N
move W NW
play 10H W
draw
play KS SE drawn
play 5S N
allow
play 8H E arm Cy
move E S from 8H
takeback
play ? E by Cy
play 3D SW stands
end
turn Ann
pile S 2C AH
stock 20
foul Bo withheld_king
waive Bo withheld_king 1
join Di after Ann
hand Bo 2
out Cy
show Bo 7D 3C
pot 11
set king_value=25 must_play=yes
leave Ann
deal 2H 3H 4H 5H dealer Bo
blocked
rescore Bo 4 won
result Di 5 won, Bo 1
"""
CLEAN = "rules: family\nking_value: 25\nplayers: Zoë, Mary Ann\ndeal 7H 9S 2C 10D NE=KD\ndraw\nplay QS NE\n"
CLEAN += "move S N\nend\nhand Mary Ann 2\nout Zoë\nshow Mary Ann KS 10H\n"


def outcome(text):
    return [said.event.to_json() for said in replay(text)]


def test_a_record_of_format_1_reads_the_same_for_ever():
    log = read_record(FORMAT_1)
    assert log.game.scores == {"Di": 5, "Bo": 5, "Cy": 11}
    assert read_record(write_record(log)).game == log.game


@pytest.mark.parametrize("line", FORMAT_1.splitlines()[4:])
def test_each_line_is_written_as_it_is_read(line):
    assert format_line(parse_line(line)) == line


def test_the_product_writes_out_every_option():
    record = write_record(Log(["Ann", "Bo"], Rules.of("classic")))
    assert [line.split(":")[0] for line in record.splitlines()] == ["format", "rules", *OPTIONS, "players"]


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", '  # a remark, with "one quote\n\n \t\n'),
        (" ", "\t"),
        (" ", "\u00a0 "),
        ("rules", "\ufeffRULES"),
        ("king_value: ", "King Value = "),
        ("family", "Family"),
        ("Zoë, ", "Zoe\u0308，"),
        ("Mary Ann\n", '"Mary Ann",\n'),
        ("show Mary Ann KS 10H", "Show MARY  ann: k♠, t♥\ufe0f"),
        ("out Zoë", "OUT ZOE\u0308"),
        ("7H 9S 2C 10D NE=KD", "7♥, 9s, ♣2, Td, north-east = kd"),
        ("7H 9S 2C 10D", "W=10D N=7H E=9S S=2C"),
        ("QS NE", "ＱＳ northeast"),
        ("QS NE", "qs on North East"),
        ("move S N", "move south to north"),
        ("end\n", "End turn\n"),
        ("rules: family\nking_value: 25", "king_value: 25\nformat: 1\nrules: family"),
    ],
)
def test_a_record_as_people_type_it_gives_the_same_game(clean, typed):
    assert clean in CLEAN
    assert outcome(CLEAN.replace(clean, typed)) == outcome(CLEAN)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("move north east", "move N E"),
        ("move north south east", "move N SE"),
        ("move south east west", "move SE W"),
        ("move from W to NW", "move W NW"),
        ("take back", "takeback"),
        ("pile north east: KS", "pile NE KS"),
    ],
)
def test_other_wordings(typed, meant):
    assert parse_line(typed) == parse_line(meant)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: .*names no players"),
        ("players: Ann, Bo\nFriday night", "line 2: .*needs a #"),
        ("players: Ann, Bo\nGame night: Friday", "line 2: .*needs a #"),
        ("players Ann, Bo", "line 1: .*needs a colon"),
        ("players: Ann", "line 1: .*not 1"),
        ("players: A, B, C, D, E, F, G", "line 1: .*not 7"),
        ("players: Ann, , Bo", "line 1: .*empty"),
        ("players: Ann, ANN", "line 1: Two players"),
        ("players: Mum & Dad, Bo and Cy", "line 1: .*one player or two"),
        ('players: Ann, "Bo', "line 1: .*never closed"),
        ("players: Ann, Bo\nplayers: Cy, Di", "line 2: .*goes once"),
        ("format: 2\nnew line", "line 1: .*format 2"),
        ("players: Ann, Bo\nrules: poker", "line 2: .*boxed, family, classic"),
        ("players: Ann, Bo\ntraget: 5", "line 2: .*Did you mean target"),
        ("players: Ann, Bo\ntarget: 1,000\nchips: 9", "line 2: .*whole number"),
        ("players: Ann, Bo\ntarget: 0\nscoring: pot", "line 2: .*1 or more"),
        ("rules: classic\nblocked: bonus\nplayers: Ann, Bo", "line 2: .*no meaning"),
        (f"players: Ann, Bo\n\n{DEAL}\nplay 1S N", "line 4: '1S' is no card"),
        (f"players: Ann, Bo\n{DEAL}\nplay 6S up", "line 3: 'up' is no pile"),
        (f"players: Ann, Bo\n{DEAL}\nplay 6S", "line 3: .*play 6S N"),
        (f"players: Ann, Bo\n{DEAL}\nplay 6S N E", "line 3: .*play 6S N"),
        (f"players: Ann, Bo\n{DEAL}\ndraw 2", "line 3: .*like this: draw"),
        (f"players: Ann, Bo\n{DEAL}\npaly 6S N", "line 3: .*Did you mean play"),
        (f"players: Ann, Bo\n{DEAL}\nallow\npaly", "line 3: No illegal play"),
        (f"players: Ann, Bo\n{DEAL}\ntarget: 5\npaly", "line 3: .*between rounds"),
        (f"players: Ann, Bo\n{DEAL}\nout Ann\nshow Bo 7D 11C", "line 4: '11C' is no card"),
        (f"players: Ann, Bo\n{DEAL}\nout Ann\nshow Bo XX 3C", "line 4: .*'Bo XX'"),
        (f'players: Ann, "Bo, Jr"\n{DEAL}\nturn Bo, Jr', 'line 3: .*one of: Ann, "Bo, Jr"'),
        (f"players: Ann, Bo\n{DEAL}\nPass", "line 3: A pass needs no line"),
        ("players: Ann, Bo\ndeal 7H 9S 2C", "line 2: .*deal 7H 9S 2C 4D"),
        ("players: Ann, Bo\n" + "x" * 3000, "line 2: .*characters long"),
        pytest.param("#" * (MAX_RECORD_BYTES + 1), "over 10 MB", id="huge"),
    ],
)
def test_a_refusal_names_the_line_and_the_cure(text, message):
    with pytest.raises(Refusal, match=message):
        outcome(text)


@pytest.mark.parametrize(("seated", "typed"), [("O’Neil", "o'neil"), ("O'Neil", "O’Neil")])
def test_a_curled_apostrophe_names_the_same_player(seated, typed):
    assert read_record(f"players: Ann, {seated}\n{DEAL}\nturn {typed}").game.turn == seated


def test_options_changed_together_are_judged_together():
    log = read_record("blocked: bonus\nplayers: Ann, Bo\nresult Ann 1\nscoring: wins\nblocked: lowest")
    assert (log.game.rules.scoring, log.game.rules.target) == ("wins", 3)


@pytest.mark.parametrize("line", ["", "# nothing", "draw\ndraw", "players: Ann, Bo", "format: 1"])
def test_one_line_holds_one_action(line):
    with pytest.raises(Refusal):
        parse_line(line)


NAMES = ["O'Neil, Jr #2", "李", "Mary Ann", "JD", "Bo 2C", "<img src=x onerror=a()>", "=1+1", "a = b: c", "Mum and Dad"]
NAMES += [
    "by",
    "won",
    "drawn",
    "pass",
    "play",
    "and",
    "north",
    "7",
    "?",
    ",",
    "Bo:",
    "علی\u200cرضا",
    "👩\u200d🦰",
    "राम",
]


@pytest.mark.parametrize("name", NAMES)
def test_any_name_survives_every_line_that_holds_one(name):
    log = Log(["Ann", "Bo", name])
    say(log, DEAL)
    for action in [
        Play(None, Pile.N, by=name),
        Play(None, Pile.N, arm=name),
        SetTurn(name),
        Foul(name),
        Waive(name, "illegal_play", 1),
        SetHand(name, 1),
        WentOut("Ann"),
        Show(name, (DECK[0],)),
        Result({name: 3, "Bo": 1}, (name,)),
        Join("Di", name),
        Leave(name),
        Join(name),
    ]:
        log.append(action)
    assert read_record(write_record(log)).game == log.game
    assert log.game.scores[name] == 3


@pytest.mark.parametrize("name", ["", " ", "\u200b", 'a"b', "a\nb", "a\0b", "\u202ea", "\ud800", "x" * 41])
def test_a_name_that_a_record_cannot_hold_is_refused(name):
    with pytest.raises(Refusal, match="name"):
        Log(["Ann", name])


@pytest.mark.parametrize("seed", range(5))
def test_a_mangled_record_is_read_or_refused_in_one_line(seed):
    random = Random(seed)
    scraps = [*FORMAT_1.split(), *'"“#=:,;-?²٣♥\0\t\x0b\x85\u2028\ufeff', '""', "9" * 30, "north", "take"]
    for _ in range(150):
        lines = [line.split(" ") for line in FORMAT_1.splitlines()]
        words = random.choice(lines)
        for _ in range(random.randint(1, 3)):
            at = random.randint(0, len(words))
            words[at : at + random.randint(0, 2)] = ["".join(random.choices(scraps, k=random.choice((0, 1, 1, 2))))]
        try:
            log = read_record("\n".join(map(" ".join, lines)))
        except Refusal as error:
            assert str(error).startswith("line ") and len(str(error).splitlines()) == 1
        else:
            assert read_record(write_record(log)).game == log.game
