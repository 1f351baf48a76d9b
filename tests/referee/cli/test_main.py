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
