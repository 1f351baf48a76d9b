"""The opening of a painted round, with each habit or camera fault that only pixels can show."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.game_scoring import referee
from engine import Rules
from referee.perception import Perception
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import Hazard, Scenario
from vision.reader import Reader

SECONDS = 24


def opening(*hazards, late_seconds=0.0):
    """What really happened, and what the referee said."""
    script = replace(
        write_script(Scenario(seed=16, stand=False, wrong_rate=0, hazards=frozenset(hazards))), seconds=SECONDS
    )
    perception = Perception(Reader())
    seen = (perception.look(frame, t, late_seconds) for frame, t in Filming(script, 720, 10))
    said = referee(script.truth, filter(None, seen))
    return [event for event in script.truth["events"] if event.get("t", SECONDS) < SECONDS - 0.5], said


def gists(events):
    withdrawn = {event["of"] for event in events if event["event"] == "undo"}
    standing = (
        e for e in events if e["event"] in ("deal", "play", "move", "draw", "illegal") and e.get("id") not in withdrawn
    )
    return [[event.get(field) for field in ("event", "player", "card", "pile", "piles")] for event in standing]


@pytest.mark.parametrize(
    "hazards",
    [
        (Hazard.STOCK_ASIDE, Hazard.GRID),
        (Hazard.BLACK_BARS, Hazard.TORN_FRAMES),
        (Hazard.BLACK_RIM, Hazard.PULSING_LIGHT),
        (Hazard.MIRRORED,),
    ],
    ids="+".join,
)
def test_it_is_followed(hazards):
    truth, said = opening(*hazards)
    assert {"deal", "play", "draw"} <= {event["event"] for event in truth}
    assert gists(said)[: len(gists(truth))] == gists(truth)


def test_a_referee_that_is_behind_still_follows_a_run_of_cards_laid_in_one_reach():
    truth, said = opening(Hazard.THREE_CARDS, late_seconds=1.0)
    assert gists(said)[: len(gists(truth))] == gists(truth)


def test_a_referee_that_is_behind_leaves_out_every_other_frame_but_none_of_a_draw():
    script = write_script(Scenario(seed=16, stand=False, wrong_rate=0, hazards=frozenset()))
    drawn_at = next(event["down"] for event in script.truth["events"] if event["event"] == "draw")
    perception, looked = Perception(Reader()), {}
    for frame, t in Filming(replace(script, seconds=drawn_at + 0.5), 720, 10):
        before = perception.picture
        perception.look(frame, t, 1.0)
        looked[t] = perception.picture is not before
    assert all(is_looked_at for t, is_looked_at in looked.items() if t > drawn_at)
    assert sum(looked.values()) < 0.6 * len(looked)


def test_every_other_frame_of_a_deserted_table_is_spared_and_none_of_a_play():
    script = write_script(Scenario(seed=16, stand=False, wrong_rate=0, hazards=frozenset()))
    laid_at = next(event["down"] for event in script.truth["events"] if event["event"] == "play")
    filming, perception, wanted = Filming(script, 720), Perception(Reader()), {}
    for t in np.arange(0, laid_at + 8, 0.1):
        if is_wanted := perception.wants(t):
            perception.look(filming.picture(min(t, laid_at + 1)), t)
        wanted[t - laid_at] = is_wanted
    assert all(is_wanted for t, is_wanted in wanted.items() if abs(t) < 0.3)
    assert 0.45 < np.mean([is_wanted for t, is_wanted in wanted.items() if t > 4]) < 0.7


def test_a_draw_is_seen_after_a_lamp_has_changed_the_colour_of_the_stock():
    script = write_script(Scenario(seed=16, stand=False, wrong_rate=0, hazards=frozenset()))
    drawn_at = next(event["t"] for event in script.truth["events"] if event["event"] == "draw")
    perception, reaches = Perception(Reader()), []
    for frame, t in Filming(replace(script, seconds=drawn_at + 1.5), 720, 10):
        lit = cv2.multiply(frame, (0.55, 0.85, 1.15, 1)) if t > drawn_at - 1.9 else frame
        reaches += seen.stock_visits if (seen := perception.look(lit, t)) else ()
    assert (reaches[-1].remains, reaches[-1].taken > 0.25) == (True, True)


def test_in_a_pause_a_hand_that_is_laid_down_is_read_and_the_piles_are_left_out():
    script = write_script(Scenario(seed=16, stand=False, wrong_rate=0, rules=Rules.of("classic"), hazards=frozenset()))
    ended_at = max(event["t"] for event in script.truth["events"] if event["event"] == "play")
    filming, reader, shares = Filming(script, 720), Reader(), []
    perception, read = Perception(reader), reader.indices
    for step in range(30):
        perception.look(filming.picture(script.truth["events"][0]["t"] + 0.3 + step / 1000), ended_at - 6 + step / 10)
    reader.indices = lambda image, length: shares.append(image.size / (720 * 1280 * 3)) or read(image, length)
    seen = [perception.look(filming.picture(t), t) for t in np.arange(ended_at - 3, script.seconds, 0.1)]
    sizes = sorted(len(spread.cards) for spread in [*filter(None, seen)][-1].spreads)
    assert sizes == sorted(filter(None, script.truth["standing"]["hands"].values()))
    assert max(shares[-5:]) < 0.25


def test_a_picture_with_no_colour_is_named_and_accuses_nobody():
    _, said = opening(Hazard.NO_COLOUR)
    assert [event.get("reason") for event in said if event["event"] in ("notice", "illegal")][:1] == ["no_colour"]
    assert all(event["event"] != "illegal" for event in said)


@pytest.mark.parametrize(("is_frozen", "faults"), [(True, ["frozen"]), (False, [])])
def test_a_stream_that_repeats_one_picture_is_named_and_a_still_table_is_not(is_frozen, faults):
    script = write_script(Scenario(seed=16))
    filming, dealt_at, perception = Filming(script, 720), script.truth["events"][0]["t"] + 0.3, Perception(Reader())
    first = filming.picture(dealt_at)
    seen = [perception.look(first if is_frozen else filming.picture(dealt_at), step / 4) for step in range(50)]
    assert [fault.reason for fault in [*filter(None, seen)][-1].faults] == faults


def test_a_frozen_picture_that_jumps_to_a_changed_table_is_reported_as_missed_time():
    script = write_script(Scenario(seed=16))
    dealt_at, played_at = (event["t"] + 0.3 for event in script.truth["events"][:2])
    filming, perception = Filming(script, 720), Perception(Reader())
    frozen = filming.picture(dealt_at)
    frames = [*(filming.picture(dealt_at + step / 100) for step in range(10)), *[frozen] * 40]
    frames += [filming.picture(played_at + step / 100) for step in range(10)]
    seen = filter(None, (perception.look(frame, step / 10) for step, frame in enumerate(frames)))
    assert sum(observation.missed_seconds for observation in seen) == pytest.approx(4, abs=0.2)
