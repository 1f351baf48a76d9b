"""The hand finder on the simulator's pictures, which share no code or art with its training."""

import pytest

from referee.judge.explaining.seats import degrees_apart
from referee.perception.tracks import bearing_of, shoulder_of
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.painter.scene import CARD_HEIGHT
from referee.simulator.scenario import LIVELY, Scenario
from referee.simulator.script import Errand
from vision.motion.hands import find_hands
from vision.motion.thumbnail import thumbnail

REACHES = 10


@pytest.mark.parametrize("seed", [1, 2])
def test_a_hand_that_lays_a_card_is_found_at_the_card_and_points_back_to_its_player(seed):
    script = write_script(Scenario(seed=seed, stand=seed == 1, hazards=LIVELY))
    filming = Filming(script, 360)
    height, width = thumbnail(filming.picture(0)).shape[:2]
    middle, scale = complex(width, height) / 2, height / script.span
    card_length = CARD_HEIGHT * scale
    found = rightly_placed = 0
    for reach in [reach for reach in script.reaches if reach.errand is Errand.PLAY][:REACHES]:
        stop = reach.stops[0]
        t, card = (stop.arrive + stop.down) / 2, middle + complex(stop.pose.x, stop.pose.y) * scale
        pictures = (thumbnail(filming.picture(at)) for at in (t, 0, t - 0.1))
        hands, people = find_hands(*pictures, middle, card_length)
        for hand in [hand for hand in hands if abs(hand.spot - card) < card_length][:1]:
            wrist = hand.spot + hand.towards_shoulder * card_length
            shoulder = shoulder_of((hand.spot - middle) / card_length, hand.towards_shoulder)
            found += bool(people[min(round(wrist.imag), height - 1), round(wrist.real)])
            rightly_placed += degrees_apart(bearing_of(shoulder), script.seats[reach.player]) < 45
    assert min(found, rightly_placed) >= REACHES - 2


def test_cards_that_were_dealt_are_no_hands():
    script = write_script(Scenario(seed=3))
    filming = Filming(script, 360)
    bare, dealt = (thumbnail(filming.picture(t)) for t in (0, script.truth["events"][0]["t"] + 0.3))
    hands, people = find_hands(dealt, bare, dealt, 106 + 60j, CARD_HEIGHT * 120 / script.span)
    assert not hands and not people.any()
