"""Photos as phones save them, turned into upright BGR pixels."""

import io
import math
import os
import struct
import warnings
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

FORMATS = ("JPEG", "PNG", "WEBP", "BMP")
MOST_MEGAPIXELS = 120
TOO_LARGE = f"has more than {MOST_MEGAPIXELS} megapixels. Save a smaller copy and try that."
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
HEIF_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")


class PhotoError(ValueError):
    """A photo that cannot be read. The message is one line, with the cause and the cure."""


def load_photo(source: str | os.PathLike[str] | bytes, enough_pixels: float = math.inf) -> np.ndarray:
    """The photo at a path, or in these bytes, the way up that it was taken.

    A large one is shrunk by a whole factor that leaves `enough_pixels`. A JPEG is then never held at its full size.
    """
    name = "The photo" if isinstance(source, bytes) else repr(os.fspath(source))
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
            return _decode(file, enough_pixels)
    except PhotoError as error:
        raise PhotoError(f"{name} {error}") from None
    except IsADirectoryError:
        raise PhotoError(f"{name} is a folder. Name the photos in it, as in FOLDER/*.jpg.") from None
    except OSError as error:
        raise PhotoError(f"{name} cannot be opened: {error.strerror}. Check its name and permissions.") from None


def _decode(file: IO[bytes], enough_pixels: float) -> np.ndarray:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as photo:
            if photo.width * photo.height <= MOST_MEGAPIXELS * 1e6:
                return cv2.cvtColor(np.asarray(_upright(photo, enough_pixels)), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError:
        raise PhotoError(TOO_LARGE) from None
    except UnidentifiedImageError:
        raise PhotoError(_what_it_is(file)) from None
    except (OSError, SyntaxError, ValueError, struct.error):  # Pillow's decoders report damage as any of these
        raise PhotoError("is damaged or cut short. Copy it from the camera again.") from None
    raise PhotoError(TOO_LARGE)


def _upright(photo: Image.Image, enough_pixels: float) -> Image.Image:
    """Pillow's `exif_transpose` also rewrites every other tag, and fails on any that a phone wrote oddly."""
    turn = TURNS.get(photo.getexif().get(ExifTags.Base.Orientation, 1))
    photo = _shrunk(photo, enough_pixels)
    return photo if turn is None else photo.transpose(turn)


def _shrunk(photo: Image.Image, enough_pixels: float) -> Image.Image:
    def factor() -> int:
        return max(1, math.floor(math.sqrt(photo.width * photo.height / enough_pixels)))

    photo.draft(None, (max(1, photo.width // factor()), max(1, photo.height // factor())))
    return _on_white(photo) if factor() == 1 else _on_white(photo).reduce(factor())


def _on_white(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I"):  # 16-bit grey, which `convert` would clip and not scale
        photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo.convert("RGBA"))
    return photo if photo.mode == "RGB" else photo.convert("RGB")


def _what_it_is(file: IO[bytes]) -> str:
    file.seek(0)
    head = file.read(12)
    if not head:
        return "is empty. Copy it from the camera again."
    if head[4:].startswith(HEIF_BRANDS):
        return "is HEIC, which cannot be read. Export it as JPEG, or choose Camera > Formats > Most Compatible."
    return "is not a JPEG, PNG or WebP picture, or is damaged. Save it as one of those and try again."
