"""The manual's examples, run as they are printed."""

import doctest
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import engine

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_librarys_example_runs():
    example = doctest.DocTestParser().get_doctest("".join(blocks("engine.md", "pycon")), {}, "engine.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_every_public_name_is_documented():
    page = (ROOT / "docs/engine.md").read_text(encoding="utf-8")
    assert [name for name in engine.__all__ if f"`{name}" not in page] == []


def test_the_example_record_gives_the_score_that_the_page_says():
    assert engine.read_record(blocks("records.md", "text")[0]).game.scores == {"Ann": 0, "Bo": 12}


def test_the_engine_needs_only_the_standard_library():
    modules = ", ".join(module.name for module in pkgutil.walk_packages(engine.__path__, "engine."))
    assert "engine.reports.story" in modules  # which `import engine` alone does not load
    subprocess.run([sys.executable, "-S", "-E", "-c", f"import {modules}"], cwd=ROOT, check=True)
