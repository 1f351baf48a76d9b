"""One moment at a table, as three thumbnails: now, the table as the referee remembers it, and the frame before."""

import cmath
import operator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import cv2
import numpy as np

from vision.motion.thumbnail import SQUARE_ROOT
from vision.training.painting.chance import Chance
from vision.training.painting.hands.people import Arm, Held, carried, fan, paint_cover
from vision.training.painting.hands.table import PaintedTable, disc, lay, scaled

FINER = 2  # it is painted this much larger, and then shrunk
Load = Literal["nothing", "face", "back", "fan"]


class PaintedHand(NamedTuple):
    """In the pixels of the thumbnails."""

    spot: complex
    step: complex
    towards_shoulder: complex
    load: Load
    length: float


class PaintedMoment(NamedTuple):
    pictures: np.ndarray  # all three, as nine channels
    body: np.ndarray  # 255 on people and what they hold
    hands: list[PaintedHand]


@dataclass
class _Pose:
    arm: Arm
    tip: complex
    step: complex
    load: Load = "nothing"
    held: list[Held] = field(default_factory=list)

    def paint(self, canvas: np.ndarray, shift: complex = 0) -> None:
        self.arm.paint(canvas, self.tip + shift, self.held)

    def as_label(self) -> PaintedHand:
        towards_shoulder = _unit(self.arm.shoulder - self.tip)
        return PaintedHand(self.tip / FINER, self.step / FINER, towards_shoulder, self.load, self.arm.length / FINER)

    def sample(self, layer: np.ndarray) -> list[bytes]:
        """The pixels at its fingertips and knuckles, by which to tell whether something was painted over both."""
        return [_pixel(layer, spot) for spot in (self.tip, self.arm.knuckles(self.tip))]


def paint_moment(table: PaintedTable) -> PaintedMoment:
    chance = table.chance
    sitting = [pose for _ in range(chance.choice((0, 1, 2, 3, 4))) for pose in _sitting(table)]
    reaching = [_reaching(table) for _ in range(chance.choice((0, 1, 1, 1, 2, 2, 2, 3)))]
    now, rest = _two_tables(table, reaching)
    before = now.copy()
    shadow = cmath.rect(table.card_length * chance.scale(0.1, 1.6), table.any_angle()), chance.uniform(0, 0.65)
    layers = np.zeros((3, *now.shape), np.uint8)
    painted = []
    for pose in sitting + reaching:
        pose.paint(layers[0])
        painted.append((pose, pose.sample(layers[0])))
        pose.paint(layers[1], -pose.step)
    if chance.odds(0.14):
        _cover(table, layers)
    hands = [pose.as_label() for pose, pixels in painted if any(map(operator.eq, pixels, pose.sample(layers[0])))]
    # People who kept still for long are part of the remembered table, and may have moved on since.
    if chance.odds(0.4):
        for pose in [*_sitting(table), _reaching(table)][chance.randint(0, 2) :]:
            pose.paint(layers[2])
    if is_patchy := chance.odds(0.4):
        for pose in reaching[: chance.randint(0, 1)]:
            pose.paint(layers[2], -pose.step * chance.choice((0, 1, 2)))
    kept = [pose for pose in sitting if chance.odds(0.15)]
    for pose in kept:
        pose.paint(layers[2], _jitter(table, 0.1))
    height, width = now.shape[:2]
    if is_patchy:
        layers[2][chance.field(height, width, chance.randint(4, 12)) < chance.uniform(0, 0.9)] = 0
    streak = max((pose.step for pose in reaching), key=abs, default=0j) * chance.uniform(0, 0.35)
    grain = 1 + chance.scale(0.015, 0.12) * chance.field(height, width, chance.randint(8, 60))
    body = _shrunk(layers[0][..., 3])
    pictures = [
        _with_people(picture, layer, shadow, streak * (picture is not rest), grain)
        for picture, layer in zip((now, before, rest), layers, strict=True)
    ]
    return PaintedMoment(_photographed(chance, pictures[0], pictures[2], pictures[1]), body, hands)


