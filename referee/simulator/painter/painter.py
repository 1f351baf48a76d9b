"""Scenes to pictures. The still table is kept between frames, so a frame costs one pass plus what moves."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np

from referee.simulator.painter.art import Art
from referee.simulator.painter.furniture import TILE_WIDTH
from referee.simulator.painter.optics import FULL_LIGHT, light_map, matrix_of, projection
from referee.simulator.painter.scene import Lens, Pose, Scene, Thing
from referee.simulator.painter.sketch import Sprite
from referee.simulator.painter.stamping import Box, Patch, box_round, flattened, patches_of, shift, stamp

NOISE_LEVELS = 6
NOISE_SLACK = 64  # each frame takes its noise from another corner of one slightly larger sheet
MOST_SWAY = 18.0  # millimetres
PATCHES_KEPT = 512
TINT_ROWS = 48  # a band that stays in the processor's cache


class Painter:
    def __init__(self, lens: Lens, seed: int, photographs: Path | None = None) -> None:
        self._lens = lens
        self._seed = seed
        self._art = Art(seed, lens.height / lens.span, photographs)
        self._chance = Random(seed)
        shape = (lens.height + NOISE_SLACK, lens.width + NOISE_SLACK, 3)
        self._noise = np.random.default_rng(self._chance.getrandbits(32)).integers(0, NOISE_LEVELS, shape, np.uint8)
        self._whole: Box = (0, 0, lens.width, lens.height)
        self._margin = round(MOST_SWAY * lens.height / lens.span)
        self._tint = (0, np.empty(0))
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
        for group in scene.swaying:
            across, down = (round(part * self._lens.height / self._lens.span) for part in group.shift)
            stamp(picture, self._kept(group.things), across, down)
        for thing in scene.moving:
            stamp(picture, self._patches(thing, self._whole))
        if blur := round(scene.blur * self._lens.height / self._lens.span):
            cv2.blur(picture, (2 * blur + 1,) * 2, picture)
        self._develop(picture, scene.exposure, scene.warmth)
        x, y = self._chance.randrange(NOISE_SLACK), self._chance.randrange(NOISE_SLACK)
        return cv2.add(picture, self._noise[y : y + self._lens.height, x : x + self._lens.width], picture)

    def _set_up(self, scene: Scene) -> None:
        self._projection = projection(self._lens, scene.jolt)
        light, margin = light_map(self._lens, self._seed, scene.lamp), self._margin
        self._light = cv2.copyMakeBorder(light, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
        self._kept = lru_cache(PATCHES_KEPT)(self._flattened)
        tile = self._art.tabletop
        to_table = matrix_of(Pose(-TILE_WIDTH / 2, -TILE_WIDTH / 2), TILE_WIDTH / tile.shape[1])
        bare = cv2.warpPerspective(tile, self._projection @ to_table, self._whole[2:], borderMode=cv2.BORDER_REFLECT)
        self._bare = cv2.multiply(bare, light, scale=1 / FULL_LIGHT)
        self._still = np.empty_like(self._bare)
        self._repaint(scene.still, self._whole)

    def _changed_box(self, still: tuple[Thing, ...]) -> Box:
        changed = set(still) ^ set(self._shown.still)
        # With nothing changed, these are the same things in another order.
        return box_round([patch for thing in changed or still for patch in self._kept((thing,))], self._whole)

    def _repaint(self, still: tuple[Thing, ...], box: Box) -> None:
        left, top, right, bottom = box
        area = self._still[top:bottom, left:right]
        area[:] = self._bare[top:bottom, left:right]
        for thing in still:
            stamp(area, self._kept((thing,)), -left, -top)

    def _placed(self, thing: Thing, sprite: Sprite) -> np.ndarray:
        """The homography from a sprite to the picture."""
        flip = np.diag((-1.0 if thing.mirrored else 1.0, 1.0, 1.0))
        to_table = matrix_of(thing.pose, thing.zoom / sprite.density) @ flip @ shift(*(-at for at in sprite.anchor))
        return self._projection @ to_table

    def _flattened(self, things: tuple[Thing, ...]) -> list[Patch]:
        """Several things as one patch, with what lies just outside the picture and could sway into it."""
        wider = (-self._margin, -self._margin, self._lens.width + self._margin, self._lens.height + self._margin)
        return flattened([patch for thing in things for patch in self._patches(thing, wider)], wider)

    def _patches(self, thing: Thing, within: Box) -> list[Patch]:
        """Its shadow, if it throws one, and then itself."""
        own_axes = Pose(angle=thing.pose.angle)
        streak = Pose(*thing.streak).seen_from(own_axes)
        layers = [(thing, self._art.streaked(thing.face, thing.variant, abs(streak.x), abs(streak.y)))]
        if thing.shadow:
            fallen = Pose(thing.pose.x + thing.shadow[0], thing.pose.y + thing.shadow[1], thing.pose.angle)
            layers.insert(0, (replace(thing, pose=fallen), self._art.shadow(thing.face, thing.variant)))
        return [
            patch
            for layer, sprite in layers
            for patch in patches_of(sprite, self._placed(layer, sprite), within, self._light, self._margin)
        ]

    def _develop(self, picture: np.ndarray, exposure: float, warmth: float) -> None:
        if tint := round(FULL_LIGHT * warmth):
            if tint != self._tint[0]:
                row = np.full((1, self._lens.width, 3), (FULL_LIGHT - tint, FULL_LIGHT, FULL_LIGHT + tint), np.uint8)
                self._tint = (tint, cv2.repeat(row, TINT_ROWS, 1))
            for top in range(0, len(picture), TINT_ROWS):
                band = picture[top : top + TINT_ROWS]
                cv2.multiply(band, self._tint[1][: len(band)], band, scale=exposure / FULL_LIGHT)
        elif exposure != 1:
            cv2.convertScaleAbs(picture, picture, exposure)
