"""Remembers the table at rest. Whatever has changed, keeps still and is no part of a person becomes part of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.motion.hands import Fingers, find_hands
from vision.motion.thumbnail import above, distance, gain_between, grow, relit

# Levels of the thumbnail.
LEAST_CHANGE, MOST_CHANGE, NOISE_MARGIN = 7, 18, 5
OTHER_HUE = 5
# Brightness over that of the table at rest, with SAME_BRIGHTNESS for no change. A shadow stays within these.
SAME_BRIGHTNESS, DARKEST_SHADOW, BRIGHTEST_LAMP, SOFTEST_OUTLINE = 100, 62, 160, 16
# How long something keeps still before it counts as part of the table: alone, touching a person, and taken for one.
LAID_SECONDS, TOUCHING_SECONDS, LIFELESS_SECONDS = 0.25, 1.5, 12.0
REFRESH_SECONDS = 0.5
HAUNTED_SECONDS = 20.0  # an arm that was in the first picture has left its place by then
GHOST_EDGE_LEVELS = 8  # by which its edge is stronger in the table at rest than twice that in the picture
TICKS_A_SECOND = 20  # stillness is counted in one byte a pixel
JOINED_PIXELS = 2
SPECK = np.ones((2, 2), np.uint8)
NEIGHBOURS, AROUND = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)


@dataclass(frozen=True, slots=True)
class Motion:
    """One thumbnail against the table at rest. All but the first four fields are masks."""

    t: float
    image: np.ndarray
    rest: np.ndarray
    hands: list[Fingers]
    solid: np.ndarray  # changed, and not by light alone
    moving: np.ndarray  # since the frame before
    people: np.ndarray  # arms, heads and whatever they hold
    settled: np.ndarray  # solid, and now taken into the table at rest


class Background:
    def __init__(self, image: np.ndarray, t: float) -> None:
        self._nothing = self._still = np.zeros(image.shape[:2], np.uint8)
        self._once_people = self._nothing  # and unchanged since, for an arm is harder to find once it keeps still
        self._resting = self._nothing  # the part of that which was still found at rest, and so is no card just laid
        self._previous, self._t, self._threshold = image, t, LEAST_CHANGE
        self.start_afresh()

    def start_afresh(self) -> None:
        """Take the latest picture as the table at rest, as after a knock to the camera."""
        self._rest, self._refreshed_at, self._started_at = self._previous, self._t, self._t

    def is_calm(self, image: np.ndarray, watched: np.ndarray | None = None) -> bool:
        """A quick check that nothing has moved since the last comparison, within this mask or anywhere."""
        apart = cv2.cvtColor(cv2.absdiff(self._previous, image), cv2.COLOR_BGR2GRAY)
        moved = above(apart, self._threshold)
        return cv2.countNonZero(moved if watched is None else moved & watched) < SPECK.size * 2

    def compare(self, image: np.ndarray, t: float, middle: complex, card_length: float) -> Motion:
        """`middle` is the layout's, in the thumbnail's pixels as `card_length` is."""
        gain = gain_between(self._rest, image)
        rest, previous = relit(self._rest, gain), relit(self._previous, gain)
        apart = distance(rest, image)
        changed = cv2.morphologyEx(above(apart, self._threshold), cv2.MORPH_OPEN, SPECK)
        found = people = touching = self._nothing
        solid, hands = self._nothing.copy(), list[Fingers]()
        x, y, width, height = cv2.boundingRect(changed)
        if width:
            box = np.s_[y : y + height, x : x + width]
            solid[box] = changed[box] & _not_light(rest[box], image[box])
        moving = above(distance(previous, image), self._threshold + 1)
        if cv2.countNonZero(solid):
            hands, found = find_hands(image, rest, previous, middle, card_length)
            touching = _patches_with_people(found, changed, moving, hands)
            people = found & touching & grow(changed, 2 * JOINED_PIXELS)
        ticks = min(255, max(1, round((t - self._t) * TICKS_A_SECOND)))
        self._still = cv2.subtract(cv2.add(self._still, ticks), grow(cv2.erode(moving, SPECK), JOINED_PIXELS))
        self._rest, self._previous, self._t = rest, image, t
        self._once_people = (self._once_people & touching & ~moving) | people
        at_rest = self._still_for(LAID_SECONDS)
        laid = changed & at_rest & (~touching | self._still_for(TOUCHING_SECONDS))
        laid &= ~grow(self._once_people, 2 * JOINED_PIXELS) | self._still_for(LIFELESS_SECONDS)
        self._resting = (self._resting & touching & ~moving) | (people & at_rest)
        people = people | (touching & solid & (moving | self._resting))
        if t - self._started_at < HAUNTED_SECONDS:
            laid |= at_rest & _rim_of_ghosts(rest, image, changed, found)
        if cv2.countNonZero(laid) >= SPECK.size:
            self._rest = cv2.copyTo(image, grow(laid, 1), rest.copy())
        if t - self._refreshed_at >= REFRESH_SECONDS:
            self._refresh(image, apart, changed | people)
        return Motion(t, image, rest, hands, solid, moving, people, laid & solid)

    def _still_for(self, seconds: float) -> np.ndarray:
        return above(self._still, seconds * TICKS_A_SECOND - 1)

    def _refresh(self, image: np.ndarray, apart: np.ndarray, changed: np.ndarray) -> None:
        """Follow slow changes of light, and of the picture's noise."""
        self._rest = cv2.copyTo(image, ~grow(changed, JOINED_PIXELS), self._rest.copy())
        sample = np.sort(apart[::7, ::7], axis=None)
        self._threshold = min(max(LEAST_CHANGE, NOISE_MARGIN * int(sample[len(sample) // 4])), MOST_CHANGE)
        self._refreshed_at = self._t


def _patches_with_people(
    people: np.ndarray, changed: np.ndarray, moving: np.ndarray, hands: list[Fingers]
) -> np.ndarray:
    """A part of an arm that was missed must not be remembered as table, since its ghost would mislead for long.

    A pink stock can look like skin. But nobody lies still in mid-table with neither fingers nor an arm.
    """
    (height, width), outlines = people.shape, []
    for outline in cv2.findContours(people | changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, across, down = cv2.boundingRect(outline)
        box = np.s_[y : y + down, x : x + across]
        if cv2.countNonZero(people[box]) and (
            min(x, y, width - x - across, height - y - down) <= JOINED_PIXELS
            or cv2.countNonZero(moving[box]) >= SPECK.size
            or any(x <= hand.spot.real <= x + across and y <= hand.spot.imag <= y + down for hand in hands)
        ):
            outlines.append(outline)
    patches: np.ndarray = cv2.fillPoly(np.zeros(people.shape, np.uint8), outlines, 255)
    return patches


def _rim_of_ghosts(rest: np.ndarray, image: np.ndarray, changed: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Where an arm was taken for table and has left, the table at rest has an edge and the picture has none.

    Each rim that is mended leaves the next, so a ghost melts even while a real arm touches it.
    """
    before, now = (cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, AROUND) for picture in (rest, image))
    faded = cv2.cvtColor(cv2.addWeighted(before, 1, now, -2, 0), cv2.COLOR_BGR2GRAY)
    table = ~changed & grow(~people, JOINED_PIXELS)
    rim: np.ndarray = changed & above(faded, GHOST_EDGE_LEVELS) & grow(table, 1)
    return rim


def _not_light(rest: np.ndarray, image: np.ndarray) -> np.ndarray:
    """Shadows and lamps scale all three colours alike, within limits, and have no sharp outline."""
    before, after = cv2.cvtColor(rest, cv2.COLOR_BGR2GRAY), cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    brightness = cv2.divide(after, before, scale=SAME_BRIGHTNESS)
    shaded = cv2.multiply(rest, cv2.cvtColor(brightness, cv2.COLOR_GRAY2BGR), scale=1 / SAME_BRIGHTNESS)
    extreme = ~cv2.inRange(brightness, DARKEST_SHADOW, BRIGHTEST_LAMP)
    outline = cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, NEIGHBOURS)
    return above(distance(shaded, image), OTHER_HUE) | extreme | above(outline, SOFTEST_OUTLINE)
