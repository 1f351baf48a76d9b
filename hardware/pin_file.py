"""`pins.toml`: the one file in which an owner describes their build."""

import contextlib
import difflib
import re
import time
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from engine.errors import quoted
from hardware.pins import (
    BUTTONS,
    BUZZER,
    DEFAULT_PINS,
    FIRST_PIN,
    LAST_PIN,
    PILE_LAMPS,
    SEATS,
    TRAFFIC,
    Tier,
    Wiring,
)

FILE_NAME = "pins.toml"
VERSION = 1
MOST_BYTES = 16 * 1024
SETTINGS = ("version", "lights", "muted", "mains_hz")
AMERICAS = range(3 * 3600, 10 * 3600 + 1)  # seconds west of Greenwich, where mains is mostly 60 Hz
TIERS = {"none": Tier.NONE, "0": Tier.NONE, "three": Tier.THREE, "3": Tier.THREE, "full": Tier.FULL}
YES, NO = ("true", "yes", "on"), ("false", "no", "off", "none")
GROUPS = {
    "A legal play, a doubt, and an illegal play anywhere.": TRAFFIC,
    "Red LEDs at the piles. N is the slot nearest the top of the camera's picture; the rest go clockwise.": PILE_LAMPS,
    "The players, clockwise, in the order in which their names are typed.": SEATS,
    "An active buzzer, switched by a transistor, and two buttons wired to ground.": (BUZZER, *BUTTONS),
}
HEADING = """\
# Lights, buzzer and buttons. Restart the referee after a change, or delete this file to start afresh.
version = {version}

lights = "{wiring.tier}"  # "none", "three" (green, amber and red only) or "full"
muted = {muted}  # true keeps the buzzer quiet
mains_hz = {wiring.mains_hz}  # 50 or 60: stops lamps flickering in a Pi camera's picture

# GPIO numbers from {first} to {last}, not places on the header. Write "none" for a part that you left out.
[pins]
"""
# A value that a person left bare, or that a word processor put in curly quotes.
LOOSE_LINE = re.compile(r"""^([\w -]+)[=:] ?["'“”‘’]?([\w -]+)["'“”‘’]? ?(?:#.*)?$""")
# Four characters in a row, outside a comment, that no keyboard types and no editor's choice of encoding explains.
NOISE = re.compile(r"^[^#\n]*?[\x00-\x08\x0e-\x1f\ufffd]{4}|\x00{4}", re.MULTILINE)


class PinFileError(Exception):
    """The text is one line: the cause, then the cure."""


class DamagedPinFile(PinFileError):
    """A bad disk did this, and not a person. Whatever a person could have typed is named by its line instead."""


def load_wiring(data: Path) -> Wiring:
    """Read the data folder's pin file, writing the default one if there is none and the disk allows."""
    path = data / FILE_NAME
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            return parse_wiring(file.read(MOST_BYTES + 1))
    except FileNotFoundError:
        wiring = Wiring(mains_hz=60 if time.timezone in AMERICAS else 50)
        with contextlib.suppress(OSError):
            draft = path.with_suffix(".new")
            draft.write_text(format_wiring(wiring), encoding="utf-8")
            draft.replace(path)
        return wiring
    except OSError as error:
        raise PinFileError(f"Cannot read {path}: {error.strerror}. Check who owns it, or delete it.") from None
    except PinFileError as error:
        raise type(error)(f"{path}: {error}") from None


def format_wiring(wiring: Wiring) -> str:
    heading = HEADING.format(
        version=VERSION, wiring=wiring, muted=str(wiring.muted).lower(), first=FIRST_PIN, last=LAST_PIN
    )
    pins = dict.fromkeys(DEFAULT_PINS, '"none"') | {name: str(pin) for name, pin in wiring.pins.items()}
    return heading + "\n".join(
        f"# {comment}\n" + "".join(f"{name} = {pins[name]}\n" for name in names) for comment, names in GROUPS.items()
    )


