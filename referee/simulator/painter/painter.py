"""Scenes to pictures. The still table is kept between frames, so a frame costs one pass plus what moves."""

from pathlib import Path
from random import Random

import cv2
import numpy as np

from referee.simulator.painter.art import Art
from referee.simulator.painter.furniture import TILE_WIDTH
from referee.simulator.painter.optics import FULL_LIGHT, light_map, matrix_of, projection
from referee.simulator.painter.scene import Lens, Pose, Scene, Thing

Box = tuple[int, int, int, int]  # left, top, right, bottom

NOISE_LEVELS = 6
NOISE_SLACK = 64  # each frame takes its noise from another corner of one slightly larger sheet
STRIP_ROWS = 96  # a sprite is stamped in strips, or a slanting arm's box would cover half the picture


class Painter:
    def __init__(self, lens: Lens, seed: int, photographs: Path | None = None) -> None:
        self._lens = lens
        self._seed = seed
        self._art = Art(seed, lens.height / lens.span, photographs)
        self._chance = Random(seed)
        shape = (lens.height + NOISE_SLACK, lens.width + NOISE_SLACK, 3)
        self._noise = np.random.default_rng(self._chance.getrandbits(32)).integers(0, NOISE_LEVELS, shape, np.uint8)
        self._whole: Box = (0, 0, lens.width, lens.height)
        self._shown = Scene()
        self._set_up(self._shown)

    def paint(self, scene: Scene) -> np.ndarray:
        """A new BGR picture, which the caller may keep."""
        if (scene.jolt, scene.lamp) != (self._shown.jolt, self._shown.lamp):
            self._set_up(scene)
        elif scene.still != self._shown.still:
            self._repaint(scene.still, self._changed_box(scene.still))
        self._shown = scene
        picture = self._still.copy()
        for thing in scene.moving:
            self._stamp(picture, thing, self._whole)
        if blur := round(scene.blur * self._lens.height / self._lens.span):
            cv2.blur(picture, (2 * blur + 1,) * 2, picture)
        if scene.exposure != 1:
            cv2.convertScaleAbs(picture, picture, scene.exposure)
        x, y = self._chance.randrange(NOISE_SLACK), self._chance.randrange(NOISE_SLACK)
        return cv2.add(picture, self._noise[y : y + self._lens.height, x : x + self._lens.width], picture)

    def _set_up(self, scene: Scene) -> None:
        self._projection = projection(self._lens, scene.jolt)
        self._light = light_map(self._lens, self._seed, scene.lamp)
        tile = self._art.tabletop
        to_table = matrix_of(Pose(-TILE_WIDTH / 2, -TILE_WIDTH / 2), TILE_WIDTH / tile.shape[1])
        bare = cv2.warpPerspective(tile, self._projection @ to_table, self._whole[2:], borderMode=cv2.BORDER_REFLECT)
        self._bare = cv2.multiply(bare, self._light, scale=1 / FULL_LIGHT)
        self._still = np.empty_like(self._bare)
        self._repaint(scene.still, self._whole)

    def _changed_box(self, still: tuple[Thing, ...]) -> Box:
        changed = set(still) ^ set(self._shown.still)
        if not changed:  # the same things in another order
            return self._whole
        boxes = np.array([_box(self._placing(thing), self._pixels(thing), self._whole) for thing in changed])
        return (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())

    def _repaint(self, still: tuple[Thing, ...], box: Box) -> None:
        left, top, right, bottom = box
        self._still[top:bottom, left:right] = self._bare[top:bottom, left:right]
        for thing in still:
            self._stamp(self._still, thing, box)

    def _pixels(self, thing: Thing) -> np.ndarray:
        return self._art.sprite(thing.face, thing.variant).pixels

    def _placing(self, thing: Thing) -> np.ndarray:
        """The homography from a thing's sprite to the picture."""
        sprite = self._art.sprite(thing.face, thing.variant)
        to_table = matrix_of(thing.pose, thing.zoom / sprite.density) @ _shift(-sprite.anchor[0], -sprite.anchor[1])
        return self._projection @ to_table

    def _stamp(self, picture: np.ndarray, thing: Thing, within: Box) -> None:
        pixels, placing = self._pixels(thing), self._placing(thing)
        for left, top, right, bottom in _strips(placing, pixels, within):
            to_strip, size = _shift(-left, -top) @ placing, (right - left, bottom - top)
            if self._lens.tilt:
                patch = cv2.warpPerspective(pixels, to_strip, size)
            else:
                patch = cv2.warpAffine(pixels, to_strip[:2], size)
            area = np.s_[top:bottom, left:right]
            colour = cv2.multiply(cv2.cvtColor(patch, cv2.COLOR_BGRA2BGR), self._light[area], scale=1 / FULL_LIGHT)
            clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(patch, 3)), cv2.COLOR_GRAY2BGR)
            cv2.add(cv2.multiply(picture[area], clear, scale=1 / 255), colour, picture[area])


def _shift(x: float, y: float) -> np.ndarray:
    return matrix_of(Pose(x, y))


def _outline(placing: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    height, width = pixels.shape[:2]
    corners = np.array([[(-1, -1), (width, -1), (width, height), (-1, height)]], np.float32)
    return cv2.perspectiveTransform(corners, placing)[0]


def _clipped(points: np.ndarray, within: Box) -> Box:
    left, top, width, height = cv2.boundingRect(points)
    return max(left, within[0]), max(top, within[1]), min(left + width, within[2]), min(top + height, within[3])


def _box(placing: np.ndarray, pixels: np.ndarray, within: Box) -> Box:
    return _clipped(_outline(placing, pixels), within)


def _strips(placing: np.ndarray, pixels: np.ndarray, within: Box) -> list[Box]:
    """Boxes, one under another, that cover the part of a sprite that is `within`."""
    outline = _outline(placing, pixels)
    left, top, right, bottom = _clipped(outline, within)
    if left >= right:
        return []
    strips = []
    for upper in range(top, bottom, STRIP_ROWS):
        lower = min(upper + STRIP_ROWS, bottom)
        band = np.array([(left, upper), (right, upper), (right, lower), (left, lower)], np.float32)
        area, overlap = cv2.intersectConvexConvex(outline, band)
        if area > 0:
            start, _, end, _ = _clipped(overlap, (left, upper, right, lower))
            strips.append((start, upper, end, lower))
    return [strip for strip in strips if strip[0] < strip[2]]
