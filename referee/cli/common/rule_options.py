"""The options with which several commands choose the rules and name the players."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from engine import Refusal, Rules
from engine.errors import quoted
from engine.names import check_players
from engine.record.words import parse_names
from engine.rules.options import PRESETS

Command = Callable[..., Any]


def rules_options(command: Command) -> Command:
    """Adds `--rules` and `--set`, and hands the command one `rules: Rules`."""

    @click.option("--rules", "preset", default="boxed", show_default=True, help=f"One of {', '.join(PRESETS)}.")
    @click.option("--set", "settings", multiple=True, metavar="OPTION=VALUE", help="Change a house rule; may repeat.")
    @wraps(command)
    def with_rules(*args: Any, preset: str, settings: tuple[str, ...], **kwargs: Any) -> Any:
        try:
            rules = Rules.of(preset, dict(map(_setting, settings)))
        except Refusal as error:
            raise click.ClickException(str(error)) from None
        return command(*args, rules=rules, **kwargs)

    return with_rules


def players_option(default: str | None = None, required: bool = True) -> Callable[[Command], Command]:
    """Adds `--players`, required unless it has a default, and hands the command `players: tuple[str, ...]`."""
    presence: dict[str, Any] = {"required": required} if default is None else {"default": default, "show_default": True}
    help_text = "Names with commas between, clockwise from whoever plays first."
    return click.option("--players", metavar="A,B,C", callback=_players, help=help_text, **presence)


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise Refusal(f"--set {quoted(text)} gives no value. Write it like --set target=50.")
    return name, value


def _players(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[str, ...] | None:
    try:
        return None if text is None else check_players(parse_names(text))
    except Refusal as error:
        raise click.ClickException(str(error)) from None
