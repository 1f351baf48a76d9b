"""Trains the reader from packaged art: `python -m vision.training.reader WORK`."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from vision.reader.networks.runtime import CLASSIFIER_FILE, FINDER_FILE, Network, find_cells
from vision.training.art import load_art
from vision.training.examples import ClassifierExamples, IndexFinderExamples
from vision.training.loop import Lesson, TrainingStage, export, train, training_command
from vision.training.networks import Classifier, Finder, classifier_losses, finder_loss
from vision.training.painting.chance import Chance
from vision.training.painting.masks import Clipart
from vision.training.painting.scenes import Studio
from vision.training.warm_start import warm_start

# The classifier learns to refuse what the latest finder invents, so the two take turns.
STAGES = (
    TrainingStage(FINDER_FILE, 1600, 0.012),
    TrainingStage(CLASSIFIER_FILE, 1600, 0.012),
    TrainingStage(FINDER_FILE, 9800, 0.008),
    TrainingStage(CLASSIFIER_FILE, 11400, 0.007),
)


def _tensor(pixels: object) -> Tensor:
    return torch.as_tensor(pixels).contiguous(memory_format=torch.channels_last)


def _finder_lesson(network: nn.Module, examples: IndexFinderExamples) -> tuple[Tensor, dict[str, float]]:
    images, targets = examples.batch()
    return finder_loss(network(_tensor(images)), torch.from_numpy(targets))


def _classifier_lesson(network: nn.Module, examples: ClassifierExamples) -> tuple[Tensor, dict[str, float]]:
    crops, targets = examples.batch()
    losses = classifier_losses(network(_tensor(crops))[0], torch.from_numpy(targets))
    examples.grade((losses["rank"] + losses["suit"] + losses["index"]).detach().numpy())
    return torch.stack(list(losses.values())).mean(1).sum(), {name: loss.mean().item() for name, loss in losses.items()}


def _lesson(network: nn.Module, art: Clipart, out: Path, seed: str, step: int) -> Lesson:
    chance = Chance(f"{seed}/{step}")
    studio = Studio(art, chance)
    if isinstance(network, Finder):
        return partial(_finder_lesson, network, IndexFinderExamples(studio, chance))
    finder = partial(find_cells, Network(out / FINDER_FILE))
    return partial(_classifier_lesson, network, ClassifierExamples(studio, chance, finder))


@training_command
def main(work: Path, seed: int, out: Path, stages: slice) -> None:
    """Train the reader, keeping art and checkpoints in WORK. Run it again to resume."""
    art = load_art(work)
    for number, stage in list(enumerate(STAGES, 1))[stages]:
        network = (Finder() if stage.file == FINDER_FILE else Classifier()).to(memory_format=torch.channels_last)
        lessons = partial(_lesson, network, art, out, f"{seed}/{number}")
        if any(earlier.file == stage.file for earlier in STAGES[: number - 1]):
            warm_start(network, out / stage.file, lessons(-1))
        train(stage, network, work / f"seed-{seed}-stage-{number}.pt", lessons)
        export(network, out / stage.file, *network.SIGNATURE)


if __name__ == "__main__":
    main()
