"""Jacks, queens and kings: the upper half of each, which the card repeats upside down."""

from engine.cards import KING, Card
from referee.simulator.painter.pips import draw_pip
from referee.simulator.painter.sketch import Colour, Sketch, mirrored

QUEEN = KING - 1
FRAME = (41.0, 70.0)
GOLD, CRIMSON, NAVY, IVORY = (232, 180, 50), (196, 40, 48), (36, 62, 128), (252, 236, 214)
LINE = (40, 40, 70)


def draw_court(sketch: Sketch, card: Card, ink: Colour, paper: Colour) -> None:
    robe, trim = (CRIMSON, NAVY) if card.is_red else (NAVY, CRIMSON)
    sketch.box((0, 0), *FRAME, NAVY, radius=1)
    sketch.box((0, 0), FRAME[0] - 0.8, FRAME[1] - 0.8, paper, radius=0.8)
    _robe(sketch, robe, trim)
    _head(sketch, card.rank)
    _headgear(sketch, card.rank, robe)
    _emblem(sketch, card.rank, trim)
    draw_pip(sketch, card.suit, (-14.5, -28), 9.5, ink)


def _robe(sketch: Sketch, robe: Colour, trim: Colour) -> None:
    sketch.polygon(mirrored([(5, -14), (15, -11), (20, -4), (20, 1)]), robe)
    sketch.polygon(mirrored([(10, -12.5), (6, 1)]), GOLD)
    sketch.polygon(mirrored([(6.5, -13.5), (3, 1)]), trim)
    for side in (-1, 1):
        sketch.line([(side * 13.5, -11), (side * 10, 1)], IVORY, 0.8)
        for x, y in ((16, -6.5), (14.5, -2.5), (18, -2)):
            sketch.oval((side * x, y), 1.7, 1.7, GOLD)
        for step in range(4):
            sketch.oval((side * (7.6 - step * 0.9), -10.5 + step * 3), 1.1, 1.1, LINE)
    sketch.polygon([(0, -7), (2, -4), (0, -1), (-2, -4)], GOLD)


def _head(sketch: Sketch, rank: int) -> None:
    hair = {KING: (200, 200, 208), QUEEN: (150, 84, 40)}.get(rank, GOLD)
    length = 17 if rank == QUEEN else 13
    sketch.box((0, -27 + length / 2), 16.6, length + 0.6, LINE, radius=4)
    sketch.box((0, -27 + length / 2), 16, length, hair, radius=4)
    sketch.oval((0, -19.5), 11.6, 15.6, LINE)
    sketch.oval((0, -19.5), 11, 15, IVORY)
    if rank == KING:
        sketch.polygon(mirrored([(0, -17.2), (3, -17), (5.6, -18.5), (4.5, -12), (0, -8)]), hair)
    for side in (-1, 1):
        sketch.oval((side * 2.4, -21), 1.3, 1.1, LINE)
        sketch.line([(side * 1.2, -22.5), (side * 3.8, -22.6)], LINE, 0.35)
    sketch.line([(0, -21), (-0.8, -18), (0.5, -17.8)], LINE, 0.3)
    sketch.oval((0, -15.6), 3, 1.1, CRIMSON)


def _headgear(sketch: Sketch, rank: int, robe: Colour) -> None:
    if rank == KING:
        sketch.polygon(mirrored([(0, -34), (2.2, -29.5), (4.4, -33.5), (5.8, -29.5), (9, -33), (7, -25)]), GOLD)
    elif rank == QUEEN:
        sketch.polygon(mirrored([(0, -33), (3, -28.5), (7, -31), (6.5, -25)]), GOLD)
        for x, y in ((0, -33), (7, -31), (-7, -31)):
            sketch.oval((x, y), 1.8, 1.8, robe)
    else:
        sketch.polygon([(-7, -25), (-9, -31), (8, -33), (7.5, -25)], robe)
    sketch.box((0, -25.6), 14.4, 2, NAVY if robe == CRIMSON else CRIMSON, radius=0.8)


def _emblem(sketch: Sketch, rank: int, trim: Colour) -> None:
    """A sword, a flower or a halberd."""
    sketch.line([(15, -32 if rank != QUEEN else -22), (15, -9)], LINE, 1.6 if rank == KING else 0.7)
    if rank == KING:
        sketch.stroke([(12, -15), (18, -15)], GOLD, 1.4)
    elif rank == QUEEN:
        for x, y in ((-1.8, 0), (1.8, 0), (0, -1.8), (0, 1.8)):
            sketch.oval((15 + x, -23 + y), 2.8, 2.8, trim)
        sketch.oval((15, -23), 1.8, 1.8, GOLD)
    else:
        sketch.polygon([(15, -29), (18.5, -31), (18.5, -23), (15, -25)], GOLD)
    sketch.oval((15, -10.5), 4, 4, IVORY)
