"""A round's receipt: each chip and point, and the picture of each foul."""

from collections.abc import Sequence

from engine.log.entries import Basis
from engine.log.steps import Step
from engine.reports.receipt import Receipt, counted
from engine.rules.round import Fine

from ..table import Snapshot
from .steps import View


def winning(winners: Sequence[str], what: str) -> str:
    return f"{' and '.join(winners) or 'Nobody'} {'win' if len(winners) > 1 else 'wins'} {what}"


def outcome(receipt: Receipt) -> str:
    if receipt.settled:
        return winning(receipt.winners, "the round")
    if receipt.waiting_for:
        return "Waiting for the leftover cards"
    return "Dealt again, with no score" if receipt.ending else "Still being played"


def receipt_view(receipt: Receipt, snapshot: Snapshot) -> View:
    causes = _causes([step for step in snapshot.steps if step.after.round_number == receipt.number])
    fines = [_fine_view(fine, causes.get(fine.key), snapshot) for fine in receipt.fines]
    unshown = [name for name, count in receipt.cards_left.items() if count and name not in receipt.hands]
    scores_pot = receipt.settled and receipt.rules.scoring == "pot" and bool(receipt.takings)
    return {
        "number": receipt.number,
        "outcome": outcome(receipt),
        "settled": receipt.settled,
        "winners": receipt.winners,
        "waiting_for": receipt.waiting_for,
        "may_show": unshown if receipt.ending in ("went_out", "blocked") and receipt.rules.kings_compulsory else (),
        "ledger_pot": receipt.ledger_pot if scores_pot else None,
        "counted_pot": receipt.counted_pot,
        "accounts": [_account(name, receipt, fines) for name in receipt.shares],
    }


def _causes(steps: Sequence[Step]) -> dict[tuple[str, str, int], Step]:
    """The step that put each fine on the receipt."""
    causes: dict[tuple[str, str, int], Step] = {}
    for step in steps:
        receipt = step.after.receipt
        for fine in receipt.fines if receipt else ():
            causes.setdefault(fine.key, step)
    return causes


def _fine_view(fine: Fine, cause: Step | None, snapshot: Snapshot) -> View:
    is_foul = fine.reason != "cards_left"
    return {
        **fine._asdict(),
        "text": fine.text[0].upper() + fine.text[1:],
        "waivable": is_foul and not fine.waived,
        "inferred": is_foul and cause is not None and cause.basis == Basis.INFERRED,
        "picture": snapshot.pictures.get(cause.id) if cause and is_foul else None,
    }


def _account(name: str, receipt: Receipt, fines: Sequence[View]) -> View:
    has_chips = receipt.rules.chips > 0 and receipt.ending != "result"
    return {
        "name": name,
        "points": receipt.points.get(name, 0),
        "reason": receipt.reasons.get(name),
        "cards_left": receipt.cards_left.get(name, 0),
        "hand": [str(card) for card in receipt.hands.get(name, ())],
        "deduced": receipt.deduced == name,
        "notes": [text for player, text in receipt.review if player == name],
        "fines": [fine for fine in fines if fine["player"] == name],
        "share": receipt.shares[name] if has_chips else None,
        "ante": receipt.ante,
        "takings": receipt.takings.get(name, 0),
        "purse": receipt.purses[name] if has_chips else None,
    }


def to_pay(receipt: Receipt) -> list[str]:
    """What changes hands as the round ends."""
    due = [fine for fine in receipt.fines if fine.reason == "cards_left" and not fine.waived]
    paying = [f"{fine.player} pays {counted(fine.chips, 'chip')}" for fine in due]
    return paying + [f"{name} takes {chips}" for name, chips in receipt.takings.items()]
