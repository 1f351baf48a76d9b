"""The painter and the animation, judged by their pixels."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from engine import Rules
from engine.cards import DECK
from engine.piles import SLOTS
from referee.simulator.animation.animation import Animation
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.painter.optics import projection
from referee.simulator.painter.painter import NOISE_LEVELS, Painter
from referee.simulator.painter.scene import Lens, Pose, Scene, Thing
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import INDEX_ENDS
from vision.reader import Reader

SMALL = 240
ROUNDING = 12  # levels, along an edge that two boxes sample a hair apart


def film(*hazards, height=SMALL, **scenario):
    return Filming(write_script(Scenario(hazards=frozenset(hazards), **scenario)), height)


def cards_read(picture):
    return {str(seen.card) for seen in Reader().read(picture).cards}


def changed(first, second):
    """How many pixels differ by more than noise."""
    return int((cv2.absdiff(first, second).max(axis=2) > NOISE_LEVELS + ROUNDING).sum())


@pytest.mark.parametrize("stand", [True, False])
def test_repainting_only_what_changed_gives_the_picture_that_painting_afresh_does(stand):
    hazards = (Hazard.TIDY, Hazard.STAND_KNOCK, Hazard.LAMP, Hazard.CAMERA_KNOCK, Hazard.TILT, Hazard.CHIPS)
    kept = film(*hazards, stand=stand)
    for number, (t, _) in enumerate(kept.script.tables):
        picture = kept.picture(t)
        if number % 12 == 11:
            assert changed(picture, Filming(kept.script, SMALL).picture(t)) == 0


@pytest.mark.parametrize("hazards", [(), (Hazard.TILT, Hazard.BARE_ARMS)])
def test_arms_come_from_outside_the_picture_and_go_back_out_of_it(hazards):
    filming = film(*hazards, players=tuple("ABCDEF"))
    for reach in filming.script.reaches[:30]:
        assert changed(filming.picture(reach.start - 0.01), filming.picture(reach.start + 0.001)) == 0
        assert changed(filming.picture(reach.end - 0.001), filming.picture(reach.end + 0.01)) == 0
        assert changed(filming.picture(reach.stops[-1].leave), filming.picture(reach.end)) > 1000


@pytest.mark.parametrize("seed", range(24))
def test_every_index_stays_in_the_picture(seed):
    hazards = [hazard for bit, hazard in enumerate((Hazard.TILT, Hazard.LONG_FANS)) if seed >> bit & 1]
    rules = Rules.of(("boxed", "family", "classic")[seed % 3])
    knocked = frozenset({*hazards, Hazard.STAND_KNOCK, Hazard.CAMERA_KNOCK})
    script = write_script(Scenario(seed, rules=rules, stand=seed >= 12, hazards=knocked))
    animation = Animation(script, 1080)
    for t, table in script.tables[4:]:
        corners = [card.pose.moved(*(side * x for x in INDEX_ENDS[0])) for card in table.cards() for side in (1, -1)]
        points = np.array([[(0.0, 0.0), *((corner.x, corner.y) for corner in corners)]])
        pixels = cv2.perspectiveTransform(points, projection(animation.lens, animation.scene(t).jolt))
        assert (pixels > 0).all() and (pixels < (1920, 1080)).all()


@pytest.mark.parametrize("hazard", ["lean", "shadow", "lamp", "glare", "camera_knock", "exposure", "focus"])
def test_a_disturbance_changes_the_picture(hazard):
    filming = film(Hazard(hazard), height=360)
    disturbance = filming.script.disturbances[0]
    calm = Filming(replace(filming.script, disturbances=()), 360)
    moments = np.linspace(disturbance.start, disturbance.end, 9)[1:-1]
    assert max(changed(filming.picture(t), calm.picture(t)) for t in moments) > 20


def test_a_covered_lens_is_dark_and_a_hidden_table_shows_no_card():
    filming = film(Hazard.COVERED_LENS, Hazard.HIDDEN_TABLE, seed=1, height=720)
    middles = {gap.kind: (gap.start + gap.end) / 2 for gap in filming.script.disturbances}
    assert filming.picture(middles[Hazard.COVERED_LENS]).max() < 20
    assert not cards_read(filming.picture(middles[Hazard.HIDDEN_TABLE]))


def test_dropped_frames_leave_gaps_in_the_times():
    filming = Filming(write_script(Scenario(hazards=frozenset({Hazard.DROPPED_FRAMES}))), SMALL, fps=5)
    gap = max(filming.script.disturbances, key=lambda gap: gap.end - gap.start)
    times = [t for _, t in filming]
    assert not any(gap.start <= t < gap.end for t in times)
    assert min(np.diff(times)) == pytest.approx(0.2) and max(np.diff(times)) > 0.39


def test_the_picture_shows_the_deal_that_the_truth_names():
    filming = film(seed=3, height=720)
    deal = filming.script.truth["events"][0]
    assert cards_read(filming.picture(deal["t"])) == {deal["piles"][slot] for slot in SLOTS}


def test_each_painted_card_reads_as_itself():
    painter = Painter(Lens(1920, 1080, span=560), seed=2)
    grid = tuple(Thing(card, Pose(n % 13 * 72 - 432, n // 13 * 110 - 165)) for n, card in enumerate(DECK))
    read = Reader().read(painter.paint(Scene(grid))).cards
    assert len(read) >= 48  # the reader may decline a few
    for seen in read:
        column, row = round((seen.x - 960) * 560 / 1080 / 72 + 6), round((seen.y - 540) * 560 / 1080 / 110 + 1.5)
        assert seen.card == DECK[13 * row + column]
