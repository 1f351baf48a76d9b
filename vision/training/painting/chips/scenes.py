"""Chips tipped out among cards, with the truth about each."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.training.painting.camera import photograph
from vision.training.painting.chance import Chance
from vision.training.painting.chips.clutter import litter, paint_card, paint_ground, paint_print
from vision.training.painting.chips.designs import MIDDLE, RADIUS
from vision.training.painting.chips.sets import ChipSet, paint_set
from vision.training.painting.faces import HEIGHT
from vision.training.painting.masks import Clipart
from vision.training.painting.scenes import Canvas, rotation
from vision.training.painting.surfaces import TABLE_SIDE

# Distances between two chips' centres, in radii. At 1.1 one hides a third of the other.
APART, TOUCHING, OVERLAPPING, HEAPED = 2.3, 1.97, 1.05, 0.45
BURIED = 0.4  # a chip that shows less of itself than this is part of a heap
_TURNS = np.arange(40) * math.pi * (3 - math.sqrt(5))
PROBES = np.sqrt((np.arange(40) + 0.5) / 40) * np.exp(1j * _TURNS)  # evenly spread over a unit disc


@dataclass(frozen=True)
class Spill:
    """How many chips to lay, how large, and how closely."""

    count: int
    radius: float
    closest: float = TOUCHING
    stacked: float = 0  # the share of them that top a stack
    cards: int = 0
    litter: int = 0
    on_print: bool = False  # a card seen from very near takes the table's place
    clean: float = 0  # the least share of the picture that the camera leaves unspoilt
    margin: float = 1.3  # radii between a chip's centre and the picture's edge


@dataclass(frozen=True)
class TrueChip:
    x: float
    y: float
    radius: float
    shown: float
    heaped: bool


@dataclass(frozen=True)
class ChipScene:
    image: np.ndarray
    chips: list[TrueChip]


def _arrange(
    spill: Spill, chips: ChipSet, side: int, view: np.ndarray, chance: Chance
) -> tuple[np.ndarray, np.ndarray]:
    """Centres on the table's plane as complex numbers, and radii. Chips that find no room are left out."""
    (a, b), (c, d) = view.tolist()
    places: list[tuple[complex, float]] = []
    huddle, reach = (
        chance.uniform(0.9 if spill.closest <= HEAPED else 0.3, 0.95),
        side / 2 - spill.margin * spill.radius,
    )
    for _ in range(12 * spill.count):
        radius = spill.radius * math.exp(chance.uniform(-1, 1) * chips.size_spread)
        if places and chance.odds(huddle):
            near, its_radius = chance.choice(places)
            gap = (
                chance.uniform(spill.closest, min(spill.closest + 0.85, max(spill.closest + 0.15, 1.9)))
                * (radius + its_radius)
                / 2
            )
            at = near + gap * 1j ** chance.uniform(0, 4)
        else:
            at = complex(chance.uniform(-0.7, 0.7), chance.uniform(-0.7, 0.7)) * side
        inside = max(abs(a * at.real + b * at.imag), abs(c * at.real + d * at.imag)) < reach
        if inside and all(2 * abs(at - other) >= spill.closest * (radius + size) for other, size in places):
            places.append((at, radius))
            if len(places) == spill.count:
                break
    chance.shuffle(places)
    return np.array([at for at, _ in places], complex), np.array([radius for _, radius in places])