def parse_wiring(text: str) -> Wiring:
    """Letter case, spacing, quotes and sections do not matter. What is left out keeps its default."""
    _check_is_text(text)
    values = _by_name(list(_entries(text)))
    pins = {name: _parse_pin(name, values.get(name, str(pin))) for name, pin in DEFAULT_PINS.items()}
    wiring = Wiring(
        tier=TIERS[_choose(values, "lights", "full", tuple(TIERS), '"none", "three" or "full"')],
        pins={name: pin for name, pin in pins.items() if pin is not None},
        muted=_choose(values, "muted", "false", YES + NO, "true or false") in YES,
        mains_hz=int(_choose(values, "mains_hz", "50", ("50", "60", "50hz", "60hz"), "50 or 60").removesuffix("hz")),
    )
    _refuse_clashes(wiring)
    return wiring


def _check_is_text(text: str) -> None:
    if len(text) > MOST_BYTES:
        raise DamagedPinFile(f"it is over {MOST_BYTES // 1024} kB, so it is no pin file. Delete it to get a new one.")
    if not text.strip():
        raise DamagedPinFile("it is empty. Delete it to get a new one.")
    if NOISE.search(text):
        raise DamagedPinFile("it is damaged. Delete it to get a new one.")
    if "\0" in text:
        raise PinFileError("it is not UTF-8 text. Save it as UTF-8, or delete it to get a new one.")


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """A line at a time, so that a newer version is noticed before anything that this one cannot read."""
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        try:
            table = tomllib.loads(LOOSE_LINE.sub(r'"\1" = "\2"', " ".join(line.split())))
        except (ValueError, RecursionError):
            raise PinFileError(
                f"line {number}, {quoted(line.strip())}, cannot be read. Write it as name = value, or start it with #."
            ) from None
        for key, value in _flatten(table):
            if _plain(key) == "version" and value != str(VERSION):
                raise PinFileError(f"it is version {value}, and this referee reads {VERSION}. Upgrade the referee.")
            yield key, value


def _plain(text: object) -> str:
    return re.sub(r"[\s_]|(?<=\w)-", "", str(text).lower())


def _flatten(table: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value)
        else:
            yield key.strip(), _plain(value)


def _by_name(entries: list[tuple[str, str]]) -> dict[str, str]:
    names = {_plain(name): name for name in (*SETTINGS, *DEFAULT_PINS)}
    values: dict[str, str] = {}
    for key, value in entries:
        if (name := names.get(_plain(key))) is None:
            near = difflib.get_close_matches(_plain(key), names, n=1)
            cure = f"Did you mean {names[near[0]]}?" if near else f"Use {', '.join(names.values())}."
            raise PinFileError(f"{key!r} is not a part or a setting. {cure}")
        if values.setdefault(name, value) != value:
            raise PinFileError(f"{name} is set twice, to {values[name]} and {value}. Remove one.")
    return values


def _choose(values: Mapping[str, str], name: str, default: str, allowed: tuple[str, ...], hint: str) -> str:
    if (value := values.get(name, default)) not in allowed:
        raise PinFileError(f"{name} cannot be {value!r}. Write {hint}.")
    return value


def _parse_pin(name: str, value: str) -> int | None:
    if value in NO:
        return None
    number = re.fullmatch(r"(?:gpio|bcm)?([0-9]{1,3})", value)
    if not number or not FIRST_PIN <= int(number[1]) <= LAST_PIN:
        raise PinFileError(
            f"{name} cannot be on {value!r}. Write a GPIO number from {FIRST_PIN} to {LAST_PIN} "
            '(not a place on the header), or "none".'
        )
    return int(number[1])


def _refuse_clashes(wiring: Wiring) -> None:
    owners: dict[int, str] = {}
    for name, pin in wiring.in_use.items():
        if owners.setdefault(pin, name) != name:
            raise PinFileError(f'{owners[pin]} and {name} are both on GPIO {pin}. Give one another pin, or "none".')
