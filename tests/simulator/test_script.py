"""Scripts: that the cards on the table agree with the truth, and that each hazard does what it says."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Pile, Rules, parse_card, read_record
from referee.simulator.director import write_script
from referee.simulator.painter.scene import CARD_HEIGHT, CARD_WIDTH, Pose, Prop, Thing
from referee.simulator.scenario import LIVELY, Hazard, Scenario
from referee.simulator.script import INDEX_ENDS, Errand

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
RULES = st.builds(
    Rules.of,
    st.sampled_from(["boxed", "family", "classic"]),
    st.fixed_dictionaries(
        {},
        optional={"draw": st.sampled_from(["start", "end"]), "move_piles": st.booleans(), "tuck_under": st.booleans()},
    ),
)
SCENARIOS = st.builds(
    Scenario,
    seed=st.integers(-5, 10**6),
    players=st.integers(2, 6).map(lambda count: NAMES[:count]),
    rules=RULES,
    stand=st.booleans(),
    rounds=st.integers(1, 2),
    hazards=st.just(frozenset(Hazard))
    | st.frozensets(st.sampled_from(Hazard)).map(LIVELY.union)
    | st.frozensets(st.sampled_from(Hazard)),
    wrong_rate=st.sampled_from([0, 0.1, 1]),
)


def codes(cards):
    return [str(card.face) for card in cards]


def events(script, kind):
    return [event for event in script.truth["events"] if event["event"] == kind]


def overlaps(script):
    reaches = sorted(script.reaches, key=lambda reach: reach.start)
    return [(first, second) for first, second in pairwise(reaches) if second.start < first.end]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(SCENARIOS)
def test_the_cards_on_the_table_tell_the_same_story_as_the_truth(scenario):
    script = write_script(scenario)
    truth = json.loads(json.dumps(script.truth))
    times = [t for t, _ in script.tables]
    assert times == sorted(times)
    for event in truth["events"]:
        if event["event"] in ("play", "illegal"):
            before, after = (script.table_at(event["down"] + lag).piles[event["pile"]] for lag in (-0.02, 0.02))
            assert codes(after)[0 if event.get("under") else len(before)] == event["card"]
            assert event["down"] < event["t"] <= event.get("until", truth["seconds"])
    table = script.table_at(script.seconds)
    assert {pile: codes(cards) for pile, cards in table.piles.items()} == truth["standing"]["piles"]
    assert table.stock == truth["standing"]["stock"]
    assert all(len(cards) == truth["standing"]["hands"][name] for name, cards in table.shown.items())
    assert all(max(Counter(codes(table.cards())).values(), default=1) == 1 for _, table in script.tables)
    assert read_record(script.record).game.standing() == {"event": "standing", **truth["standing"]}
    assert Rules.of(truth["rules"], truth["options"]) == scenario.rules
    assert len(events(script, "round")) == len(events(script, "deal")) + ("late_start" in truth["habits"])


def test_a_seed_always_gives_the_same_script_and_another_game_other_cards_at_the_same_table():
    scenario = Scenario(seed=4, hazards=frozenset(Hazard))
    script, rematch = write_script(scenario), write_script(replace(scenario, game=1))
    assert script == write_script(scenario)
    assert events(script, "deal") != events(rematch, "deal")
    assert (script.seats, script.table_at(0).origin) == (rematch.seats, rematch.table_at(0).origin)


def test_the_script_stops_when_the_game_is_won_and_can_clear_up():
    script = write_script(Scenario(rules=Rules.of("boxed", {"target": 1}), rounds=5, clears_up=True))
    table = script.table_at(script.seconds)
    assert len(events(script, "deal")) == len(events(script, "game")) == 1
    assert (list(table.cards()), table.stock) == ([], 0)


@pytest.mark.parametrize(("preset", "shown"), [("boxed", 0), ("family", 2), ("classic", 2)])
def test_leftover_hands_are_laid_down_only_where_the_score_needs_them(preset, shown):
    script = write_script(Scenario(seed=1, rules=Rules.of(preset)))
    assert len(script.table_at(script.seconds).shown) == shown


def showing(cards):
    """The cards of a pile that have an index clear of those above them, from the lowest up."""
    return tuple(card for height, card in enumerate(cards) if has_a_clear_index(card, cards[height + 1 :]))


def has_a_clear_index(card, above):
    return any(
        not any(covers(other, card.pose.moved(side * x, side * y)) for other in above for x, y in INDEX_ENDS)
        for side in (1, -1)
    )


def covers(card, point):
    offset = point.seen_from(card.pose)
    return abs(offset.x) < CARD_WIDTH / 2 and abs(offset.y) < CARD_HEIGHT / 2


def test_a_card_shows_while_either_of_its_indices_is_clear():
    def visible(*steps):
        cards = tuple(Thing(parse_card(f"{9 - n}H"), Pose(0, -step)) for n, step in enumerate(steps))
        return codes(showing(cards))

    assert visible(0, 25, 50) == ["9H", "8H", "7H"]
    assert visible(0, 25, 26) == ["9H", "7H"]
    assert visible(0, 10) == ["8H"]  # the rank is clear, but not its suit


@cache
def scripts(*hazards, preset="boxed"):
    scenario = Scenario(rules=Rules.of(preset), stand=False, hazards=frozenset(hazards), wrong_rate=0.15)
    return [write_script(replace(scenario, seed=seed)) for seed in range(4)]


def errand(kind):
    return lambda script: any(reach.errand is kind for reach in script.reaches)


def clutter(test):
    return lambda script: any(test(thing.face) for thing in script.table_at(0).clutter)


def reason(kind, *reasons):
    return lambda script: any(event["reason"] in reasons for event in events(script, kind))


def slides(script):
    return any(
        not Pile(move["to"]).is_stall and not script.table_at(move["down"] - 0.02).piles[move["to"]]
        for move in events(script, "move")
    )


def far_from_seat(script):
    return any(abs((reach.bearing - script.seats[reach.player] + 180) % 360 - 180) > 45 for reach in script.reaches)


def any_pile(test):
    return lambda script: any(test(table, pile) for _, table in script.tables for pile in Pile if table.piles[pile])


SIGNS = {
    Hazard.POT_CHIPS: errand(Errand.PAY),
    Hazard.SLIDES: slides,
    Hazard.WITHHELD_KINGS: reason("penalty", "withheld_king"),
    Hazard.FOULS_STAND: lambda script: any(event["stands"] for event in events(script, "illegal")),
    Hazard.WRONG_MOVES: reason("illegal", "partial_pile"),
    Hazard.PLAY_BEFORE_DRAW: reason("illegal", "draw_first"),
    Hazard.BLOCKED: lambda script: all(script.truth["standing"]["hands"].values()),
    Hazard.HOVER: errand(Errand.HOVER),
    Hazard.TIDY: errand(Errand.TIDY),
    Hazard.SQUARED_STOCK: lambda script: any(table.stock_turn for _, table in script.tables),
    Hazard.TWO_ARMS: lambda script: any(first.player == second.player for first, second in overlaps(script)),
    Hazard.THREE_CARDS: lambda script: any(len(r.stops) == 3 for r in script.reaches if r.errand is Errand.PLAY),
    Hazard.EAGER: lambda script: any(first.player != second.player for first, second in overlaps(script)),
    Hazard.PARENTS_SEAT: far_from_seat,
    Hazard.CHIPS: clutter(lambda face: face is Prop.CHIP),
    Hazard.MUGS: clutter(lambda face: face is Prop.MUG),
    Hazard.SPARE_CARDS: clutter(lambda face: not isinstance(face, Prop)),
    Hazard.LONG_FANS: any_pile(lambda table, pile: len(showing(table.piles[pile])) > 4),
    Hazard.HIDDEN_BOTTOM: any_pile(lambda table, pile: showing(table.piles[pile])[0] != table.piles[pile][0]),
    Hazard.ALREADY_DEALT: lambda script: bool(script.table_at(0).stock),
    Hazard.JOKER: any_pile(lambda table, pile: table.piles[pile][-1].face is Prop.JOKER),
    Hazard.STAND_KNOCK: lambda script: script.table_at(0).origin != script.table_at(script.seconds).origin,
}


@pytest.mark.parametrize("hazard", SIGNS)
def test_a_hazard_shows_when_it_is_switched_on_and_only_then(hazard):
    preset = "family" if hazard is Hazard.PLAY_BEFORE_DRAW else "boxed"
    assert any(map(SIGNS[hazard], scripts(hazard, preset=preset)))
    assert not any(map(SIGNS[hazard], scripts(preset=preset)))


def test_the_table_is_hidden_through_two_plays_and_a_move():
    hidden = [(script, sheet) for script in scripts(Hazard.HIDDEN_TABLE) for sheet in script.disturbances]
    assert hidden
    for script, sheet in hidden:
        unseen = [event for event in script.truth["events"] if sheet.start < event.get("down", 0) < sheet.end]
        kinds = Counter(event["event"] for event in unseen)
        assert kinds["play"] >= 2 and kinds["move"] >= 1
        assert {event["t"] for event in unseen} == {round(sheet.end, 2)}
