"""Turns painted scenes into batches. Painting costs as much as learning, so each scene is shown a few ways."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from engine.cards import RANKS
from vision.reader.networks import outputs
from vision.reader.networks.inputs import CROP_HEIGHT, CROP_WIDTH, classifier_input, finder_input, peaks, upright
from vision.reader.pose import IndexPose
from vision.training.painting.chance import Chance
from vision.training.painting.faces import PrintedIndex
from vision.training.painting.scenes import CardScene, Studio, TrueIndex

FINDER_SIDE_PIXELS = 128
INDEX_LENGTHS_PIXELS = (12.5, 33.0)
JITTER = np.array((0.055, 0.055, 0.1, 0.135))  # the finder's usual errors, as a correction
# A pose that needs less correction than this to reach a true index is not used as a negative.
SAME_INDEX = (0.3, 0.3, 0.5, 0.7)
FAINTEST_INK_SHARE = 0.85  # of the paper's brightness
ALL_RANKS = RANKS + outputs.FOREIGN_RANKS


def _wrong_scale(chance: Chance) -> float:
    """Every photo is searched at every scale, where a pair of body pips must not pass for an index."""
    return chance.scale(4.5, 9) if chance.odds(0.55) else chance.scale(50, 200)


def finder_target(indices: list[TrueIndex], poses: list[IndexPose]) -> np.ndarray:
    """The finder's channels, and one more that is 0 where neither answer would be wrong."""
    cells = FINDER_SIDE_PIXELS // outputs.STRIDE
    target = np.zeros((outputs.FINDER_CHANNELS + 1, cells, cells), np.float32)
    target[-1] = 1
    rows, columns = np.indices((cells, cells), np.float32)
    shortest, longest = INDEX_LENGTHS_PIXELS
    for index, pose in zip(indices, poses, strict=True):
        if index.hidden or not 0.65 * shortest < pose.length < 1.55 * longest:
            continue
        x, y = pose.x / outputs.STRIDE, pose.y / outputs.STRIDE
        squared = (columns - x) ** 2 + (rows - y) ** 2
        if not (index.legible and 0.85 * shortest < pose.length < 1.2 * longest):
            target[-1, squared < (pose.length / 12) ** 2 + 1] = 0
            continue
        heat = np.exp(-squared / (2 * (0.45 + pose.length / 55) ** 2))
        heat.flat[heat.argmax()] = 1
        mine = heat > np.maximum(target[outputs.HEAT], 0.01)
        channels = heat[mine], x - columns[mine], y - rows[mine], math.log(pose.length / outputs.FINDER_INDEX_PIXELS)
        for channel, value in enumerate((*channels, math.cos(pose.angle), math.sin(pose.angle))):
            target[channel, mine] = value
    return target


class IndexFinderExamples:
    BATCH, FRESH = 20, 8

    def __init__(self, studio: Studio, chance: Chance) -> None:
        self._studio, self._chance = studio, chance
        self._scenes = deque((self._paint() for _ in range(400)), maxlen=4000)

    def _paint(self) -> CardScene:
        chance = self._chance
        self._studio.renew(faces=chance.odds(0.6))
        length = _wrong_scale(chance) if chance.odds(0.13) else chance.scale(*INDEX_LENGTHS_PIXELS)
        groups = 0 if chance.odds(0.08) else 1 + round(min(4, chance.uniform(0.4, 1) * (30 / length) ** 2))
        return self._studio.scene(FINDER_SIDE_PIXELS, length, groups)

    def _turned(self, scene: CardScene) -> tuple[np.ndarray, np.ndarray]:
        image, poses = scene.image, [index.pose for index in scene.indices]
        for _ in range(self._chance.randrange(4)):
            image = cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE)
            poses = [
                IndexPose(FINDER_SIDE_PIXELS - 1 - pose.y, pose.x, pose.length, pose.angle + math.pi / 2)
                for pose in poses
            ]
        return finder_input(image), finder_target(scene.indices, poses)

    def batch(self) -> tuple[np.ndarray, np.ndarray]:
        self._scenes.extend(self._paint() for _ in range(self.FRESH))
        images, targets = zip(*map(self._turned, self._chance.choices(self._scenes, k=self.BATCH)), strict=True)
        return np.stack(images).transpose(0, 3, 1, 2), np.stack(targets)


@dataclass(frozen=True, slots=True)
class ProposedIndex:
    image: np.ndarray
    pose: IndexPose
    printed: PrintedIndex | None  # None where there is no index

    def washed_out(self) -> bool:
        """Whether glare has left too little of the rank or of the pip for anyone to read."""
        halves = upright(self.image, self.pose, (12, 28), length=28).min(2).reshape(2, -1)
        return bool((halves.min(1) > FAINTEST_INK_SHARE * halves.max(1)).any())


