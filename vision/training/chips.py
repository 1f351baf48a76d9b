"""Trains the chip counter on painted scenes: `python -m vision.training.chips WORK`."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.chips import cells
from vision.training.art import load_art
from vision.training.chips_examples import COUNTED, SIDE, ChipExamples
from vision.training.loop import Lesson, Stage, export, train, training_command
from vision.training.networks import focal_loss, layer
from vision.training.painting.chance import Chance
from vision.training.painting.chips.scenes import ChipStudio
from vision.training.painting.masks import Art

STAGES = (
    Stage(cells.WEIGHTS_FILE, 2400, 0.012),
    Stage(cells.WEIGHTS_FILE, 5400, 0.008),
    Stage(cells.WEIGHTS_FILE, 3400, 0.005),
)
CENTRAL = 0.65  # every cell this warm counts as a centre, so a chip's score does not depend on the grid
BARE_TABLE_BLAME = 2.0  # a photo holds far more bare table and print than a scene does
USUAL_CENTRES = 45  # central cells in a crowded scene
PLACE = slice(cells.SHIFT_X, cells.LOG_RADIUS + 1)
PLACE_WEIGHTS = torch.tensor((0.3, 0.3, 2.0))


class ChipNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(cells.INPUT_CHANNELS, 16, 2), layer(16, 32, 2), layer(32, 32))
        self.middle = nn.Sequential(layer(32, 48, 2), layer(48, 48))
        self.coarse = nn.Sequential(layer(48, 64, 2), layer(64, 64), layer(64, 64), layer(64, 48, kernel=1))
        self.merge = nn.Sequential(layer(48, 48), layer(48, 32, kernel=1))
        self.blend = layer(32, 24)
        self.head = nn.Conv2d(24, cells.OUTPUT_CHANNELS, 1)
        nn.init.constant_(self.head.bias[:1], -4)

    def forward(self, image: Tensor) -> Tensor:
        fine = self.fine(image)
        middle = self.middle(fine)
        middle = self.merge(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        return self.head(self.blend(fine + functional.interpolate(middle, scale_factor=2.0)))


def chip_loss(answer: Tensor, target: Tensor) -> tuple[Tensor, dict[str, float]]:
    logits, heat = answer[:, cells.HEAT], target[:, cells.HEAT]
    centres = heat > CENTRAL
    # Lone chips would be outvoted by crowded ones, and be taken for knots and stains.
    rarity = (USUAL_CENTRES / centres.sum((1, 2), keepdim=True).clamp(min=8)).sqrt().clamp(min=1)
    blame = target[:, COUNTED] * ~centres * torch.where(heat < 1e-3, BARE_TABLE_BLAME, 1)
    focal = focal_loss(logits, heat, rarity * centres, blame, USUAL_CENTRES)
    near = rarity * heat * (heat > 0.3)
    near = near / near.sum().clamp(min=1)
    errors = ((answer[:, PLACE] - target[:, PLACE]).abs() * near[:, None]).sum((0, 2, 3))
    heaped = functional.binary_cross_entropy_with_logits(
        answer[:, cells.HEAPED], target[:, cells.HEAPED], near, reduction="sum"
    )
    return focal + errors @ PLACE_WEIGHTS + 1.5 * heaped, {
        "heat": focal.item(),
        "radius": errors[2].item(),
        "heaped": heaped.item(),
    }


def _lessons(network: nn.Module, art: Art, seed: str, step: int) -> Lesson:
    chance = Chance(f"{seed}/{step}")
    examples = ChipExamples(ChipStudio(art, chance), chance)

    def lesson() -> tuple[Tensor, dict[str, float]]:
        images, targets = map(torch.from_numpy, examples.batch())
        answer = network(images)
        examples.grade(answer.detach()[:, cells.HEAT].amax((1, 2)).sigmoid().numpy())
        return chip_loss(answer, targets)

    return lesson


@training_command
def main(work: Path, seed: int, out: Path, stages: int | None) -> None:
    """Train the chip counter, keeping art and checkpoints in WORK. Run it again to resume."""
    art, network = load_art(work), ChipNetwork().to(memory_format=torch.channels_last)
    for number, stage in enumerate(STAGES[:stages], 1):
        lessons = partial(_lessons, network, art, f"chips/{seed}/{number}")
        train(stage, network, work / f"chips-seed-{seed}-stage-{number}.pt", lessons)
        export(network, out / stage.file, (1, cells.INPUT_CHANNELS, SIDE, SIDE), ["cells"], {2: "height", 3: "width"})


if __name__ == "__main__":
    main()
