"""Groups counted chips into heaps, and tells the poured pot from the players' purses. Distances are in chip radii."""

from collections.abc import Container, Sequence
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np

from vision.chips.counter import Chip, ChipCount

SAME_HEAP = 5.0  # between centres, which leaves a gap of one and a half chips
SAME_POUR = 8.0  # a poured pot scatters
DOUBT_REACH = 3.0
UNMOVED, NUDGED = 0.5, 3.0
TOUCHING = 2.0
SAME_PLACE = 1.2  # a chip this near an earlier one may have lain under it
STAYED_SHARE = 0.6  # of a purse's places that still hold a chip, if it has not been nudged
MISCOUNT = 2  # chips by which a purse may seem to grow, or a moved one to differ
THUMBNAIL_WIDTH = 320  # pixels
LARGEST_KNOCK = 0.13  # of the picture's shorter side
LEAST_LIKENESS = 0.5  # the correlation of two pictures that can be aligned
SHADOW, SURROUNDINGS = 1.4, 2.4
CHANGED_LOG_LEVEL, COVERED_SHARE = 0.18, 0.4


class CountedPicture(NamedTuple):
    """A BGR picture of the table, and what `ChipCounter.count` made of it."""

    picture: np.ndarray
    counted: ChipCount


def _gaps(some: Sequence[Chip], others: Sequence[Chip]) -> np.ndarray:
    """From each of `some` to each of `others`."""
    rows, columns = np.reshape(some, (-1, 1, 3)), np.reshape(others, (1, -1, 3))
    return np.linalg.norm((rows - columns)[..., :2], axis=2) * 2 / (rows + columns)[..., 2]


def _groups(chips: Sequence[Chip], reach: float) -> list[list[Chip]]:
    """Chips that are linked by steps of at most `reach`, the largest group first."""
    group_of = np.arange(len(chips))
    for near in _gaps(chips, chips) <= reach:
        group_of[np.isin(group_of, group_of[near])] = group_of[near].min()
    groups = [[chips[number] for number in np.flatnonzero(group_of == group).tolist()] for group in np.unique(group_of)]
    return sorted(groups, key=len, reverse=True)


def _part(counted: ChipCount, chips: Sequence[Chip], sure: bool = True) -> ChipCount:
    """Some of the counted chips. Only the doubts that lie among them make their number unsure."""
    doubts = tuple(doubt for doubt in counted.doubts if _gaps([doubt], chips).min() <= DOUBT_REACH)
    sure = sure and not doubts and (counted.sure or bool(counted.doubts))
    return ChipCount(len(chips), sure, tuple(chips), doubts)


def heaps(counted: ChipCount) -> list[ChipCount]:
    """Every counted chip is in one heap. The largest heap comes first."""
    return [_part(counted, group) for group in _groups(counted.chips, SAME_HEAP)]


