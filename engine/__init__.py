"""The rules of Kings in the Corner, with no camera, clock or file. Only the names in `__all__` are public."""

from engine.cards import Card, parse_card
from engine.errors import Conflict, Refusal
from engine.formatting import format_line
from engine.game import Game
from engine.log import Log
from engine.parsing import parse_line
from engine.piles import Pile
from engine.record import read_record, write_record
from engine.round import Verdict
from engine.rules import Rules

__all__ = [
    "Card",
    "Conflict",
    "Game",
    "Log",
    "Pile",
    "Refusal",
    "Rules",
    "Verdict",
    "format_line",
    "parse_card",
    "parse_line",
    "read_record",
    "write_record",
]
