"""Steps and corrections as sentences."""

from collections.abc import Sequence

from engine import actions
from engine.cards import Card, card_symbol
from engine.log.edits import Edit
from engine.log.steps import Step
from engine.piles import Pile, pile_name
from engine.reports.receipt import counted

MOST_STEPS_NAMED = 3
Piece = str | Card | None  # words, a card, or a card that nobody saw


def step_pieces(step: Step) -> list[Piece]:
    """The cards are kept apart from the words, so that a page can draw them."""
    player = step.player
    match step.action:
        case actions.Play(card, pile):
            return [f"{player} {'tried' if step.flagged else 'played'}", card, *_landing(step, pile)]
        case actions.Move(source, target, lowest):
            bottom = lowest or step.before.piles[source][0]
            return [f"{player} {'tried moving' if step.flagged else 'moved'}", bottom, *_landing(step, target)]
        case actions.Deal(piles):
            return [f"{player} dealt", *piles.values()]
        case actions.Show(name, cards):
            return [f"{name} showed", *cards]
        case actions.SetPile(pile, cards):
            return [f"The {pile_name(pile)} pile is", *(cards or ["empty"])]
        case actions.Draw() if step.before.stock:
            passed = step.before.rules.draw == "end" and not step.before.has_played
            return [f"{player} passed and drew" if passed else f"{player} drew a card"]
        case actions.Draw() | actions.End():
            return [f"{player} ended the turn" if step.before.has_played else f"{player} passed"]
    return [_sentence(step)]


def step_in_words(step: Step) -> str:
    return " ".join(piece if isinstance(piece, str) else card_symbol(piece) for piece in step_pieces(step))


def edit_in_words(edit: Edit) -> str:
    """`Ann drew a card`, or `“Ann played 7♠ on 8♥” became “Ann played 7♣ on 8♥”`."""
    if not edit.entry.edits:
        return "; ".join(map(step_in_words, edit.new)) or "Nothing changed"
    if edit.old[-1].after.round_number > edit.old[0].before.round_number and len(edit.entry.edits) > 1:
        last = edit.new[-1].after if edit.new else edit.old[0].before
        if last.turn and last.round_number < edit.old[-1].after.round_number:
            return f"Round {last.round_number} was reopened"
    old_ids, new_ids = {step.id for step in edit.old}, {step.id for step in edit.new}
    gone = _quoted([step for step in edit.old if step.id in edit.entry.edits and step.id not in new_ids])
    come = _quoted([step for step in edit.new if step.id not in old_ids])
    if gone and come:
        return f"{gone} became {come}"
    if gone or come:
        return f"{gone} was taken out" if gone else f"{come} was put in"
    return "A play was confirmed"


def _quoted(steps: Sequence[Step]) -> str:
    named = [f"“{step_in_words(step)}”" for step in steps[:MOST_STEPS_NAMED]]
    return ", ".join(named) + (f" and {len(steps) - len(named)} more" if len(steps) > len(named) else "")


def _landing(step: Step, pile: Pile) -> list[Piece]:
    """The card underneath says where better than a compass point, which nobody at the table knows."""
    cards = step.before.piles[pile]
    return ["on", cards[-1]] if cards else [f"to the {pile} {'corner' if pile.is_stall else 'slot'}"]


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
        case actions.SetGentle(name, gentle):
            return f"{name} plays gently" if gentle else f"{name} plays like everyone else"
        case actions.Leave(name):
            return f"{name} left"
    old, new = step.before.rules.options(), step.after.rules.options()
    changed = ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in new.items() if value != old[name])
    return f"The house rules changed ({changed})" if changed else "The house rules were confirmed"
