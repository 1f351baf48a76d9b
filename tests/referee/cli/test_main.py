import os
import subprocess
import sys
from pathlib import Path

import pytest

from referee.cli import main

FULL_DISK = Path("/dev/full")


@pytest.mark.parametrize(("typed", "cure"), [("repaly", "mean replay?"), ("RUN", "mean run?"), ("xyz", "--help")])
def test_a_mistyped_command_gets_its_cure(typed, cure, capsys):
    assert main([typed]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cure in line


@pytest.mark.skipif(not FULL_DISK.exists(), reason="needs a device that is always full")
def test_output_sent_to_a_full_disk_gets_one_line():
    program = "import sys; from referee.cli import main; sys.exit(main(['rules']))"
    with FULL_DISK.open("w") as full:
        run = subprocess.run([sys.executable, "-c", program], stdout=full, stderr=subprocess.PIPE, text=True)
    [line] = run.stderr.splitlines()
    assert run.returncode == 2
    assert "No space left" in line


def test_a_system_library_that_opencv_lacks_is_named_with_its_package(monkeypatch, capsys):
    def fail(name):
        raise ImportError("libGL.so.1: cannot open shared object file", name="cv2")

    with monkeypatch.context() as patch:
        patch.setattr("importlib.import_module", fail)
        assert main(["read", "table.jpg"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "libGL.so.1" in line and "apt install libgl1" in line


RECORD = "players: Zoë, 李\ndeal 7H 9S 2C 4D\nplay 5S N\n"


def replay_in_a_shell(tmp_path, arguments, encoding="utf-8"):
    (tmp_path / "game.txt").write_text(RECORD, encoding="utf-8")
    program = "import sys; from referee.cli import main; sys.exit(main())"
    return subprocess.run(
        ["sh", "-c", f'"$0" -c "$1" replay {arguments}', sys.executable, program],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": encoding, "PYTHONPATH": str(Path(__file__).parents[3])},
        capture_output=True,
        encoding=encoding,
    )


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [("- <&-", 2, 1), ("game.txt >&-", 0, 0), ("missing.txt 2>&-", 2, 0), ("game.txt <&- >&- 2>&-", 0, 0)],
)
def test_a_closed_stream_gives_no_traceback(tmp_path, arguments, status, said):
    run = replay_in_a_shell(tmp_path, arguments)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (status, "", said)


def test_a_latin_1_terminal_gets_what_it_can_show_and_escapes_for_the_rest(tmp_path):
    run = replay_in_a_shell(tmp_path, "game.txt", "latin-1")
    assert (run.returncode, run.stderr) == (0, "")
    assert "Zoë" in run.stdout and r"\u674e" in run.stdout
