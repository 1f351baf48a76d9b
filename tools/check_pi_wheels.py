"""Checks that a Pi can install every runtime dependency from a wheel, with nothing to compile.

pip resolves and downloads the whole set for each Raspberry Pi OS release, beside that release's own numpy.
`python -m tools.rehearsal wheels` goes on to run Bookworm's set.
"""

import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
OLDEST_GLIBC = 17


@dataclass(frozen=True)
class Release:
    name: str
    python: str
    glibc: int  # the minor version
    numpy: str


BOOKWORM, TRIXIE = Release("Bookworm", "3.11", 36, "1.24.2"), Release("Trixie", "3.13", 41, "2.2.4")


def pip_options(release: Release) -> list[str]:
    """These make pip choose the wheels that it would choose on that release."""
    platforms = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(OLDEST_GLIBC, release.glibc + 1))]
    options = ["--quiet", "--only-binary=:all:", f"--python-version={release.python}"]
    return options + [f"--platform={name}_aarch64" for name in platforms]


def download(release: Release, requirements: list[str], folder: str) -> bool:
    command = [sys.executable, "-m", "pip", "download", *pip_options(release), "--dest", folder]
    return subprocess.run([*command, *requirements, f"numpy=={release.numpy}"]).returncode == 0


def main() -> int:
    requirements = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["dependencies"]
    for release in (BOOKWORM, TRIXIE):
        with tempfile.TemporaryDirectory() as folder:
            if not download(release, requirements, folder):
                print(f"{release.name} cannot install the dependencies from wheels.", file=sys.stderr)
                return 1
            wheels = sorted(" ".join(wheel.name.split("-")[:2]) for wheel in Path(folder).iterdir())
        print(f"{release.name} (Python {release.python}), {len(wheels)} wheels: {', '.join(wheels)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
