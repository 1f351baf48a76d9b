"""What bad light and a cheap camera do to a painted scene."""

import math

import cv2
import numpy as np

from vision.training.painting.chance import Chance

LEVELS = np.linspace(0, 1, 256)


def photograph(scene: np.ndarray, chance: Chance, index_length: float) -> np.ndarray:
    """Blur grows with `index_length`, so that small indices stay legible and large ones are not always sharp."""
    exposure = chance.scale(0.15, 0.8) if chance.odds(0.35) else chance.uniform(0.75, 1.3)
    image = _light(scene.astype(np.float32), chance, exposure)
    image = _blur(image, chance, index_length)
    return _develop(image, chance, exposure)


def _light(image: np.ndarray, chance: Chance, exposure: float) -> np.ndarray:
    height, width = image.shape[:2]
    if chance.odds(0.3):
        grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        faded = chance.uniform(-0.3, 0.5)
        image = cv2.addWeighted(image, 1 - faded, grey, faded, 0)
    if chance.odds(0.3):  # glare washes the ink out, in a sheen or in patches
        sheen = chance.field(height, width, chance.randint(2, 9)) * chance.uniform(0.08, 0.35) + chance.uniform(0, 0.35)
        if chance.odds(0.25):  # the lamp's own reflection has an edge
            sheen = (sheen - sheen.mean()).clip(0, 0.05) * chance.uniform(6, 15)
        image += cv2.cvtColor(sheen.clip(0, 0.76), cv2.COLOR_GRAY2BGR) * (255 - image)
    lamp = 1 + chance.field(height, width, chance.randint(2, 4)) * chance.uniform(0, 0.13)
    if chance.odds(0.25):
        shadow = (chance.field(height, width, chance.randint(2, 5)) * chance.scale(1, 20)).clip(0, 1)
        lamp *= 1 - chance.uniform(0.2, 0.6) * shadow
    warmth = chance.uniform(0.1, 0.45) if chance.odds(0.25) else chance.gauss(0, 0.08)
    tint = chance.choice((0.02, 0.05, 0.14))
    cast = [exposure * math.exp(warmth * lean + chance.gauss(0, tint)) for lean in (-1.4, -0.4, 0.2)]
    return cv2.multiply(image * cv2.cvtColor(lamp, cv2.COLOR_GRAY2BGR), (*cast, 0))


def _blur(image: np.ndarray, chance: Chance, index_length: float) -> np.ndarray:
    if chance.odds(0.75):
        image = cv2.GaussianBlur(image, (0, 0), max(0.3, index_length * chance.uniform(0.005, 0.048)))
    if chance.odds(0.12):  # a shaken camera
        reach, turn = min(4, index_length * chance.uniform(0.02, 0.07)), chance.uniform(0, math.pi)
        x, y = round(reach * math.cos(turn)), round(reach * math.sin(turn))
        streak = cv2.line(np.zeros((9, 9), np.float32), (4 - x, 4 - y), (4 + x, 4 + y), 1)
        image = cv2.filter2D(image, -1, streak / streak.sum())
    return image


def _develop(image: np.ndarray, chance: Chance, exposure: float) -> np.ndarray:
    grain = chance.scale(0.7, 9) * min(1, exposure + 0.35)
    image = cv2.scaleAdd(chance.noise(*image.shape[:2]), grain, image)
    if chance.odds(0.3):
        halo = chance.uniform(0.3, 1.4)
        image = cv2.addWeighted(image, 1 + halo, cv2.GaussianBlur(image, (0, 0), chance.uniform(0.8, 2)), -halo, 0)
    gamma = chance.scale(0.7, 1.5 if exposure > 0.5 else 1.05)
    photo = cv2.LUT(cv2.convertScaleAbs(np.maximum(image, 0)), (255 * LEVELS**gamma).astype(np.uint8))
    if chance.odds(0.65):
        quality = chance.randint(35 if exposure > 0.5 else 65, 95)
        photo = cv2.imdecode(cv2.imencode(".jpg", photo, (cv2.IMWRITE_JPEG_QUALITY, quality))[1], cv2.IMREAD_COLOR)
    return photo