class ClassifierExamples:
    """Shows the classifier every place once. The harder a place proves, the more often it is shown again."""

    BATCH, FRESH = 128, 58
    KEPT_PLACES = 24_000
    UNSEEN_PRIORITY, MOST_PRIORITY = 1.0, 0.5
    LEAST_PRIORITY = (0.01, 0.06)  # of what is no index, and of an index

    def __init__(self, studio: Studio, chance: Chance, finder: Callable[[np.ndarray], np.ndarray]) -> None:
        self._studio, self._chance, self._finder = studio, chance, finder
        self._places: dict[int, ProposedIndex] = {}
        self._priority = np.zeros(self.KEPT_PLACES)
        self._showings = np.zeros(self.KEPT_PLACES)
        self._painted, self._wanted = 0, 20 * self.BATCH
        self._chosen = np.zeros(0, int)

    def _paint(self) -> list[ProposedIndex]:
        chance = self._chance
        wrong = chance.odds(0.16)
        self._studio.renew(faces=0 if wrong else 2)
        length = (
            _wrong_scale(chance) if wrong else chance.scale(13, 28) if chance.odds(0.65) else chance.uniform(24, 46)
        )
        side = FINDER_SIDE_PIXELS if wrong else round(min(7.5 * length, 200))
        scene = self._studio.scene(side, length, chance.choice((0, 0, 1, 2, 3)) if wrong else 3)
        found = [
            ProposedIndex(scene.image, index.pose, index.printed)
            for index in scene.indices
            if index.legible and not wrong
        ]
        found = [place for place in found if not place.washed_out()]
        lures = [index.pose for index in scene.indices if index.hidden and index.rank_shown + index.pip_shown > 0.6]
        for place in found:
            if chance.odds(0.1):  # the pip of one index and the rank of the next, or an index upside down
                slip = chance.uniform(-0.7, 0.7), chance.uniform(-0.8, 0.8), chance.uniform(-0.5, 0.5)
                lures.append(place.pose.corrected((*slip, chance.choice((0, math.pi, chance.uniform(-2, 2))))))
            if chance.odds(0.06):  # the whole corner, where a body pip could pass for the index's
                inward = chance.uniform(-0.2, 1) * (1 if place.printed and place.printed.left_corner else -1)
                lures.append(
                    place.pose.corrected(
                        (inward, chance.uniform(0, 1.3), chance.uniform(0.75, 1.4), chance.gauss(0, 0.4))
                    )
                )
        if wrong or chance.odds(0.4):
            lures += self._false_peaks(scene.image, 1 if wrong else min(1, chance.uniform(14, 30) / length), wrong)
        shown = [index.pose for index in scene.indices if not index.hidden]
        return found + [
            ProposedIndex(scene.image, lure, None)
            for lure in lures
            if lure.length > 10
            and 0.4 * lure.length < min(lure.x, lure.y, side - lure.x, side - lure.y)
            and not any((np.abs(lure.correction_to(pose)) < SAME_INDEX).all() for pose in shown)
        ]

    def _false_peaks(self, image: np.ndarray, zoom: float, eager: bool) -> list[IndexPose]:
        """Painted clutter fools the finder less than real clutter does, so even its weakest peaks are used."""
        small = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        least_heat, most = (0.008, 6) if eager else (0.06, 12)
        return [pose.zoomed(1 / zoom) for _, pose in peaks(self._finder(small), least_heat, most)]

    def batch(self) -> tuple[np.ndarray, np.ndarray]:
        arrays = self._chance.arrays
        self._wanted += self.FRESH
        while self._painted < self._wanted:
            for place in self._paint():
                slot = self._painted % self.KEPT_PLACES
                self._places[slot], self._priority[slot], self._showings[slot] = place, self.UNSEEN_PRIORITY, 0
                self._painted += 1
        self._chosen = arrays.choice(self.KEPT_PLACES, self.BATCH, p=self._priority / self._priority.sum())
        jitters = (
            arrays.normal(0, 1, (self.BATCH, 4)).clip(-2.2, 2.2) * JITTER * arrays.uniform(0.15, 1.4, (self.BATCH, 1))
        )
        crops = np.empty((self.BATCH, CROP_HEIGHT, CROP_WIDTH, 3), np.uint8)
        targets = np.full((self.BATCH, 7), -1, np.float32)
        for row, (slot, jitter) in enumerate(zip(self._chosen.tolist(), jitters.tolist(), strict=True)):
            place = self._places[slot]
            pose = place.pose.corrected(jitter)
            crops[row] = upright(place.image, pose)
            if printed := place.printed:
                names = ALL_RANKS.index(printed.rank), outputs.SUITS.index(printed.suit), printed.left_corner
                targets[row] = *names, *pose.correction_to(place.pose)
        return classifier_input(crops), targets

    def grade(self, losses: np.ndarray) -> None:
        """Notes how hard the last batch proved. Priority fades with each showing, so no bad crop is memorised."""
        self._showings[self._chosen] += 1
        least = [self.LEAST_PRIORITY[bool(self._places[slot].printed)] for slot in self._chosen.tolist()]
        hardness = (losses - 0.05).clip(least, self.MOST_PRIORITY)
        self._priority[self._chosen] = hardness / self._showings[self._chosen] ** 0.5
