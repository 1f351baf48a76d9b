from pathlib import Path

import pytest

from engine import Refusal, Rules
from engine.reports.rules_in_words import explain_rules
from engine.rules.options import CHOICES, OPTIONS, PRESETS

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("preset", "values"),
    [
        ("boxed", "end yes stays 3 1 1 0 80 no pot 10 lowest 10 100 no no"),
        ("family", "start no stall 0 0 0 0 0 no values 10 lowest 10 100 no no"),
        ("classic", "end yes stays 0 0 0 0 0 no penalty 10 lowest 10 25 no no"),
    ],
)
def test_the_presets(preset, values):
    assert list(Rules.of(preset).options().values()) == values.split()


def test_the_target_follows_the_scoring_unless_it_was_set():
    assert Rules.of("boxed", {"scoring": "wins"}).target == 3
    assert Rules.of("boxed", {"target": 100, "scoring": "wins"}).target == 100
    assert Rules.of("classic", {"scoring": "wins"}).changed({"scoring": "penalty"}).target == 25
    assert Rules.of("boxed", {"scoring": "wins", "target": 50}).changed({"scoring": "pot"}).target == 50


@pytest.mark.parametrize(
    "options",
    [
        {"draw": "middle"},
        {"chips": -1},
        {"chips": 1.5},
        {"chips": True},
        {"chips": None},
        {"move_piles": "2"},
        {"target": "9" * 5000},
        {"jokers": "yes"},
        {"scoring": "wins", "blocked": "bonus"},
    ],
)
def test_a_senseless_option_is_refused(options):
    with pytest.raises(Refusal):
        Rules.of("boxed", options)


def test_rules_built_directly_are_checked_too():
    with pytest.raises(Refusal, match="move_piles"):
        Rules(move_piles="no")


@pytest.mark.parametrize("option", OPTIONS)
def test_the_explanation_follows_every_option(option):
    rules = Rules.of("boxed", {"scoring": "values", "blocked": "bonus", "target": 50})
    other = next(value for value in CHOICES.get(option, ["7"]) if value != rules.options()[option])
    assert explain_rules(rules.changed({option: other})) != explain_rules(rules)


@pytest.mark.parametrize("option", OPTIONS)
def test_the_page_offers_every_option(option):
    assert f'"{option}"' in (ROOT / "webui/static/js/parts/options.js").read_text(encoding="utf-8")


def test_the_manual_lists_every_option_with_its_value_in_each_preset():
    lines = (ROOT / "docs/house-rules.md").read_text(encoding="utf-8").splitlines()
    rows = [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines if line.startswith("| `")]
    listed = {name: values for name, _, *values in rows if len(values) == len(PRESETS)}
    assert listed == {option: [preset.options()[option] for preset in PRESETS.values()] for option in OPTIONS}
