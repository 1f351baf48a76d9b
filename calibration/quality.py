"""What is wrong with the picture, and how to put it right."""

import cv2
import numpy as np

from calibration.layout import Layout
from engine.piles import PILES
from vision.observations import Fault

SAMPLES_ACROSS = 160
FEATURELESS = 7  # grey levels between a picture's dark and bright parts
DIMMEST_PAPER = 38
SMALLEST_CARD = 80  # pixels long; an index is a fifth of that
SMALLEST_PICTURE = 360
SOFTEST_EDGE = 0.045  # card lengths that an edge takes to go from dark to light
GLARING = 0.5

COVERED = Fault("lens_covered", "The camera sees nothing. Take off whatever covers the lens, or switch on a light.")
DARK = Fault("too_dark", "It is too dark to read the cards. Switch on a light over the table.")
SMALL = Fault("too_small", "The cards are too small in the picture. Lower the camera, or raise its resolution.")
BLURRED = Fault("blurred", "The picture is too blurred to read. Wipe the lens and set the focus.")
GLARE = Fault("glare", "Glare hides part of the layout. Move the lamp to one side, or shade the window.")
OUT_OF_VIEW = "out_of_view"


def assess(frame: np.ndarray, layout: Layout | None) -> tuple[Fault, ...]:
    """With no layout yet, only the faults that an empty table can show."""
    step = max(1, frame.shape[1] // SAMPLES_ACROSS)
    grey = cv2.blur(np.ascontiguousarray(frame[::step, ::step]).max(axis=2), (3, 3))
    darkest, brightest = np.percentile(grey[::2, ::2], (0.5, 99.7))
    if brightest - darkest < FEATURELESS and (layout or brightest < DIMMEST_PAPER):
        return (COVERED,)
    if brightest < DIMMEST_PAPER:
        return (DARK,)
    faults = []
    if layout.card_length < SMALLEST_CARD if layout else min(frame.shape[:2]) < SMALLEST_PICTURE:
        faults.append(SMALL)
    if layout:
        faults += _layout_faults(frame, layout)
    elif edge_width(frame[:: step // 4 or 1, :: step // 4 or 1]) > SOFTEST_EDGE * SAMPLES_ACROSS:
        faults.append(BLURRED)
    return tuple(faults)


def edge_width(picture: np.ndarray) -> float:
    """How many pixels the crispest edges take to cross the picture's contrast. 0 if it has no contrast."""
    green = np.ascontiguousarray(picture[..., 1])
    darkest, brightest = np.percentile(green[::4, ::4], (0.5, 99.5))
    if brightest - darkest < 10 * FEATURELESS:
        return 0.0
    steps = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return float(2 * (brightest - darkest) / max(np.percentile(steps[::3, ::3], 99.8), 1))


def _layout_faults(frame: np.ndarray, layout: Layout) -> list[Fault]:
    height, width = frame.shape[:2]
    faults = []
    if outside := [p for p in PILES if not (0 <= (at := layout.along(p, 0.15))[0] < width and 0 <= at[1] < height)]:
        text = f"Part of the layout is out of the picture ({', '.join(outside)}). Move it in, or raise the camera."
        faults.append(Fault(OUT_OF_VIEW, text))
    step = max(1, int(layout.card_length // 150))
    left, top = (max(0, round(middle - 1.6 * layout.card_length)) for middle in layout.centre)
    side = round(3.2 * layout.card_length)
    cross = frame[top : top + side : step, left : left + side : step]
    if cross.size and edge_width(cross) * step > SOFTEST_EDGE * layout.card_length:
        faults.append(BLURRED)
    if cross.size and np.mean(cross[::8, ::8].min(axis=2) >= 254) > GLARING:
        faults.append(GLARE)
    return faults
