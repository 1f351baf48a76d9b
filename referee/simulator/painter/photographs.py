"""Photographed decks, hands and tables in place of the painted ones, for measuring the referee on real artwork."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image

from engine.cards import DECK, Card
from referee.simulator.painter.deck import blank_card
from referee.simulator.painter.people import ARM_LENGTH, WRIST_WIDTH, Person, draw_sleeve
from referee.simulator.painter.scene import Face
from referee.simulator.painter.sketch import Sketch, Sprite

WRIST_ROWS = 12  # how far above a photograph's lower edge the wrist is measured
ARM_SHEET_WIDTH = 260.0


class ArtError(ValueError):
    """A folder that does not hold the photographs. The text is one line: the cause, then the cure."""


@dataclass(frozen=True, slots=True)
class Photographs:
    """One deck, one table and every hand, from `decks/NAME/AS.jpg`..., `tables/*.jpg` and `hands/*.png`."""

    deck: Path
    table: Path
    hands: tuple[Path, ...]

    @classmethod
    def choose(cls, folder: Path, chance: Random) -> "Photographs":
        backs, tables, hands = (_find(folder, name) for name in ("decks/*/back.jpg", "tables/*.jpg", "hands/*.png"))
        deck = chance.choice(backs).parent
        for card in DECK:
            _find(deck, f"{card}.jpg")
        return cls(deck, chance.choice(tables), tuple(chance.sample(hands, len(hands))))

    def tabletop(self) -> np.ndarray:
        return cv2.cvtColor(np.asarray(_open(self.table, "RGB")), cv2.COLOR_RGB2BGR)

    def card(self, face: Face, density: float) -> Sketch:
        sketch = blank_card(density, (0, 0, 0))
        sketch.picture(_open(self.deck / f"{face if isinstance(face, Card) else 'back'}.jpg", "RGB"))
        return sketch

    def arm(self, number: int, person: Person, bare: bool, density: float) -> Sprite:
        """Hands point up with the wrist at the lower edge, which gives their scale and is drawn out into an arm."""
        path = self.hands[number % len(self.hands)]
        hand = np.asarray(_open(path, "RGBA"))[:-WRIST_ROWS]
        wrist = np.flatnonzero(hand[-1:, :, 3] > 127)
        if not wrist.size:
            raise ArtError(f"No wrist reaches the lower edge of {path}. Crop it with the fingers up.")
        sleeve = Sketch(ARM_SHEET_WIDTH, ARM_LENGTH, density, above=0)
        if not bare:
            draw_sleeve(sleeve, person.sleeve)
        over = sleeve.sprite().rounded(20, 0.3)
        scale = WRIST_WIDTH * density / wrist.size
        hand = cv2.cvtColor(cv2.cvtColor(hand, cv2.COLOR_RGBA2mRGBA), cv2.COLOR_RGBA2BGRA)
        hand = cv2.resize(
            np.pad(hand, ((0, 0), (4, 4), (0, 0))), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
        centring = np.array([[1, 0, over.anchor[0] - (wrist.mean() + 4) * scale], [0, 1, 0]])
        under = cv2.warpAffine(hand, centring, over.pixels.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        pixels = (over.pixels + under * (1 - over.pixels[..., 3:] / 255)).astype(np.uint8)
        left, top, width, height = cv2.boundingRect(pixels[..., 3])
        return Sprite(pixels[top : top + height, left : left + width], density, (over.anchor[0] - left, 0))


def _find(folder: Path, pattern: str) -> list[Path]:
    if found := sorted(folder.glob(pattern)):
        return found
    raise ArtError(f"{folder} has no {pattern}. Lay the art out as docs/simulator.md describes.")


def _open(path: Path, mode: str) -> Image.Image:
    try:
        with Image.open(path) as image:
            return image.convert(mode)
    except OSError:
        raise ArtError(f"{path} is not a picture that can be read. Replace it.") from None
