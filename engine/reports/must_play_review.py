"""Under must_play: the turns that the later cards prove to have ended too soon."""

from collections.abc import Mapping, Sequence

from engine.cards import Card, card_symbol
from engine.piles import Pile
from engine.rules.round import Cards, Round, Trace, Verdict
from engine.rules.verdicts import judge_landing


def review(round_: Round, hands: Mapping[str, tuple[Card, ...]]) -> tuple[tuple[str, str], ...]:
    """Each proved turn, as its player and a sentence. These are noted, and cost nothing until a foul is called."""
    if not round_.rules.must_play:
        return ()
    notes = []
    for player in round_.players:
        trail = [trace for trace in round_.trail if trace.player == player]
        trail += [Trace(player, "card", card) for card in hands.get(player, ())]
        later = [trace for trace in trail if trace.kind != "end"]
        turn = done = 0
        for trace in trail:
            if trace.kind != "end":
                done += 1
                continue
            turn += 1
            if kept := kept_cards(trace.piles, later[done:]):
                cards = " or ".join(map(card_symbol, kept))
                notes.append((player, f"{player} ended turn {turn} holding {cards}, which fitted."))
    return tuple(notes)


def kept_cards(piles: Mapping[Pile, Cards], later: Sequence[Trace]) -> list[Card]:
    """The cards that fitted these piles, once more have come out than the draws since could explain."""
    fitted, draws = [], 0
    for trace in later:
        if trace.kind == "draw":
            draws += 1
        elif trace.card is not None and _fits(trace.card, piles):
            fitted.append(trace.card)
            if len(fitted) > draws:
                return fitted
    return []


def _fits(card: Card, piles: Mapping[Pile, Cards]) -> bool:
    # An emptied slot may be left empty, and a top card that nobody saw proves nothing.
    return any(
        (cards[-1] is not None if cards else pile.is_stall) and judge_landing(card, pile, cards) is Verdict.LEGAL
        for pile, cards in piles.items()
    )
