"""Plain pictures of chips, drawn without the painter that the network learned from."""

import cv2
import numpy as np

RED, WHITE, BLUE, BLACK = (40, 40, 200), (240, 242, 244), (170, 70, 30), (30, 30, 30)
FELT, PALE_WOOD = (70, 105, 40), (180, 208, 226)


def table(colour=FELT, width=480, height=360):
    grain = cv2.resize(np.random.default_rng(1).normal(1, 0.03, (height // 3, 8)), (width, height))
    return (grain[..., None] * colour).clip(0, 255).astype(np.uint8)


def lay(image, places, radius=20, colour=RED):
    rim = [0.8 * channel for channel in colour]
    for x, y in places:
        shadow = cv2.circle(np.zeros(image.shape[:2], np.uint8), (x + 1, y + 1 + radius // 12), radius, 255, -1)
        image[shadow > 0] = image[shadow > 0] * 0.7
        cv2.circle(image, (x, y), radius, colour, -1, cv2.LINE_AA)
        for ring in (radius, round(0.7 * radius)):
            cv2.circle(image, (x, y), ring, rim, max(1, radius // 16), cv2.LINE_AA)
    return cv2.GaussianBlur(image, (0, 0), 0.7)


def grid(columns, rows, pitch):
    return [(pitch * (column + 1), pitch * (row + 1)) for row in range(rows) for column in range(columns)]
