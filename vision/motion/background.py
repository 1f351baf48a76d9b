"""Remembers the table at rest, and tells arms from light and from things laid down.

An arm is whatever joins the picture's edge to the layout. Nothing here knows skin, sleeves or the stand.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.motion.thumbnail import above, distance, gain_between, grow, relit

# Levels of the thumbnail.
LEAST_CHANGE, MOST_CHANGE, NOISE_MARGIN = 7, 18, 5
OTHER_HUE = 5
# Brightness over that of the table at rest, with SAME_BRIGHTNESS for no change. A shadow stays within these.
SAME_BRIGHTNESS, DARKEST_SHADOW, BRIGHTEST_LAMP, SOFTEST_OUTLINE = 100, 62, 160, 16
# How long something keeps still before it counts as part of the table.
LAID_SECONDS, AT_EDGE_SECONDS, GAP_SECONDS, ARM_SECONDS = 0.25, 0.7, 0.45, 6.0
REFRESH_SECONDS = 0.5
TICKS_A_SECOND = 20  # stillness is counted in one byte a pixel
JOINED_PIXELS = 2
FADED_OUTLINE = 0.5
MOSTLY = 0.8
LARGEST_GAP = 0.2  # of the picture. More is a cover, whose outline may well be fainter than the cards that it hides
SPECK = np.ones((2, 2), np.uint8)
NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True)
class Motion:
    """One thumbnail against the table at rest. All but the first three fields are masks."""

    t: float
    image: np.ndarray
    rest: np.ndarray
    changed: np.ndarray  # shadows too, since a dark arm on dark wood can look like one
    solid: np.ndarray  # changed, and not by light alone
    moving: np.ndarray  # since the frame before
    shifted: np.ndarray  # solid now or in the frame before, but not in both
    arms: np.ndarray  # solid, and part of something that reaches in from the edge
    settled: np.ndarray  # solid, and now taken into the table at rest


class Background:
    """`obstacles` masks what reached in like an arm and then stayed: an elbow, a newspaper."""

    def __init__(self, image: np.ndarray, t: float) -> None:
        self._nothing = np.zeros(image.shape[:2], np.uint8)
        self._rim = cv2.rectangle(self._nothing.copy(), (0, 0), (image.shape[1] - 1, image.shape[0] - 1), 255, 3)
        self._previous, self._t, self._threshold = image, t, LEAST_CHANGE
        self._still = self._solid = self._nothing
        self.start_afresh()

    def start_afresh(self) -> None:
        """Take the latest picture as the table at rest, as after a knock to the camera."""
        self._rest = self._beneath = self._previous
        self.obstacles, self._covering = self._nothing.copy(), self._nothing
        self._refreshed_at = self._t

    def clear_obstacle(self, spot: tuple[float, float], radius: float) -> None:
        cv2.circle(self.obstacles, (round(spot[0]), round(spot[1])), round(radius), 0, cv2.FILLED)

    def is_calm(self, image: np.ndarray, watched: np.ndarray) -> bool:
        """A quick check that nothing has changed within this mask."""
        apart = cv2.cvtColor(cv2.absdiff(self._rest, image), cv2.COLOR_BGR2GRAY)
        return cv2.countNonZero(above(apart, self._threshold) & watched) < SPECK.size * 2

    def compare(self, image: np.ndarray, t: float, layout: np.ndarray) -> Motion:
        """`layout` masks the places where cards may lie."""
        gain = gain_between(self._rest, image)
        self._rest, self._beneath = relit(self._rest, gain), relit(self._beneath, gain)
        apart = distance(self._rest, image)
        uncovered = self._uncover(image, apart)
        if uncovered is not None:
            apart = distance(self._rest, image)
        changed = cv2.morphologyEx(above(apart, self._threshold), cv2.MORPH_OPEN, SPECK)
        solid = self._nothing.copy()
        x, y, width, height = cv2.boundingRect(changed)
        if width:
            box = np.s_[y : y + height, x : x + width]
            solid[box] = changed[box] & _not_light(self._rest[box], image[box])
        moving = above(distance(relit(self._previous, gain), image), self._threshold + 1)
        ticks = min(255, max(1, round((t - self._t) * TICKS_A_SECOND)))
        self._still = cv2.subtract(cv2.add(self._still, ticks), grow(cv2.erode(moving, SPECK), JOINED_PIXELS))
        self._previous, self._t = image, t
        at_edge, reaching = self._from_the_edge(changed, solid, layout)
        rest = self._rest
        settled = self._settle(image, changed, solid, at_edge, reaching, layout)
        if t - self._refreshed_at >= REFRESH_SECONDS:
            self._refresh(image, apart, changed)
        shifted, self._solid = solid ^ self._solid, solid
        arms = solid & reaching & ~settled
        return Motion(
            t, image, rest, changed, solid, moving, shifted, arms, settled if uncovered is None else settled | uncovered
        )

    def _still_for(self, seconds: float) -> np.ndarray:
        return above(self._still, seconds * TICKS_A_SECOND - 1)

    def _from_the_edge(
        self, changed: np.ndarray, solid: np.ndarray, layout: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The patches that touch the picture's edge, and those of them that reach the layout too."""
        at_edge, reaching = self._nothing.copy(), self._nothing.copy()
        joined = grow(changed, 1)
        if not cv2.countNonZero(joined & self._rim):
            return at_edge, reaching
        height, width = joined.shape
        for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, across, down = cv2.boundingRect(outline)
            if min(x, y, width - x - across, height - y - down) > 1:
                continue
            box = np.s_[y : y + down, x : x + across]
            if not cv2.countNonZero(layout[box]):
                cv2.drawContours(at_edge, [outline], 0, 255, cv2.FILLED)
                continue
            patch = cv2.drawContours(np.zeros((down, across), np.uint8), [outline], 0, 255, cv2.FILLED, offset=(-x, -y))
            at_edge[box] |= patch
            body = patch & solid[box]
            inside = cv2.countNonZero(body & layout[box])
            if inside and not self._is_table(box, body, inside):
                reaching[box] |= patch
        return at_edge, reaching

    def _is_table(self, box: tuple[slice, slice], body: np.ndarray, inside: int) -> bool:
        """Whether a still patch is a card at the picture's edge, or the gap left by an arm that was remembered."""
        area = cv2.countNonZero(body)
        still = self._still[box]
        if area > LARGEST_GAP * self._still.size:
            return False
        if cv2.countNonZero(body & above(still, GAP_SECONDS * TICKS_A_SECOND - 1)) < 0.98 * area:
            return False
        if inside > MOSTLY * area:
            return True
        outline = _steps(cv2.morphologyEx(body, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))) > 0
        now, before = (grow(_steps(picture[box]), 1)[outline].max(axis=1) for picture in (self._previous, self._rest))
        return bool(len(now) and np.mean(now < FADED_OUTLINE * before) > 0.5)

    def _settle(
        self,
        image: np.ndarray,
        changed: np.ndarray,
        solid: np.ndarray,
        at_edge: np.ndarray,
        reaching: np.ndarray,
        layout: np.ndarray,
    ) -> np.ndarray:
        """Take whatever has kept still for long enough into the table at rest, and return the solid part of it."""
        still = changed & self._still_for(LAID_SECONDS)
        if cv2.countNonZero(still) < SPECK.size:
            return self._nothing
        laid = still & ~at_edge
        outstayed = still & reaching & self._still_for(ARM_SECONDS)
        covering = (still & at_edge & ~reaching & self._still_for(AT_EDGE_SECONDS)) | outstayed
        light = still & ~grow(solid, JOINED_PIXELS)
        if cv2.countNonZero(remembered := covering | (laid & ~layout)):
            self._beneath = cv2.copyTo(self._rest, ~self._covering, self._beneath.copy())
            self._covering = self._covering | remembered
            self.obstacles |= outstayed & solid
        if cv2.countNonZero(laid):
            forgotten = ~grow(laid & solid, JOINED_PIXELS)
            self._covering, self.obstacles = self._covering & (forgotten | ~layout), self.obstacles & forgotten
        self._rest = cv2.copyTo(image, grow(laid | covering, 1) | light, self._rest.copy())
        return (laid | covering) & solid

    def _uncover(self, image: np.ndarray, apart: np.ndarray) -> np.ndarray | None:
        """Hands rest and cards are dealt around the layout. Where they lift, the table beneath is known at once."""
        stirred = self._covering & above(apart, self._threshold)
        if cv2.countNonZero(stirred) < SPECK.size * 4:
            return None
        beneath = self._beneath
        showing = stirred & ~above(distance(beneath, image), self._threshold)
        self._rest = cv2.copyTo(beneath, showing, self._rest.copy())
        self._covering = self._covering & ~showing
        showing = cv2.erode(showing, NEIGHBOURS)
        lifted = self.obstacles & grow(showing, 2 * JOINED_PIXELS)
        self.obstacles = self.obstacles & ~lifted
        return lifted | showing

    def _refresh(self, image: np.ndarray, apart: np.ndarray, changed: np.ndarray) -> None:
        """Follow slow changes of light, and of the picture's noise."""
        self._rest = cv2.copyTo(image, ~grow(changed, JOINED_PIXELS), self._rest.copy())
        sample = np.sort(apart[::7, ::7], axis=None)
        self._threshold = min(max(LEAST_CHANGE, NOISE_MARGIN * int(sample[len(sample) // 4])), MOST_CHANGE)
        self._refreshed_at = self._t


def _not_light(rest: np.ndarray, image: np.ndarray) -> np.ndarray:
    """Shadows and lamps scale all three colours alike, within limits, and have no sharp outline."""
    before, after = cv2.cvtColor(rest, cv2.COLOR_BGR2GRAY), cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    brightness = cv2.divide(after, before, scale=SAME_BRIGHTNESS)
    shaded = cv2.multiply(rest, cv2.cvtColor(brightness, cv2.COLOR_GRAY2BGR), scale=1 / SAME_BRIGHTNESS)
    extreme = ~cv2.inRange(brightness, DARKEST_SHADOW, BRIGHTEST_LAMP)
    return above(distance(shaded, image), OTHER_HUE) | extreme | above(_steps(brightness), SOFTEST_OUTLINE)


def _steps(picture: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, NEIGHBOURS)
