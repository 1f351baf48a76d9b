"""One step of the game, in words."""

from typing import Any

from engine import actions
from engine.cards import Card
from engine.log.steps import Step
from engine.piles import Pile, pile_name
from engine.reports.events_in_words import tell
from engine.reports.receipt import counted
from engine.rules.game import Game

View = dict[str, Any]
Piece = str | dict[str, str | None]


def code(card: Card | None) -> str | None:
    return None if card is None else str(card)


def layout_view(game: Game) -> View:
    return {
        "piles": {pile.value: [code(card) for card in cards] for pile, cards in game.piles.items()},
        "stock": game.stock,
        "pot": game.standing()["pot"] if game.rules.chips else None,
    }


def step_view(step: Step) -> View:
    action = step.action
    view = {
        "id": step.id,
        "kind": type(action).__name__,
        "round": step.after.round_number,
        "player": None if isinstance(action, actions.Deal) else step.player or getattr(action, "player", None),
        "basis": str(step.basis),
        "flagged": step.flagged,
        "said": _said(step),
        "pays": [
            tell(event) for event in step.events if event["event"] == "penalty" and event["reason"] != "cards_left"
        ],
    }
    match action:
        case actions.Play(card, pile, drawn, by):
            view |= {"card": code(card), "pile": pile, "drawn": drawn, "by": by, "under": action.under}
        case actions.Move(source, target):
            view |= {"source": source, "pile": target}
        case actions.Deal(piles):
            view |= {"piles": {pile.value: code(card) for pile, card in piles.items()}, "dealer": step.player}
    return view


def _card(card: Card | None) -> Piece:
    return {"card": code(card)}


def _landing(step: Step, pile: Pile) -> list[Piece]:
    """The card underneath says where better than a compass point, which nobody at the table knows."""
    cards = step.before.piles[pile]
    return ["on", _card(cards[-1])] if cards else [f"to the {pile} {'corner' if pile.is_stall else 'slot'}"]


def _said(step: Step) -> list[Piece]:
    player = step.player
    match step.action:
        case actions.Play(card, pile):
            return [f"{player} {'tried' if step.flagged else 'played'}", _card(card), *_landing(step, pile)]
        case actions.Move(source, target, lowest):
            bottom = lowest or step.before.piles[source][0]
            return [f"{player} {'tried moving' if step.flagged else 'moved'}", _card(bottom), *_landing(step, target)]
        case actions.Deal(piles):
            return [f"{player} dealt", *map(_card, piles.values())]
        case actions.Show(name, cards):
            return [f"{name} showed", *map(_card, cards)]
        case actions.SetPile(pile, cards):
            return [f"The {pile_name(pile)} pile is", *(map(_card, cards) if cards else ["empty"])]
        case actions.Draw() if step.before.stock:
            passed = step.before.rules.draw == "end" and not step.before.has_played
            return [f"{player} passed and drew" if passed else f"{player} drew a card"]
        case actions.Draw() | actions.End():
            return [f"{player} ended the turn" if step.before.has_played else f"{player} passed"]
    return [_sentence(step)]


def _sentence(step: Step) -> str:
    match step.action:
        case actions.Allow():
            return f"{step.player}'s card was let stand"
        case actions.TakeBack():
            return f"{step.player} took it back"
        case actions.SetTurn(name):
            return f"The turn went to {name}"
        case actions.SetHand(name, count):
            return f"{name} holds {counted(count, 'card')}"
        case actions.SetStock(count):
            return f"The stock holds {counted(count, 'card')}"
        case actions.SetPot(count):
            return "The pot goes by the ledger" if count is None else f"The pot was counted: {counted(count, 'chip')}"
        case actions.Foul(name):
            return f"A foul was called on {name}"
        case actions.Waive(name):
            return f"{name}'s penalty was waived"
        case actions.Blocked():
            return "Nobody could play"
        case actions.WentOut(name):
            return f"{name} went out"
        case actions.Result(points) | actions.Rescore(points):
            return "The score: " + ", ".join(f"{name} {score}" for name, score in points.items())
        case actions.Join(name):
            return f"{name} joined"
        case actions.Leave(name):
            return f"{name} left"
    return "The house rules changed"
