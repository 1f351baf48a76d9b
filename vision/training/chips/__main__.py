"""The chip counter's training command."""

from functools import partial
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from vision.chips import cells, crops
from vision.chips.scan import peaks
from vision.reader.networks.runtime import Network
from vision.training.art import load_art
from vision.training.chips.checker_examples import CheckerExamples
from vision.training.chips.finder_examples import FinderExamples
from vision.training.chips.networks import ChipChecker, ChipFinder, checker_losses, finder_loss
from vision.training.loop import Lesson, TrainingStage, export, train, training_command
from vision.training.painting.chance import Chance
from vision.training.painting.chips.scenes import ChipStudio
from vision.training.painting.masks import Clipart
from vision.training.warm_start import blend, warm_start

STAGES = (
    TrainingStage(cells.WEIGHTS_FILE, 2400, 0.012),
    TrainingStage(cells.WEIGHTS_FILE, 5400, 0.008),
    TrainingStage(cells.WEIGHTS_FILE, 3400, 0.005),
    TrainingStage(cells.WEIGHTS_FILE, 1400, 0.003),
    TrainingStage(crops.WEIGHTS_FILE, 4000, 0.008),
    TrainingStage(crops.WEIGHTS_FILE, 2800, 0.006),
)
# The last stage teaches that a faint ring is no chip, at some cost to white chips on white. A blend keeps both.
EARLIER_SHARE = 0.4


def _finder_lesson(network: nn.Module, examples: FinderExamples) -> tuple[Tensor, dict[str, float]]:
    images, targets = map(torch.from_numpy, examples.batch())
    answer = network(images)
    examples.grade(answer.detach()[:, cells.HEAT].amax((1, 2)).sigmoid().numpy())
    return finder_loss(answer, targets)


def _checker_lesson(network: nn.Module, examples: CheckerExamples) -> tuple[Tensor, dict[str, float]]:
    pixels, targets = map(torch.from_numpy, examples.batch())
    losses = checker_losses(network(pixels), targets)
    examples.grade((losses["chip"] + losses["heaped"]).detach().numpy())
    return torch.stack(list(losses.values())).mean(1).sum(), {name: loss.mean().item() for name, loss in losses.items()}


def _lesson(network: nn.Module, art: Clipart, out: Path, seed: str, step: int) -> Lesson:
    chance = Chance(f"{seed}/{step}")
    studio = ChipStudio(art, chance)
    if isinstance(network, ChipFinder):
        return partial(_finder_lesson, network, FinderExamples(studio, chance))
    finder = partial(peaks, Network(out / cells.WEIGHTS_FILE))
    return partial(_checker_lesson, network, CheckerExamples(studio, chance, finder))


@training_command
def main(work: Path, seed: int, out: Path, stages: slice) -> None:
    """Train the chip counter, keeping art and checkpoints in WORK. Run it again to resume."""
    art = load_art(work)
    for number, stage in list(enumerate(STAGES, 1))[stages]:
        network = (ChipFinder() if stage.file == cells.WEIGHTS_FILE else ChipChecker()).to(
            memory_format=torch.channels_last
        )
        lessons = partial(_lesson, network, art, out, f"chips/{seed}/{number}")
        if number > 1:
            is_new = stage.file != STAGES[number - 2].file
            source = out / STAGES[number - 2].file
            warm_start(network.body if is_new else network, source, lessons(-1))
        train(stage, network, work / f"chips-seed-{seed}-stage-{number}.pt", lessons)
        earlier = onnx.load(out / stage.file) if stage is STAGES[-1] else None
        export(network, out / stage.file, *network.SIGNATURE)
        if earlier:
            blend(out / stage.file, earlier, EARLIER_SHARE)


if __name__ == "__main__":
    main()
