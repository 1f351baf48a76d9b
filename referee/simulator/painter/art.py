"""One table's looks, chosen by a seed. Each sprite is painted when it is first needed."""

from functools import lru_cache
from pathlib import Path
from random import Random

import numpy as np

from referee.simulator.painter import furniture
from referee.simulator.painter.deck import PaintedDeck
from referee.simulator.painter.fans import paint_fan
from referee.simulator.painter.people import Person, paint_arm, paint_head, paint_upper_arm, person_at
from referee.simulator.painter.photographs import Photographs
from referee.simulator.painter.scene import FOREARM_LENGTH, Face, Fan, Prop
from referee.simulator.painter.sketch import Sprite

CARD_SHARPNESS = 1.3  # cards are kept a little finer than the picture, since turning them softens them
PLAIN_DENSITY = 1.5  # pixels a millimetre: enough for anything that carries no print
STREAKS = (0.0, 3.0, 8.0, 18.0)  # millimetres; the nearest is used, so that few sprites are needed
SHADOW_SOFTNESS, SHADOW_STRENGTH = 8.0, 0.38
SPRITES_KEPT = 256


class Art:
    def __init__(self, seed: int, density: float, photographs: Path | None = None) -> None:
        chance = Random(f"art {seed}")
        self._seed = seed
        self._density = density
        self._deck = PaintedDeck(chance)
        self._stand_colour = chance.choice(furniture.STAND_COLOURS)
        self._photographs = Photographs.choose(photographs, chance) if photographs else None
        self.sprite = lru_cache(SPRITES_KEPT)(self._paint)
        self.shadow = lru_cache(SPRITES_KEPT)(self._paint_shadow)
        self._streaked = lru_cache(SPRITES_KEPT)(self._paint_streaked)
        self.tabletop: np.ndarray = (
            self._photographs.tabletop() if self._photographs else furniture.paint_tabletop(chance)
        )

    def streaked(self, face: Face, variant: int, across: float, along: float) -> Sprite:
        across, along = (min(STREAKS, key=lambda step: abs(step - length)) for length in (across, along))
        return self._streaked(face, variant, across, along) if across or along else self.sprite(face, variant)

    def _paint_streaked(self, face: Face, variant: int, across: float, along: float) -> Sprite:
        return self.sprite(face, variant).streaked(across, along)

    def _paint_shadow(self, face: Face, variant: int) -> Sprite:
        return self.sprite(face, variant).silhouette(SHADOW_SOFTNESS, SHADOW_STRENGTH)

    def _paint(self, face: Face, variant: int) -> Sprite:
        density = min(self._density, PLAIN_DENSITY)
        match face:
            case Prop.STAND:
                return furniture.paint_stand(self._stand_colour, density).with_shadow(4, 0.7)
            case Prop.HOLDER:
                return furniture.paint_holder(self._stand_colour, self._density).with_shadow(0.8, 0.6)
            case Prop.CHIP:
                return furniture.paint_chip(variant, self._density).with_shadow(1, 0.7)
            case Prop.MUG:
                return furniture.paint_mug(variant, density).with_shadow(7, 0.8)
            case Prop.ARM | Prop.BARE_ARM:
                return self._arm(variant, face is Prop.BARE_ARM, density).with_shadow(6, 0.6)
            case Prop.FOREARM | Prop.BARE_FOREARM:
                arm = self._arm(variant, face is Prop.BARE_FOREARM, density)
                return arm.cropped(FOREARM_LENGTH).with_shadow(2.5, 0.45)
            case Prop.UPPER_ARM:
                return paint_upper_arm(self._person(variant), density / 2).with_shadow(2.5, 0.45)
            case Fan():
                return paint_fan([self.sprite(card, 0) for card in face.cards], face.foreshortening)
            case Prop.HEAD:
                return paint_head(self._person(variant), density / 3).with_shadow(20, 0.7)
            case Prop.SHEET:
                return furniture.paint_sheet(density / 3).with_shadow(10, 0.6)
            case Prop.SHADOW:
                return furniture.paint_haze(380, 620, level=0, opacity=0.5)
            case Prop.GLARE:
                return furniture.paint_haze(22, 60, level=255, opacity=0.93)
        return self._card(face).with_shadow(0.7, 0.65)

    def _card(self, face: Face) -> Sprite:
        density = self._density * CARD_SHARPNESS
        if self._photographs and face is not Prop.JOKER:
            return self._photographs.card(face, density).sprite()
        return self._deck.sketch(face, density).sprite()

    def _arm(self, number: int, bare: bool, density: float) -> Sprite:
        if self._photographs:
            return self._photographs.arm(number, self._person(number), bare, density)
        return paint_arm(self._person(number), bare, density)

    def _person(self, number: int) -> Person:
        return person_at(self._seed, number)
