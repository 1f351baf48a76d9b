"""Prints events and the standing, as JSON lines or for a person."""

import json
import unicodedata

import click

from engine.events import Event
from engine.reports.events_in_words import tell

_LABELS = {"notice": "Note: ", "question": "Question: "}
_COLUMNS = ("scores", "chips", "hands")
_to_json = json.JSONEncoder(check_circular=False).encode


class EventPrinter:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._told: dict[object, str] = {}  # so that an undo can say what it withdraws

    def print(self, event: Event) -> None:
        click.echo(self.format(event))

    def format(self, event: Event) -> str:
        if self._as_json:
            return _to_json(event)
        kind = event["event"]
        if kind == "standing":
            return _standing(event)
        if kind == "undo" and event["of"] in self._told:
            text = f"Withdrawn: {self._told.pop(event['of'])}"
        else:
            text = self._told[event.get("id")] = _LABELS.get(kind, "") + tell(event)
        if "t" in event:
            minutes, seconds = divmod(round(event["t"], 1), 60)
            text = f"{minutes:3.0f}:{seconds:04.1f}  {text}"
        return f"\n{text}" if kind == "deal" else text


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _standing(standing: Event) -> str:
    width = max(map(_width, standing["scores"]))
    lines = ["", " " * width + "  score  chips  cards"]
    for name in standing["scores"]:
        figures = "".join(f"{standing[column][name]:7}" for column in _COLUMNS)
        lines.append(name + " " * (width - _width(name)) + figures + ("  to play" if name == standing["turn"] else ""))
    lines.append(f"Pot {standing['pot']}, stock {standing['stock']}.")
    lines += [f"{pile:>2}  {' '.join(cards) or '-'}" for pile, cards in standing["piles"].items()]
    return "\n".join(lines)
