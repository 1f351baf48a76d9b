"""Each habit of a family does what the manual says, in the script and in its truth."""

from functools import cache
from itertools import combinations, pairwise
from statistics import median

import pytest

from benchmarks.pot import is_in_view, poured_round
from engine import Pile, Rules, parse_card, read_record
from referee.simulator.director import write_script
from referee.simulator.painter.furniture import CHIP_WIDTH
from referee.simulator.painter.scene import CARD_HEIGHT, STALL_RADIUS, Pose
from referee.simulator.scenario import LIVELY, Hazard, Scenario
from referee.simulator.script import LEFT, Errand

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")


@cache
def rounds(*hazards, players=4, **options):
    rules = Rules.of("boxed", options)
    return [
        write_script(Scenario(seed, NAMES[:players], rules, stand=False, hazards=frozenset(hazards), wrong_rate=0))
        for seed in range(4)
    ]


def events(script, *kinds):
    return [event for event in script.truth["events"] if event["event"] in kinds]


def reaches(script, errand):
    return [reach for reach in script.reaches if reach.errand is errand]


def codes(table):
    return {pile: [str(card.face) for card in cards] for pile, cards in table.piles.items()}


def has(errand):
    return lambda script: bool(reaches(script, errand))


def uneven(script):
    seats = list(script.seats.values())
    return any(abs((second - first) % 360 - 90) > 18 for first, second in pairwise(seats))


def second_cards(script):
    """Where each pile's second card lies, seen from its first."""
    piles = script.table_at(script.seconds).piles.values()
    return [cards[1].pose.seen_from(cards[0].pose) for cards in piles if len(cards) > 1]


def crooked(script):
    return any(
        abs(card.pose.seen_from(table.place(pile)).angle) > 15
        for _, table in script.tables
        for pile, cards in table.piles.items()
        for card in cards
    )


def forgets_a_draw(script):
    said = (event for step in read_record(script.record).steps for event in step.events)
    return any(event.get("reason") == "draw_forgotten" for event in said)


SIGNS = {
    Hazard.EITHER_HAND: lambda script: any(reach.side == LEFT for reach in script.reaches),
    Hazard.UNEVEN_SEATS: uneven,
    Hazard.DEALING: lambda script: any([len(heap) for heap in t.heaps.values()] == [7] * 4 for _, t in script.tables),
    Hazard.DROPPED_HANDS: has(Errand.SHOW),
    Hazard.POINTING: has(Errand.POINT),
    Hazard.RESTING_ARMS: has(Errand.REST),
    Hazard.CARDS_BY_STALL: has(Errand.HOLD_OUT),
    Hazard.STOCK_ASIDE: lambda script: 250 < script.table_at(0).stock_pose.distance_to(Pose()) < 350,
    Hazard.GRID: lambda script: {place.angle for place in script.table_at(0).places.values()} == {0},
    Hazard.FANS_SIDEWAYS: lambda script: all(step.x > 10 for step in second_cards(script)),
    Hazard.FANS_INWARD: lambda script: all(step.y > 15 for step in second_cards(script)),
    Hazard.ASKEW: crooked,
    Hazard.PUSHED_CARDS: lambda script: any(reach.stops[-1].pushed for reach in script.reaches),
    Hazard.SECOND_THOUGHTS: lambda script: len(reaches(script, Errand.PLAY)) > len(events(script, "play")),
    Hazard.KING_FROM_STOCK: lambda script: any(
        isinstance(r.stops[-1].place, Pile) for r in reaches(script, Errand.DRAW)
    ),
    Hazard.STUDIED_DRAW: lambda script: any(r.stops[-1].place == "seat" for r in reaches(script, Errand.DRAW)),
    Hazard.FORGOTTEN_DRAW: forgets_a_draw,
    Hazard.MOVED_MUG: lambda script: any(table.mug for _, table in script.tables),
    Hazard.LONG_PAUSE: lambda script: any(b.start - a.end > 25 for a, b in pairwise(script.reaches)),
}


@pytest.mark.parametrize("hazard", SIGNS)
def test_a_habit_shows_when_it_is_switched_on_and_only_then(hazard):
    assert any(map(SIGNS[hazard], rounds(hazard)))
    assert not any(map(SIGNS[hazard], rounds()))


def test_brisk_players_lay_a_card_every_second_and_a_half_or_less():
    actions = [pair for script in rounds(Hazard.BRISK) for pair in pairwise(events(script, "play", "move", "draw"))]
    gaps = [b["down"] - a["down"] for a, b in actions if a["event"] == b["event"] == "play"]
    assert 1.1 < median(gaps) < 1.5


def test_no_hand_is_in_two_places_at_once():
    for script in rounds(*LIVELY, Hazard.POT_UNDER_STOCK, Hazard.CARDS_BY_STALL, Hazard.TWO_ARMS):
        for first, second in combinations(script.reaches, 2):
            if (first.player, first.side) == (second.player, second.side):
                assert first.end <= second.start or second.end <= first.start


@pytest.mark.parametrize("hazard", [Hazard.INSPECTING, Hazard.SPREAD_PILE, Hazard.SQUARED_PILE])
def test_handling_a_pile_leaves_the_same_cards_in_it(hazard):
    moments = [(script, moment) for script in rounds(hazard) for moment in script.truth["distractions"]]
    assert moments
    for script, moment in moments:
        before, after = script.table_at(moment["from"]), script.table_at(moment["to"])
        assert before != after and codes(before) == codes(after)


