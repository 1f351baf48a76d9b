import json
import shutil
import socket
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from engine.cards import parse_card
from engine.piles import SLOTS
from hardware import systemd
from hardware.checks import (
    Status,
    check_disk,
    check_heat,
    check_network,
    check_pins,
    check_power,
    check_running_referee,
    gpio,
    machine,
)
from hardware.lights import open_panel
from hardware.pins import DEFAULT_PINS, Wiring
from referee.cli import main
from referee.cli.common import picture_checks
from referee.simulator.painter.painter import Painter
from referee.simulator.painter.scene import Lens, Pose, Prop, Scene, Thing, place_of
from referee.store import DataFolder
from vision.reader import Reader

PICTURE_CHECKS = ("light", "focus", "glare", "card size", "colour", "cards")


def painted(deal):
    cards = (Thing(parse_card(card), place_of(slot)) for card, slot in zip(deal.split(), SLOTS, strict=True))
    return Painter(Lens(800, 720, span=400), seed=1).paint(Scene((Thing(Prop.BACK, Pose()), *cards)))


@pytest.fixture(scope="module")
def deal():
    return painted("7H 9S 2C 5D")


@pytest.fixture
def doctor(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(systemd, "UNIT_FILE", tmp_path / "no.service")

    def examine(camera=None):
        status = main(["doctor", "--json", "--data", str(tmp_path), *(["--camera", str(camera)] if camera else [])])
        findings = {finding["check"]: finding for finding in map(json.loads, capsys.readouterr().out.splitlines())}
        faults = [finding for finding in findings.values() if finding["status"] == "fault"]
        assert status == bool(faults)
        assert all(fault["cure"] for fault in faults)
        return findings

    return examine


def glaring(image):
    return cv2.circle(image.copy(), (400, 360), 250, (255, 255, 255), cv2.FILLED)


@pytest.mark.parametrize(
    ("spoil", "faults"),
    [
        (np.copy, []),
        (lambda image: image // 10, ["light"]),
        (np.zeros_like, ["light"]),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 5), ["focus"]),
        (glaring, ["glare"]),
        (lambda image: cv2.flip(image, 1), []),
        (lambda image: cv2.copyMakeBorder(image, 0, 0, 240, 240, cv2.BORDER_CONSTANT), []),
        (lambda image: cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR), ["colour"]),
        (lambda image: cv2.resize(image, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA), ["card size"]),
        (lambda image: cv2.blur(cv2.resize(image, None, fx=0.4, fy=0.4), (3, 3)), ["card size"]),
    ],
)
def test_each_fault_of_the_picture_is_told_from_the_others(doctor, deal, tmp_path, spoil, faults):
    cv2.imwrite(str(tmp_path / "table.png"), spoil(deal))
    findings = doctor(tmp_path / "table.png")
    assert [check for check in PICTURE_CHECKS if findings[check]["status"] == "fault"] == faults
    assert faults or "2C 5D 7H 9S" in findings["card size"]["text"]


def test_a_card_that_is_there_twice_is_named(doctor, tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), painted("7H 9S 7H 5D"))
    assert doctor(tmp_path / "table.png")["cards"]["text"].startswith("7♥ is on the table twice")


def test_glare_on_one_dealt_card_is_named_with_its_place(doctor, deal, tmp_path):
    north = min(Reader().read(deal).cards, key=lambda card: card.y)
    cv2.imwrite(str(tmp_path / "table.png"), cv2.circle(deal.copy(), (400, round(north.y)), 100, (255,) * 3, -1))
    assert doctor(tmp_path / "table.png")["glare"]["text"].startswith("Glare hides the north pile")


def test_a_live_camera_is_timed_and_a_missing_one_is_a_finding(doctor, phone, monkeypatch):
    monkeypatch.setattr(picture_checks, "SETTLING_SECONDS", 0.5)
    assert "160×96 at" in doctor(phone.url)["camera"]["text"]
    phone.mood = "off"
    findings = doctor(phone.url)
    assert [findings[check]["status"] for check in ("camera", *PICTURE_CHECKS)] == ["fault"] + ["skipped"] * 6


