"""Black cards with white and red ink, turned into the white cards that the networks know."""

import cv2
import numpy as np

INK_OVER_PAPER_RATIO = 1.4  # ink is this many times as bright as black paper, plus LEAST_INK_LEVELS
LEAST_INK_LEVELS = 8
BOLD_INK_OVER_PAPER_RATIO = 2.0  # some marks on a black card are this bright, but few on a dark cloth
BRIGHTEST_INK_LEVEL, LIGHTEST_PAPER_LEVEL = 235, 110
GREY_SHARE = 0.72  # black paper's darkest channel over its brightest, under a warm lamp
# A line close round an index within its 40x48 crop. It runs mostly over paper, whatever lies beside the card.
RIM_ROWS = np.array([*range(6, 43, 3)] * 2 + [4] * 4 + [43] * 4)
RIM_COLUMNS = np.array([13] * 13 + [26] * 13 + [15, 18, 21, 24] * 2)
PAPER_QUANTILE, EXTREME_QUANTILES = 0.6, (0.07, 0.9)
# On black paper, an index rises this many times further above the paper's level than it falls below.
BRIGHT_OVER_DARK_RATIO = 1.5
# These suit a picture in which an index is about 21 pixels long.
SAMPLE_STEP_PIXELS = 5
PAPER_WINDOW_SAMPLES = 5
INDEX_WINDOW_PIXELS = 21
INKED_SHARE, FLAT_SHARE, FLAT_LEVELS = 0.055, 0.45, 14


def _brightest(image: np.ndarray) -> np.ndarray:
    """The brightest channel, in which red ink stands out from black as white ink does."""
    return np.maximum(np.maximum(image[..., 0], image[..., 1]), image[..., 2])


def _darkest(image: np.ndarray) -> np.ndarray:
    """The darkest channel."""
    return np.minimum(np.minimum(image[..., 0], image[..., 1]), image[..., 2])


def as_white_cards(image: np.ndarray) -> np.ndarray:
    """Swaps light and dark but keeps each hue, so that red stays red. Dim ink is first made bright."""
    image = cv2.convertScaleAbs(image, alpha=BRIGHTEST_INK_LEVEL / max(int(image.max()), LEAST_INK_LEVELS))
    return (image - _darkest(image)[..., None]) + (255 - _brightest(image))[..., None]


def on_black(crops: np.ndarray) -> np.ndarray:
    """For each upright crop of an index, whether it shows bright ink on dark paper."""
    rim = np.sort(_brightest(crops[:, RIM_ROWS, RIM_COLUMNS]))
    middle = np.sort(_brightest(crops[:, 7:-7:2, 15:-15:2]).reshape(len(crops), -1)).astype(np.float32)
    paper = rim[:, int(PAPER_QUANTILE * rim.shape[1])]
    darkest, brightest = (middle[:, int(quantile * middle.shape[1])] for quantile in EXTREME_QUANTILES)
    return (brightest > INK_OVER_PAPER_RATIO * paper + LEAST_INK_LEVELS) & (
        brightest - paper > BRIGHT_OVER_DARK_RATIO * (paper - darkest)
    )


def may_hold_black_cards(image: np.ndarray) -> bool:
    """Whether some part of the picture, as large as an index, is smooth and dark with bright marks on it."""
    if min(image.shape[:2]) < INDEX_WINDOW_PIXELS:
        return False
    samples = image[::SAMPLE_STEP_PIXELS, ::SAMPLE_STEP_PIXELS]
    coarse = _brightest(samples)
    # Felt, wood and denim are dark too, but not grey.
    black = (coarse < LIGHTEST_PAPER_LEVEL) & (_darkest(samples) > GREY_SHARE * coarse - LEAST_INK_LEVELS)
    near_black = cv2.blur(black.astype(np.float32), (PAPER_WINDOW_SAMPLES,) * 2) > FLAT_SHARE
    if not near_black.any():
        return False
    levels = _brightest(image)
    coarse = np.where(near_black, cv2.medianBlur(coarse, PAPER_WINDOW_SAMPLES), np.uint8(255))
    paper = cv2.resize(coarse, levels.shape[::-1], interpolation=cv2.INTER_NEAREST)
    inked = levels > cv2.convertScaleAbs(paper, alpha=BOLD_INK_OVER_PAPER_RATIO, beta=LEAST_INK_LEVELS)
    flat = cv2.absdiff(levels, paper) <= FLAT_LEVELS
    inked_share, flat_share = (cv2.blur(mask * np.uint8(255), (INDEX_WINDOW_PIXELS,) * 2) for mask in (inked, flat))
    return bool(((inked_share > 255 * INKED_SHARE) & (flat_share > 255 * FLAT_SHARE)).any())
