"""Drawing in millimetres, and the sprites that it makes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]  # red, green, blue
Point = tuple[float, float]

OVERSAMPLING = 3  # Pillow's shapes have hard edges, so they are drawn large and shrunk
TYPE_SIZE = 120


@dataclass(frozen=True, slots=True, eq=False)
class Sprite:
    pixels: np.ndarray  # blue, green and red premultiplied by alpha, then alpha
    density: float  # pixels a millimetre
    anchor: Point  # the pixel that a pose places
    is_soft: bool = False  # blurred enough to be turned with no interpolation

    def with_shadow(self, softness: float, strength: float) -> "Sprite":
        """Bake in the shade of a diffuse light overhead, which looks the same however the sprite is turned."""
        sigma = softness * self.density
        margin = round(2.5 * sigma) + 1
        pixels = cv2.copyMakeBorder(self.pixels, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        alpha = pixels[..., 3].astype(np.float32)
        pixels[..., 3] = alpha + cv2.GaussianBlur(alpha, (0, 0), sigma) * strength * (1 - alpha / 255)
        return Sprite(pixels, self.density, (self.anchor[0] + margin, self.anchor[1] + margin))

    def streaked(self, across: float, along: float) -> "Sprite":
        """As it looks when it moves that far, along its own axes, while the shutter is open."""
        x, y = (round(length * self.density / 2) for length in (across, along))
        pixels = cv2.blur(cv2.copyMakeBorder(self.pixels, y, y, x, x, cv2.BORDER_CONSTANT), (2 * x + 1, 2 * y + 1))
        return Sprite(pixels, self.density, (self.anchor[0] + x, self.anchor[1] + y), is_soft=True)

    def silhouette(self, softness: float, strength: float) -> "Sprite":
        """Its soft shadow, as alpha alone."""
        sigma = softness * self.density
        margin = round(2 * sigma)
        alpha = cv2.convertScaleAbs(np.pad(self.pixels[..., 3], margin), alpha=strength)
        soft = cv2.stackBlur(alpha, (2 * margin + 1,) * 2)
        return Sprite(soft, self.density, (self.anchor[0] + margin, self.anchor[1] + margin), is_soft=True)

    def cropped(self, length: float) -> "Sprite":
        """Only as far as `length` below the anchor, and no wider than it need be."""
        pixels = self.pixels[: round(self.anchor[1] + length * self.density)]
        left, top, width, height = cv2.boundingRect(pixels[..., 3])
        anchor = (self.anchor[0] - left, self.anchor[1] - top)
        return Sprite(pixels[top : top + height, left : left + width].copy(), self.density, anchor)

    def rounded(self, radius: float, depth: float) -> "Sprite":
        """Darken towards the outline, so that a flat shape looks solid."""
        inside = np.pad(self.pixels[..., 3] > 127, 1).astype(np.uint8)
        inward = cv2.distanceTransform(inside, cv2.DIST_L2, 3)[1:-1, 1:-1] / (radius * self.density)
        shade = 1 - depth * (1 - np.minimum(inward, 1)) ** 2
        pixels = self.pixels.copy()
        pixels[..., :3] = pixels[..., :3] * shade[..., None]
        return Sprite(pixels, self.density, self.anchor)


class Sketch:
    """A transparent sheet whose origin becomes the sprite's anchor: its middle, unless `above` says how far down."""

    def __init__(self, width: float, height: float, density: float, above: float | None = None) -> None:
        self._density = density
        self._scale = density * OVERSAMPLING
        size = (round(width * density) * OVERSAMPLING, round(height * density) * OVERSAMPLING)
        self._origin = (size[0] / 2, size[1] / 2 if above is None else above * self._scale)
        self._image = Image.new("RGBA", size)
        self._draw = ImageDraw.Draw(self._image)

    def polygon(self, points: Iterable[Point], colour: Colour) -> None:
        self._draw.polygon([self._pixel(*point) for point in points], colour)

    def line(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        pixels = [self._pixel(*point) for point in points]
        self._draw.line(pixels, colour, max(1, round(width * self._scale)), joint="curve")

    def stroke(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        """A line with round ends."""
        self.line(points, colour, width)
        for end in (points[0], points[-1]):
            self.oval(end, width, width, colour)

    def oval(self, centre: Point, width: float, height: float, colour: Colour) -> None:
        self._draw.ellipse(self._bounds(centre, width, height), colour)

    def box(self, centre: Point, width: float, height: float, colour: Colour, radius: float = 0.0) -> None:
        self._draw.rounded_rectangle(self._bounds(centre, width, height), radius * self._scale, colour)

    def text(self, text: str, centre: Point, width: float, height: float, colour: Colour, weight: int) -> None:
        """Stretch the lettering to fill the box. `weight` thickens it, in 120ths of the type's size."""
        mask = _lettering(text, weight).resize((round(width * self._scale), round(height * self._scale)))
        left, top = self._bounds(centre, width, height)[0]
        self._image.paste(colour, (round(left), round(top)), mask)

    def picture(self, image: Image.Image) -> None:
        """Stretch a picture over what has been drawn, keeping the outline."""
        self._image.paste(image.resize(self._image.size), mask=self._image.getchannel("A"))

    def repeat_upside_down(self) -> None:
        """Replace the lower half with the upper one turned round, as on a playing card."""
        width, height = self._image.size
        self._image.paste(self._image.crop((0, 0, width, height // 2)).rotate(180), (0, height - height // 2))

    def sprite(self) -> Sprite:
        small = self._image.convert("RGBa").reduce(OVERSAMPLING)
        pixels = np.frombuffer(small.tobytes(), np.uint8).reshape(small.height, small.width, 4)
        anchor = (self._origin[0] / OVERSAMPLING - 0.5, self._origin[1] / OVERSAMPLING - 0.5)
        return Sprite(cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGRA), self._density, anchor)

    def _pixel(self, x: float, y: float) -> Point:
        return self._origin[0] + x * self._scale, self._origin[1] + y * self._scale

    def _bounds(self, centre: Point, width: float, height: float) -> tuple[Point, Point]:
        x, y = centre
        return self._pixel(x - width / 2, y - height / 2), self._pixel(x + width / 2, y + height / 2)


def shaded(colour: Colour, gain: float) -> Colour:
    red, green, blue = (min(255, round(channel * gain)) for channel in colour)
    return red, green, blue


def mirrored(points: Sequence[Point]) -> list[Point]:
    """A whole outline from its right half."""
    return [*points, *((-x, y) for x, y in reversed(points))]


@cache
def _lettering(text: str, weight: int) -> Image.Image:
    """Set in Aileron, the font inside Pillow."""
    sheet = Image.new("L", (TYPE_SIZE * (len(text) + 1), 2 * TYPE_SIZE))
    font = ImageFont.load_default(TYPE_SIZE)
    ImageDraw.Draw(sheet).text((TYPE_SIZE / 2, TYPE_SIZE / 4), text, 255, font, stroke_width=weight)
    return sheet.crop(sheet.getbbox())
