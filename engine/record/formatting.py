"""From an action to its line in a record."""

from collections.abc import Mapping
from typing import assert_never

from engine import actions
from engine.actions import Action
from engine.cards import card_code, find_card
from engine.piles import SLOTS, STALLS
from engine.record.parsing import KEYWORDS
from engine.record.words import Word


def format_name(name: str) -> str:
    """In quotes, unless it is one plain word that could be nothing else."""
    plain = name.isalpha() and Word(name).key not in KEYWORDS and find_card(name) is None
    return name if plain else f'"{name}"'


def format_line(action: Action) -> str:
    """The line that `parse_line` reads back as this action."""
    return " ".join(str(word) for word in _words(action) if word is not None)


def _words(action: Action) -> list[object]:
    match action:
        case actions.Play(card, pile, drawn, by, arm, stands, under):
            flags = [_flag("under", under), _flag("drawn", drawn), _flag("stands", stands)]
            return ["play", card_code(card), pile, *flags, _named("by", by), _named("arm", arm)]
        case actions.Move(source, target, lowest, stands):
            return ["move", source, target, lowest and f"from {lowest}", _flag("stands", stands)]
        case actions.Deal(piles, dealer, stands):
            slots = [card_code(piles[slot]) for slot in SLOTS if slot in piles]
            kings = [f"{stall}={card_code(piles[stall])}" for stall in STALLS if stall in piles]
            return ["deal", *slots, *kings, _flag("stands", stands), _named("dealer", dealer)]
        case actions.Draw() | actions.End() | actions.Allow() | actions.TakeBack() | actions.Blocked():
            return [type(action).__name__.lower()]
        case actions.Show(player, cards):
            return [_named("show", player), *cards]
        case actions.SetPile(pile, cards):
            return ["pile", pile, *map(card_code, cards)]
        case actions.SetTurn(player):
            return [_named("turn", player)]
        case actions.SetHand(player, count):
            return [_named("hand", player), count]
        case actions.SetStock(count):
            return ["stock", count]
        case actions.SetPot(count):
            return ["pot", "ledger" if count is None else count]
        case actions.Foul(player, reason):
            return [_named("foul", player), reason]
        case actions.Waive(player, reason, nth):
            return [_named("waive", player), reason, nth]
        case actions.WentOut(player):
            return [_named("out", player)]
        case actions.Result(points, winners) | actions.Rescore(points, winners):
            return [type(action).__name__.lower(), _score(points, winners)]
        case actions.Join(player, after):
            return [_named("join", player), _named("after", after)]
        case actions.Leave(player):
            return [_named("leave", player)]
        case actions.SetGentle(player, gentle):
            return [_named("gently" if gentle else "strictly", player)]
        case actions.SetRules(options):
            return ["set", *(f"{name}={value}" for name, value in options.items())]
    assert_never(action)


def _flag(word: str, present: bool) -> str | None:
    return word if present else None


def _named(word: str, name: str | None) -> str | None:
    return None if name is None else f"{word} {format_name(name)}"


def _score(points: Mapping[str, int], winners: tuple[str, ...]) -> str:
    return ", ".join(
        format_name(name) + (f" {points[name]}" if name in points else "") + (" won" if name in winners else "")
        for name in dict.fromkeys((*points, *winners))
    )
