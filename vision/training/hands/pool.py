"""Batches for the hand finder, from a pool of examples that a second process keeps renewing."""

from collections.abc import Iterator
from itertools import cycle

import cv2
import torch
from torch import Tensor
from torch.utils import data

from vision.motion import hands
from vision.training.hands.examples import SHAPES, painted_examples
from vision.training.painting.chance import Chance

BATCH, POOL = 128, 4096  # the pool of each shape


class _Painter(data.IterableDataset):
    def __init__(self, seed: str) -> None:
        self._seed = seed

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:
        cv2.setNumThreads(1)
        chance = Chance(f"{self._seed}/painter")
        for shape in cycle(SHAPES):
            pixels, target = painted_examples(chance, shape)
            yield torch.from_numpy(pixels).half(), torch.from_numpy(target).half()


class _Shelf:
    """The latest examples of one shape. They arrive in lots of a size that divides `POOL`."""

    def __init__(self, like: tuple[Tensor, Tensor]) -> None:
        self._stores = [torch.empty((POOL, *part.shape[1:]), dtype=part.dtype) for part in like]
        self.added = 0

    def add(self, examples: tuple[Tensor, Tensor]) -> None:
        first, count = self.added % POOL, len(examples[0])
        for store, part in zip(self._stores, examples, strict=True):
            store[first : first + count] = part
        self.added += count

    def sample(self) -> list[Tensor]:
        chosen = torch.randint(min(self.added, POOL), (BATCH,))
        return [store[chosen].float() for store in self._stores]


class Pool:
    def __init__(self, seed: str) -> None:
        self._chance = Chance(seed)
        self._fresh = iter(data.DataLoader(_Painter(seed), batch_size=None, num_workers=1))
        self._shelves: dict[torch.Size, _Shelf] = {}

    def batch(self) -> tuple[Tensor, Tensor]:
        shelf = self._renew()
        while shelf.added < BATCH:
            shelf = self._renew()
        pixels, target = shelf.sample()
        for axis in (0, 1):
            if self._chance.odds(0.5):
                pixels, target = _mirrored(pixels, target, axis)
        return pixels.contiguous(memory_format=torch.channels_last), target

    def _renew(self) -> _Shelf:
        examples = next(self._fresh)
        if (shape := examples[0].shape) not in self._shelves:
            self._shelves[shape] = _Shelf(examples)
        self._shelves[shape].add(examples)
        return self._shelves[shape]


def _mirrored(pixels: Tensor, target: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """`axis` is 0 for left to right, and 1 for top to bottom."""
    pixels, target = pixels.flip(3 - axis), target.flip(3 - axis)
    for vector in (hands.SHIFT, hands.TOWARDS_SHOULDER):
        target[:, vector.start + axis] *= -1
    target[:, hands.BODY] = target[:, hands.BODY].unflatten(1, (2, 2)).flip(2 - axis).flatten(1, 2)
    return pixels, target
