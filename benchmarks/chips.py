"""The chip counter's accuracy and cost: `python -m benchmarks.chips SHARED`."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.reader.material import labels
from vision.chips import ChipCounter
from vision.photos import load_photo
from vision.reader import Reader
from vision.training.painting.chance import Chance
from vision.training.painting.chips.scenes import APART, HEAPED, TOUCHING, ChipStudio, Spill
from vision.training.painting.masks import Clipart

Case = tuple[np.ndarray, int]  # a picture, and the chips in it
A_THIRD, GRAZING = 1.1, 1.6  # radii between centres: one chip hides a third of another, or a tenth
WIDTH, HEIGHT = 960, 720
DONORS = ("white_chips.jpg", "felt_chips.jpg", "euro_188.jpg", "euro_012.jpg")
EVERY_CARD_PHOTO = 5
PAINTED = {
    "touching": Spill(20, 18, TOUCHING, cards=2),
    "overlapping": Spill(20, 18, 1.3, cards=2),
    "heaped": Spill(20, 18, HEAPED, cards=2),
    "stacked": Spill(4, 18, APART, stacked=1, cards=2),
}


def report(name: str, counter: ChipCounter, cases: Iterable[Case], stacked: bool = False) -> None:
    """Of stacks only the tops can be counted, so there every sure count is wrong."""
    results = [(counter.count(image), count) for image, count in cases]
    errors = np.array([abs(said.count - count) for said, count in results])
    sure = np.array([said.sure for said, _ in results])
    click.echo(
        f"{name:28} {len(errors):3} pictures  exact {np.mean(errors == 0):.2f}  mean error {errors.mean():.2f}  "
        f"sure {sure.sum():3}  sure but wrong {np.sum(sure & ((errors > 0) | stacked))}"
    )


def painted(spill: Spill, pictures: int = 50) -> Iterator[Case]:
    studio = ChipStudio(Clipart(), Chance("benchmark"), stock=30)
    for _ in range(pictures):
        scene = studio.scene(352, spill)
        yield scene.image, len(scene.chips)


def _places(count: int, radius: int, chance: Chance) -> list[complex]:
    """Huddled centres, where each new chip hides up to a third of one neighbour and grazes the others."""
    places: list[complex] = []
    while len(places) < count:
        at = complex(chance.uniform(0, WIDTH), chance.uniform(0, HEIGHT))
        if places and chance.odds(0.7):
            at = chance.choice(places) + radius * chance.uniform(A_THIRD, APART) * 1j ** chance.uniform(0, 4)
        nearest, second, *_ = sorted([abs(at - other) / radius for other in places] + [np.inf, np.inf])
        clearance = min(at.real, at.imag, WIDTH - at.real, HEIGHT - at.imag) / radius
        if nearest > A_THIRD and second > GRAZING and clearance > 2:
            places.append(at)
    return places


def _paste(table: np.ndarray, face: np.ndarray, at: complex, radius: int, turn: float) -> None:
    reach = 2 * radius
    face = cv2.resize(face, (reach, reach), interpolation=cv2.INTER_AREA)
    spin = cv2.getRotationMatrix2D((radius - 0.5,) * 2, turn, 1)
    spin[:, 2] += radius + 0.5
    face = cv2.warpAffine(face, spin, (2 * reach, 2 * reach), borderMode=cv2.BORDER_REPLICATE)
    cover = (radius + 0.5 - np.hypot(*np.mgrid[-reach:reach, -reach:reach])).clip(0, 1)
    shadow = cv2.GaussianBlur(np.roll(cover, radius // 10, (0, 1)), (0, 0), radius / 12)
    under = table[int(at.imag) - reach :, int(at.real) - reach :][: 2 * reach, : 2 * reach]
    under[:] = under * ((1 - 0.35 * shadow) * (1 - cover))[..., None] + face * cover[..., None]


def composited(material: Path, counter: ChipCounter, counts: range) -> Iterator[Case]:
    """Real chips and coins, cut from their photos and overlapped on photos of tables."""
    chance = Chance("composited")
    for name in DONORS:
        photo = load_photo(material / "chips" / name)
        faces = [cv2.getRectSubPix(photo, (int(1.92 * size),) * 2, (x, y)) for x, y, size in counter.count(photo).chips]
        for path in sorted((material / "tables").glob("*.jpg")):
            table, radius = cv2.resize(load_photo(path), (WIDTH, HEIGHT)), round(chance.scale(12, 32))
            places = _places(chance.choice(counts), radius, chance)
            for at in places:
                _paste(table, chance.choice(faces), at, radius, chance.uniform(0, 360))
            yield table, len(places)


def cost(counter: ChipCounter, photo: np.ndarray) -> None:
    frame, seconds = cv2.resize(photo, (1920, 1080)), []
    for work in (counter.count, Reader().read):
        began = time.process_time()
        work(frame)
        seconds.append(time.process_time() - began)
    click.echo(f"1080p: {seconds[0]:.2f} CPU s, {seconds[0] / seconds[1]:.1f} times a search for cards at every size")


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(shared: Path) -> None:
    cv2.setNumThreads(1)
    counter, material, photos = ChipCounter(), shared / "material", shared / "photos"
    real = ((load_photo(material / "chips" / row["file"]), row["count"]) for row in labels(material / "chips"))
    report("real photos", counter, real)
    files = [row["file"] for row in labels(photos) if not {"chips", "coins"} & set(row["tags"])][::EVERY_CARD_PHOTO]
    report("real photos, no chips", counter, ((load_photo(photos / file), 0) for file in files))
    for counts in (range(1, 31), range(31, 81)):
        report(f"composited, {counts[0]} to {counts[-1]}", counter, composited(material, counter, counts))
    for name, spill in PAINTED.items():
        report(f"painted, {name}", counter, painted(spill), bool(spill.stacked))
    cost(counter, load_photo(material / "chips" / "felt_among_cards_2.jpg"))


if __name__ == "__main__":
    main()
