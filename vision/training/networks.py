"""The finder and the classifier, and their losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reader.networks import outputs
from vision.reader.networks.inputs import CROP_HEIGHT, CROP_WIDTH

EMBEDDING = 128
FINDER_WEIGHTS = torch.tensor((0.4, 0.4, 2.0, 1.2, 1.2))  # of the errors in shift, length and direction
SMOOTHING = 0.004


def layer(before: int, after: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    convolution = nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class FeaturePyramid(nn.Module):
    """Goes down to strides 4, 8 and 16 and back up to 4, through the layers that a subclass supplies."""

    def forward(self, image: Tensor) -> Tensor:
        fine = self.fine(image)
        middle = self.middle(fine)
        middle = self.merge(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        return self.head(self.blend(fine + functional.interpolate(middle, scale_factor=2.0)))


class Finder(FeaturePyramid):
    """Marks each index's centre, length and direction."""

    SIGNATURE = (1, 3, 64, 64), ("cells",), {2: "height", 3: "width"}

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 16, 2), layer(16, 32, 2))
        self.middle = nn.Sequential(layer(32, 48, 2), layer(48, 48))
        self.coarse = nn.Sequential(layer(48, 64, 2), layer(64, 64), layer(64, 48, kernel=1))
        self.merge = nn.Sequential(layer(48, 48), layer(48, 32, kernel=1))
        self.blend = layer(32, 16)
        self.head = nn.Conv2d(16, outputs.FINDER_CHANNELS, 1)
        nn.init.constant_(self.head.bias[:1], -4)


class Classifier(nn.Module):
    """Names one upright crop, and says how to frame it better."""

    SIGNATURE = (2, 3, CROP_HEIGHT, CROP_WIDTH), ("answers", "embedding"), {0: "crops"}

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            layer(3, 24, 2, kernel=5),
            layer(24, 24),
            layer(24, 48, 2),
            layer(48, 48),
            layer(48, 80, 2),
            layer(80, 80),
            layer(80, 48, kernel=1),
            nn.Flatten(),
            nn.Linear(48 * (CROP_HEIGHT // 8) * (CROP_WIDTH // 8), EMBEDDING, bias=False),
            nn.BatchNorm1d(EMBEDDING),
            nn.ReLU(),
        )
        self.head = nn.Linear(EMBEDDING, outputs.CORRECTION.stop)

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        embedding = self.body(crops)
        return self.head(embedding), embedding


def focal_loss(logits: Tensor, heat: Tensor, centres: Tensor, blame: Tensor, least_centres: int) -> Tensor:
    """CenterNet's loss. `blame` weighs each cell's false heat."""
    guess = logits.sigmoid()
    missed = centres * (1 - guess) ** 2 * functional.logsigmoid(logits)
    invented = blame * (1 - heat) ** 4 * guess**2 * functional.logsigmoid(-logits)
    return -(missed + invented).sum() / centres.sum().clamp(min=least_centres)


def finder_loss(cells: Tensor, target: Tensor) -> tuple[Tensor, dict[str, float]]:
    """Focal loss on the heat, and the pose's error near each centre. The target's last channel masks doubtful cells."""
    logits, heat, counted = cells[:, outputs.HEAT], target[:, outputs.HEAT], target[:, -1]
    focal = focal_loss(logits, heat, heat == 1, counted, least_centres=10)
    near = (heat * (heat > 0.25))[:, None]
    errors = ((cells[:, 1:] - target[:, 1:-1]).abs() * near).sum((0, 2, 3)) / near.sum().clamp(min=1)
    return focal + errors @ FINDER_WEIGHTS, {"heat": focal.item(), "length": errors[2].item(), "turn": errors[3].item()}


def classifier_losses(answers: Tensor, target: Tensor) -> dict[str, Tensor]:
    """Each crop's losses. A target row is rank, suit, left corner and the correction; a rank of -1 means no index."""
    real = (target[:, 0] >= 0).float()
    rank, suit = target[:, :2].clamp(min=0).long().unbind(1)
    correction = target[:, 3:] * outputs.CORRECTION_GAIN

    def naming(columns: slice, truth: Tensor) -> Tensor:
        return real * functional.cross_entropy(answers[:, columns], truth, reduction="none", label_smoothing=SMOOTHING)

    def yes_or_no(column: int, truth: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(answers[:, column], truth, reduction="none")

    return {
        "rank": naming(outputs.RANK, rank),
        "suit": naming(outputs.SUIT, suit),
        "index": yes_or_no(outputs.IS_INDEX, real),
        "corner": 0.25 * real * yes_or_no(outputs.LEFT_CORNER, target[:, 2]),
        "pose": real * (answers[:, outputs.CORRECTION] - correction).abs().mean(1),
    }
