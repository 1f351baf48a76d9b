import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware import hotspot, systemd, watchdog
from hardware.unit import Options, format_unit, options_in
from referee.cli import main, run, service
from referee.store import DataFolder, Store
from webui import invitation
from webui.network.hotspot import read_hotspot

INSTALLER = Path(__file__).parents[2] / "install.sh"
AWKWARD = 'http://ann:p%41$s"s@phone:8080/a b\\c'


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A booted machine whose administration commands only write down that they were called."""
    log = tmp_path / "log"
    for name in ("systemctl", "useradd", "runuser"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >> {log}\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(systemd, "UNIT_FILE", tmp_path / "kings-referee.service")
    monkeypatch.setattr(systemd, "BOOTED_BY_SYSTEMD", tmp_path)
    monkeypatch.setattr(hotspot, "PROFILE", tmp_path / "hotspot.nmconnection")
    monkeypatch.setattr(systemd, "is_raspberry_pi", lambda: False)
    monkeypatch.setattr(service, "DATA", tmp_path / "data")
    monkeypatch.setattr("pwd.getpwall", list)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(os, "seteuid", lambda _: None)
    monkeypatch.setattr(os, "sync", lambda: None)
    with closing(DataFolder(tmp_path / "data")) as folder, closing(Store(folder)) as store:
        folder.claim()
        yield log, store


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="It needs systemd-analyze: apt install systemd")
def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    path = tmp_path / "kings-referee.service"
    path.write_text(systemd.unit_for(Path(sys.executable), Options(AWKWARD, 8000, record=True)))
    result = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
    assert result.returncode == 0
    assert "kings-referee" not in result.stdout + result.stderr


def test_run_accepts_what_the_unit_gives_it():
    unit = format_unit(Path("/bin/referee"), Options("usb:1", 8123, record=True), [])
    _, _, *arguments = next(line for line in unit.splitlines() if line.startswith("ExecStart=")).split()
    given = run.command.make_context("run", arguments).params
    assert (given["camera"], given["port"], given["wait_for_camera"], given["record"]) == ("usb:1", 8123, True, True)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("ab%$\"'\\ ;#é", min_size=1), st.booleans())
def test_any_camera_address_survives_the_unit(camera, record):
    options = Options(camera, 8000, record)
    assert options_in(format_unit(Path("/opt/my games/referee"), options, [])) == options


def test_installing_starts_it_unprivileged_and_shows_the_running_referees_code(machine, capsys):
    log, store = machine
    code = invitation(store, 8123)
    assert main(["service", "install", "--port", "8123"]) == 0
    assert click.unstyle(code) in capsys.readouterr().out
    assert {"User=kings-referee", "WatchdogSec=30"} <= set(systemd.UNIT_FILE.read_text().splitlines())
    assert [" ".join(line.split()[:2]) for line in log.read_text().splitlines()] == [
        "useradd --system",
        "runuser -u",
        "systemctl enable",
        "systemctl daemon-reload",
        "systemctl restart",
    ]


def test_installing_again_keeps_the_owners_choices(machine):
    main(["service", "install", "--camera", AWKWARD, "--record"])
    main(["service", "install", "--port", "9000"])
    main(["service", "install"])
    assert systemd.installed_options() == Options(AWKWARD, 9000, record=True)


def test_only_a_pi_gets_a_hotspot_and_its_password_outlasts_an_upgrade(machine, monkeypatch, capsys):
    main(["service", "install"])
    assert not hotspot.PROFILE.exists()
    monkeypatch.setattr(systemd, "is_raspberry_pi", lambda: True)
    main(["service", "install"])
    wifi = read_hotspot(hotspot.PROFILE)
    assert f"the Wi-Fi {wifi.name} with the password {wifi.password}" in capsys.readouterr().out
    assert (hotspot.PROFILE.stat().st_mode & 0o077, wifi.password in systemd.UNIT_FILE.read_text()) == (0, False)
    main(["service", "install"])
    assert read_hotspot(hotspot.PROFILE) == wifi
    hotspot.PROFILE.write_text(hotspot.PROFILE.read_text().replace("type=wifi", "type=wifi\nautoconnect=false"))
    assert read_hotspot(hotspot.PROFILE) is None
    main(["service", "remove"])
    assert not hotspot.PROFILE.exists()


def test_what_windows_lacks_is_not_needed_to_load_the_commands():
    program = """if True:
        import sys, click, gpiozero, numpy, subprocess, sysconfig, tempfile, webui
        import referee.assembly, hardware.lights, referee.cli.common.picture_checks
        sysconfig.get_path("scripts")
        sys.platform = "win32"
        sys.modules.update(grp=None, pwd=None)
        from referee.cli import doctor, main, run
        from referee.cli.common import serving
        serving.ctypes = None
        serving._give_back_freed_frames()
        sys.exit(main(["service", "unit"]))
    """
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stderr.strip()) == (2, systemd.NO_SYSTEMD)


def test_removing_keeps_the_games(machine):
    main(["service", "install"])
    assert (main(["service", "remove"]), main(["service", "remove"])) == (0, 0)
    assert "systemctl disable --now kings-referee" in machine[0].read_text()
    assert (systemd.UNIT_FILE.exists(), (service.DATA / "referee.db").exists()) == (False, True)


@pytest.mark.parametrize(
    ("options", "user", "said"),
    [
        ([], 1000, "sudo kings-referee service install"),
        (["--camera", "none", "--record"], 0, "--no-record"),
        (["--port", "80"], 0, "1024"),
        (["--camera", "webcam"], 0, "neither a camera nor a file"),
        (["--camera", "http://phone/\nUser=root"], 0, "control character"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(machine, monkeypatch, capsys, options, user, said):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    assert main(["service", "install", *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line
    assert not machine[0].exists()


def test_a_failing_step_is_named(machine, tmp_path, capsys):
    (tmp_path / "runuser").write_text("#!/bin/sh\necho Permission denied >&2\nexit 1\n")
    assert main(["service", "install"]) == 2
    assert "Permission denied. Install with install.sh" in capsys.readouterr().err
    assert not systemd.UNIT_FILE.exists()


def test_the_watchdog_speaks_to_systemd_and_never_minds_its_absence(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    watchdog.alive()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("notify")
        listener.settimeout(5)
        watchdog.ready()
        watchdog.alive()
        assert [listener.recv(99), listener.recv(99)] == [b"READY=1", b"WATCHDOG=1"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--colour"], "no option --colour"),
        (["--port"], "needs a value"),
        (["--port", "9000", "--from", "gone.whl"], "no file gone.whl"),
        (["--from=/nowhere"], "is not in /nowhere"),
    ],
)
def test_the_installer_checks_its_options_before_anything_else(options, said):
    no_programs = {"PATH": "/nowhere"}
    result = subprocess.run(["/bin/sh", INSTALLER, *options], env=no_programs, capture_output=True, text=True)
    assert result.returncode == 2
    assert said in result.stderr
