import io
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from vision.photos import PhotoError, load_photo


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_as_its_exif_says(tmp_path, kind):
    image = Image.new("RGB", (64, 32), "blue")
    image.paste("red", (0, 0, 32, 32))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    path = tmp_path / "Zoë's café 1.PHOTO"
    path.write_bytes(saved(image, kind, exif=exif))
    pixels = load_photo(path)
    assert pixels.shape == (64, 32, 3)
    assert np.allclose(pixels[[8, 56], 16], [(0, 0, 255), (255, 0, 0)], atol=8)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_agrees_with_pillow(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    png = saved(Image.fromarray(np.arange(6, dtype=np.uint8).reshape(2, 3)), "PNG", exif=exif)
    assert load_photo(png)[..., 0].tolist() == np.array(ImageOps.exif_transpose(Image.open(io.BytesIO(png)))).tolist()


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "expected"),
    [
        ("L", 90, "JPEG", 90),
        ("I;16", 90 * 257, "PNG", 90),
        ("1", 1, "PNG", 255),
        ("LA", (90, 255), "PNG", 90),
        ("RGBA", (0, 0, 0, 0), "PNG", 255),
        ("RGBA", (0, 0, 0, 128), "WEBP", 127),
        ("P", (90, 90, 90), "PNG", 90),
        ("CMYK", (0, 0, 0, 165), "JPEG", 90),
    ],
)
def test_every_kind_of_pixel_becomes_bgr_on_white(mode, colour, kind, expected):
    pixels = load_photo(saved(Image.new(mode, (16, 8), colour), kind))
    assert (pixels.shape, pixels.dtype) == ((8, 16, 3), np.uint8)
    assert np.allclose(pixels, expected, atol=3)


def claiming(side):
    """A PNG whose header claims this side, with no pixels to match."""
    png = saved(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"deal 7H 9S 2C KD", "not a JPEG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC.*JPEG"),
        (saved(Image.effect_noise((200, 200), 60), "JPEG")[:3000], "cut short"),
        (claiming(11_500), "120 megapixels"),
        (claiming(60_000), "120 megapixels"),
    ],
    ids=["empty", "text", "heic", "cut", "large", "vast"],
)
def test_a_bad_photo_is_refused_with_its_cause(content, cause):
    with pytest.raises(PhotoError, match=cause):
        load_photo(content)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(PhotoError, match=r"gone\.jpg.*No such file"):
        load_photo(tmp_path / "gone.jpg")
    with pytest.raises(PhotoError, match="is a folder"):
        load_photo(tmp_path)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_damage_anywhere_gives_pixels_or_one_line(kind):
    chance, exif = random.Random(1), Image.Exif()
    exif.update({ExifTags.Base.Orientation: 8, ExifTags.Base.Make: "Phone", ExifTags.Base.XResolution: 72})
    whole = saved(Image.new("RGB", (24, 24), "green"), kind, exif=exif)
    for _ in range(400):
        damaged = bytearray(whole)
        damaged[chance.randrange(min(len(whole), 160))] = chance.randrange(12)
        try:
            assert load_photo(bytes(damaged)).shape[2] == 3
        except PhotoError as error:
            assert "\n" not in str(error)
