"""Where an index lies in a picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


def turn_between(start: float, end: float) -> float:
    return math.remainder(end - start, math.tau)


@dataclass(frozen=True, slots=True)
class IndexPose:
    """An index's centre, its length from the rank's top to the pip's foot, and the angle from rank to pip.

    Angles are in radians with y running down, so an upright index has the angle pi/2.
    """

    x: float
    y: float
    length: float
    angle: float

    def point(self, right: float, down: float) -> tuple[float, float]:
        """The pixel so many lengths to the right and down, as one reads the index."""
        cosine, sine = self.length * math.cos(self.angle), self.length * math.sin(self.angle)
        return self.x + right * sine + down * cosine, self.y - right * cosine + down * sine

    def offset(self, x: float, y: float) -> tuple[float, float]:
        """The inverse of `point`."""
        cosine, sine = math.cos(self.angle) / self.length, math.sin(self.angle) / self.length
        return (x - self.x) * sine - (y - self.y) * cosine, (x - self.x) * cosine + (y - self.y) * sine

    def corrected(self, correction: Sequence[float]) -> "IndexPose":
        right, down, growth, turn = correction
        return IndexPose(*self.point(right, down), self.length * math.exp(growth), turn_between(0, self.angle + turn))

    def correction_to(self, other: "IndexPose") -> tuple[float, float, float, float]:
        """The inverse of `corrected`."""
        return (
            *self.offset(other.x, other.y),
            math.log(other.length / self.length),
            turn_between(self.angle, other.angle),
        )

    def zoomed(self, zoom: float) -> "IndexPose":
        """The same index in a copy of the picture that is `zoom` times as large."""
        return IndexPose((self.x + 0.5) * zoom - 0.5, (self.y + 0.5) * zoom - 0.5, self.length * zoom, self.angle)
