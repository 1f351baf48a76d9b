"""What `doctor` asks of the camera and its picture."""

import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import cv2

from calibration import quality
from calibration.deal import find_layout, is_solid
from calibration.layout import Layout
from hardware.cameras import CameraError, open_camera, parse_source
from hardware.cameras.sources import Kind
from hardware.checks import Finding, check_frame_rate
from hardware.film import Film
from hardware.frames import Image
from referee.perception.picture import inside_bars
from vision.lying import LyingCard, cards_among
from vision.observations import Fault
from vision.reader import Reader

CHECKS = ("light", "focus", "glare", "card size", "colour", "cards")
SETTLING_SECONDS = 8.0  # a first focus scan is over by then
FILM_SAMPLES, FILM_SAMPLE_SECONDS = 6, 3.0
SHORT_SIDE_CARD_LENGTHS = 6  # of a well-framed picture
DEAL_FIRST = "Deal four cards face up around the stock, and run this again."


class _Sample(NamedTuple):
    image: Image  # the right way round, and without black bars
    cards: Sequence[LyingCard]
    is_mirrored: bool


def check_picture(spec: str, mains_hz: int) -> list[Finding]:
    """A file that cannot be read is bad input, and raises CameraError. A faulty camera is a finding."""
    source = parse_source(spec)
    if source.kind is Kind.FILM:
        with Film(source.address) as film:
            sample = _first_deal(_samples(film))
        camera = Finding.ok("camera", f"{source} is {_dimensions(sample.image)}.")
    else:
        try:
            image, fps = _settled_picture(spec, mains_hz)
        except CameraError as error:
            return [Finding.fault("camera", str(error)), *unchecked("It needs a picture.")]
        camera, sample = check_frame_rate(_size(image), fps), _read_sample(image, Reader())
    return [camera, *_judge_picture(sample)]


def unchecked(why: str, checks: Sequence[str] = CHECKS) -> list[Finding]:
    return [Finding.skipped(check, why) for check in checks]


def _judge_picture(sample: _Sample) -> list[Finding]:
    image, cards, is_mirrored = sample
    layout = find_layout(cards, _size(image))
    faults = quality.assess(image, layout, cards)
    if darkness := next((fault for fault in faults if fault in (quality.COVERED, quality.DARK)), None):
        return [Finding.fault("light", darkness.text), *unchecked("It needs more light.", CHECKS[1:])]
    # Glare can hide the very cards that would show where to look for it.
    glare = faults if layout else (*faults, *quality.assess(image, _centred_layout(image)))
    focus = _finding("focus", quality.BLURRED, faults, "The edges are crisp.")
    if quality.SMALL in faults:  # any edge is soft beside so small a card
        focus = Finding.skipped("focus", "It needs larger cards.")
    elif not cards and quality.BLURRED not in faults:
        focus = Finding.skipped("focus", DEAL_FIRST)
    return [
        Finding.ok("light", "There is enough."),
        focus,
        _finding("glare", quality.GLARE, glare, "None hides the middle of the table."),
        _judge_size(cards, faults),
        _finding("colour", quality.NO_COLOUR, faults, "Red can be told from black.")
        if cards
        else Finding.skipped("colour", DEAL_FIRST),
        _judge_cards(cards, faults, is_mirrored),
    ]


def _finding(check: str, fault: Fault, found: Sequence[Fault], otherwise: str) -> Finding:
    alike = next((one for one in found if one.reason == fault.reason), None)
    return Finding.fault(check, alike.text) if alike else Finding.ok(check, otherwise)


def _judge_cards(cards: Sequence[LyingCard], faults: Sequence[Fault], is_mirrored: bool) -> Finding:
    if twice := next((fault for fault in faults if fault.reason == quality.CARD_TWICE), None):
        return Finding.fault("cards", twice.text)
    if not cards:
        return Finding.skipped("cards", DEAL_FIRST)
    return Finding.ok("cards", "None is there twice." + is_mirrored * " The picture is mirrored, and is turned back.")


def _judge_size(cards: Sequence[LyingCard], faults: Sequence[Fault]) -> Finding:
    length = statistics.median(card.length for card in cards) if cards else None
    if quality.SMALL in faults or (length and length < quality.SMALLEST_CARD_PIXELS):
        return Finding.fault("card size", quality.SMALL.text)
    if cut_off := next((fault for fault in faults if fault.reason == quality.OUT_OF_VIEW), None):
        return Finding.fault("card size", cut_off.text)
    if not length:
        return Finding.skipped("card size", f"No card could be read. {DEAL_FIRST}")
    names = " ".join(sorted({str(card.card) for card in cards}))
    return Finding.ok(
        "card size", f"About {length:.0f} pixels long, and {quality.SMALLEST_CARD_PIXELS} will do. Read: {names}."
    )


def _settled_picture(spec: str, mains_hz: int) -> tuple[Image, float]:
    """The picture once exposure and focus have had time, and the frames a second meanwhile."""
    with closing(open_camera(spec, mains_hz)) as camera:
        start, count = time.monotonic(), 0
        while frame := camera.read():
            if (elapsed := time.monotonic() - start) >= SETTLING_SECONDS:
                return frame.image, count / elapsed
            count += 1
    raise CameraError("The camera's pictures came to an end. Start it again.")


def _samples(film: Film) -> Iterator[Image]:
    taken = 0
    while taken < FILM_SAMPLES and film.skip():
        if film.t >= taken * FILM_SAMPLE_SECONDS and (frame := film.current()):
            taken += 1
            yield frame.image


def _first_deal(images: Iterator[Image]) -> _Sample:
    """A film may begin before the deal. If none shows one, the last picture."""
    reader = Reader()
    for image in images:
        sample = _read_sample(image, reader)
        if find_layout(sample.cards, _size(sample.image)):
            break
    return sample


def _read_sample(image: Image, reader: Reader) -> _Sample:
    image = image[inside_bars(image)]
    if is_mirrored := reader.read(image).mirrored:
        image = cv2.flip(image, 1)
    return _Sample(image, list(filter(is_solid, cards_among(reader.indices(image)))), is_mirrored)


def _centred_layout(image: Image) -> Layout:
    width, height = _size(image)
    x, y, length = width / 2, height / 2, min(width, height) / SHORT_SIDE_CARD_LENGTHS
    return Layout.from_slots(
        (width, height), [(x, y - length), (x + length, y), (x, y + length), (x - length, y)], length
    )


def _size(image: Image) -> tuple[int, int]:
    return image.shape[1], image.shape[0]


def _dimensions(image: Image) -> str:
    return "{}×{}".format(*_size(image))
