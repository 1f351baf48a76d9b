"""What is wrong with the picture, and how to put it right."""

import math
from collections.abc import Sequence
from itertools import combinations, permutations

import cv2
import numpy as np

from calibration.layout import Layout
from engine.cards import card_symbol
from engine.piles import PILES, SLOTS, Pile, pile_name
from vision.lying import SURE, LyingCard, Point, bearing
from vision.observations import Fault

SAMPLES_ACROSS = 160
FEATURELESS_LEVELS = 7  # a picture whose dark and bright parts differ by less shows nothing
DIMMEST_PAPER_LEVEL = 38
SMALLEST_CARD_PIXELS = 80  # its length, of which an index is a fifth
SMALLEST_PICTURE_PIXELS = 360  # its shorter side
SOFTEST_EDGE_CARD_LENGTHS = 0.045  # the distance over which an edge goes from dark to light
GLARING_SHARE = 0.5  # of a patch's pixels that are pure white
PURE_WHITE_LEVEL = 245
LEAST_COLOUR_LEVELS = 1.5

COVERED = Fault("lens_covered", "The camera sees nothing. Take off whatever covers the lens, or switch on a light.")
DARK = Fault("too_dark", "It is too dark to read the cards. Switch on a light over the table.")
SMALL = Fault("too_small", "The cards are too small in the picture. Lower the camera, or raise its resolution.")
BLURRED = Fault("blurred", "The picture is too blurred to read. Wipe the lens and set the focus.")
GLARE = Fault("glare", "Glare hides part of the layout. Move the lamp to one side, or shade the window.")
FROZEN = Fault("frozen", "The camera keeps sending the same picture. Restart the camera, or the app that streams it.")
NO_COLOUR = Fault(
    "no_colour",
    "The picture has no colour, so red cards pass for black. Switch off the camera's night mode, or add light.",
)
OUT_OF_VIEW, CARD_TWICE = "out_of_view", "card_twice"


def assess(frame: np.ndarray, layout: Layout | None, cards: Sequence[LyingCard] = ()) -> tuple[Fault, ...]:
    """With no layout yet, only the faults that an empty table can show."""
    step = max(1, frame.shape[1] // SAMPLES_ACROSS)
    grey = cv2.blur(np.ascontiguousarray(frame[::step, ::step]).max(axis=2), (3, 3))
    darkest, brightest = np.percentile(grey[::2, ::2], (0.5, 99.7))
    if brightest - darkest < FEATURELESS_LEVELS and (layout or brightest < DIMMEST_PAPER_LEVEL):
        return (COVERED,)
    if brightest < DIMMEST_PAPER_LEVEL:
        return (DARK,)
    faults = [NO_COLOUR] if cards and _is_grey(frame[::step, ::step]) else []
    if layout.card_length < SMALLEST_CARD_PIXELS if layout else min(frame.shape[:2]) < SMALLEST_PICTURE_PIXELS:
        faults.append(SMALL)
    if layout:
        faults += _layout_faults(frame, layout)
    elif edge_width(frame[:: step // 4 or 1, :: step // 4 or 1]) > SOFTEST_EDGE_CARD_LENGTHS * SAMPLES_ACROSS:
        faults.append(BLURRED)
    return (*faults, *_glare_on_the_deal(frame, cards), *_twice(cards))


def _is_grey(picture: np.ndarray) -> bool:
    """With no colour, a red card is easily taken for a black one. A tint over the whole picture is no colour."""
    blue, green, red = cv2.split(np.ascontiguousarray(picture))
    tint = cv2.subtract(red, green, dtype=cv2.CV_16S), cv2.subtract(blue, green, dtype=cv2.CV_16S)
    return all(cv2.meanStdDev(plane)[1][0, 0] < LEAST_COLOUR_LEVELS for plane in tint)


def _twice(cards: Sequence[LyingCard]) -> list[Fault]:
    sure = [card for card in cards if card.whole and card.confidence > SURE]
    doubled = {
        one.card
        for one, other in combinations(sure, 2)
        if one.card == other.card and math.dist(one.centre, other.centre) > one.length / 2
    }
    cure = "Take one away, and check that only one pack is in use."
    return [Fault(CARD_TWICE, f"{card_symbol(card)} is on the table twice. {cure}") for card in sorted(doubled)[:1]]


def _glare_on_the_deal(frame: np.ndarray, cards: Sequence[LyingCard]) -> list[Fault]:
    """Three cards of a cross, and a patch of pure white where the fourth would lie."""
    whole = [card for card in cards if card.whole and card.confidence > SURE]
    for one, other, third in permutations(whole, 3) if len(whole) == 3 else ():
        start, end, side = (complex(*card.centre) for card in (one, other, third))
        middle = (start + end) / 2
        if abs(side - middle - (end - middle) * 1j) < one.length / 2:
            missing = 2 * middle - side
            if _is_glaring(frame, (missing.real, missing.imag), one.length):
                slot = SLOTS[round(bearing((middle.real, middle.imag), (missing.real, missing.imag)) / 90) % 4]
                return [glare_on([slot])]
    return []


def _is_glaring(frame: np.ndarray, spot: Point, card_length: float) -> bool:
    x, y, radius = (round(value) for value in (*spot, 0.5 * card_length))
    patch = frame[max(0, y - radius) : max(0, y + radius) : 6, max(0, x - radius) : max(0, x + radius) : 6]
    return bool(patch.size and np.mean(patch.min(axis=2) >= PURE_WHITE_LEVEL) > GLARING_SHARE)


def glare_on(piles: Sequence[Pile]) -> Fault:
    where = " and the ".join(map(pile_name, piles))
    return Fault(GLARE.reason, f"Glare hides the {where} pile. Move the lamp to one side, or shade the window.")


def edge_width(picture: np.ndarray) -> float:
    """How many pixels the crispest edges take to cross the picture's contrast. 0 if it has no contrast."""
    green = np.ascontiguousarray(picture[..., 1])
    darkest, brightest = np.percentile(green[::4, ::4], (0.5, 99.5))
    if brightest - darkest < 10 * FEATURELESS_LEVELS:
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
    if cross.size and edge_width(cross) * step > SOFTEST_EDGE_CARD_LENGTHS * layout.card_length:
        faults.append(BLURRED)
    if cross.size and np.mean(cross[::8, ::8].min(axis=2) >= 254) > GLARING_SHARE:
        faults.append(GLARE)
    return faults
