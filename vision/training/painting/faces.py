"""Paints the faces of cards, each in a design that is made up at random."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from engine.cards import RANKS
from vision.reader.networks.outputs import FOREIGN_RANKS, SUITS
from vision.training.painting.chance import Chance, Colour
from vision.training.painting.glyphs import pip, rank_glyph, write
from vision.training.painting.masks import Clipart, fit, stamp
from vision.training.painting.surfaces import scatter

HEIGHT = 280
RIM = 8  # room round a sprite for its shadow
RANK_ODDS = [{"Q": 1.6, "5": 1.5, "8": 1.2}.get(rank, 1.0) for rank in RANKS] + [0.05] * len(FOREIGN_RANKS)
PROBES = np.array([(x, y) for x in (-0.38, -0.13, 0.13, 0.38) for y in (-0.42, -0.15, 0.15, 0.42)])

_CORNERS = [(x, y) for x in (-1.0, 1.0) for y in (-1.0, 1.0)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = _CORNERS + [(x, y / 3) for x, y in _CORNERS]
BODY_PIPS: dict[str, list[tuple[float, float]]] = {
    "A": [(0, 0)],
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -0.67), (0, 0.67)],
}


@dataclass(frozen=True)
class PrintedIndex:
    rank: str
    suit: str
    left_corner: bool
    points: np.ndarray  # the rank's top, the pip's foot, then PROBES over the rank and over the pip


@dataclass(frozen=True)
class FlatThing:
    """A flat thing to lay on the table, in BGRA with its shadow."""

    pixels: np.ndarray
    indices: tuple[PrintedIndex, ...] = ()

    @cached_property
    def octaves(self) -> list[np.ndarray]:
        octaves = [self.pixels]
        for _ in range(3):
            octaves.append(cv2.resize(octaves[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return octaves

    @property
    def index_length(self) -> float:
        return float(np.hypot(*(self.indices[0].points[1] - self.indices[0].points[0]))) if self.indices else HEIGHT / 5


def blank_card(chance: Chance) -> np.ndarray:
    white = chance.uniform(225, 255)
    paper = white - chance.uniform(0, 45 if chance.odds(0.25) else 8), white - chance.uniform(0, 8), white
    return cv2.rectangle(
        np.empty((HEIGHT, 8 * chance.randint(22, 26), 3), np.uint8), (0, 0), (HEIGHT, HEIGHT), paper, -1
    )


def cut_out(card: np.ndarray, chance: Chance, radius: int, indices: tuple[PrintedIndex, ...] = ()) -> FlatThing:
    """Round the corners, darken the cut edge and add a shadow."""
    padded = cv2.copyMakeBorder(card, RIM, RIM, RIM, RIM, cv2.BORDER_CONSTANT)
    height, width = padded.shape[:2]
    inset = RIM + radius
    centres = [
        (width - 1 - inset, height - 1 - inset),
        (inset, height - 1 - inset),
        (inset, inset),
        (width - 1 - inset, inset),
    ]
    outline = np.vstack(
        [cv2.ellipse2Poly(at, (radius, radius), 0, 90 * n, 90 * n + 90, 15) for n, at in enumerate(centres)]
    )
    solid = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), outline, 255)
    padded = cv2.copyTo(padded, solid)
    edge = card[0, 0] * chance.uniform(0.35, 1)
    cv2.polylines(padded, [outline], True, edge.tolist(), chance.choice((1, 1, 2, 3)))
    spread = chance.choice((3, 5, 9, 13))
    shadow = cv2.convertScaleAbs(cv2.blur(solid, (spread, spread)), alpha=chance.uniform(0, 0.9))
    if chance.odds(0.3):  # the paper outshines its edge
        padded = cv2.copyTo(cv2.copyMakeBorder(card, RIM, RIM, RIM, RIM, cv2.BORDER_REPLICATE), ~solid, padded)
    sprite = cv2.cvtColor(padded, cv2.COLOR_BGR2BGRA)
    sprite[..., 3] = cv2.max(solid, shadow)
    return FlatThing(sprite, indices)


def ink(suit: str, chance: Chance) -> Colour:
    between = chance.uniform
    if suit in "CD" and chance.odds(0.03):  # a four-colour deck
        green, blue, orange = (
            (between(20, 80), between(110, 170), 25),
            (between(160, 230), between(50, 120), 25),
            (20, 135, 240),
        )
        return green if suit == "C" else chance.choice((blue, orange))
    if suit in "DH":
        pale = between(5, 130 if chance.odds(0.15) else 75)
        return max(0, pale + between(-25, 35)), pale, between(max(145, pale + 90), 250)
    pale = between(5, 65)
    sheen = between(10, 45) if chance.odds(0.2) else 0  # black ink reflects the sky's blue or a lamp's brown
    if chance.odds(0.5):
        return pale + sheen + between(0, 20), pale + sheen / 3, pale
    return pale + between(0, 8), pale + 0.7 * sheen, pale + sheen


def picture(art: Clipart, chance: Chance, width: int, height: int) -> np.ndarray:
    """A court figure, or failing that a child's jumble of colours."""
    if art.pictures and chance.odds(0.92):
        return cv2.resize(cv2.flip(chance.choice(art.pictures), chance.randint(0, 1)), (width, height))
    jumble = np.full((height, width, 3), 255, np.uint8)
    scatter(jumble, chance, 30)
    return jumble


