"""One step of the game, as the page lists and corrects it."""

from typing import Any

from engine import actions
from engine.cards import Card
from engine.events import PenaltyEvent
from engine.log.steps import Step
from engine.reports.events_in_words import event_in_words
from engine.reports.steps_in_words import Piece, step_pieces
from engine.rules.game import Game

View = dict[str, Any]


def code(card: Card | None) -> str | None:
    return None if card is None else str(card)


def layout_view(game: Game) -> View:
    return {
        "piles": {pile.value: [code(card) for card in cards] for pile, cards in game.piles.items()},
        "stock": game.stock,
        "pot": game.standing_event().pot if game.rules.uses_chips else None,
    }


def step_view(step: Step) -> View:
    action = step.action
    penalties = (said.event for said in step.announcements if isinstance(said.event, PenaltyEvent))
    view = {
        "id": step.id,
        "kind": type(action).__name__,
        "round": step.after.round_number,
        "player": None if isinstance(action, actions.Deal) else step.player or getattr(action, "player", None),
        "basis": str(step.basis),
        "flagged": step.flagged,
        "said": [_piece_view(piece) for piece in step_pieces(step)],
        "players": step.after.round_players,
        "turn_before": _turn_before(step),
        "pays": [event_in_words(penalty) for penalty in penalties if penalty.reason != "cards_left"],
    }
    match action:
        case actions.Play(card, pile, drawn, by):
            view |= {"card": code(card), "pile": pile, "drawn": drawn, "by": by, "under": action.under}
        case actions.Move(source, target, lowest):
            view |= {"source": source, "pile": target, "lowest": code(lowest)}
        case actions.Deal(piles):
            view |= {"piles": {pile.value: code(card) for pile, card in piles.items()}, "dealer": step.player}
    return view


def _piece_view(piece: Piece) -> str | dict[str, str | None]:
    return piece if isinstance(piece, str) else {"card": code(piece)}


def _turn_before(step: Step) -> View | None:
    """What may have been missed before this step, and by whom."""
    game = step.before
    if game.turn is None or game.round_number != step.after.round_number:
        return None
    return {"player": game.turn, "may_draw": game.stock > 0 and not game.has_drawn, "draw": game.rules.draw}
