import numpy as np

from referee.perception.reading import Readings
from referee.perception.survey import Survey
from vision.motion.background import Motion

SHAPE = (120, 160)


class BlindReader:
    def __init__(self):
        self.widths = []

    def indices(self, image, length):
        self.widths.append(image.shape[1])
        return []


def test_a_hand_that_waits_to_be_read_is_not_forgotten_when_an_arm_ends_the_pause():
    reader, frame, nothing = BlindReader(), np.zeros((*SHAPE, 3), np.uint8), np.zeros(SHAPE, np.uint8)
    survey, laid = Survey(Readings(reader, False), 1.0, SHAPE, 0.0), nothing.copy()

    def pause(t, since, settled=nothing):
        motion = Motion(t, frame, frame, [], nothing, nothing, nothing, settled)
        survey.note(motion)
        survey.read_hands(frame, motion, nothing, 10, since)

    pause(1.0, 0.5)
    reader.widths.clear()
    laid[10:30, 10:30] = laid[80:100, 100:140] = 255
    pause(3.0, 2.5, laid)
    pause(6.0, 5.5)
    assert len(set(reader.widths)) == 2
