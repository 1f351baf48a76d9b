import contextlib
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware.pin_file import DamagedPinFile, PinFileError, format_wiring, load_wiring, parse_wiring
from hardware.pins import DEFAULT_PINS, LAMPS, LED_OHMS, Tier, Wiring
from tools.draw_wiring import diagrams

SAMPLE = (Path(__file__).parent / "samples" / "pins-1.toml").read_text()
SAMPLED = Wiring(Tier.FULL, {name: pin for name, pin in DEFAULT_PINS.items() if name != "seat6"} | {"red": 4}, True, 60)
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@pytest.mark.parametrize(
    "retype",
    [
        str,
        str.upper,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n\n\t").replace(" = ", "="),
        lambda text: text.replace('"', ""),
        lambda text: text.replace('"full"', "“Full”").replace(" = ", "\xa0: "),
        lambda text: text.replace("[pins]", "").replace("version = 1", ""),
        lambda text: (
            text.replace("red = 4", "Red = GPIO 04").replace("seat1", "Seat 1").replace("end_turn", "end-turn")
        ),
        lambda text: text.replace("true", "yes").replace("= 60", "= 60 Hz"),
    ],
)
def test_version_1_reads_the_same_however_it_was_typed(retype):
    assert parse_wiring(retype(SAMPLE)) == SAMPLED


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("green = 13", "green and amber are both on GPIO 13"),
        ("undo = 17", "N and undo are both on GPIO 17"),
        ("red = 40", "red cannot be on '40'.*not a place on the header"),
        ("red = 0", "red cannot be on '0'"),
        ("red = -4", "red cannot be on '-4'"),
        ("red = 4.5", "red cannot be on '4.5'"),
        ("red = true", "red cannot be on 'true'"),
        ("gren = 4", "Did you mean green"),
        ("red = 4\nRED = 8", "red is set twice, to 4 and 8"),
        ("red = 4\nred = 8", "red is set twice, to 4 and 8"),
        ("lights = some", "lights cannot be 'some'"),
        ("mains_hz = 55", "50 or 60"),
        ('muted = true\nlights "three"', 'line 2, .lights "three"., cannot be read'),
        ("[pins\nred", "line 1.*cannot be read"),
        pytest.param("a = " + "[" * 7000, "line 1.*cannot be read", id="brackets"),
        pytest.param(" a" * 7000, "line 1.*cannot be read", id="words"),
        ("version = 2\nlasers = 4", "version 2.*Upgrade"),
        ("version = 2\nred = [\n4,\n8]", "version 2.*Upgrade"),
    ],
)
def test_a_mistake_is_refused_by_name_and_the_file_is_left_alone(tmp_path, text, said):
    (tmp_path / "pins.toml").write_text(text)
    with pytest.raises(PinFileError, match=f"pins.toml: .*{said}") as refusal:
        load_wiring(tmp_path)
    assert not isinstance(refusal.value, DamagedPinFile)
    assert (tmp_path / "pins.toml").read_text() == text


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252"])
def test_a_file_saved_in_another_encoding_is_a_mistake_and_not_damage(tmp_path, encoding):
    (tmp_path / "pins.toml").write_text("# éééé\nlights = “three”", encoding=encoding)
    with pytest.raises(PinFileError, match=r"Save it as UTF-8|line 2") as refusal:
        load_wiring(tmp_path)
    assert not isinstance(refusal.value, DamagedPinFile)


NOISE = Random(1).randbytes(900).decode(errors="replace")


@pytest.mark.parametrize("text", ["", "\0" * 900, SAMPLE[:30] + "\0" * 90, "#" * 70_000, NOISE], ids=len)
def test_what_nobody_could_have_typed_is_damage(text):
    with pytest.raises(DamagedPinFile):
        parse_wiring(text)


def test_parts_outside_the_tier_clash_with_nothing():
    assert parse_wiring("lights = 3\nred = 17").in_use == {"green": 12, "amber": 13, "red": 17}


def test_the_first_start_writes_a_file_to_edit(tmp_path):
    assert load_wiring(tmp_path) == parse_wiring((tmp_path / "pins.toml").read_text())
    assert load_wiring(tmp_path / "unwritable").pins == DEFAULT_PINS


@seeded
@given(
    st.permutations(range(2, 28)), st.sets(st.sampled_from(list(DEFAULT_PINS))), st.sampled_from(Tier), st.booleans()
)
def test_any_wiring_survives_being_written_down(pins, parts, tier, muted):
    wiring = Wiring(tier, dict(zip(sorted(parts), pins, strict=False)), muted)
    assert parse_wiring(format_wiring(wiring)) == wiring


@seeded
@given(st.integers(0, len(SAMPLE)), st.integers(0, 30), st.text(max_size=8))
def test_no_slip_of_the_keyboard_gives_two_parts_one_pin_or_a_crash(at, length, typed):
    with contextlib.suppress(PinFileError):
        pins = parse_wiring(SAMPLE[:at] + typed + SAMPLE[at + length :]).in_use.values()
        assert len(set(pins)) == len(pins)


def test_every_lamp_at_once_is_within_the_pis_50_milliamps():
    assert len(LAMPS) * (3.3 - 1.8) / LED_OHMS < 0.050


def test_the_diagrams_in_the_build_guide_are_current():
    for path, drawing in diagrams().items():
        assert path.read_text(encoding="utf-8") == drawing, "Run python tools/draw_wiring.py"
