"""A painted deck. Its inks, lettering and back vary with the seed; its indices keep a standard deck's proportions."""

from random import Random

from engine.cards import ACE, RANKS, Card, Suit
from referee.simulator.painter.courts import CRIMSON, GOLD, IVORY, NAVY, draw_court
from referee.simulator.painter.pips import PATTERNS, draw_pip
from referee.simulator.painter.scene import CARD_HEIGHT, CARD_WIDTH, Face, Prop
from referee.simulator.painter.sketch import Colour, Sketch, shaded

CORNER_RADIUS = 3.5
INDEX_X, INDEX_TOP = 5.6 - CARD_WIDTH / 2, 3.8 - CARD_HEIGHT / 2
RANK_WIDTHS = {"A": 1.15, "10": 1.4, "J": 0.8, "Q": 1.15, "K": 1.08, "4": 1.08}
RANK_WEIGHTS = (3, 5)  # the lightest and the boldest lettering
PIP_COLUMN, PIP_ROW, PIP_HEIGHT = 12.5, 27.0, 14.0
BACK_COLOURS = ((176, 32, 44), (30, 70, 150), (20, 110, 84), (104, 48, 132), (208, 104, 28), (36, 40, 52))


def blank_card(density: float, paper: Colour) -> Sketch:
    sketch = Sketch(CARD_WIDTH, CARD_HEIGHT, density)
    sketch.box((0, 0), CARD_WIDTH, CARD_HEIGHT, paper, CORNER_RADIUS)
    return sketch


class PaintedDeck:
    def __init__(self, chance: Random) -> None:
        self._paper = chance.choice(((250, 249, 245), (248, 244, 232), (242, 245, 248)))
        self._red = chance.choice(((204, 26, 38), (184, 22, 44), (216, 44, 36)))
        self._black = chance.choice(((22, 22, 26), (34, 32, 40)))
        self._rank_height = chance.uniform(8.2, 9.6)
        self._rank_width = chance.uniform(5.0, 5.7)
        self._weight = chance.randint(*RANK_WEIGHTS)
        self._index_sides = chance.choice(((1,), (1,), (1, -1)))
        self._back = chance.choice(BACK_COLOURS)
        self._back_border = chance.choice((0.0, 3.5, 3.5))
        self._lattice = chance.uniform(4.5, 7.5)

    def sketch(self, face: Face, density: float) -> Sketch:
        sketch = blank_card(density, self._paper)
        if isinstance(face, Card):
            self._draw_front(sketch, face)
        elif face is Prop.JOKER:
            self._draw_joker(sketch)
        else:
            self._draw_back(sketch)
        return sketch

    def _draw_front(self, sketch: Sketch, card: Card) -> None:
        ink = self._red if card.is_red else self._black
        if card.rank != ACE and card.rank not in PATTERNS:
            draw_court(sketch, card, ink, self._paper)
        rank = RANKS[card.rank - 1]
        width = self._rank_width * RANK_WIDTHS.get(rank, 1)
        for x in (side * INDEX_X for side in self._index_sides):
            sketch.text(rank, (x, INDEX_TOP + self._rank_height / 2), width, self._rank_height, ink, self._weight)
            draw_pip(sketch, card.suit, (x, INDEX_TOP + self._rank_height + 4.4), 6.4, ink)
        sketch.repeat_upside_down()
        if card.rank == ACE:
            draw_pip(sketch, card.suit, (0, 0), 32 if card.suit is Suit.SPADES else 20, ink)
        for column, row in PATTERNS.get(card.rank, ()):
            draw_pip(sketch, card.suit, (column * PIP_COLUMN, row * PIP_ROW), PIP_HEIGHT * (-1 if row > 0 else 1), ink)

    def _draw_joker(self, sketch: Sketch) -> None:
        for row, letter in enumerate("JOKER"):
            sketch.text(letter, (INDEX_X, INDEX_TOP + 2.5 + row * 5.8), 4, 5, self._black, self._weight)
        sketch.repeat_upside_down()
        for tip, colour in (((-17, -16), CRIMSON), ((17, -16), NAVY), ((0, -27), GOLD)):
            sketch.polygon([(-9, -3), tip, (9, -3)], colour)
            sketch.oval(tip, 4, 4, GOLD)
            sketch.polygon([(-9, 12), (tip[0], 8 - tip[1] * 0.7), (9, 12)], colour)
        sketch.oval((0, 5), 19, 21, self._black)
        sketch.oval((0, 5), 18, 20, IVORY)
        sketch.line([(-5, 8), (-2, 11), (2, 11), (5, 8)], CRIMSON, 1)
        for side in (-1, 1):
            sketch.oval((side * 3.5, 2), 2, 2, self._black)

    def _draw_back(self, sketch: Sketch) -> None:
        width, height = CARD_WIDTH - 2 * self._back_border, CARD_HEIGHT - 2 * self._back_border
        sketch.box((0, 0), width, height, self._back, CORNER_RADIUS)
        pitch, pale = self._lattice, shaded(self._paper, 0.9)
        columns, rows = (int((side / 2 - 1) / pitch - 0.5) for side in (width, height))
        for x in (column * pitch for column in range(-columns, columns + 1)):
            for y in (row * pitch for row in range(-rows, rows + 1)):
                half = pitch / 2
                sketch.line([(x - half, y), (x, y - half), (x + half, y), (x, y + half), (x - half, y)], pale, 0.45)
        sketch.oval((0, 0), 27, 27, pale)
        sketch.oval((0, 0), 25, 25, self._back)
        sketch.polygon([(-7, 5), (-8.5, -4), (-3.5, 0), (0, -7), (3.5, 0), (8.5, -4), (7, 5)], GOLD)