def test_the_poured_pot_holds_the_winners_points_and_no_chip_covers_another():
    for script in rounds(Hazard.POURED_POT, Hazard.WITHHELD_KINGS):
        table = script.table_at(script.truth["pot"]["t"])
        assert len(table.pot) == script.truth["pot"]["count"] == sum(script.truth["standing"]["scores"].values())
        assert all(a.pose.distance_to(b.pose) >= CHIP_WIDTH for a, b in combinations(table.pot, 2))


@pytest.mark.parametrize("seed", [2000, 2018, 2028])
def test_a_pot_that_would_run_out_of_the_picture_is_poured_inside_it(seed):
    assert is_in_view(poured_round(seed))


@pytest.mark.parametrize("seed", [1010, 1018])
def test_no_chip_of_a_large_pot_rolls_under_the_stand(seed):
    script = poured_round(seed)
    nearest = min(chip.pose.distance_to(Pose()) for chip in script.table_at(script.truth["pot"]["t"]).pot)
    assert nearest - CHIP_WIDTH / 2 >= STALL_RADIUS + CARD_HEIGHT / 2


def test_the_stock_is_lifted_for_each_ante_after_the_deal_and_put_back_whole():
    for script in rounds(Hazard.POT_UNDER_STOCK):
        antes = reaches(script, Errand.LIFT_STOCK)[:4]
        assert [ante.player for ante in antes] == list(NAMES[:4])
        assert antes[0].start >= events(script, "deal")[0]["t"] - 0.01
        for paid, ante in enumerate(antes, 1):
            lifted, after = script.table_at(ante.stops[-1].arrive), script.table_at(ante.end)
            assert (lifted.stock, len(lifted.pot), after.stock, len(after.pot)) == (0, paid, 20, paid)


def test_a_stock_out_of_view_is_wholly_outside_the_picture():
    for script in rounds(Hazard.STOCK_OUT_OF_VIEW):
        stock = script.table_at(0).stock_pose
        assert max(abs(stock.x) - script.span * 8 / 9, abs(stock.y) - script.span / 2) > CARD_HEIGHT * 0.62


def test_a_pile_slid_under_is_a_move_and_then_a_slide_back():
    pairs = [pair for script in rounds(Hazard.SLID_UNDER) for pair in pairwise(events(script, "move"))]
    slid = [(move, slide) for move, slide in pairs if slide.get("under")]
    assert slid
    for move, slide in slid:
        assert (slide["from"], slide["to"], slide["down"]) == (move["to"], move["from"], move["down"])


@pytest.mark.parametrize(("allowed", "kind"), [("no", "illegal"), ("yes", "play")])
def test_a_tucked_card_is_a_foul_unless_the_rules_allow_it(allowed, kind):
    scripts = rounds(Hazard.TUCKING, tuck_under=allowed)
    assert any(event.get("under") for script in scripts for event in events(script, kind))
    reasons = {event["reason"] for script in scripts for event in events(script, "illegal")}
    assert reasons == ({"no_tucking"} if allowed == "no" else set())


@pytest.mark.parametrize("hazard", [Hazard.LINGERING, Hazard.REST_THEN_WRONG])
def test_a_near_miss_is_the_same_colour_and_comes_with_a_long_touch(hazard):
    fouls = [(script, event) for script in rounds(hazard) for event in events(script, "illegal")]
    assert fouls
    for script, foul in fouls:
        top, card = script.table_at(foul["down"] - 0.02).piles[foul["pile"]][-1].face, parse_card(foul["card"])
        assert top.is_red == card.is_red and top.rank - card.rank in (2, 4)
        stops = [stop for reach in script.reaches for stop in reach.stops if stop.arrive < foul["down"]][-2:]
        assert any(stop.place == foul["pile"] and stop.leave - stop.arrive > 0.9 for stop in stops)


@pytest.mark.parametrize("hazard", [Hazard.LONG_HIDING, Hazard.FROZEN_STREAM])
def test_play_goes_on_unseen_for_eleven_seconds_and_sometimes_across_turns(hazard):
    players = []
    for script in rounds(hazard):
        (gap,) = script.disturbances
        unseen = [event for event in events(script, "play", "move", "draw") if gap.start < event["down"] < gap.end]
        assert gap.end - gap.start > 10.99
        assert {event["t"] for event in unseen} == {round(gap.end, 2)}
        players.append(len({event["player"] for event in unseen}))
    assert max(players) > 1


def test_one_draw_has_no_reach():
    scripts = rounds(Hazard.UNSEEN_DRAW)
    unseen = [sum("unseen" in draw for draw in events(script, "draw")) for script in scripts]
    assert unseen == [len(events(script, "draw")) - len(reaches(script, Errand.DRAW)) for script in scripts]
    assert max(unseen) == 1


def test_six_players_play_on_after_the_stock_is_gone():
    for script in rounds(Hazard.STOCK_RUNS_OUT, players=6):
        assert script.truth["standing"]["stock"] == 0
        assert events(script, "play")[-1]["down"] > events(script, "draw")[-1]["down"]


def test_a_late_start_misses_the_deal_and_the_first_actions():
    for script in rounds(Hazard.LATE_START):
        recorded = [event["event"] for step in read_record(script.record).steps for event in step.events]
        filmed = events(script, "deal", "play", "move", "draw")
        assert len(filmed) <= sum(kind in ("play", "move", "draw") for kind in recorded) - 2
        assert 0 < filmed[0]["down"] < 4 and script.table_at(0).stock
        assert "whose" in script.truth["excuse"]
