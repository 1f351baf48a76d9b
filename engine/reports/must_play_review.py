"""Under must_play: the turns that the later cards prove to have ended too soon."""

from collections.abc import Mapping, Sequence

from engine.cards import Card, card_symbol
from engine.piles import Pile
from engine.rules.round import Cards, MustPlayStep, Round, Verdict
from engine.rules.verdicts import judge_landing


def review(round_: Round, hands: Mapping[str, tuple[Card, ...]]) -> tuple[tuple[str, str], ...]:
    """A player and a sentence for each such turn. These are only notes, and cost nothing unless a foul is called."""
    if not round_.rules.must_play:
        return ()
    notes = []
    for player in round_.players:
        own_steps = [own_step for own_step in round_.must_play_steps if own_step.player == player]
        own_steps += [MustPlayStep(player, "card", card) for card in hands.get(player, ())]
        later = [own_step for own_step in own_steps if own_step.kind != "end"]
        turn = done = 0
        for own_step in own_steps:
            if own_step.kind != "end":
                done += 1
                continue
            turn += 1
            if kept := kept_cards(own_step.piles, later[done:]):
                cards = " or ".join(map(card_symbol, kept))
                notes.append((player, f"{player} ended turn {turn} holding {cards}, which fitted."))
    return tuple(notes)


def kept_cards(piles: Mapping[Pile, Cards], later: Sequence[MustPlayStep]) -> list[Card]:
    """Cards that fitted these piles, of which the player must have held at least one.

    That is proved once more such cards have come out of the hand than have been drawn since.
    """
    fitted, draws = [], 0
    for own_step in later:
        if own_step.kind == "draw":
            draws += 1
        elif own_step.card is not None and _fits(own_step.card, piles):
            fitted.append(own_step.card)
            if len(fitted) > draws:
                return fitted
    return []


def _fits(card: Card, piles: Mapping[Pile, Cards]) -> bool:
    # An emptied slot may be left empty, and a top card that nobody saw proves nothing.
    return any(
        (cards[-1] is not None if cards else pile.is_stall) and judge_landing(card, pile, cards) is Verdict.LEGAL
        for pile, cards in piles.items()
    )