class _Face:
    """Lays out one card."""

    def __init__(self, rank: str, suit: str, art: Clipart, chance: Chance) -> None:
        self.rank, self.suit, self.art, self.chance = rank, suit, art, chance
        between = chance.uniform
        self.card = blank_card(chance)
        self.width = self.card.shape[1]
        self.ink = ink(suit, chance)
        self.jumbo = chance.odds(0.14)
        tall = between(42, 62) if self.jumbo else between(19, 40)
        glyph = rank_glyph(rank, art, chance)
        self.glyph = fit(glyph, tall * glyph.shape[1] / len(glyph), tall * (between(1, 1.15) if rank == "Q" else 1))
        self.pip_shape = pip(suit, art, chance)
        pip_height = tall * between(0.48, 0.8 if self.jumbo else 1)
        self.pip = fit(self.pip_shape, pip_height * between(0.64, 0.95 if suit == "D" else 1.05), pip_height)
        half = max(self.glyph.shape[1], self.pip.shape[1]) / 2
        self.x, self.top = half + between(2.5, 14), between(6, 20)
        self.inner_edge = min(self.x + half, 0.36 * self.width)
        gap = tall * between(-0.06 if rank == "Q" else 0.03, 0.55 if chance.odds(0.2) else 0.3)
        self.foot = self.top + len(self.glyph) + gap + len(self.pip)

    def print_court(self) -> None:
        chance = self.chance
        left, top = (
            round(self.inner_edge + chance.uniform(1, 7)),
            chance.randint(*((28, 65) if self.jumbo else (12, 36))),
        )
        panel = self.card[top:-top, left:-left]
        panel[:] = cv2.multiply(panel, picture(self.art, chance, panel.shape[1], len(panel)), scale=1 / 255)
        if chance.odds(0.75):
            self._frame(left, top)
        if chance.odds(0.65):
            tall = chance.uniform(26, 48)
            mask = fit(self.pip_shape, 0.85 * tall, tall)
            x, y = (
                chance.choice((left + tall / 2, self.width - left - tall / 2)),
                top + tall / 2 + chance.uniform(3, 12),
            )
            for at, shape in (((x, y), mask), ((self.width - x, HEIGHT - y), mask[::-1])):
                stamp(self.card, np.full_like(mask, 255), *at, self.card[0, 0].tolist())
                stamp(self.card, shape, *at, self.ink)

    def _frame(self, left: int, top: int) -> None:
        """A box round the picture, or one that steps round the indices."""
        colour, thickness = self.chance.choice((self.ink, (30, 30, 30), (150, 70, 30))), self.chance.randint(1, 2)
        outer = left if self.chance.odds(0.6) else self.x
        step = min(self.foot + self.chance.uniform(4, 12), HEIGHT / 2)
        right = self.width - (outer if self.chance.odds(0.5) else left)
        half = np.array(
            [
                (outer, HEIGHT / 2),
                (outer, step),
                (left, step),
                (left, top),
                (self.width - left, top),
                (self.width - left, step),
                (right, step),
                (right, HEIGHT / 2),
            ],
            np.int32,
        )
        cv2.polylines(self.card, [half, np.array((self.width, HEIGHT), np.int32) - half], False, colour, thickness)

    def print_pips(self) -> None:
        chance, between = self.chance, self.chance.uniform
        tall = between(24, 36) if self.jumbo else between(36, 60)
        wide = tall * between(0.72, 0.98)
        across = max(self.width / 2 - self.inner_edge - wide / 2 - between(-6, 10), 0.55 * wide)
        down = between(50, 80) if self.jumbo else between(78, 102)
        if chance.odds(0.5 if self.jumbo else 0.06):
            left, top = round(self.inner_edge + 3), round(HEIGHT / 2 - down - 0.7 * tall)
            for colour, thickness in (
                ((between(150, 235), 235, 245), -1),
                (chance.choice((self.ink, (150, 70, 30))), 1),
            ):
                cv2.rectangle(self.card, (left, top), (self.width - left, HEIGHT - top), colour, thickness)
        grown = between(1, 2.3) if self.rank == "A" else 1
        mask = fit(self.pip_shape, wide * grown, tall * grown)
        for x, y in BODY_PIPS[self.rank]:
            stamp(
                self.card, mask[::-1] if y > 0 else mask, self.width / 2 + x * across, HEIGHT / 2 + y * down, self.ink
            )
        if self.rank == "A" and chance.odds(0.4):  # the maker's name
            for _ in range(3):
                write(self.card[50:-30, 55:-55], self.art, chance, between(7, 16), self.ink)

    def print_indices(self) -> tuple[PrintedIndex, ...]:
        sway = self.chance.uniform(-0.05, 0.05) * len(self.glyph)
        far_corner = np.array((self.width, HEIGHT))
        indices = []
        for x in (self.x, self.width - self.x) if self.chance.odds(0.42) else (self.x,):
            points = [np.array([(x, self.top), (x + sway, self.foot)])]
            for mask, centre in (
                (self.glyph, (x, self.top + len(self.glyph) / 2)),
                (self.pip, (x + sway, self.foot - len(self.pip) / 2)),
            ):
                stamp(self.card, mask, *centre, self.ink)
                stamp(self.card, cv2.flip(mask, -1), self.width - centre[0], HEIGHT - centre[1], self.ink)
                points.append(PROBES * mask.shape[::-1] + centre)
            upper = np.vstack(points)
            indices += [
                PrintedIndex(self.rank, self.suit, x == self.x, end + RIM - 0.5) for end in (upper, far_corner - upper)
            ]
        return tuple(indices)

    def wear(self) -> None:
        """Rub the ink off in patches, and crease the card."""
        chance = self.chance
        rubbed = np.clip(
            chance.field(HEIGHT, self.width, chance.randint(20, 110)) * 0.4 - chance.uniform(0, 0.4), 0, 0.75
        )
        paper = self.card[0, 0].tolist()
        stamp(self.card, cv2.convertScaleAbs(rubbed, alpha=255), self.width / 2, HEIGHT / 2, paper)
        for _ in range(chance.randint(0, 3)):
            shade = chance.uniform(0.7, 1)
            ends = (0, chance.randint(0, HEIGHT)), (chance.randint(0, self.width), chance.choice((0, HEIGHT)))
            cv2.line(self.card, *ends, [channel * shade for channel in paper], 1, cv2.LINE_AA)


def paint_face(art: Clipart, chance: Chance, rank: str | None = None, suit: str | None = None) -> FlatThing:
    rank = rank or chance.choices(RANKS + FOREIGN_RANKS, RANK_ODDS)[0]
    face = _Face(rank, suit or chance.choice(SUITS), art, chance)
    if rank in BODY_PIPS and chance.odds(0.95):
        face.print_pips()
    else:
        face.print_court()
    indices = face.print_indices()
    if chance.odds(0.12):
        face.wear()
    return cut_out(face.card, chance, chance.randint(7, 16), indices)
