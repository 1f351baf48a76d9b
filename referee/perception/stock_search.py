"""Where in a thumbnail the stock may lie: in the middle, or wherever else something looks more like a card's back."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.lying import Point
from vision.motion import backs
from vision.motion.thumbnail import grow

IN_THE_MIDDLE, ONE_CARD_APART = 0.35, 0.8  # card lengths
CLEAR_OUTLINE_LEVELS = 12
LIKE_A_BACK_LEVELS = 5  # by which a spot's outline outweighs its lopsidedness
MIDDLE_PREFERRED = 0.6  # a spot elsewhere is ignored if the middle has more than this share of its levels
MOST_OUTLINES, MOST_CANDIDATES = 16, 3


def likely_spots(
    image: np.ndarray, middle: Point, card_length: float, ruled_out: np.ndarray, stalls: Sequence[Point]
) -> list[tuple[Point, bool]]:
    """The middle first. Each comes with whether a card's outline shows there."""
    strengths = backs.outline_strengths(image, card_length)
    near_middle = np.zeros_like(strengths)
    cv2.circle(near_middle, [round(at) for at in middle], round(IN_THE_MIDDLE * card_length), 255, cv2.FILLED)
    _, strength, _, central = cv2.minMaxLoc(strengths, near_middle)
    has_outline = strength >= CLEAR_OUTLINE_LEVELS and not _is_bare(image, central, card_length, ruled_out, stalls)
    in_middle = strength - backs.lopsidedness(image, central, card_length) if has_outline else 0.0
    strengths[(ruled_out | grow(near_middle, card_length / 2)) > 0] = 0
    least, levels = max(LIKE_A_BACK_LEVELS, in_middle / MIDDLE_PREFERRED), dict[Point, float]()
    for _ in range(MOST_OUTLINES):
        _, strength, _, spot = cv2.minMaxLoc(strengths)
        if strength < least:
            break
        levels[spot] = strength - backs.lopsidedness(image, spot, card_length)
        cv2.circle(strengths, spot, round(ONE_CARD_APART * card_length), 0, cv2.FILLED)
    elsewhere = sorted((spot for spot in levels if levels[spot] >= least), key=lambda spot: -levels[spot])
    return [(central if has_outline else middle, has_outline), *((spot, True) for spot in elsewhere[:MOST_CANDIDATES])]


def _is_bare(
    image: np.ndarray, spot: Point, card_length: float, ruled_out: np.ndarray, stalls: Sequence[Point]
) -> bool:
    """Whether it is only table that the cards frame, or the stand's empty holder."""
    face, *empty = (
        backs.colours_at(image, backs.middle_of_card(at, card_length, image.shape)) for at in (spot, *stalls)
    )
    table = backs.colours_at(image, np.argwhere(~grow(ruled_out, 1)[::8, ::8])[:, ::-1] * 8)
    return any(
        len(ground) and np.linalg.norm(face - np.median(ground, axis=0), axis=1).max() < backs.ALIKE_LEVELS
        for ground in (table, np.concatenate(empty))
    )
