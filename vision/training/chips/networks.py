"""The chip finder and the chip checker, and their losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.chips import cells, crops
from vision.training.chips.finder_examples import COUNTED
from vision.training.networks import FeaturePyramid, focal_loss, layer

SUMMARY = 96
CENTRAL = 0.65  # every cell this warm counts as a centre, so a chip's score does not depend on the grid
BARE_TABLE_BLAME = 2.0  # a photo holds far more bare table and print than a scene does
USUAL_CENTRES = 45  # central cells in a crowded scene
PLACE = slice(cells.SHIFT_X, cells.LOG_RADIUS + 1)
PLACE_WEIGHTS = torch.tensor((0.3, 0.3, 2.0))


class ChipFinder(FeaturePyramid):
    """Marks each chip's centre and radius."""

    SIGNATURE = (1, cells.INPUT_CHANNELS, 64, 64), ("cells",), {2: "height", 3: "width"}

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(cells.INPUT_CHANNELS, 16, 2), layer(16, 32, 2), layer(32, 32))
        self.middle = nn.Sequential(layer(32, 48, 2), layer(48, 48))
        self.coarse = nn.Sequential(layer(48, 64, 2), layer(64, 64), layer(64, 64), layer(64, 48, kernel=1))
        self.merge = nn.Sequential(layer(48, 48), layer(48, 32, kernel=1))
        self.blend = layer(32, 24)
        self.head = nn.Conv2d(24, cells.OUTPUT_CHANNELS, 1)
        nn.init.constant_(self.head.bias[:1], -4)


class ChipChecker(nn.Module):
    """Judges one crop. Its first layers have the finder's shape, so that they can start from the finder's weights."""

    SIGNATURE = (2, cells.INPUT_CHANNELS, crops.SIDE, crops.SIDE), ("answers",), {0: "crops"}

    def __init__(self) -> None:
        super().__init__()
        finder = ChipFinder()
        self.body = nn.Sequential(finder.fine, finder.middle, finder.coarse)
        self.summary = nn.Sequential(
            nn.Flatten(),
            nn.Linear(48 * (crops.SIDE // cells.COARSEST_STRIDE) ** 2, SUMMARY, bias=False),
            nn.BatchNorm1d(SUMMARY),
            nn.ReLU(),
        )
        self.head = nn.Linear(SUMMARY, crops.CORRECTION.stop)

    def forward(self, pixels: Tensor) -> Tensor:
        return self.head(self.summary(self.body(pixels)))


def finder_loss(answer: Tensor, target: Tensor) -> tuple[Tensor, dict[str, float]]:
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


def checker_losses(answers: Tensor, target: Tensor) -> dict[str, Tensor]:
    """Each crop's losses."""
    real = target[:, crops.IS_CHIP]

    def yes_or_no(column: int) -> Tensor:
        return functional.binary_cross_entropy_with_logits(answers[:, column], target[:, column], reduction="none")

    return {
        "chip": yes_or_no(crops.IS_CHIP),
        "heaped": 0.6 * real * yes_or_no(crops.HEAPED),
        "place": 0.6 * real * (answers - target)[:, crops.CORRECTION].abs().mean(1),
    }
