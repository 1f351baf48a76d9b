"""The rules in plain words, from the same value that the engine judges by."""

from engine.reports.receipt import counted
from engine.rules.options import PRESETS, Rules


def rules_name(rules: Rules) -> str:
    """A preset's name only while nothing but the target differs from it."""
    options = rules.options()
    same = [name for name, preset in PRESETS.items() if preset.options() | {"target": options["target"]} == options]
    return f"{same[0].capitalize()} rules" if same else "House rules"


def explain_rules(rules: Rules) -> list[tuple[str, str]]:
    """Headings, each with a short paragraph."""
    sections = {
        "The deal": _deal(rules),
        "Your turn": _turn(rules),
        "Piles": _piles(rules),
        "Kings": _kings(rules),
        "Chips": _chips(rules),
        "Scoring": _scoring(rules),
        "When nobody can play": _blocked(rules),
        "Winning": _winning(rules),
    }
    return [(heading, text) for heading, text in sections.items() if text]


def _deal(rules: Rules) -> str:
    king = {
        "stays": "A king among them stays there until someone moves it.",
        "stall": "A king among them goes to a corner, and another card takes its place.",
    }
    return (
        f"Everyone gets seven cards. Four more go face up around the stock, one in each slot. {king[rules.dealt_king]}"
    )


def _turn(rules: Rules) -> str:
    order = {
        "start": "Draw a card, then play as many as you like.",
        "end": "Play as many cards as you like, then draw one.",
    }
    duty = " You may not stop while you hold a card that fits." if rules.must_play else ""
    return (
        f"{order[rules.draw]}{duty} A card goes on the next higher card of the other colour, such as a black 6 "
        "on a red 7. Nothing goes on an ace. The first empty hand ends the round."
    )


def _piles(rules: Rules) -> str:
    tucking = " You may tuck a card under a slot's pile if that pile's bottom card fits on it." * rules.tuck_under
    if not rules.move_piles:
        return f"Piles stay where they are.{tucking}"
    return (
        "You may move a slot's whole pile onto another pile if its bottom card fits there. "
        f"Fill the empty slot from your hand, or leave it. A corner pile never moves.{tucking}"
    )


def _kings(rules: Rules) -> str:
    if not rules.kings_compulsory:
        return "Only a king can start a corner. You may keep a king for later."
    cost = "" if rules.gentle else f" Keeping one back costs {counted(rules.withheld_king_chips, 'chip')}."
    when = "at once" if rules.draw == "end" else "in that turn"
    return (
        "Only a king can start a corner, and a king from your hand goes nowhere else. "
        f"Play a king that you were dealt in your first turn, and one that you draw {when}.{cost}"
    )


def _chips(rules: Rules) -> str:
    sentences = []
    if rules.chips:
        sentences.append(f"Before each round, share out {counted(rules.chips, 'chip')}.")
    if rules.ante_chips:
        sentences.append(f"Everyone starts by putting {counted(rules.ante_chips, 'chip')} in the pot.")
    if rules.gentle:
        return " ".join([*sentences, "Nobody is fined for a pass or a mistake."])
    if rules.pass_chips:
        sentences.append(f"A turn with no play costs {counted(rules.pass_chips, 'chip')}.")
    if rules.illegal_play_chips:
        sentences.append(f"A wrong card costs {counted(rules.illegal_play_chips, 'chip')}, even if you take it back.")
    return " ".join(sentences)


def _scoring(rules: Rules) -> str:
    return {
        "pot": "The others pay a chip for each card that they still hold. The winner takes the pot, a point a chip.",
        "values": (
            "The winner scores the cards that the others still hold: 1 for an ace, numbers as they are, "
            f"10 for a jack or a queen, and {rules.king_value} for a king."
        ),
        "penalty": f"The cards that you still hold count against you: {rules.king_value} for a king, 1 for any other.",
        "wins": "The winner of a round gets 1 point.",
    }[rules.scoring]


def _blocked(rules: Rules) -> str:
    lightest = "the fewest cards" if rules.scoring in ("pot", "wins") else "the hand that counts least"
    outcome = {
        "lowest": f"Whoever has {lightest} wins it.",
        "bonus": f"Whoever has {lightest} gets {counted(rules.blocked_bonus, 'point')}, and nothing else is scored.",
        "redeal": "Nobody scores: deal again.",
    }
    return f"If the stock is gone and everyone passes in a row, the round ends. {outcome[rules.blocked]}"


def _winning(rules: Rules) -> str:
    if rules.scoring == "wins":
        return f"The first to win {counted(rules.target, 'round')} wins the game."
    best = "lowest" if rules.scoring == "penalty" else "highest"
    return f"The game ends when someone reaches {counted(rules.target, 'point')}, and the {best} total wins."
