"""What the owner brings to the machine: this version and the first, and the wheels that pip would download."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from tools.check_pi_wheels import BOOKWORM, pip_options

PROJECT = Path(__file__).parents[2]
FIRST_RELEASE = "4098385"


def gather(share: Path) -> None:
    """Fills the folder with `first/`, `now/` and `wheels/`. `now/` has uncommitted changes too."""
    shutil.rmtree(share, ignore_errors=True)
    for name, archive in (
        ("first", f"git archive {FIRST_RELEASE}"),
        ("now", "git ls-files -z --cached --others --exclude-standard | tar c --null --ignore-failed-read -T -"),
    ):
        (share / name).mkdir(parents=True)
        subprocess.run(
            ["bash", "-o", "pipefail", "-c", f'{archive} | tar x -C "$0"', share / name], cwd=PROJECT, check=True
        )
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
    needs = [*project["project"]["dependencies"], *project["build-system"]["requires"], f"numpy=={BOOKWORM.numpy}"]
    pip = [sys.executable, "-m", "pip"]
    subprocess.run([*pip, "download", *pip_options(BOOKWORM), "--dest", share / "wheels", *needs], check=True)
    subprocess.run([*pip, "wheel", "--quiet", "--no-deps", "--wheel-dir", share, share / "now"], check=True)