def new_heap(before: CountedPicture, now: CountedPicture, sizes: Container[int] = ()) -> ChipCount | None:
    """The heap that has appeared since `before`, or None if every chip was there already.

    Where several have, one whose number of chips is among the likely `sizes` comes first.
    It is unsure if another heap could as well be meant, or if it may only be a purse that was moved or uncovered.
    """
    earlier, table_before, table_now = _aligned(before, now.picture)
    chips = now.counted.chips
    appeared, vanished, nudged = _pair_off(earlier, chips)
    for heap in _groups(chips, SAME_HEAP):
        extra = appeared.intersection(heap)
        shifted = len(nudged.intersection(heap)) + (_gaps(list(vanished), heap).min(1) <= SAME_HEAP).sum()
        if len(extra) <= MISCOUNT + shifted and 2 * len(extra) <= len(heap):
            appeared -= extra
    gone = [len(heap) for heap in _groups(earlier, SAME_HEAP) if 2 * len(vanished.intersection(heap)) > len(heap)]
    zoom = THUMBNAIL_WIDTH / now.picture.shape[1]

    def may_be_a_purse(group: list[Chip]) -> bool:
        moved = any(abs(len(group) - size) <= min(MISCOUNT, size // 4) for size in gone)
        return moved or _was_covered(table_before, table_now, np.multiply(group, zoom), np.multiply(chips, zoom))

    groups = _groups([chip for chip in chips if chip in appeared], SAME_POUR)
    likely = [group for group in groups if not may_be_a_purse(group)]
    if not groups:
        return None
    pot = min(groups, key=lambda group: (len(group) not in sizes, group not in likely))
    mingled = (_gaps(pot, [*nudged, *vanished]) <= NUDGED).any()
    return _part(now.counted, pot, sure=likely == [pot] and not mingled)


def _pair_off(earlier: Sequence[Chip], chips: Sequence[Chip]) -> tuple[set[Chip], set[Chip], set[Chip]]:
    """Matches chips with earlier ones, nearest first. Gives those that appeared, that vanished and that were nudged.

    A chip that is gone from a purse which has stayed in its place was paid, and is not the new one beside the purse.
    """
    appeared, vanished, nudged = set(chips), set(earlier), set()
    gaps = _gaps(earlier, chips)
    stayed = {
        chip
        for purse in _groups(earlier, SAME_HEAP)
        if (_gaps(purse, chips) <= SAME_PLACE).any(1).mean() >= STAYED_SHARE
        for chip in purse
    }
    reach = np.array([SAME_PLACE if chip in stayed else NUDGED for chip in earlier])
    for old, new in sorted(np.argwhere(gaps <= reach[:, None]).tolist(), key=lambda pair: gaps[pair[0], pair[1]]):
        if earlier[old] in vanished and chips[new] in appeared:
            vanished.remove(earlier[old])
            appeared.remove(chips[new])
            if gaps[old, new] > UNMOVED:
                nudged.add(chips[new])
    return appeared - _come_to_light(list(appeared), list(stayed)), vanished, nudged


def _come_to_light(appeared: list[Chip], purses: list[Chip]) -> set[Chip]:
    """The new chips that overlap a purse, and lie at least twice as near to it as to any new chip on the bare table."""
    to_purse = _gaps(appeared, purses).min(1, initial=np.inf)
    to_poured = _gaps(appeared, list(compress(appeared, to_purse >= TOUCHING))).min(1, initial=np.inf)
    return set(compress(appeared, (to_purse < TOUCHING) & (2 * to_purse <= to_poured)))


def _aligned(before: CountedPicture, picture: np.ndarray) -> tuple[list[Chip], np.ndarray, np.ndarray]:
    """The earlier chips in the pixels of `picture`, and both pictures as small log-colour ones that lie alike.

    The camera may have been knocked, or have changed its exposure or its size of picture.
    """
    height, width = picture.shape[:2]
    size = THUMBNAIL_WIDTH, max(2, round(THUMBNAIL_WIDTH * height / width))
    old, new = (
        np.log(cv2.resize(image, size, interpolation=cv2.INTER_AREA) + np.float32(16))
        for image in (before.picture, picture)
    )
    margin = int(LARGEST_KNOCK * min(size))
    middle = old[margin : size[1] - margin, margin : size[0] - margin]
    _, likeness, _, corner = cv2.minMaxLoc(cv2.matchTemplate(new, middle, cv2.TM_CCOEFF_NORMED))
    right, down = np.subtract(corner, margin).tolist() if likeness > LEAST_LIKENESS else (0, 0)
    old = cv2.warpAffine(old, np.array([(1.0, 0, right), (0, 1, down)]), size, borderMode=cv2.BORDER_REPLICATE)
    across, along, step = width / before.picture.shape[1], height / len(before.picture), width / THUMBNAIL_WIDTH
    earlier = [Chip(x * across + right * step, y * along + down * step, r * across) for x, y, r in before.counted.chips]
    return earlier, old + np.median(new - old, (0, 1)), new


def _was_covered(table_before: np.ndarray, table_now: np.ndarray, group: np.ndarray, chips: np.ndarray) -> bool:
    """Whether the table round a group of the chips has changed too, as it does when an arm is lifted from a purse."""
    ring = np.zeros(table_now.shape[:2], np.uint8)
    for some, reach, level in ((group, SURROUNDINGS, 1), (chips, SHADOW, 0)):
        for x, y, radius in some.tolist():
            cv2.circle(ring, (round(x), round(y)), round(reach * radius), level, cv2.FILLED)
    changed = np.abs(table_now - table_before)[ring > 0].max(1, initial=0) > CHANGED_LOG_LEVEL
    return bool(changed.sum() > COVERED_SHARE * len(changed))
