"""The CPU that the simulator spends on a frame, beside that of only copying one.

python -m benchmarks.simulator --height 720
"""

import time

import click
import cv2

from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import Scenario


@click.command()
@click.option("--height", default=720, show_default=True)
@click.option("--seed", default=1, show_default=True)
def command(height: int, seed: int) -> None:
    cv2.setNumThreads(1)
    filming = Filming(write_script(Scenario(seed)), height)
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
