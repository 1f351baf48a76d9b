"""Measures the hand finder on simulated rounds with photographed hands, and draws what it finds in real footage.

python -m benchmarks.hands SHARED/material --sheet hands.png
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.games import EVERYDAY, NAMES
from hardware.cameras.paced import Throttle
from hardware.film import Film
from referee.perception.tracks import SURE_ENOUGH, Tracks
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.painter.scene import CARD_HEIGHT
from referee.simulator.scenario import Scenario
from referee.simulator.script import Errand
from vision.motion.background import Background
from vision.motion.hands import find_hands
from vision.motion.thumbnail import SHORT_SIDE_PIXELS, thumbnail

NEAR_CARD_LENGTHS = 0.6
REACHES_A_ROUND, PICTURES_A_FILM, PICTURE_SIZE = 20, 12, (320, 180)
CARD_PIXELS = 31  # in the thumbnail of the dealer's films, whose cards have no index for the referee to measure
GREEN = (0, 255, 0)


def hands_found(seed: int, art: Path) -> Iterator[bool]:
    """For each hand that lays or draws a card, whether it is found there, and surely."""
    script = write_script(Scenario(seed, NAMES[:4], stand=seed % 2 == 0, hazards=EVERYDAY))
    filming, scale = Filming(script, 360, art=art), SHORT_SIDE_PIXELS / script.span
    for reach in [one for one in script.reaches if one.errand in (Errand.PLAY, Errand.DRAW)][:REACHES_A_ROUND]:
        stop = reach.stops[0]
        t = (stop.arrive + stop.down) / 2
        now, rest, before = (thumbnail(filming.picture(at)) for at in (t, reach.start, t - 0.1))
        middle, card_length = complex(*now.shape[1::-1]) / 2, CARD_HEIGHT * scale
        spot = middle + complex(stop.pose.x, stop.pose.y) * scale
        sure = (one for one in find_hands(now, rest, before, middle, card_length)[0] if one.sureness >= SURE_ENOUGH)
        yield any(abs(hand.spot - spot) < NEAR_CARD_LENGTHS * card_length for hand in sure)


def hands_followed(path: Path) -> Iterator[tuple[int, np.ndarray]]:
    """For each frame that the referee would look at: how many hands it believes in, and a picture with them marked."""
    tracks, throttle, background = Tracks(), Throttle(), None
    with Film(path) as film:
        for frame in (frame for frame in film if throttle.wants(frame.t)):
            image = thumbnail(frame.image)
            background, middle = background or Background(image, frame.t), complex(*image.shape[1::-1]) / 2
            motion = background.compare(image, frame.t, middle, CARD_PIXELS)
            tracks.follow(motion.hands, frame.t, middle, CARD_PIXELS)
            hands = [track.last.fingers for track in tracks.believed if track.last.t == frame.t]
            picture = cv2.resize(frame.image, PICTURE_SIZE, interpolation=cv2.INTER_AREA)
            for hand in hands:
                ends = (hand.spot + CARD_PIXELS * hand.towards_shoulder, hand.spot)
                wrist, tip = (end * len(picture) / len(image) for end in ends)
                cv2.arrowedLine(picture, *((round(end.real), round(end.imag)) for end in (wrist, tip)), GREEN, 2)
            yield len(hands), picture


@click.command(help=__doc__)
@click.argument("material", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", default=30, show_default=True)
@click.option("--sheet", type=click.Path(path_type=Path), help="Write marked frames of the footage to this picture.")
def main(material: Path, rounds: int, sheet: Path | None) -> None:
    found = [one for seed in range(rounds) for one in hands_found(seed, material)]
    click.echo(f"Simulated: {sum(found)} of {len(found)} hands found")
    rows = []
    for path in sorted(material.glob("footage/*.mp4")):
        counts, pictures = zip(*hands_followed(path), strict=True)
        click.echo(f"{path.name}: frames by their number of hands {dict(sorted(Counter(counts).items()))}")
        chosen = [pictures[at] for at in np.linspace(0, len(pictures), PICTURES_A_FILM + 2, dtype=int)[1:-1]]
        rows += [np.hstack(chosen[: PICTURES_A_FILM // 2]), np.hstack(chosen[PICTURES_A_FILM // 2 :])]
    if sheet:
        cv2.imwrite(str(sheet), np.vstack(rows))


if __name__ == "__main__":
    main()
