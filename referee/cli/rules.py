"""`kings-referee rules`: the rules in force, in plain words."""

import json

import click

from engine import Rules
from engine.reports.rules_in_words import explain_rules
from referee.cli.common.rule_options import rules_options


@click.command()
@rules_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(rules: Rules, as_json: bool) -> None:
    """Explain a preset, with any house rules, in plain words."""
    sections = explain_rules(rules)
    if as_json:
        click.echo(json.dumps({"rules": rules.preset, "options": rules.options(), "text": dict(sections)}))
        return
    options = " ".join(f"{name}={value}" for name, value in rules.options().items())
    click.secho(f"Kings in the Corner, {rules.preset} rules", bold=True)
    for heading, text in [*sections, ("Options (change one with --set)", options)]:
        click.secho(f"\n{heading}", bold=True)
        click.echo(click.wrap_text(text, initial_indent="  ", subsequent_indent="  "))
