"""What all training commands share: their options, the resumable loop and the export."""

import io
import time
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import cv2
import torch
from torch import Tensor, nn

from vision.reader.networks.runtime import WEIGHTS
from vision.training.optimiser import Optimiser

Lesson = Callable[[], tuple[Tensor, dict[str, float]]]  # one batch's loss, and figures to print
CHECKPOINT_STEPS = 200
WARM_UP_STEPS = 40
COOLING_SHARE = 0.7


@dataclass(frozen=True)
class TrainingStage:
    file: str
    steps: int
    peak_rate: float

    def rate(self, step: int) -> float:
        return self.peak_rate * min((step + 1) / WARM_UP_STEPS, 1, (1 - step / self.steps) / COOLING_SHARE)


def training_command(run: Callable[[Path, int, Path, slice], None]) -> click.Command:
    """Makes a command of `run(work, seed, out, stages)`, which then runs seeded and on one thread."""
    folder = click.Path(file_okay=False, path_type=Path)

    @click.command(help=run.__doc__)
    @click.argument("work", type=folder)
    @click.option("--seed", default=1, show_default=True)
    @click.option("--out", default=WEIGHTS, type=folder, help="Where the weights go.")
    @click.option("--from-stage", default=1, type=click.IntRange(1), help="Begin here, from the weights in --out.")
    @click.option("--stages", type=click.IntRange(1), help="Stop after this stage.")
    def command(work: Path, seed: int, out: Path, from_stage: int, stages: int | None) -> None:
        cv2.setNumThreads(1)
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        torch.manual_seed(seed)
        work.mkdir(parents=True, exist_ok=True)
        out.mkdir(parents=True, exist_ok=True)
        run(work, seed, out, slice(from_stage - 1, stages))

    return command


def train(stage: TrainingStage, network: nn.Module, checkpoint: Path, lesson_from: Callable[[int], Lesson]) -> None:
    """Run the stage, or what its checkpoint leaves of it. `lesson_from` gets the step at which to begin."""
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
            state = io.BytesIO()
            torch.save({"network": optimiser.state_dict(), "adam": optimiser.adam.state_dict(), "step": step}, state)
            _replace(checkpoint, state)
            steps = totals.pop("steps")
            minutes = (time.monotonic() - began) / (step - first) * (stage.steps - step) / 60
            losses = "  ".join(f"{name} {total / steps:.3f}" for name, total in totals.items())
            click.echo(f"{stage.file} {step}/{stage.steps}  {losses}  {minutes:.1f} min left")
            totals.clear()


def export(network: nn.Module, path: Path, shape: Sequence[int], names: Sequence[str], axes: dict[int, str]) -> None:
    """Write ONNX with one input, `pixels`, of this shape but free along `axes`, and outputs of these names."""
    model = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            network,
            (torch.zeros(*shape),),
            model,
            input_names=["pixels"],
            output_names=list(names),
            dynamic_axes={"pixels": axes},
            opset_version=17,
            dynamo=False,
        )
    _replace(path, model)


def _replace(path: Path, content: io.BytesIO) -> None:
    draft = path.with_suffix(".draft")
    draft.write_bytes(content.getvalue())
    draft.replace(path)
