"""Observations as a file of JSON lines under a versioned header, which replays a game without its video."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from vision.observations import Observation
from vision.observations_v1 import ObservationV1, Upgrader

KIND = "kings-referee observations"
VERSION = 2
LONGEST_LINE_BYTES = 1_000_000


class ObservationFileError(ValueError):
    """A file of observations that cannot be replayed."""


class Header(msgspec.Struct, frozen=True):
    """`record` is the game as it stood before the first observation: its rules, players and any earlier lines."""

    kind: str
    version: int
    record: str = ""


class Told(msgspec.Struct, frozen=True, tag="told"):
    """A line of the record that a person entered between two observations."""

    line: str


class Corrected(msgspec.Struct, frozen=True, tag="corrected"):
    """A person put these lines in place of so many `steps` of the log, starting `steps_back` from its end."""

    steps_back: Annotated[int, msgspec.Meta(ge=1)]
    steps: Annotated[int, msgspec.Meta(ge=1)]
    lines: list[str]


class Seated(msgspec.Struct, frozen=True, tag="seated"):
    """A person dragged a player's name to this side of the table."""

    player: str
    bearing: float


class ReadAgain(msgspec.Struct, frozen=True, tag="read_again"):
    """A person asked for the piles to be taken as they lie."""


Item = Observation | Told | Corrected | Seated | ReadAgain


def header_line(record: str) -> bytes:
    return msgspec.json.encode(Header(KIND, VERSION, record)) + b"\n"


def line_of(item: Item) -> bytes:
    return msgspec.json.encode(item) + b"\n"


def holds_observations(path: Path) -> bool:
    with path.open("rb") as file:
        return KIND.encode() in file.read(len(header_line("")))


def read_header(path: Path) -> Header:
    with path.open("rb") as file:
        try:
            header = msgspec.json.decode(file.readline(LONGEST_LINE_BYTES), type=Header)
        except ValueError as error:
            raise _damaged(path, 1, error) from None
    if header.version > VERSION:
        raise ObservationFileError(f"{path} was saved by a newer Kings Referee. Upgrade to replay it.")
    return header


def read_items(path: Path) -> Iterator[Item]:
    """A last line cut short, as by a power cut, is left out."""
    upgrader = Upgrader() if read_header(path).version == 1 else None
    with path.open("rb") as file:
        file.readline(LONGEST_LINE_BYTES)
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE_BYTES), b""), start=2):
            if not line.strip():
                continue
            try:
                fields = msgspec.json.decode(line, type=dict)
                if "type" in fields:
                    yield msgspec.convert(fields, Told | Corrected | Seated | ReadAgain)
                elif upgrader:
                    yield upgrader.upgraded(msgspec.convert(fields, ObservationV1))
                else:
                    yield msgspec.convert(fields, Observation)
            except ValueError as error:
                if line.endswith(b"\n") or file.read(1):
                    raise _damaged(path, number, error) from None


def _damaged(path: Path, number: int, error: ValueError) -> ObservationFileError:
    return ObservationFileError(f"Line {number} of {path} is damaged ({error}). Save the observations again.")
