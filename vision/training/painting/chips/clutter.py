"""Round and roundish things on a card table that are not chips."""

import itertools
import math

import cv2
import numpy as np

from vision.training.painting.chance import Chance
from vision.training.painting.decoys import paint_decoy
from vision.training.painting.faces import HEIGHT, FlatThing, blank_card, cut_out, ink, paint_face
from vision.training.painting.glyphs import pip, rank_glyph
from vision.training.painting.masks import Clipart, fit, stamp
from vision.training.painting.surfaces import TABLE_SIDE, ornament, paint_table


def _medallion_back(art: Clipart, chance: Chance) -> FlatThing:
    """A card's back with wheels printed on it, in the back's own two inks."""
    card, border = blank_card(chance), chance.randint(6, 16)
    width = card.shape[1]
    lace = ornament(art, chance, HEIGHT - 2 * border, width - 2 * border)
    card[border:-border, border:-border] = lace
    pixels = lace[::5, ::5].reshape(-1, 3)
    inks = [pixels[pixels.sum(1).argmin()].tolist(), card[0, 0].tolist()]
    radius, spokes = chance.randint(18, 58), chance.choice((0, 8, 12, 24))
    rings = sorted((radius, *(chance.randint(4, radius) for _ in range(chance.randint(1, 4)))), reverse=True)
    chance.shuffle(inks)
    for offset in chance.choice(((0,), (-62, 62), (-66, 66))):
        centre = np.array((width // 2, HEIGHT // 2 + offset))
        for number, ring in enumerate(rings):
            cv2.circle(card, centre, ring, inks[number % 2], -1, cv2.LINE_AA)
        for turn in np.linspace(0, math.tau, spokes, endpoint=False):
            tip = centre + 0.85 * radius * np.array((math.cos(turn), math.sin(turn)))
            cv2.line(card, centre, tip.astype(int), inks[0], 1, cv2.LINE_AA)
        figure = cv2.circle(np.zeros((2 * radius,) * 2, np.uint8), (radius, radius), round(0.8 * radius), 255, -1)
        figure[chance.field(2 * radius, 2 * radius, chance.randint(7, 20)) < 0.3] = 0
        stamp(card, figure, centre[0], centre[1], inks[1])
    return cut_out(card, chance, 12)


def _painted_figure(chance: Chance) -> FlatThing:
    """A court card with no frame, whose patches of colour look like a heap."""
    card = blank_card(chance)
    height, width = card.shape[:2]
    body = cv2.ellipse(np.zeros((height, width), np.float32), (width // 2, height // 2), (58, 105), 0, 0, 360, 3, -1)
    outline = cv2.blur(body, (41, 41)) + 0.6 * chance.field(height, width, 14) > 1.7
    for _ in range(5):
        bumps = chance.field(height, width, chance.randint(8, 30))
        card[outline & (bumps > 0.25)] = chance.choice((chance.vivid(), chance.colour()))
        card[outline & (np.abs(bumps - 0.25) < 0.06)] = chance.colour()
    return cut_out(card, chance, 12)


def _lobed_pip(suit: str, chance: Chance) -> np.ndarray:
    """A club, heart or spade built from true circles, as many decks draw them."""
    mask, lobe = np.zeros((200, 200), np.uint8), chance.randint(36, 46)
    apart = round(lobe * (chance.uniform(0.95, 1.35) if suit == "C" else chance.uniform(0.85, 1.05)))
    for x in (100 - apart, 100 + apart):
        cv2.circle(mask, (x, 118), lobe, 255, -1)
    if suit == "C":
        cv2.circle(mask, (100, 118 - round(apart * chance.uniform(1.25, 1.55))), lobe, 255, -1)
        for end in ((100 - apart, 118), (100 + apart, 118), (100, 60)):
            cv2.line(mask, (100, 108), end, 255, lobe // chance.randint(2, 5))
    else:
        shoulder = apart + round(0.75 * lobe)
        cv2.fillPoly(
            mask,
            [np.array([(100 - shoulder, 92), (100, chance.randint(2, 25)), (100 + shoulder, 92), (100, 125)])],
            255,
        )
    if suit != "H":
        foot = chance.randint(12, 36)
        cv2.fillPoly(
            mask, [np.array([(97, 100), (103, 100), (107, 160), (100 + foot, 195), (100 - foot, 195), (93, 160)])], 255
        )
    return mask


def paint_print(art: Clipart, chance: Chance) -> np.ndarray:
    """Part of a card from so near that a pip's lobes and a figure's loops are as large as chips."""
    if art.pictures and chance.odds(0.35):
        figure = cv2.resize(chance.choice(art.pictures), (TABLE_SIDE, 2 * TABLE_SIDE), interpolation=cv2.INTER_CUBIC)
        return figure[chance.randrange(TABLE_SIDE) :][:TABLE_SIDE]
    suit, size = chance.choice("CCCCHHSSD"), chance.scale(34, 130)
    paper = cv2.resize(blank_card(chance), (TABLE_SIDE, TABLE_SIDE))
    shape = _lobed_pip(suit, chance) if suit != "D" and chance.odds(0.5) else pip(suit, art, chance)
    colour, pitch = ink(suit, chance), size * chance.uniform(1.05, 1.7)
    for x, y in itertools.product(np.arange(0.4 * pitch, TABLE_SIDE, pitch), repeat=2):
        mask = (
            rank_glyph(chance.choice(("3", "5", "6", "8", "9", "10", "Q")), art, chance) if chance.odds(0.22) else shape
        )
        crisp = cv2.addWeighted(mask := fit(mask, size * chance.uniform(0.75, 1), size), 2, mask, 0, -128)
        stamp(paper, crisp[:: chance.choice((1, -1))], x, y + chance.gauss(0, 0.1 * size), colour)
    return ~paper if chance.odds(0.2) else paper  # as on a dark back


def paint_card(art: Clipart, chance: Chance) -> FlatThing:
    if chance.odds(0.1):
        return _painted_figure(chance)
    if chance.odds(0.7):
        return paint_face(art, chance, "A" if chance.odds(0.1) else None, "C" if chance.odds(0.25) else None)
    decoy = paint_decoy(art, chance)
    is_chip = decoy.pixels.shape[0] == decoy.pixels.shape[1]
    return _medallion_back(art, chance) if is_chip or chance.odds(0.2) else decoy


def _knotty_wood(chance: Chance) -> np.ndarray:
    side = TABLE_SIDE
    across, down = np.meshgrid(*[np.arange(side, dtype=np.float32)] * 2)
    flow, knots = down + chance.field(side, side, 5, 3) * chance.uniform(1, 10), np.zeros_like(down)
    for _ in range(chance.randint(0, 9)):
        size = chance.scale(4, 18)
        reach = np.hypot((across - chance.uniform(0, side)) / chance.scale(1, 2), down - chance.uniform(0, side)) / size
        reach += 0.12 * chance.field(side, side, 30)
        flow += 3 * size / (1 + reach**2 / 3)
        rings = 1 + chance.uniform(0, 0.5) * np.sin(reach * chance.uniform(5, 14))
        knots += chance.uniform(0.15, 0.6) * rings / (1 + np.minimum(reach, 9) ** chance.choice((4, 6)))
    grain = np.sin(flow * chance.scale(0.2, 1.5)) * chance.uniform(0.01, 0.12) + chance.field(
        side, side, 200, 14
    ) * chance.scale(0.01, 0.1)
    blue = chance.uniform(0.4, 0.9)
    timber = np.array((blue, (1 + blue) / 2, 1)) * chance.choice((chance.uniform(190, 240), chance.uniform(60, 220)))
    return (timber * (1 + grain - knots)[..., None]).clip(0, 255).astype(np.uint8)


def _weave(chance: Chance) -> np.ndarray:
    """Coarse cloth, plain or checked, whose every stitch is a rounded bump."""
    side, pitch = TABLE_SIDE, chance.scale(3, 20)
    threads = [
        (along + chance.field(side, side, 28) * chance.uniform(0.3, 1.6)) / pitch
        for along in np.indices((side, side), np.float32)
    ]
    yarns = np.array([(215, 225, 228), chance.choice((chance.vivid(), chance.colour()))], np.float32)
    check = chance.choice((1, side, *range(4, 12)))
    warp, weft = (
        yarns[(np.floor(thread) // check + shift).astype(int) % 2]
        for thread, shift in zip(threads, (0, chance.randint(0, 1)), strict=True)
    )
    over = np.sin(np.pi * threads[0]) * np.sin(np.pi * threads[1])
    bumps = (
        1 - chance.uniform(0.1, 0.6) * (1 - np.abs(over)) + chance.field(side, side, 90) * chance.uniform(0.02, 0.12)
    )
    cloth = np.where(over[..., None] > chance.uniform(0, 0.3), warp, weft) * bumps[..., None]
    return cv2.GaussianBlur(cv2.convertScaleAbs(cloth), (0, 0), max(0.5, pitch * chance.uniform(0.05, 0.2)))


def paint_ground(art: Clipart, chance: Chance) -> np.ndarray:
    """A table, perhaps with knots, or with the rings and stains that mugs leave."""
    table = (
        chance.choice((_knotty_wood, _knotty_wood, _weave))(chance) if chance.odds(0.4) else paint_table(art, chance)
    )
    if chance.odds(0.2):  # cork, hessian or rust
        rows = chance.randint(40, 200)
        bumps = (
            chance.field(TABLE_SIDE, TABLE_SIDE, rows, chance.choice((rows, 12)))
            + chance.field(TABLE_SIDE, TABLE_SIDE, rows).T
        )
        table = cv2.convertScaleAbs(table * (1 + bumps * chance.scale(0.04, 0.25))[..., None])
    if chance.odds(0.25):
        marks = np.zeros(table.shape[:2], np.uint8)
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(TABLE_SIDE), chance.randrange(TABLE_SIDE)
            cv2.circle(
                marks, at, round(chance.scale(7, 40)), chance.randint(15, 110), chance.randint(1, 3), cv2.LINE_AA
            )
        marks[chance.field(TABLE_SIDE, TABLE_SIDE, 25) < chance.uniform(-1.6, 0)] = 0
        stamp(table, marks, TABLE_SIDE / 2, TABLE_SIDE / 2, chance.colour())
    return table


def _finger(image: np.ndarray, chance: Chance, tip: np.ndarray, radius: float) -> None:
    turn, tone = chance.uniform(0, math.tau), chance.uniform(0.35, 1.1)
    along = np.array((math.cos(turn), math.sin(turn)))
    skin = np.array((chance.uniform(110, 175), chance.uniform(150, 180), 225)) * tone
    for _ in range(chance.randint(1, 4)):
        root = tip + along * radius * 12
        for width, shade in ((2.1, 0.6), (1.85, 0.85), (1.3, 1)):
            cv2.line(
                image,
                tip.astype(int),
                root.astype(int),
                (skin * shade).tolist(),
                max(1, round(width * radius)),
                cv2.LINE_AA,
            )
        nail = chance.vivid() if chance.odds(0.2) else (skin * (1.25, 1.1, 1.1)).tolist()
        size = round(0.8 * radius), round(0.62 * radius)
        cv2.ellipse(
            image, (tip + along * 0.1 * radius).astype(int), size, math.degrees(turn), 0, 360, nail, -1, cv2.LINE_AA
        )
        tip = tip + along[::-1] * (-1, 1) * radius * chance.uniform(2, 2.8) + along * radius * chance.gauss(0, 1.5)


def _mug(image: np.ndarray, chance: Chance, at: np.ndarray, radius: float) -> None:
    glaze, turn = chance.choice((chance.vivid(), (235, 235, 235))), chance.uniform(0, math.tau)
    handle = at + 1.55 * radius * np.array((math.cos(turn), math.sin(turn)))
    cv2.line(image, at.astype(int), handle.astype(int), glaze, max(2, round(0.35 * radius)), cv2.LINE_AA)
    drink = (np.array((40, 80, 130)) * chance.uniform(0.2, 1.4)).tolist()
    for share, colour, lean in ((1, glaze, 0), (0.88, [0.7 * channel for channel in glaze], 0), (0.72, drink, 0.08)):
        cv2.circle(
            image,
            (at + chance.arrays.normal(0, lean * radius, 2)).astype(int),
            round(share * radius),
            colour,
            -1,
            cv2.LINE_AA,
        )


def _glint(image: np.ndarray, chance: Chance, at: np.ndarray, radius: float) -> None:
    """A lamp's reflection, or a soft shadow."""
    side = 2 * round(2 * radius)
    spot = cv2.circle(
        np.zeros((side, side), np.uint8), (side // 2, side // 2), round(radius), chance.randint(70, 255), -1
    )
    stamp(
        image,
        cv2.GaussianBlur(spot, (0, 0), radius * chance.uniform(0.25, 0.45)),
        at[0],
        at[1],
        chance.choice(((255, 255, 255), (0, 0, 0))),
    )


def _crumb(image: np.ndarray, chance: Chance, at: np.ndarray, radius: float) -> None:
    """Something with corners: a die, a wrapper, a scrap of a snack."""
    corners = chance.randint(3, 5)
    turns = chance.uniform(0, math.tau) + np.arange(corners) * math.tau / corners
    outline = np.stack([np.cos(turns), np.sin(turns)], 1) * radius * chance.arrays.uniform(0.8, 1.4, (corners, 1)) + at
    cv2.fillPoly(image, [(outline + chance.arrays.normal(0, 1.5, 2)).astype(np.int32)], (40, 40, 40), cv2.LINE_AA)
    cv2.fillPoly(image, [outline.astype(np.int32)], chance.choice((chance.vivid(), chance.colour())), cv2.LINE_AA)


def _ring(image: np.ndarray, chance: Chance, at: np.ndarray, radius: float) -> None:
    """A pencilled or stained ring, through which the table shows."""
    side = 2 * round(radius) + 6
    mask = cv2.circle(np.zeros((side, side), np.uint8), (side // 2,) * 2, round(radius), 255, 1, cv2.LINE_AA)
    strength = (chance.field(side, side, 6) * 0.4 + 0.7).clip(0, 1) * chance.uniform(0.1, 0.6)
    stamp(image, (mask * strength).astype(np.uint8), at[0], at[1], (chance.uniform(0, 80),) * 3)


def litter(image: np.ndarray, chance: Chance, chip_radius: float) -> None:
    paint = chance.choices((_finger, _mug, _glint, _crumb, _ring), (3, 1, 2, 2, 4))[0]
    radius = chip_radius * chance.uniform(0.8, 1.2) if paint is _ring else chance.scale(6, 26)
    paint(image, chance, chance.arrays.uniform(0, 1, 2) * image.shape[1::-1], radius)
