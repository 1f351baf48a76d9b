"""Numbers that remember which prices went into them, so that the judge can be fitted without being changed."""

import numpy as np

from referee.judge.explaining import prices


class Traced(float):
    """`slopes` says how much it would rise with each price. Most sums are thrown away, so it is worked out late."""

    __slots__ = ("parts", "slopes")
    parts: tuple[tuple[float, float], ...]  # the numbers that it was made from, each with its factor
    slopes: np.ndarray | None

    def __add__(self, other: float) -> float:
        return _made(float(self) + float(other), (self, 1), (other, 1))

    def __sub__(self, other: float) -> float:
        return _made(float(self) - float(other), (self, 1), (other, -1))

    def __rsub__(self, other: float) -> float:
        return _made(float(other) - float(self), (self, -1), (other, 1))

    def __mul__(self, other: float) -> float:
        return _made(float(self) * float(other), (self, float(other)), (other, float(self))) if other else 0.0

    def __radd__(self, other: float) -> float:
        return self + other

    def __rmul__(self, other: float) -> float:
        return self * other


def _made(value: float, *parts: tuple[float, float]) -> Traced:
    number = Traced(value)
    number.parts, number.slopes = parts, None
    return number


def slopes_of(number: float) -> np.ndarray | float:
    if not isinstance(number, Traced):
        return 0.0
    if number.slopes is None:
        number.slopes = np.asarray(sum(slopes_of(part) * factor for part, factor in number.parts), np.float32)
        number.parts = ()
    return number.slopes


def values_of(names: list[str]) -> dict[tuple[str, int], float]:
    """Each of these prices by its name and, in a pair, its place."""
    return {(name, at): float(value) for name in names for at, value in enumerate(np.ravel(getattr(prices, name)))}


def trace(values: dict[tuple[str, int], float]) -> None:
    """Give the judge these prices, in this process."""
    for ((name, at), value), slopes in zip(values.items(), np.eye(len(values), dtype=np.float32), strict=True):
        number, old = _made(value), getattr(prices, name)
        number.slopes = slopes
        setattr(prices, name, (*old[:at], number, *old[at + 1 :]) if isinstance(old, tuple) else number)
