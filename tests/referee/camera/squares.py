"""Chips as white squares on a black table, and a counter that needs no network to find them."""

import cv2
import numpy as np

from vision.chips import Chip, ChipCount

RADIUS, PITCH, IN_A_ROW = 4, 16, 6


def heap(count, left, top):
    return [(left + number % IN_A_ROW * PITCH, top + number // IN_A_ROW * PITCH) for number in range(count)]


def picture_of(chips):
    image = np.zeros((480, 640, 3), np.uint8)
    for x, y in chips:
        image[y - RADIUS : y + RADIUS + 1, x - RADIUS : x + RADIUS + 1] = 255
    return image


class SquareCounter:
    calls = 0

    def count(self, image):
        self.calls += 1
        return self._count(image)

    def sees_a_chip(self, image, where):
        there = cv2.resize(where, image.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        return any(there[round(chip.y), round(chip.x)] for chip in self._count(image).chips)

    def _count(self, image):
        _, _, boxes, centres = cv2.connectedComponentsWithStats((image[..., 0] > 128).astype(np.uint8))
        chips = tuple(Chip(*centre, RADIUS + 1) for box, centre in zip(boxes, centres, strict=True) if box[2] < PITCH)
        return ChipCount(len(chips), True, chips)
