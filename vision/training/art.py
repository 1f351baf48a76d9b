"""Cuts glyphs, pips and pictures out of packaged decks and fonts."""

import pickle
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from engine.cards import RANKS
from vision.reader.networks.outputs import SUITS
from vision.training.painting.glyphs import LETTERS
from vision.training.painting.masks import Clipart, to_height, trim

DEBIAN_DECKS = Path("/usr/share/aisleriot/cards")
DECKS = (
    "anglo",
    "anglo_modern",
    "anglo_poker",
    "atlasnye",
    "bellot",
    "berlin",
    "bonded",
    "gnomangelo",
    "lattmann",
    "neoclassical",
    "ornamental",
    "paris",
    "plastic",
    "rheinland",
    "tigullio",
)
FOREIGN_COURTS = ("berlin", "lattmann", "rheinland")  # lettered B and D
NPM_DECK = "@younestouati/playing-cards-standard-deck/cards"
DEBIAN_FONTS = (
    "fonts-dejavu-core",
    "fonts-dejavu-extra",
    "fonts-freefont-ttf",
    "fonts-liberation",
    "fonts-roboto-slab",
    "fonts-symbola",
    "fonts-texgyre",
    "fonts-urw-base35",
)
UNLIKE_AN_INDEX = ("ital", "obli", "math", "d05", "symbol", "z003", "chorus", "light", "thin", "mono", "cursor")
PIP_FONTS = (
    "DejaVuSans",
    "FreeSerif",
    "FreeSans",
    "FreeMono",
    "LiberationSans-Regular",
    "Symbola_hint",
    "NimbusSans-Regular",
)
SUIT_SYMBOLS = "♣♦♥♠"
CARD_WIDTH, CARD_HEIGHT = 300, 420


def load_art(work: Path) -> Clipart:
    """The art, cut once and then kept in the work folder."""
    cache = work / "art.pickle"
    if not cache.exists():
        cache.write_bytes(pickle.dumps(_collect(work)))
    art: Clipart = pickle.loads(cache.read_bytes())
    return art


def _collect(work: Path) -> Clipart:
    modules = _install_npm_art(work)
    art = Clipart(deck_glyphs=defaultdict(list), pips=defaultdict(list))
    (work / "sheets").mkdir(exist_ok=True)
    for name in DECKS:
        sheet = _render(DEBIAN_DECKS / f"{name}.svgz", work / "sheets" / f"{name}.png", len(RANKS), len(SUITS) + 1)
        cards = sheet.reshape(-1, CARD_HEIGHT, len(RANKS), CARD_WIDTH, 3).swapaxes(1, 2)
        _cut_deck(cards, art, skip="JQ" if name in FOREIGN_COURTS else "")
        art.backs.append(cards[len(SUITS), 2, 14:-14, 14:-14].copy())
    names = [f"{rank + 1}{suit.lower()}" for suit in SUITS for rank in range(len(RANKS))]
    singles = [_render(modules / NPM_DECK / f"{name}.svg", work / "sheets" / f"{name}.png", 1, 1) for name in names]
    _cut_deck(np.reshape(singles, (len(SUITS), len(RANKS), CARD_HEIGHT, CARD_WIDTH, 3)), art, skip="")
    for path in _font_files(modules):
        _cut_font(path, art)
    return art


def _install_npm_art(work: Path) -> Path:
    if not (work / "node_modules").exists():
        (work / "package.json").write_bytes(Path(__file__).with_name("package.json").read_bytes())
        subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=work, check=True)
    return work / "node_modules"


def _render(drawing: Path, png: Path, columns: int, rows: int) -> np.ndarray:
    if not png.exists():
        size = ["-w", str(columns * CARD_WIDTH), "-h", str(rows * CARD_HEIGHT)]
        subprocess.run(["rsvg-convert", "--unlimited", *size, "-b", "white", "-o", str(png), str(drawing)], check=True)
    return cv2.imread(str(png))


def _blots(card: np.ndarray) -> Iterator[tuple[int, int, int, int, np.ndarray]]:
    """Each connected patch of ink near a card's top left: its left, top, width, height and mask."""
    darkest = card[:240, :210].min(2).astype(np.float32)
    paper = np.percentile(darkest, 80)
    ink = ((paper - 12 - darkest) * 255 / max(paper - 85, 1)).clip(0, 255).astype(np.uint8)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats((ink > 128).view(np.uint8))
    for label in range(1, count):
        left, top, width, height, area = boxes[label].tolist()
        if area > 120 and min(left, top) > 1:
            yield left, top, width, height, ink * cv2.dilate((labels == label).view(np.uint8), None)


def _cut_deck(cards: np.ndarray, art: Clipart, skip: str) -> None:
    for column, rank in enumerate(RANKS):
        for card in cards[len(SUITS) - 1 :: -1, column]:
            reach, pieces = (56, 2) if rank == "10" else (48, 1)
            found = [
                mask
                for left, top, width, height, mask in _blots(card)
                if top < 35 and 28 < height < 85 and width < 62 and left + width / 2 < reach
            ]
            if len(found) == pieces and rank not in skip:
                art.deck_glyphs[rank].append(to_height(trim(np.max(found, 0))))
                break
    for row, suit in enumerate(SUITS):
        for left, top, width, height, mask in _blots(cards[row, RANKS.index("3")]):
            in_corner = left < 35 and 45 < top < 100 and 15 < width < 70 and height < 70
            in_body = 80 < left < 150 and top < 110 and 35 < height < 130 and 30 < width < 130
            if in_corner or in_body:
                art.pips[suit].append(to_height(trim(mask)))
        art.pictures.extend(
            cv2.resize(card[24:-24, 56:-56], (130, 230), interpolation=cv2.INTER_AREA) for card in cards[row, -3:]
        )


def _font_files(modules: Path) -> list[Path]:
    listed = subprocess.run(
        ["dpkg", "-L", *DEBIAN_FONTS], check=True, capture_output=True, text=True
    ).stdout.splitlines()
    debian = {Path(line).name: Path(line) for line in listed if line.endswith((".ttf", ".otf"))}
    npm = [
        *modules.glob("@fontsource/*/files/*-latin-[457]00-normal.woff"),
        *modules.glob("@fontsource/*/files/*-symbols-400-normal.woff"),
    ]
    return sorted([*debian.values(), *npm], key=lambda path: path.name)


def _cut_font(path: Path, art: Clipart) -> None:
    font = ImageFont.truetype(path, 90)

    def draw(text: str) -> np.ndarray:
        page = Image.new("L", (200, 200))
        ImageDraw.Draw(page).text((30, 20), text, 255, font)
        return to_height(trim(np.array(page)))

    if not any(word in path.name.lower() for word in UNLIKE_AN_INDEX):
        art.fonts.append({text: draw(text) for text in LETTERS})
    if path.stem in PIP_FONTS or "-symbols-400" in path.name:
        characters = TTFont(path).getBestCmap()
        for suit, symbol in zip(SUITS, SUIT_SYMBOLS, strict=True):
            if ord(symbol) in characters:
                art.pips[suit].append(draw(symbol))
