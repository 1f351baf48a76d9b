"""Pictures as cameras really give them: with black bars, mirrored, or torn part of the way down."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.perception.reading import Crop
from vision.motion.thumbnail import above, distance
from vision.reader import Index, Reader

BAR_LEVEL = 10  # nothing in a black bar is brighter
LEAST_PICTURE = 0.25  # of each side; less than this is a dark room and no bar
BAR_STEP_PIXELS = 4
MIRROR_PROOF = 1.5  # sure indices
TORN_LEVELS, TORN_COLUMNS = 10, 32
TORN_SHARE, SOUND_SHARE = 0.6, 0.3  # of a row, on the two sides of a tear
LONGEST_TEAR_SECONDS = 0.5


def inside_bars(frame: np.ndarray) -> tuple[slice, slice]:
    """The rows and columns that hold the picture."""
    sample = frame[::BAR_STEP_PIXELS, ::BAR_STEP_PIXELS, 1]
    spans = []
    for axis in (1, 0):
        lit = np.flatnonzero(np.count_nonzero(sample > BAR_LEVEL, axis=axis) > 0.02 * sample.shape[axis])
        size = sample.shape[1 - axis]
        if not len(lit) or lit[-1] - lit[0] < LEAST_PICTURE * size:
            return np.s_[:, :]
        first, last = int(lit[0]), int(lit[-1])
        spans.append(slice(first * BAR_STEP_PIXELS or None, None if last == size - 1 else last * BAR_STEP_PIXELS))
    return spans[0], spans[1]


class Mirror:
    """Decides from the cards whether the picture is mirrored, by reading the first ones both ways round."""

    def __init__(self) -> None:
        self.is_mirrored = False
        self._evidence = 0.0  # that the picture reads better when it is turned over once more

    @property
    def is_known(self) -> bool:
        return self._evidence < -2 * MIRROR_PROOF

    def weigh(self, crop: Crop, reader: Reader, length: float) -> bool:
        """True if the picture has just been found to be the wrong way round."""
        turned = Crop(cv2.flip(crop.image, 1), 0, 0, crop.scale, crop.t)
        self._evidence += _legibility(turned.indices(reader, length)) - _legibility(crop.indices(reader, length))
        if self._evidence < MIRROR_PROOF:
            return False
        self.is_mirrored, self._evidence = not self.is_mirrored, -self._evidence
        return True


def _legibility(indices: Sequence[Index]) -> float:
    """An A or an 8 reads as well in a mirror, but its index is then in the wrong corner."""
    return sum(index.confidence**8 * (1 + index.left_corner) / 2 for index in indices)


class Tears:
    """A torn frame changes all at once from some row on, right across the picture.

    `was_first_torn` says that the frame just checked has shown the very first one to be the odd one out.
    """

    def __init__(self) -> None:
        self.was_first_torn = False
        self._sound: tuple[np.ndarray, float] | None = None
        self._sound_frames = 0

    def is_torn(self, image: np.ndarray, t: float) -> bool:
        small, self.was_first_torn = (
            cv2.resize(image, (TORN_COLUMNS, len(image)), interpolation=cv2.INTER_NEAREST),
            False,
        )
        sound, seen_at = self._sound or (small, t)
        is_recent = sound.shape == small.shape and t - seen_at < LONGEST_TEAR_SECONDS
        if is_recent and _has_seam(above(distance(sound, small), TORN_LEVELS)):
            if self._sound_frames > 1:
                return True
            self.was_first_torn, self._sound_frames = True, 0
        self._sound, self._sound_frames = (small, t), self._sound_frames + 1
        return False


def _has_seam(changed: np.ndarray) -> bool:
    rows = cv2.resize(changed, (1, len(changed)), interpolation=cv2.INTER_AREA)
    if cv2.minMaxLoc(rows)[1] <= 255 * TORN_SHARE:
        return False
    rows = rows / 255
    lows, highs = np.minimum(rows[:-3], rows[3:]), np.maximum(rows[:-3], rows[3:])
    return bool(((lows < SOUND_SHARE) & (highs > lows + TORN_SHARE)).any())
