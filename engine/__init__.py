"""The rules of Kings in the Corner, with no camera, clock or file. Only the names in `__all__` are public."""

from engine.cards import Card, parse_card
from engine.errors import Conflict, Refusal
from engine.log.log import Log
from engine.piles import Pile
from engine.record.formatting import format_line
from engine.record.parsing import parse_line
from engine.record.record import read_record, write_record
from engine.rules.game import Game
from engine.rules.options import Rules
from engine.rules.round import Verdict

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
