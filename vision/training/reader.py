"""Trains the reader from packaged art: `python -m vision.training.reader WORK`. Run it again to resume."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import cv2
import torch
from torch import Tensor, nn

from vision.reader.runtime import CLASSIFIER_FILE, FINDER_FILE, WEIGHTS, Network, find_cells
from vision.synthetic.chance import Chance
from vision.synthetic.masks import Art
from vision.synthetic.scenes import Studio
from vision.training.art import load_art
from vision.training.examples import ClassifierExamples, FinderExamples
from vision.training.networks import Classifier, Finder, classifier_losses, export, finder_loss
from vision.training.optimiser import Optimiser

Lesson = Callable[[], tuple[Tensor, dict[str, float]]]
CHECKPOINT_STEPS = 200
WARM_UP_STEPS = 40
COOLING_SHARE = 0.7


@dataclass(frozen=True)
class Stage:
    file: str
    steps: int
    peak_rate: float

    def rate(self, step: int) -> float:
        return self.peak_rate * min((step + 1) / WARM_UP_STEPS, 1, (1 - step / self.steps) / COOLING_SHARE)


# The classifier learns to refuse what the latest finder invents, so the two take turns.
STAGES = (
    Stage(FINDER_FILE, 1600, 0.012),
    Stage(CLASSIFIER_FILE, 1600, 0.012),
    Stage(FINDER_FILE, 7600, 0.008),
    Stage(CLASSIFIER_FILE, 12000, 0.007),
)


def _tensor(pixels: object) -> Tensor:
    return torch.as_tensor(pixels).contiguous(memory_format=torch.channels_last)


def _finder_lesson(network: nn.Module, examples: FinderExamples) -> tuple[Tensor, dict[str, float]]:
    images, targets = examples.batch()
    return finder_loss(network(_tensor(images)), torch.from_numpy(targets))


def _classifier_lesson(network: nn.Module, examples: ClassifierExamples) -> tuple[Tensor, dict[str, float]]:
    crops, targets = examples.batch()
    losses = classifier_losses(network(_tensor(crops))[0], torch.from_numpy(targets))
    examples.grade((losses["rank"] + losses["suit"] + losses["index"]).detach().numpy())
    return torch.stack(list(losses.values())).mean(1).sum(), {name: loss.mean().item() for name, loss in losses.items()}


def _lesson(network: nn.Module, art: Art, chance: Chance, out: Path) -> Lesson:
    studio = Studio(art, chance)
    if isinstance(network, Finder):
        return partial(_finder_lesson, network, FinderExamples(studio, chance))
    finder = partial(find_cells, Network(out / FINDER_FILE))
    return partial(_classifier_lesson, network, ClassifierExamples(studio, chance, finder))


def _train(stage: Stage, network: nn.Module, checkpoint: Path, lesson_from: Callable[[int], Lesson]) -> None:
    optimiser, first = Optimiser(network), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        optimiser.load_state_dict(saved["network"])
        optimiser.adam.load_state_dict(saved["adam"])
        first = saved["step"]
    if first >= stage.steps:
        return
    lesson, began = lesson_from(first), time.monotonic()
    totals: Counter[str] = Counter()
    for step in range(first + 1, stage.steps + 1):
        loss, figures = lesson()
        optimiser.descend(loss, stage.rate(step - 1))
        totals.update(figures, steps=1)
        if step % CHECKPOINT_STEPS == 0 or step == stage.steps:
            draft = checkpoint.with_suffix(".draft")
            torch.save({"network": optimiser.state_dict(), "adam": optimiser.adam.state_dict(), "step": step}, draft)
            draft.replace(checkpoint)
            steps, minutes = (
                totals.pop("steps"),
                (time.monotonic() - began) / (step - first) * (stage.steps - step) / 60,
            )
            losses = "  ".join(f"{name} {total / steps:.3f}" for name, total in totals.items())
            click.echo(f"{stage.file} {step}/{stage.steps}  {losses}  {minutes:.1f} min left")
            totals.clear()


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--out", default=WEIGHTS, type=click.Path(file_okay=False, path_type=Path), help="Where the weights go.")
@click.option("--stages", default=len(STAGES), type=click.IntRange(1, len(STAGES)), help="Stop after so many stages.")
def main(work: Path, seed: int, out: Path, stages: int) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    for folder in (work, out):
        folder.mkdir(parents=True, exist_ok=True)
    art = load_art(work)
    networks = {FINDER_FILE: Finder(), CLASSIFIER_FILE: Classifier()}
    for number, stage in enumerate(STAGES[:stages], 1):
        network = networks[stage.file].to(memory_format=torch.channels_last)

        def lesson_from(step: int, number: int = number, network: nn.Module = network) -> Lesson:
            return _lesson(network, art, Chance(f"{seed}/{number}/{step}"), out)

        _train(stage, network, work / f"seed-{seed}-stage-{number}.pt", lesson_from)
        export(network, out / stage.file)


if __name__ == "__main__":
    main()
