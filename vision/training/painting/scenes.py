"""Cards laid singly, fanned and heaped on a table, with the truth about every index."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reader.pose import IndexPose
from vision.training.painting.camera import photograph
from vision.training.painting.chance import Chance
from vision.training.painting.decoys import paint_decoy
from vision.training.painting.faces import PROBES, RIM, FlatThing, PrintedIndex, paint_face
from vision.training.painting.masks import Clipart, stamp
from vision.training.painting.surfaces import TABLE_SIDE, paint_table

OPAQUE = 235
FIRST_INDEX = np.array((RIM + 20, RIM + 40))  # about where a sprite's top left index lies


@dataclass(frozen=True)
class TrueIndex:
    printed: PrintedIndex
    pose: IndexPose
    rank_shown: float
    pip_shown: float

    @property
    def legible(self) -> bool:
        return self.rank_shown > 0.8 and self.pip_shown > 0.6

    @property
    def hidden(self) -> bool:
        """Too much is covered to name the card. An index that is neither legible nor hidden teaches nothing."""
        return self.rank_shown < 0.55 or self.pip_shown < 0.3


@dataclass(frozen=True)
class CardScene:
    image: np.ndarray
    indices: list[TrueIndex]


def rotation(angle: float) -> np.ndarray:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


class Canvas:
    """A table that remembers what lies uppermost at each pixel."""

    def __init__(self, table: np.ndarray) -> None:
        self.image = table
        self._uppermost: np.ndarray = np.zeros(table.shape[:2], np.uint8)
        self._laid: list[list[tuple[PrintedIndex, np.ndarray]]] = [[]]

    def lay(self, sprite: FlatThing, linear: np.ndarray, origin: np.ndarray, brightness: float = 1) -> None:
        """Lay the sprite so that its point p lands on `linear @ p + origin`."""
        height, width = sprite.pixels.shape[:2]
        corners = np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ linear.T + origin
        left, top = np.maximum(corners.min(0), 0).astype(int)
        right, bottom = np.minimum(corners.max(0), self.image.shape[1::-1]).astype(int)
        if right - left < 2 or bottom - top < 2:
            return
        zoom = math.sqrt(abs(linear[0, 0] * linear[1, 1] - linear[0, 1] * linear[1, 0]))
        octave = min(max(math.ceil(math.log2(0.58 / zoom)), 0), len(sprite.octaves) - 1)
        step = 2**octave
        matrix = np.column_stack([linear * step, origin + linear.sum(1) * (step - 1) / 2 - (left, top)])
        layer = cv2.warpAffine(sprite.octaves[octave], matrix, (right - left, bottom - top))
        alpha = cv2.extractChannel(layer, 3)
        cover = cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR)
        under = self.image[top:bottom, left:right]
        over = cv2.multiply(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), cover, scale=brightness / 255)
        under[:] = cv2.add(cv2.multiply(under, ~cover, scale=1 / 255), over)
        np.copyto(self._uppermost[top:bottom, left:right], len(self._laid), where=alpha > OPAQUE)
        self._laid.append([(index, index.points @ linear.T + origin) for index in sprite.indices])

    def obstruct(self, chance: Chance, length: float) -> None:
        """Reach towards an index with a finger, or with the stand's holder in solid or clear plastic."""
        targets = [points[0] for card in self._laid for _, points in card] or [np.zeros(2)]
        tip = chance.choice(targets) + chance.arrays.normal(0, 0.8 * length, 2)
        root = tip + rotation(chance.uniform(0, math.tau))[0] * 5 * length
        finger, clear = chance.odds(0.5), chance.odds(0.2)
        width = length * (chance.uniform(0.7, 1.3) if finger else chance.uniform(0.1, 0.7))
        mask = np.zeros_like(self._uppermost)
        cv2.line(mask, tip.astype(int).tolist(), root.astype(int).tolist(), 255, max(1, round(width)), cv2.LINE_AA)
        middle, tone = (mask.shape[1] / 2, len(mask) / 2), chance.uniform(0.35, 1.1)
        skin = tone * chance.uniform(110, 175), tone * chance.uniform(150, 180), tone * 225
        soft = cv2.blur(mask, (max(2, round(width / 2)),) * 2)
        stamp(self.image, soft // chance.randint(2, 6), middle[0] + 1, middle[1] + 1, (0, 0, 0))
        stamp(self.image, mask // 4 if clear else mask, *middle, skin if finger else chance.vivid())
        if not clear:
            self._uppermost[mask > OPAQUE] = 0

    def truth(self) -> list[TrueIndex]:
        found = []
        bordered = np.pad(self._uppermost, 1)
        limit = np.array(bordered.shape[::-1]) - 1
        for number, card in enumerate(self._laid):
            for printed, points in card:
                (top_x, top_y), (foot_x, foot_y) = points[:2].tolist()
                x, y = (top_x + foot_x) / 2, (top_y + foot_y) / 2
                if 0 <= x < limit[0] - 2 and 0 <= y < limit[1] - 2:
                    probes = np.minimum(np.maximum(points[2:] + 1.5, 0), limit).astype(int)
                    shown = (bordered[probes[:, 1], probes[:, 0]] == number).reshape(2, -1).sum(1) / len(PROBES)
                    pose = IndexPose(
                        x, y, math.hypot(foot_x - top_x, foot_y - top_y), math.atan2(foot_y - top_y, foot_x - top_x)
                    )
                    found.append(TrueIndex(printed, pose, *shown.tolist()))
        return found


class Studio:
    """Paints scenes from a stock of cards and tables that it renews as it goes."""

    def __init__(self, art: Clipart, chance: Chance, stock: int = 240) -> None:
        self._art, self._chance = art, chance
        self._faces = [paint_face(art, chance) for _ in range(stock)]
        self._decoys = [paint_decoy(art, chance) for _ in range(stock // 2)]
        self._tables = [paint_table(art, chance) for _ in range(stock // 3)]

    def renew(self, faces: int) -> None:
        art, chance = self._art, self._chance
        for _ in range(faces):
            self._faces[chance.randrange(len(self._faces))] = paint_face(art, chance)
        if chance.odds(0.2):
            self._decoys[chance.randrange(len(self._decoys))] = paint_decoy(art, chance)
        if chance.odds(0.05):
            self._tables[chance.randrange(len(self._tables))] = paint_table(art, chance)

    def scene(self, side: int, length: float, groups: int) -> CardScene:
        """A square picture of so many groups of cards, whose indices are about `length` pixels long."""
        chance = self._chance
        view = cv2.getRotationMatrix2D((TABLE_SIDE / 2,) * 2, chance.uniform(0, 360), chance.scale(0.7, 2))
        view[:, 2] += (side - TABLE_SIDE) / 2
        canvas = Canvas(cv2.warpAffine(chance.choice(self._tables), view, (side, side), borderMode=cv2.BORDER_REFLECT))
        axis = rotation(chance.uniform(0, math.pi))
        squash = math.sqrt(chance.uniform(0.42, 1)) if chance.odds(0.38) else 1
        tilt = axis @ np.diag((1 / squash, squash)) @ axis.T
        for _ in range(groups):
            self._lay_group(canvas, tilt, length)
        for _ in range(chance.choice((0, 0, 0, 1, 1, 2))):
            canvas.obstruct(chance, length)
        return CardScene(photograph(canvas.image, chance, min(max(length, 12), 50)), canvas.truth())

    def _lay_group(self, canvas: Canvas, tilt: np.ndarray, length: float) -> None:
        chance, between = self._chance, self._chance.uniform
        manner = chance.choice(("single", "single", "fan", "fan", "column", "column", "heap", "squared"))
        count = 1 if manner == "single" else chance.randint(2, 5)
        angle, spread, pace = between(0, math.tau), between(0, 0.22), between(0, 1)
        # Start far enough back that the group's middle falls in the picture.
        at = chance.arrays.uniform(0.2, 0.8, 2) * len(canvas.image) - rotation(angle) @ (length, length)
        for _ in range(count):
            sprite = chance.choice(self._decoys if chance.odds(0.16) else self._faces)
            axes = tilt @ rotation(angle) * length
            linear = axes * between(0.92, 1.08) / sprite.index_length
            canvas.lay(sprite, linear, at - linear @ FIRST_INDEX, between(0.88, 1))
            match manner:
                case "fan":
                    step, turn = ((0.45 + 0.7 * pace) * between(0.85, 1.15), between(-0.15, 0.2)), spread
                case "column":
                    step, turn = (between(-0.2, 0.2), (0.95 + 0.9 * pace) * between(0.85, 1.15)), between(-0.07, 0.07)
                case "squared":
                    step, turn = (chance.gauss(0, 0.15), chance.gauss(0, 0.2)), between(-0.07, 0.07)
                case _:
                    step, turn = (chance.gauss(0, 1.2), chance.gauss(0, 1.2)), between(-0.7, 0.7)
            at, angle = at + axes @ step, angle + turn
