"""The hand finder's network, its loss and its training."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.motion import hands
from vision.training.hands.examples import HEAT_COUNTS, MOVES, NEAR
from vision.training.hands.pool import Pool
from vision.training.hands.quantize import FLOAT_FILE, quantize
from vision.training.loop import Lesson, TrainingStage, export, train, training_command
from vision.training.networks import FeaturePyramid, focal_loss, layer
from vision.training.warm_start import warm_start

STAGES = (TrainingStage(FLOAT_FILE, 7000, 0.008), TrainingStage(FLOAT_FILE, 7000, 0.004))
WEIGHTS = {"heat": 1.5, "shift": 0.7, "shoulder": 3.0, "carries": 2.0, "body": 6.0}


class HandFinder(FeaturePyramid):
    SIGNATURE = (1, 8, 64, 64), ("cells",), {2: "height", 3: "width"}

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(8, 16, 2), layer(16, 32, 2))
        self.middle = nn.Sequential(layer(32, 48, 2), layer(48, 48))
        self.coarse = nn.Sequential(layer(48, 64, 2), layer(64, 64), layer(64, 64), layer(64, 48, kernel=1))
        self.merge = nn.Sequential(layer(48, 48), layer(48, 32, kernel=1))
        self.blend = layer(32, 32)
        self.head = nn.Conv2d(32, hands.CHANNELS, 1)
        nn.init.constant_(self.head.bias[:1], -4)


def _losses(cells: Tensor, target: Tensor) -> dict[str, Tensor]:
    def mean(errors: Tensor, counted: int) -> Tensor:
        return (errors.mean(1) * target[:, counted]).sum() / target[:, counted].sum().clamp(min=1)

    def error(channels: slice) -> Tensor:
        return mean((cells[:, channels] - target[:, channels]).abs(), NEAR)

    def yes_or_no(channels: slice) -> Tensor:
        return functional.binary_cross_entropy_with_logits(cells[:, channels], target[:, channels], reduction="none")

    heat = target[:, hands.HEAT]
    return {
        "heat": focal_loss(cells[:, hands.HEAT], heat, heat == 1, target[:, HEAT_COUNTS], least_centres=10),
        "shift": error(hands.SHIFT),
        "shoulder": error(hands.TOWARDS_SHOULDER),
        "carries": mean(yes_or_no(hands.CARRIES), MOVES),
        "body": yes_or_no(hands.BODY).mean(),
    }


def _lesson(network: nn.Module, pool: Pool) -> tuple[Tensor, dict[str, float]]:
    pixels, target = pool.batch()
    with torch.autocast("cpu", torch.bfloat16):
        cells = network(pixels)
    losses = _losses(cells.float(), target)
    total = torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
    return total, {name: loss.item() for name, loss in losses.items()}


def _lesson_from(network: nn.Module, name: str, step: int) -> Lesson:
    return partial(_lesson, network, Pool(f"{name}/{step}"))


@training_command
def main(work: Path, seed: int, out: Path, stages: slice) -> None:
    """Train the hand finder on painted moments, keeping checkpoints in WORK. Run it again to resume."""
    for number, stage in list(enumerate(STAGES, 1))[stages]:
        network = HandFinder().to(memory_format=torch.channels_last)
        lessons = partial(_lesson_from, network, f"hands/{seed}/{number}")
        if number > 1:
            warm_start(network, out / stage.file, lessons(-1))
        train(stage, network, work / f"hands-seed-{seed}-stage-{number}.pt", lessons)
        export(network, out / stage.file, *network.SIGNATURE)
    quantize(out)


if __name__ == "__main__":
    main()