def test_a_missing_film_is_bad_input(tmp_path, capsys):
    assert main(["doctor", "--camera", str(tmp_path / "gone.mp4"), "--data", str(tmp_path)]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_it_changes_nothing_and_names_a_clash(doctor, tmp_path):
    assert list(doctor("none")) == ["camera", *PICTURE_CHECKS, "pins", "disk", "power", "heat", "network"]
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "pins.toml").write_text("red = 12")
    assert "green and red are both on GPIO 12" in doctor("none")["pins"]["text"]


def test_it_leaves_a_running_referee_its_camera_and_pins(doctor, tmp_path):
    with closing(DataFolder(tmp_path)) as folder:
        folder.claim()
        findings = doctor()
    assert all("The running referee has it" in findings[check]["text"] for check in ("camera", "pins"))


def test_a_button_wired_across_the_wrong_legs_is_found(monkeypatch):
    with MockFactory() as pins:
        monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
        monkeypatch.setattr(Device, "pin_factory", pins)
        monkeypatch.setattr(gpio, "time", SimpleNamespace(sleep=lambda _: None))
        assert check_pins(Wiring()).status is Status.OK
        gpio.time.sleep = lambda _: pins.pin(DEFAULT_PINS["undo"]).drive_low()
        assert check_pins(Wiring()).text == "Stuck down: undo."


def test_a_running_referee_checks_the_pins_and_the_port_that_it_holds(tmp_path, monkeypatch):
    with MockFactory() as pins, closing(open_panel(Wiring(), factory=pins)) as panel:
        monkeypatch.setattr(gpio, "time", SimpleNamespace(sleep=lambda _: pins.pin(DEFAULT_PINS["undo"]).drive_low()))
        with socket.create_server(("127.0.0.1", 0)) as own:
            findings = check_running_referee(panel, tmp_path, "192.168.1.5", own.getsockname()[1])
    assert [finding.check for finding in findings] == ["pins", "disk", "power", "heat", "network"]
    assert (findings[0].text, findings[-1].status) == ("Stuck down: undo.", Status.OK)


@pytest.mark.parametrize(
    ("throttled", "celsius", "power", "heat"),
    [
        ("0x0", 50, "ok", "ok"),
        ("0x50005", 50, "fault", "ok"),
        ("0x70000", 50, "fault", "ok"),
        ("0x0", 83, "ok", "fault"),
        ("0xe0000", 60, "ok", "fault"),
        ("nonsense", 50, "skipped", "ok"),
    ],
)
def test_the_firmwares_warnings_are_told_apart(tmp_path, monkeypatch, throttled, celsius, power, heat):
    (tmp_path / "vcgencmd").write_text(f"#!/bin/sh\necho throttled={throttled}\n")
    (tmp_path / "vcgencmd").chmod(0o755)
    (tmp_path / "temp").write_text(f"{celsius}123\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(machine, "THERMOMETER", tmp_path / "temp")
    monkeypatch.setattr(machine, "is_raspberry_pi", lambda: True)
    assert (check_power().status, check_heat().status) == (power, heat)


def test_a_full_or_unwritable_disk_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**10))
    assert check_disk(tmp_path / "not" / "yet").status is Status.OK
    (tmp_path / "file").touch()
    assert "cannot be saved" in check_disk(tmp_path / "file" / "data").text
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=30_000_000))
    assert check_disk(tmp_path).text == "Only 30 MB is free."


def test_no_network_and_a_taken_port_are_faults():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert "no network" in check_network("127.0.0.1", port, referee_running=False).text
        assert "Another program" in check_network("192.168.1.5", port, referee_running=False).text
        assert check_network("192.168.1.5", port, referee_running=True).status is Status.OK


def test_a_pi_on_its_own_hotspot_says_how_to_leave_it():
    assert "switch it off and on again" in check_network("10.42.0.1", 8000, referee_running=True).text
    assert "hotspot" not in check_network("192.168.1.5", 8000, referee_running=True).text
