"""How well the reader reads real cards, as photographed and made harder.

python -m benchmarks.reader.accuracy ../shared dark corners --need 'dark.recall>=0.99' --need 'corners.wrong<=0'
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.reader.material import Label, RealDeck, darkened, labels, last_frame, photos, real_decks, table_photos
from benchmarks.reader.scenes import CompositedTable, Laid, bent, make_black, piled
from engine.cards import DECK, Card, Suit
from vision.reader import LearnedDeck, Reader, Reading, propose

Figures = dict[str, float]
CLOSE_CLIPS = ("turn_up.mp4", "three_aces.mp4")
CONFIDENCE_BANDS = (0.3, 0.5, 0.7, 0.9, 0.97, 0.99, 1.0)
NEED = re.compile(r"([\w.]+)(>=|<=)(\d*\.?\d+)")


def tally(readings: Iterable[tuple[Label, Reading]]) -> Figures:
    counts: Counter[str] = Counter()
    for label, reading in readings:
        truth = set(label["cards"])
        found = {str(seen.card) for seen in reading.cards} - (set(label.get("maybe", ())) - truth)
        counts.update(cards=len(truth), right=len(found & truth), wrong=len(found - truth))
        if found != truth:
            print(f"  {label['file']}: missed {sorted(truth - found)}, invented {sorted(found - truth)}")
    precision = counts["right"] / max(1, counts["right"] + counts["wrong"])
    return {**counts, "recall": counts["right"] / counts["cards"], "precision": precision}


def dark(shared: Path, reader: Reader, every: int) -> Figures:
    random = np.random.default_rng(0)
    return tally((label, reader.read(darkened(image, random))) for label, image in photos(shared, "overhead", every))


def mirrored(shared: Path, reader: Reader, every: int) -> Figures:
    return tally((label, reader.read(cv2.flip(image, 1))) for label, image in photos(shared, "overhead", every))


def _composited(
    shared: Path,
    reader: Reader,
    lay: Callable[[CompositedTable, np.random.Generator], Laid],
    count: int,
    black: bool = False,
) -> Figures:
    """So many scenes of each real deck."""
    random, tables, readings = np.random.default_rng(0), table_photos(shared), []
    for deck in real_decks(shared, reader):
        if black:
            make_black(deck, random)
        for number in range(count):
            scene = lay(CompositedTable(tables[number % len(tables)], deck, random), random)
            label = {"file": f"{deck.name} {number}", "cards": list(map(str, scene.cards))}
            readings.append((label, reader.read(scene.image)))
    return tally(readings)


def piles(shared: Path, reader: Reader, every: int) -> Figures:
    return _composited(shared, reader, piled, 120 // every)


def held(shared: Path, reader: Reader, every: int) -> Figures:
    return _composited(shared, reader, bent, 60 // every)


def black(shared: Path, reader: Reader, every: int) -> Figures:
    return _composited(shared, reader, piled, 30 // every, black=True)


def corners(shared: Path, reader: Reader, every: int) -> Figures:
    random = np.random.default_rng(0)
    return tally(
        ({"file": deck.name, "cards": [str(card)]}, reader.read(image))
        for deck in real_decks(shared, reader)
        for card, image in list(deck.corners(16, random))[::every]
    )


def clips(shared: Path, reader: Reader, every: int) -> Figures:
    folder = shared / "material" / "clips"
    return tally(
        ({**label, "cards": label["final_cards"]}, reader.read(last_frame(folder / label["file"])))
        for label in labels(folder)
        if label["file"] in CLOSE_CLIPS
    )


def reliability(shared: Path, reader: Reader, every: int) -> Figures:
    """Single corners, down to sizes at which they cannot be read, since only those fill the lower bands."""
    random = np.random.default_rng(0)
    pairs = [
        (index.confidence, index.card == card)
        for deck in real_decks(shared, reader)
        for length in (9, 11, 13, 16, 24)
        for card, image in list(deck.corners(length, random))[::every]
        for picture in (image, darkened(image, random))
        for index in reader.indices(picture, length)
    ]
    confidence, right = np.array(pairs).T
    overconfidence = 0.0
    for low, high in pairwise(CONFIDENCE_BANDS):
        if (band := (confidence > low) & (confidence <= high)).any():
            print(f"  | {low} to {high} | {band.sum()} | {confidence[band].mean():.1%} | {right[band].mean():.1%} |")
            overconfidence = max(overconfidence, confidence[band].mean() - right[band].mean())
    return {"indices": len(pairs), "overconfidence": overconfidence, "gap": abs(confidence.mean() - right.mean())}


def make_odd(deck: RealDeck) -> None:
    """Redraw a real deck as one that reads badly: blue hearts, and script letters for the court cards' ranks."""
    for card, face in deck.faces.items():
        if card.suit is Suit.HEARTS:
            paper = np.median(face, (0, 1))
            face = ((face / paper)[..., ::-1] * paper).clip(0, 255).astype(np.uint8)
        if letter := {11: "U", 12: "O", 13: "R"}.get(card.rank):
            face = deck.relettered(face, letter)
        deck.faces[card] = face


def learning(shared: Path, reader: Reader, every: int) -> Figures:
    """Teach each deck from one corner of each card, then read the other corners, smaller and turned."""
    random, counts = np.random.default_rng(0), Counter[str]()
    for deck in real_decks(shared, reader):
        for kind in ("plain", "odd"):
            if kind == "odd":
                make_odd(deck)
            lessons = [(card, propose(reader, deck.corner(card, 0, 30, random))) for card in DECK]
            taught = Reader(
                LearnedDeck(deck.name).taught(
                    one for card, found in lessons for proposal in found[:1] for one in proposal.confirmed(card)
                )
            )
            for card in DECK[::every]:
                picture = deck.corner(card, 3 if deck.four_corners else 1, 20, random)
                counts.update(
                    {
                        kind: 1,
                        f"{kind}_before": _reads(reader, picture, card),
                        f"{kind}_after": _reads(taught, picture, card),
                    }
                )
    return {name: count / counts[name.split("_")[0]] for name, count in counts.items() if "_" in name}


def _reads(reader: Reader, picture: np.ndarray, card: Card) -> int:
    return int([seen.card for seen in reader.read(picture).cards] == [card])


TRIALS: dict[str, Callable[[Path, Reader, int], Figures]] = {
    trial.__name__: trial for trial in (dark, mirrored, piles, held, black, corners, clips, reliability, learning)
}


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("trials", nargs=-1, type=click.Choice(list(TRIALS)))
@click.option("--every", default=1, help="Use only every so-manyth picture.")
@click.option("--need", "needs", multiple=True, metavar="TRIAL.FIGURE>=FLOOR", help="Exit 1 unless this holds.")
def main(shared: Path, trials: tuple[str, ...], every: int, needs: tuple[str, ...]) -> None:
    cv2.setNumThreads(1)
    reader, figures = Reader(), {}
    for trial in trials or TRIALS:
        results = TRIALS[trial](shared, reader, every)
        print(trial, "  ".join(f"{name} {value:.4g}" for name, value in results.items()))
        figures |= {f"{trial}.{name}": value for name, value in results.items()}
    for need in needs:
        match = NEED.fullmatch(need)
        if not match or match[1] not in figures:
            raise click.UsageError(f"{need!r} names no figure. Choose from {', '.join(figures)}.")
        if (figures[match[1]] - float(match[3])) * (1 if match[2] == ">=" else -1) < 0:
            raise click.ClickException(f"{need} is not met: it is {figures[match[1]]:.4g}.")


if __name__ == "__main__":
    main()
