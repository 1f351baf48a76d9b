"""The CPU that the simulator spends on a frame, beside that of only copying one.

python -m benchmarks.simulator --height 720
"""

import time
from pathlib import Path

import click
import cv2

from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import LIVELY, Scenario


@click.command()
@click.option("--height", default=720, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--lively", is_flag=True, help="With all that every family does.")
@click.option("--art", type=click.Path(exists=True, path_type=Path), help="Photographed decks, hands and tables.")
def command(height: int, seed: int, lively: bool, art: Path | None) -> None:
    cv2.setNumThreads(1)
    filming = Filming(write_script(Scenario(seed, hazards=LIVELY if lively else frozenset())), height, art=art)
    start = time.process_time()
    frames = sum(1 for _ in filming)
    painting = time.process_time() - start
    picture = filming.picture(0)
    start = time.process_time()
    for _ in range(frames):
        picture.copy()
    copying = time.process_time() - start
    click.echo(f"{frames} frames, {1000 * painting / frames:.1f} ms of CPU each: {painting / copying:.0f} times a copy")


if __name__ == "__main__":
    command()
