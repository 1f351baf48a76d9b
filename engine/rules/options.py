"""The house rules: one frozen value, with presets."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from typing import Any, Literal

from engine.errors import Refusal, quoted

MAX_NUMBER = 1_000_000_000
ROUNDS_TO_WIN = 3
CHOICES: Mapping[str, tuple[str, ...]] = {
    "draw": ("end", "start"),
    "move_piles": ("yes", "no"),
    "dealt_king": ("stays", "stall"),
    "must_play": ("yes", "no"),
    "tuck_under": ("yes", "no"),
    "scoring": ("pot", "values", "penalty", "wins"),
    "blocked": ("lowest", "bonus", "redeal"),
    "gentle": ("yes", "no"),
}
_SWITCHES = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


@dataclass(frozen=True, slots=True)
class Rules:
    """`Rules()` is the boxed game. `Rules.of("family", {"king_value": "25"})` starts from any preset."""

    preset: str = "boxed"
    draw: Literal["end", "start"] = "end"
    move_piles: bool = True
    dealt_king: Literal["stays", "stall"] = "stays"
    withheld_king_chips: int = 3
    pass_chips: int = 1
    ante_chips: int = 1
    illegal_play_chips: int = 0
    chips: int = 80
    must_play: bool = False
    scoring: Literal["pot", "values", "penalty", "wins"] = "pot"
    king_value: int = 10
    blocked: Literal["lowest", "bonus", "redeal"] = "lowest"
    blocked_bonus: int = 10
    target: int = 100
    gentle: bool = False
    tuck_under: bool = False

    def __post_init__(self) -> None:
        for name, text in self.options().items():
            if _parse_option(name, text) != getattr(self, name):
                raise Refusal(f"{name} cannot be {getattr(self, name)!r}. Give options as text to Rules.of.")
        if self.blocked == "bonus" and self.scoring in ("penalty", "wins"):
            raise Refusal(
                f"blocked=bonus awards points, which has no meaning under scoring={self.scoring}. "
                "Set blocked to lowest or redeal."
            )

    @staticmethod
    def of(preset: str = "boxed", options: Mapping[str, object] | None = None) -> "Rules":
        """A preset with some options changed."""
        rules = PRESETS.get(preset.strip().lower())
        if rules is None:
            raise Refusal(f"There are no rules called {quoted(preset)}. Choose from {', '.join(PRESETS)}.")
        return rules.changed(options) if options else rules

    def changed(self, options: Mapping[str, object]) -> "Rules":
        """These rules with some options changed. The option `rules` starts again from that preset."""
        texts = {option_name(name): _option_text(value) for name, value in options.items()}
        base = Rules.of(texts.pop("rules")) if "rules" in texts else self
        values = {name: _parse_option(name, text) for name, text in texts.items()}
        if "scoring" in values and base.target == base._usual_target(base.scoring):
            values.setdefault("target", base._usual_target(values["scoring"]))
        return replace(base, **values)

    def options(self) -> dict[str, str]:
        """Every option, as a record writes it."""
        return {name: _option_text(getattr(self, name)) for name in OPTIONS}

    @property
    def kings_compulsory(self) -> bool:
        return self.withheld_king_chips > 0

    @property
    def uses_chips(self) -> bool:
        """Also true if `chips` is 0 but there are antes or fines. The purses then show what each player owes."""
        fines = 0 if self.gentle else self.withheld_king_chips + self.pass_chips + self.illegal_play_chips
        return self.chips + self.ante_chips + fines > 0

    def _usual_target(self, scoring: str) -> int:
        return ROUNDS_TO_WIN if scoring == "wins" else Rules.of(self.preset).target


def option_name(text: str) -> str:
    """`King value` and `king-value` both mean `king_value`."""
    return "_".join(text.lower().replace("-", " ").split())


def parse_number(text: str, what: str) -> int:
    if not (text.isdecimal() and len(text) <= len(str(MAX_NUMBER)) and int(text) <= MAX_NUMBER):
        raise Refusal(f"{what} cannot be {quoted(text)}. Give a whole number from 0 to {MAX_NUMBER}, in digits alone.")
    return int(text)


def check_option(name: str, text: str) -> None:
    """Refuse an option that is wrong whatever the others are."""
    if name == "rules":
        Rules.of(text)
    else:
        _parse_option(name, _option_text(text))


def _option_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).strip().lower()


def _parse_option(name: str, text: str) -> Any:
    if name not in OPTIONS:
        close = get_close_matches(name, OPTIONS, n=1)
        cure = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(OPTIONS)}."
        raise Refusal(f"There is no option {quoted(name)}. {cure}")
    choices = CHOICES.get(name)
    if choices is None:
        number = parse_number(text, name)
        if name == "target" and not number:
            raise Refusal("A target of 0 would end the game before it starts. Set target to 1 or more.")
        return number
    if "yes" in choices and text in _SWITCHES:
        return _SWITCHES[text]
    if text not in choices:
        raise Refusal(f"{name} cannot be {quoted(text)}. Choose from {', '.join(choices)}.")
    return text


OPTIONS = tuple(field.name for field in fields(Rules) if field.name != "preset")
_NO_CHIPS = Rules(withheld_king_chips=0, pass_chips=0, ante_chips=0, chips=0)
PRESETS: Mapping[str, Rules] = {
    "boxed": Rules(),
    "family": replace(_NO_CHIPS, preset="family", draw="start", move_piles=False, dealt_king="stall", scoring="values"),
    "classic": replace(_NO_CHIPS, preset="classic", scoring="penalty", target=25),
}