def _pixel(layer: np.ndarray, spot: complex) -> bytes:
    """Empty outside the picture."""
    x, y = max(0, round(spot.real)), max(0, round(spot.imag))
    return layer[y : y + 1, x : x + 1].tobytes()


def _unit(vector: complex) -> complex:
    return vector / abs(vector)


def _jitter(table: PaintedTable, card_lengths: float) -> complex:
    return complex(table.chance.gauss(0, 1), table.chance.gauss(0, 1)) * card_lengths * table.card_length


def _edge(table: PaintedTable, outward: complex) -> float:
    """About how far the picture's edge is from the middle."""
    height, width = table.picture.shape[:2]
    return 0.5 / max(abs(outward.real) / width, abs(outward.imag) / height)


def _shoulder(table: PaintedTable, outward: complex) -> complex:
    distance = max(table.chance.uniform(6, 9) * table.card_length, _edge(table, outward) + table.card_length)
    return table.middle + outward * distance


def _sitting(table: PaintedTable) -> list[_Pose]:
    """One hand holds the cards near the picture's edge, and the other rests."""
    chance, seat, poses = table.chance, table.any_angle(), []
    for load in chance.sample(("fan", "nothing"), chance.randint(1, 2)):
        outward = cmath.rect(1, seat + chance.gauss(0, 0.25))
        distance = max(2.4 * table.card_length, _edge(table, outward) - chance.uniform(-0.4, 1.5) * table.card_length)
        arm = Arm(table, _shoulder(table, cmath.rect(1, seat + chance.gauss(0, 0.15))) + outward * table.card_length)
        step = _jitter(table, chance.scale(0.003, 0.08))
        held = fan(table) if load == "fan" else []
        poses.append(_Pose(arm, table.middle + outward * distance, step, "fan" if held else "nothing", held))
    return poses


def _reaching(table: PaintedTable) -> _Pose:
    chance, outward = table.chance, cmath.rect(1, table.any_angle())
    arm, is_still = Arm(table, _shoulder(table, outward)), chance.odds(0.35)
    tip = chance.choice(table.places)[0] + _jitter(table, 0.2)
    if not is_still or chance.odds(0.15):
        tip += (table.middle + outward * _edge(table, outward) - tip) * chance.random() ** 2
    along = _unit(arm.shoulder - tip) * chance.choice((-1, 1)) * cmath.rect(1, chance.gauss(0, 0.3))
    heading = along if chance.odds(0.7) else cmath.rect(1, table.any_angle())
    step = heading * table.card_length * (chance.uniform(0, 0.04) if is_still else chance.scale(0.04, 2))
    pose = _Pose(arm, tip, step)
    if chance.odds(0.27):
        pose.load, pose.held = "face", carried(table, table.deck.faces, chance.choice((1, 1, 1, 2, 4)))
    elif chance.odds(0.33):
        pose.load, pose.held = "back", carried(table, [table.deck.back], 1)
    elif chance.odds(0.2):
        chip = np.zeros((28, 20, 4), np.uint8)
        disc(chip, 9.5 + 13.5j, 30, scaled(chance.vivid(), 1))
        pose.held = [Held(chip, chance.uniform(-0.1, 0.15), chance.uniform(0.3, 0.42))]
    return pose


