"""A round's receipt: each chip and point, and the picture of each foul."""

from collections import Counter
from collections.abc import Sequence

from engine.log.entries import Basis
from engine.log.steps import Step
from engine.reports.receipt import Receipt, counted
from engine.reports.story import round_story
from engine.rules.round import Fine
from webui.table import Snapshot
from webui.views.steps import View


def winning(winners: Sequence[str], what: str) -> str:
    return f"{' and '.join(winners) or 'Nobody'} {'win' if len(winners) > 1 else 'wins'} {what}"


def outcome(receipt: Receipt) -> str:
    if receipt.settled:
        return winning(receipt.winners, "the round")
    if receipt.waiting_for:
        return "Waiting for the leftover cards"
    return "Dealt again, with no score" if receipt.ending else "Still being played"


def pot_to_check(receipt: Receipt) -> int | None:
    """What the ledger says of the pot, if a count of its chips could score instead."""
    return receipt.ledger_pot if receipt.settled and receipt.ending != "result" and receipt.takings else None


def receipt_view(receipt: Receipt, snapshot: Snapshot) -> View:
    steps = [step for step in snapshot.steps if step.after.round_number == receipt.number]
    causes = _causes(steps)
    fines = [_fine_view(fine, causes.get(fine.key), snapshot) for fine in receipt.fines]
    unshown = [name for name, count in receipt.cards_left.items() if count and name not in receipt.hands]
    return {
        "number": receipt.number,
        "outcome": outcome(receipt),
        "settled": receipt.settled,
        "winners": receipt.winners,
        "waiting_for": receipt.waiting_for,
        "may_show": unshown if receipt.ending in ("went_out", "blocked") and receipt.rules.kings_compulsory else (),
        "ledger_pot": pot_to_check(receipt),
        "counted_pot": receipt.counted_pot,
        "left_in_pot": receipt.pot if _moves_chips(receipt) else None,
        "overruled": receipt.overruled and list(receipt.overruled.items()),
        "statements": [_statement(name, receipt, fines) for name in receipt.shares],
        "story": story_view(steps),
    }


def story_view(steps: Sequence[Step]) -> list[View]:
    return [moment._asdict() | {"cards": [str(card) for card in moment.cards]} for moment in round_story(steps)]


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


def _moves_chips(receipt: Receipt) -> bool:
    """A round that was only ever a result has no chips to account for."""
    return receipt.rules.uses_chips and (receipt.ending != "result" or receipt.ledger_pot > 0)


def _statement(name: str, receipt: Receipt, fines: Sequence[View]) -> View:
    has_chips = _moves_chips(receipt)
    return {
        "name": name,
        "points": receipt.points.get(name, 0),
        "left_early": name not in receipt.cards_left,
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
    due: Counter[str] = Counter()
    for fine in receipt.closing_fines:
        due[fine.player] += 0 if fine.waived else fine.chips
    paying = [f"{name} pays {counted(due[name], 'chip')}" for name in receipt.shares if due[name]]
    taking = [f"{name} takes {chips}" for name, chips in receipt.takings.items() if chips]
    return paying + taking + ([f"{receipt.pot} left in the pot"] if taking and receipt.pot else [])
