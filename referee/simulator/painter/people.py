"""Arms and heads, seen from above. An arm's fingertips are at its origin and it points up."""

from dataclasses import dataclass
from random import Random
from typing import Self

from referee.simulator.painter.sketch import Colour, Sketch, Sprite, mirrored, shaded

ARM_LENGTH, ARM_WIDTH = 1200.0, 150.0
WRIST, WRIST_WIDTH = 175.0, 56.0
CUFF = 205.0
UPPER_ARM_LENGTH, ELBOW_WIDTH = 800.0, 110.0
SKINS = ((246, 212, 190), (234, 188, 156), (212, 160, 120), (180, 126, 88), (138, 90, 60), (98, 62, 44), (68, 44, 34))
SLEEVES = ((52, 84, 150), (168, 52, 60), (60, 122, 88), (222, 176, 64), (84, 86, 96), (226, 224, 216), (124, 78, 150))
HAIRS = ((40, 30, 26), (104, 66, 38), (196, 160, 96), (170, 170, 174))
# Each finger's knuckle, its tip and its width.
FINGERS = (((29, 98), (30, 38), 15), ((13, 90), (15, 16), 17), ((-5, 88), (-2, 9), 18), ((-23, 92), (-19, 18), 18))
THUMB = ((-20, 150), (-44, 112), (-47, 76))


@dataclass(frozen=True, slots=True)
class Person:
    skin: Colour
    sleeve: Colour
    hair: Colour
    spread: float  # of the fingers; negative for a left hand

    @classmethod
    def by_chance(cls, chance: Random) -> Self:
        spread = chance.uniform(1, 1.35) * chance.choice((1, 1, 1, -1))
        return cls(chance.choice(SKINS), chance.choice(SLEEVES), chance.choice(HAIRS), spread)


def person_at(seed: int, seat: int) -> Person:
    return Person.by_chance(Random(f"person {seed} {seat}"))


def arm_sheet(density: float) -> Sketch:
    return Sketch(ARM_WIDTH, ARM_LENGTH, density, above=2)


def draw_sleeve(sketch: Sketch, colour: Colour) -> None:
    sketch.polygon(mirrored([(36, CUFF + 18), (46, CUFF + 60), (54, 450), (62, ARM_LENGTH)]), colour)
    sketch.box((0, CUFF + 12), 70, 26, shaded(colour, 0.82), radius=5)
    for crease, y in enumerate(range(round(CUFF) + 55, round(ARM_LENGTH), 60)):
        side = (-1) ** crease
        sketch.stroke([(side * 40, y), (side * 12, y + 12), (-side * 14, y + 15)], shaded(colour, 0.88), 3)


def paint_arm(person: Person, bare: bool, density: float) -> Sprite:
    sketch = arm_sheet(density)
    half = WRIST_WIDTH / 2
    sketch.polygon(mirrored([(half, WRIST - 10), (half + 2, CUFF), (42, 380), (50, ARM_LENGTH)]), person.skin)
    _draw_hand(sketch, person)
    if not bare:
        draw_sleeve(sketch, person.sleeve)
    return sketch.sprite().rounded(20, 0.3)


def paint_upper_arm(person: Person, density: float) -> Sprite:
    """The elbow is at the origin, and the shoulder behind it."""
    sketch = Sketch(ARM_WIDTH, UPPER_ARM_LENGTH, density, above=ELBOW_WIDTH / 2 + 1)
    sketch.oval((0, 0), ELBOW_WIDTH, ELBOW_WIDTH, person.sleeve)
    sketch.polygon(mirrored([(ELBOW_WIDTH / 2, 0), (66, UPPER_ARM_LENGTH)]), person.sleeve)
    for y in (-12, 10, 36):
        sketch.stroke([(-38, y), (0, y + 9), (30, y + 4)], shaded(person.sleeve, 0.84), 3)
    return sketch.sprite().rounded(20, 0.3)


def _draw_hand(sketch: Sketch, person: Person) -> None:
    side, skin, crease = (1 if person.spread > 0 else -1), person.skin, shaded(person.skin, 0.84)
    nail = shaded((skin[0] + 22, skin[1] + 14, skin[2] + 20), 1.04)
    thumb = [(side * x, y) for x, y in THUMB]
    sketch.stroke(thumb, skin, 21)
    sketch.oval((thumb[-1][0], thumb[-1][1] - 1), 10, 13, nail)
    for (knuckle_x, knuckle_y), (tip_x, tip_y), width in FINGERS:
        knuckle, tip = (side * knuckle_x, knuckle_y), (person.spread * tip_x, tip_y)
        sketch.stroke([knuckle, tip], shaded(skin, 0.7), width + 1.4)
        sketch.stroke([knuckle, tip], skin, width)
        sketch.oval((tip[0], tip[1] + 0.5), width * 0.58, 12.5, nail)
        x, y = (knuckle[0] + tip[0]) / 2, (knuckle[1] + tip[1]) / 2
        for wrinkle in (y - 2, y + 1):
            sketch.line([(x - 4, wrinkle), (x + 4, wrinkle)], crease, 0.7)
    back = [(-32, 84), (-5, 78), (20, 82), (37, 92), (38, 125), (28, WRIST), (-28, WRIST), (-36, 130)]
    sketch.polygon([(side * x, y) for x, y in back], skin)
    for (x, y), _, _ in FINGERS:
        sketch.stroke([(side * x, y + 4), (side * x * 0.6, y + 48)], shaded(skin, 1.03), 4)


def paint_head(person: Person, density: float) -> Sprite:
    """Someone leaning in: the crown of the head at the origin, the shoulders and back behind it."""
    sketch = Sketch(420, 700, density, above=100)
    sketch.box((0, 330), 410, 530, person.sleeve, radius=110)
    for side in (-1, 1):
        sketch.oval((side * 78, 5), 22, 42, person.skin)
    sketch.oval((0, 0), 156, 190, person.hair)
    for strand in range(-3, 4):
        sketch.line([(0, 40), (strand * 15, -10), (strand * 16, -55)], shaded(person.hair, 0.78), 3)
    return sketch.sprite().rounded(50, 0.4)
