"""Things that lie on card tables and must never be read as a card."""

import cv2
import numpy as np

from vision.reader.networks.outputs import SUITS
from vision.training.painting.chance import Chance
from vision.training.painting.faces import HEIGHT, FlatThing, blank_card, cut_out, ink, picture
from vision.training.painting.glyphs import letter, pip, rank_glyph, write
from vision.training.painting.masks import Clipart, fit, stamp, to_height
from vision.training.painting.surfaces import ornament, scatter

WHITE, BLACK = (245, 245, 245), (20, 20, 20)
CORNER_RADIUS = 12


def _back(art: Clipart, chance: Chance) -> FlatThing:
    card, border = blank_card(chance), chance.choice((1, chance.randint(6, 18), chance.randint(6, 18)))
    panel = card[border:-border, border:-border]
    height, width = panel.shape[:2]
    packaged = art.backs and chance.odds(0.2)
    panel[:] = (
        cv2.resize(chance.choice(art.backs), (width, height)) if packaged else ornament(art, chance, height, width)
    )
    return cut_out(card, chance, CORNER_RADIUS)


def _joker(art: Clipart, chance: Chance) -> FlatThing:
    card, tall, colour = blank_card(chance), chance.uniform(12, 28), ink(chance.choice("HS"), chance)
    card[45:-45, 42:-42] = picture(art, chance, card.shape[1] - 84, HEIGHT - 90)
    masks = [letter(text, art, chance) for text in chance.choice(("JOKER", "JOKER", "JOLLY", "J"))]
    if len(masks) == 1:
        turn = np.arange(10) * np.pi / 5
        star = 32 + np.stack([np.sin(turn), -np.cos(turn)], 1) * np.tile((32, 13), 5)[:, None]
        masks.append(cv2.fillPoly(np.zeros((64, 64), np.uint8), [star.astype(np.int32)], 255))
    x, wide = chance.uniform(13, 24), tall * chance.uniform(0.65, 1)
    for _ in range(2):
        for row, mask in enumerate(masks):
            stamp(card, fit(mask, wide, tall), x, 12 + tall * (0.5 + 1.15 * row), colour)
        card = cv2.flip(card, -1)
    return cut_out(card, chance, CORNER_RADIUS)


def _number_card(art: Clipart, chance: Chance) -> FlatThing:
    """Uno and its kin: a bare or underlined number in the corners and a large one in an oval."""
    card, border = blank_card(chance), chance.randint(7, 16)
    ground, figure = (chance.vivid(), WHITE) if chance.odds(0.75) else (WHITE, chance.choice((chance.vivid(), BLACK)))
    middle = card.shape[1] // 2, HEIGHT // 2
    card[border:-border, border:-border] = ground
    cv2.ellipse(card, middle, (66, chance.randint(66, 118)), 25, 0, 360, figure, chance.choice((-1, 5)), cv2.LINE_AA)
    number = rank_glyph(chance.choice("23456789"), art, chance)
    if chance.odds(0.4):
        number = np.vstack([number, np.zeros_like(number[:7]), np.full_like(number[:9], 255)])
    marks = [(to_height(number, chance.uniform(26, 44)), border + 20, border + 28, figure)]
    marks.append((to_height(number, chance.uniform(70, 110)), *middle, chance.choice((ground, figure))))
    for mask, x, y, colour in (*marks, marks[0]):
        stamp(card, mask, x + 2, y + 2, BLACK)
        stamp(card, mask, x, y, colour)
        card = cv2.flip(card, -1) if mask is marks[0][0] else card
    return cut_out(card, chance, CORNER_RADIUS)


def _shape_card(art: Clipart, chance: Chance) -> FlatThing:
    """Rows of solid or hollow lozenges, ovals and hearts, with no rank."""
    card, colour = blank_card(chance), chance.choice((chance.vivid(), ink("H", chance), BLACK))
    oval = cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), 31, 255, -1)
    mask = fit(chance.choice((oval, pip(chance.choice("DDHSC"), art, chance))), chance.uniform(50, 130), 55)
    hollow, count = cv2.morphologyEx(np.pad(mask, 3), cv2.MORPH_GRADIENT, np.ones((5, 5))), chance.randint(1, 3)
    for row in range(count):
        stamp(card, chance.choice((mask, hollow)), card.shape[1] / 2, HEIGHT / 2 + 70 * (row - (count - 1) / 2), colour)
    return cut_out(card, chance, CORNER_RADIUS)


def _leaflet(art: Clipart, chance: Chance) -> FlatThing:
    """A rules card or the side of a box: print, with suit symbols loose among it."""
    card = blank_card(chance)
    if chance.odds(0.3):
        card[:] = chance.colour()
    scatter(card, chance, chance.randint(0, 6))
    for _ in range(chance.randint(3, 8)):
        write(card, art, chance, chance.scale(8, 40), chance.choice((BLACK, BLACK, ink("H", chance), chance.colour())))
    if chance.odds(0.4):
        tall, y = chance.uniform(14, 36), chance.uniform(30, HEIGHT - 30)
        card[round(y - 0.8 * tall) : round(y + 0.8 * tall)] = WHITE
        for column, suit in enumerate(chance.sample(SUITS, 4)):
            stamp(card, to_height(pip(suit, art, chance), tall), 30 + 1.2 * tall * column, y, ink(suit, chance))
    return cut_out(card, chance, CORNER_RADIUS)


def _chip(art: Clipart, chance: Chance) -> FlatThing:
    """A poker chip, with its value in the middle and suit symbols or stripes round the rim."""
    radius = 4 * chance.randint(13, 19)
    centre, colour = (radius, radius), chance.choice((chance.vivid(), ink("H", chance), BLACK))
    ground, mark = (colour, WHITE) if chance.odds(0.6) else (WHITE, colour)
    chip = np.full((2 * radius, 2 * radius, 3), ground, np.uint8)
    suits, spokes = chance.choice((SUITS, "D", "")), chance.choice((4, 6, 8))
    for spoke in range(spokes):
        if suits:
            stamp(
                chip, to_height(pip(suits[spoke % len(suits)], art, chance), 0.3 * radius), radius, 1.76 * radius, mark
            )
        else:
            cv2.ellipse(chip, centre, (radius - 6, radius - 6), 90, -9, 9, mark, 12)
        turn = cv2.getRotationMatrix2D(centre, 360 / spokes, 1)
        chip = cv2.warpAffine(chip, turn, chip.shape[:2], borderValue=ground)
    inlay = round(radius * chance.uniform(0.5, 0.6))
    cv2.circle(chip, centre, inlay, WHITE, -1, cv2.LINE_AA)
    cv2.circle(chip, centre, inlay, colour, chance.randint(1, 3), cv2.LINE_AA)
    value = np.hstack(
        [to_height(letter(digit, art, chance)) for digit in chance.choice(("10", "10", "5", "2", "25", "50", "100"))]
    )
    tall = radius * chance.uniform(0.4, 0.7)
    stamp(
        chip,
        fit(value, min(1.6 * inlay, tall * value.shape[1] / len(value)), tall),
        *centre,
        chance.choice((colour, BLACK)),
    )
    return cut_out(chip, chance, radius - 1)


def paint_decoy(art: Clipart, chance: Chance) -> FlatThing:
    painters = (_back, _joker, _number_card, _shape_card, _leaflet, _chip)
    return chance.choices(painters, (7, 3, 2, 1, 3, 4))[0](art, chance)