def _burial(centres: np.ndarray, radii: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much of each chip shows, and which chips are buried or touch a buried one. Later chips lie on top."""
    probes = centres[:, None] + radii[:, None] * PROBES
    covered = (np.abs(probes[:, None] - centres[:, None]) < radii[:, None]) & ~np.tri(len(centres), dtype=bool)[
        ..., None
    ]
    shown = 1 - covered.any(1).mean(1)
    buried = shown < BURIED
    return shown, buried | (np.abs(centres[buried, None] - centres) < TOUCHING * radii).any(0)


class ChipStudio:
    """Paints square scenes from a stock of chips, cards and tables that it renews as it goes."""

    def __init__(self, art: Clipart, chance: Chance, stock: int = 200) -> None:
        self._art, self._chance = art, chance
        self._sets = [paint_set(art, chance) for _ in range(stock)]
        self._cards = [paint_card(art, chance) for _ in range(stock)]
        self._prints = [paint_print(art, chance) for _ in range(stock)]
        self._tables = [paint_ground(art, chance) for _ in range(stock)]

    def renew(self) -> None:
        art, chance = self._art, self._chance
        slot = chance.randrange(len(self._sets))
        self._sets[slot], self._cards[slot] = paint_set(art, chance), paint_card(art, chance)
        if chance.odds(0.3):
            self._tables[slot], self._prints[slot] = paint_ground(art, chance), paint_print(art, chance)

    def scene(self, side: int, spill: Spill, chips: ChipSet | None = None) -> ChipScene:
        chance = self._chance
        chips = chips or chance.choice(self._sets)
        view = rotation(chance.uniform(0, math.tau)) @ np.diag((chips.squash**-0.5, chips.squash**0.5))
        canvas = Canvas(self._table(side, chips, self._prints if spill.on_print else self._tables))
        for _ in range(spill.cards):
            self._lay_card(canvas, view, spill.radius * chance.scale(3.2, 11))
        for _ in range(spill.litter):
            litter(canvas.image, chance, spill.radius)
        truth = self._lay_chips(canvas, view, chips, spill)
        # The mix with the clean picture stands for a better camera, and for a large photo scaled down.
        photo, clean = photograph(canvas.image, chance, min(1.5 * spill.radius, 28)), chance.random() * chance.odds(0.5)
        clean = max(clean, spill.clean)
        return ChipScene(cv2.addWeighted(canvas.image, clean, photo, 1 - clean, 0), truth)

    def _table(self, side: int, chips: ChipSet, stock: list[np.ndarray]) -> np.ndarray:
        chance = self._chance
        turn = cv2.getRotationMatrix2D((TABLE_SIDE / 2,) * 2, chance.uniform(0, 360), chance.scale(0.6, 1.8))
        turn[:, 2] += (side - TABLE_SIDE) / 2
        table = cv2.warpAffine(chance.choice(stock), turn, (side, side), borderMode=cv2.BORDER_REFLECT)
        if stock is self._tables and chance.odds(0.18):  # plain and pale
            return cv2.add(table // 8, (chance.uniform(140, 235),) * 3 + (0,))
        if stock is self._tables and chance.odds(0.12):  # nearly the chips' own colour
            tone = chance.uniform(0.75, 0.95)
            table = cv2.add(table // 4, (*(0.85 * tone * channel for channel in chips.colour), 0))
        return table

    def _lay_card(self, canvas: Canvas, view: np.ndarray, length: float) -> None:
        chance = self._chance
        card = chance.choice(self._cards)
        linear = view @ rotation(chance.uniform(0, math.tau)) * length / HEIGHT
        at = chance.arrays.uniform(0, len(canvas.image), 2)
        canvas.lay(card, linear, at - linear @ card.pixels.shape[1::-1] / 2, chance.uniform(0.85, 1))

    def _lay_chips(self, canvas: Canvas, view: np.ndarray, chips: ChipSet, spill: Spill) -> list[TrueChip]:
        chance, side, truth = self._chance, len(canvas.image), []
        centres, radii = _arrange(spill, chips, side, view, chance)
        mixed, lean = chance.odds(0.12), max(0.7, math.sqrt(1 - chips.squash**2) / chips.squash)
        for centre, radius, shown, heaped in zip(centres, radii, *_burial(centres, radii), strict=True):
            layers = chance.randint(4, 10) if chance.odds(spill.stacked) else 1
            for below in reversed(range(layers)):
                sprite = chance.choice((chance.choice(self._sets) if mixed else chips).sprites)
                slip = (
                    complex(chance.gauss(0, 0.07), chance.gauss(below * chips.thickness * lean, 0.05)) if below else 0
                )
                place = centre + slip * radius
                at = view @ (place.real, place.imag) + side / 2
                linear = view @ rotation(chance.gauss(0, 0.2)) * radius / RADIUS
                canvas.lay(
                    sprite, linear, at - linear.sum(1) * MIDDLE, chance.uniform(0.92, 1) if chance.odds(0.5) else 1
                )
            truth.append(TrueChip(at[0], at[1], radius, shown, bool(heaped or layers > 1)))
        return truth