def _two_tables(table: PaintedTable, reaching: list[_Pose]) -> tuple[np.ndarray, np.ndarray]:
    """As it lies now and as it is remembered. Cards have come and gone, often just where a hand is."""
    chance, both = table.chance, (table.picture.copy(), table.picture.copy())
    places = [chance.choice(table.places) for _ in range(chance.choice((0, 0, 1, 1, 2, 5)))]
    for pose in reaching:
        if chance.odds(0.4):
            places.append((pose.tip - pose.step * chance.uniform(0, 1.5), chance.choice(table.places)[1]))
    for spot, up in places:
        picture, is_back = both[chance.odds(0.3)], chance.odds(0.15)
        spot += _jitter(table, 0.12)
        for at in range(chance.choice((1, 1, 1, 2, 5))):
            lay(picture, table.deck.back if is_back else chance.choice(table.deck.faces), spot - 0.25 * at * up, up)
    for _ in range(chance.choice((0, 0, 0, 1, 3))):
        table.add_clutter(both[chance.odds(0.4)], table.middle + _jitter(table, 2.2))
    if chance.odds(0.06):  # a knock
        shift, (height, width) = _jitter(table, 0.15), table.picture.shape[:2]
        matrix = cv2.getRotationMatrix2D(
            (width / 2 + shift.real * 9, height / 2 + shift.imag * 9), chance.gauss(0, 4), 1
        )
        return both[0], cv2.warpAffine(both[1], matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
    return both


def _cover(table: PaintedTable, layers: np.ndarray) -> None:
    outward, seed = cmath.rect(1, table.any_angle()), table.chance.getrandbits(32)
    spot = table.middle + outward * table.card_length * table.chance.uniform(0, 4.5)
    if table.chance.odds(0.2):  # it stayed long enough to be remembered, and has gone
        return paint_cover(layers[2], table, spot, outward, seed)
    paint_cover(layers[0], table, spot, outward, seed)
    paint_cover(layers[1], table, spot + _jitter(table, table.chance.scale(0.002, 0.6)), outward, seed)


def _shrunk(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture, None, fx=1 / FINER, fy=1 / FINER, interpolation=cv2.INTER_AREA)


def _with_people(
    table: np.ndarray, layer: np.ndarray, shadow: tuple[complex, float], streak: complex, grain: np.ndarray
) -> np.ndarray:
    picture, people = _shrunk(table)[..., :3].astype(np.float32), _shrunk(layer).astype(np.float32)
    people = cv2.blur(people, tuple(1 + 2 * round(abs(part) / FINER / 2) for part in (streak.real, streak.imag)))
    cover, (offset, depth) = people[..., 3] / 255, shadow
    fallen = np.array([[1, 0, offset.real / FINER], [0, 1, offset.imag / FINER]])
    shade = cv2.warpAffine(cover, fallen, cover.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    softness = 1 + 2 * (round(1000 * depth) % 4)
    showing = (1 - depth * cv2.blur(shade, (softness, softness))) * (1 - cover)
    result: np.ndarray = picture * showing[..., None] + people[..., :3] * grain[::FINER, ::FINER, None]
    return result


def _photographed(chance: Chance, now: np.ndarray, rest: np.ndarray, before: np.ndarray) -> np.ndarray:
    height, width = now.shape[:2]
    cast = np.exp(chance.arrays.normal(0, chance.choice((0.05, 0.08, 0.2)), 3)) * chance.uniform(0.4, 1.2)
    light = ((1 + 0.1 * chance.field(height, width, 3))[..., None] * cast).astype(np.float32)
    lamp = light
    if chance.odds(0.25):  # a lamp, a cloud or somebody's shadow, since the table was remembered
        patch = (chance.field(height, width, chance.randint(2, 4)) * chance.scale(0.5, 4)).clip(-1, 1)[..., None]
        lamp = light * (1 + patch * chance.scale(0.03, 0.4) * chance.arrays.normal(1, 0.25, 3).astype(np.float32))
    noise, blur, is_grey = chance.scale(0.3, 3), chance.scale(0.3, 0.8), chance.odds(0.05)
    pictures = []
    for picture, lit in ((now, lamp), (rest, light), (before, lamp)):
        seen = cv2.scaleAdd(chance.noise(height, width), noise, picture * lit * np.float32(chance.gauss(1, 0.012)))
        seen = cv2.convertScaleAbs(cv2.GaussianBlur(seen, (3, 3), blur))
        seen = cv2.cvtColor(cv2.cvtColor(seen, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR) if is_grey else seen
        pictures.append(cv2.LUT(seen, SQUARE_ROOT))
    return np.concatenate(pictures, axis=2)
