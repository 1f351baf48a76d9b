"""Prints events and the standing, as JSON lines or for a person."""

import json
import unicodedata

import click

from engine.cards import card_code
from engine.events import Announcement, DealEvent, NoticeEvent, QuestionEvent, StandingEvent, UndoEvent
from engine.reports.events_in_words import event_in_words

_LABELS: dict[type, str] = {NoticeEvent: "Note: ", QuestionEvent: "Question: "}
_encode = json.JSONEncoder(check_circular=False).encode


class EventPrinter:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._told: dict[str, str] = {}  # by id, so that an undo can say what it withdraws

    def print(self, said: Announcement) -> None:
        click.echo(self.format(said))

    def format(self, said: Announcement) -> str:
        if self._as_json:
            return _encode(said.to_json())
        match said.event:
            case StandingEvent() as standing:
                return _standing(standing)
            case UndoEvent(str(withdrawn)) if withdrawn in self._told:
                text = f"Withdrawn: {self._told.pop(withdrawn)}"
            case event:
                text = self._told[said.id] = _LABELS.get(type(event), "") + event_in_words(event)
        if said.t is not None:
            minutes, seconds = divmod(round(said.t, 1), 60)
            text = f"{minutes:3.0f}:{seconds:04.1f}  {text}"
        return f"\n{text}" if isinstance(said.event, DealEvent) else text


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _standing(standing: StandingEvent) -> str:
    width = max(map(_width, standing.scores))
    lines = ["", " " * width + "  score  chips  cards"]
    for name in standing.scores:
        figures = "".join(f"{column[name]:7}" for column in (standing.scores, standing.chips, standing.hands))
        lines.append(name + " " * (width - _width(name)) + figures + ("  to play" if name == standing.turn else ""))
    lines.append(f"Pot {standing.pot}, stock {standing.stock}.")
    lines += [f"{pile:>2}  {' '.join(map(card_code, cards)) or '-'}" for pile, cards in standing.piles.items()]
    return "\n".join(lines)
