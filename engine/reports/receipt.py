"""The ledger and the scoring: where each chip of a round went, and why each point was given."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.cards import DECK, KING, Card, card_symbol
from engine.events import Event, NoticeEvent, PenaltyEvent, RoundEvent
from engine.piles import pile_name
from engine.reports.must_play_review import review
from engine.rules.options import Rules
from engine.rules.round import Fine, Round, Score

COURT_VALUE = 10
Hands = Mapping[str, tuple[Card, ...]]


class Receipt(NamedTuple):
    """A round's chips and points. A purse is its share, less the ante and the fines not waived, plus its takings."""

    number: int
    rules: Rules
    dealer: str
    ending: str | None  # went_out, blocked, result, void, or None while it is played
    settled: bool
    shares: Mapping[str, int]
    ante: int
    fines: tuple[Fine, ...]
    closing_fines: tuple[Fine, ...]  # those of `fines` that the round's end brought
    takings: Mapping[str, int]
    purses: Mapping[str, int]
    pot: int  # what is in it now
    ledger_pot: int  # what was paid into it
    counted_pot: int | None
    cards_left: Mapping[str, int]
    hands: Hands  # those shown or deduced
    deduced: str | None
    waiting_for: tuple[str, ...]  # whose hands the score needs
    winners: tuple[str, ...]
    points: Mapping[str, int]
    overruled: Mapping[str, int] | None  # the points by the rules, where the table has entered others
    reasons: Mapping[str, str]  # a sentence for each player's points
    review: tuple[tuple[str, str], ...]  # must_play notes: a player and a sentence


def card_value(card: Card, rules: Rules) -> int:
    if card.rank == KING:
        return rules.king_value
    return 1 if rules.scoring == "penalty" else min(card.rank, COURT_VALUE)


def make_receipt(round_: Round) -> Receipt:
    hands, deduced = _known_hands(round_)
    unknown = tuple(name for name in round_.players if name not in hands)
    waiting_for = unknown if _needs_hands(round_) and not round_.stated else ()
    settled = round_.ending is not None and not waiting_for
    scorable = settled and round_.ending != "result" and not (_needs_hands(round_) and unknown)
    winners = _winners(round_, hands) if scorable else ()
    takers = winners if round_.rules.scoring == "pot" and not _blocked_as(round_, "bonus") else ()
    closing = (*_shown_kings(round_, hands), *(_cards_left(round_, takers) if takers else ()))
    if round_.ending == "result" and round_.stated and round_.rules.scoring == "pot":
        takers = round_.stated.winners  # the hands are not known, so nobody pays for cards
    fines = (*_fines_in_play(round_), *closing)
    fines = tuple(fine._replace(waived=True) if fine.key in round_.waived else fine for fine in fines)
    purses = {name: share - round_.ante for name, share in round_.shares.items()}
    for fine in fines:
        purses[fine.player] -= 0 if fine.waived else fine.chips
    ledger_pot = round_.rules.chips - sum(purses.values())
    takings = {name: ledger_pot // len(takers) for name in takers}
    scores = _points(round_, winners, hands, ledger_pot) if winners else {}
    points = {name: scores[name][0] if name in scores else 0 for name in round_.players}
    reasons = {name: reason for name, (_, reason) in scores.items()}
    overruled = points if round_.stated and scorable and points != round_.stated.points else None
    if round_.stated:
        winners, points = round_.stated.winners, dict(round_.stated.points)
        reasons = {name: "The table entered this score." for name in points if points[name]}
    return Receipt(
        number=round_.number,
        rules=round_.rules,
        dealer=round_.dealer,
        ending=round_.ending,
        settled=settled,
        shares=round_.shares,
        ante=round_.ante,
        fines=fines,
        closing_fines=fines[len(fines) - len(closing) :],
        takings=takings,
        purses={name: chips + takings.get(name, 0) for name, chips in purses.items()},
        pot=ledger_pot - sum(takings.values()),
        ledger_pot=ledger_pot,
        counted_pot=round_.counted_pot,
        cards_left={name: round_.hands[name] for name in round_.players},
        hands={name: cards for name, cards in hands.items() if cards},
        deduced=deduced,
        waiting_for=waiting_for,
        winners=winners,
        points=points,
        overruled=overruled,
        reasons=reasons,
        review=review(round_, hands) if round_.ending else (),
    )


def closing_events(receipt: Receipt) -> list[Event]:
    """What the round's end adds to the events of its play."""
    events: list[Event] = [PenaltyEvent.of(fine) for fine in receipt.closing_fines if fine.chips and not fine.waived]
    events += [NoticeEvent("must_play", text, player=player) for player, text in receipt.review]
    if receipt.settled:
        events.append(RoundEvent(receipt.winners, receipt.points))
    return events


def score_of(receipt: Receipt | None) -> Score | None:
    return Score(receipt.winners, receipt.points) if receipt and receipt.settled else None


def _fines_in_play(round_: Round) -> list[Fine]:
    stood = {
        (alarm.player, "illegal_play", alarm.nth): (
            f"put {card_symbol(alarm.card)} on the {pile_name(alarm.pile)} pile, a foul that was let stand"
        )
        for alarm in round_.stood
    }
    return [fine._replace(text=stood[fine.key]) if fine.key in stood else fine for fine in round_.fines]


def _blocked_as(round_: Round, option: str) -> bool:
    return round_.ending == "blocked" and round_.rules.blocked == option


def _needs_hands(round_: Round) -> bool:
    played_out = round_.ending in ("went_out", "blocked") and not _blocked_as(round_, "redeal")
    return played_out and round_.rules.scoring in ("values", "penalty")


def _known_hands(round_: Round) -> tuple[Hands, str | None]:
    """The hands shown, and the last one too if it can only be the cards that are nowhere else."""
    hands = {
        name: round_.shown.get(name, ()) for name in round_.players if name in round_.shown or not round_.hands[name]
    }
    unknown = [name for name in round_.players if name not in hands]
    # Where the score needs no hands and nobody has shown one, nobody's cards are looked into.
    if len(unknown) != 1 or round_.stock or not (_needs_hands(round_) or any(hands.values())):
        return hands, None
    placed = round_.on_table.union(*hands.values())
    rest = tuple(card for card in DECK if card not in placed)
    if None in placed or len(rest) != round_.hands[unknown[0]]:
        return hands, None
    return {**hands, unknown[0]: rest}, unknown[0]


def _weight(round_: Round, hands: Hands, player: str) -> int:
    if _needs_hands(round_):
        return sum(card_value(card, round_.rules) for card in hands[player])
    return round_.hands[player]


def _winners(round_: Round, hands: Hands) -> tuple[str, ...]:
    if round_.went_out is not None:
        return (round_.went_out,)
    if _blocked_as(round_, "redeal"):
        return ()
    weights = {name: _weight(round_, hands, name) for name in round_.players}
    return tuple(name for name, weight in weights.items() if weight == min(weights.values()))


def _shown_kings(round_: Round, hands: Hands) -> list[Fine]:
    rules, fines = round_.rules, []
    for name in round_.players:
        if not rules.kings_compulsory or name not in round_.finished:
            continue
        kings = sorted(card for card in hands.get(name, ()) if card.rank == KING and card not in round_.fined_kings)
        first = round_.tally.get((name, "withheld_king"), 0) + 1
        for nth, king in enumerate(kings[round_.called_kings.count(name) :], first):
            chips = 0 if round_.is_gentle_to(name) else rules.withheld_king_chips
            fines.append(Fine(name, "withheld_king", nth, chips, f"still held {card_symbol(king)}"))
    return fines


def _cards_left(round_: Round, winners: tuple[str, ...]) -> list[Fine]:
    return [
        Fine(name, "cards_left", 1, count, f"had {counted(count, 'card')} left")
        for name in round_.players
        if name not in winners and (count := round_.hands[name])
    ]


def _points(round_: Round, winners: tuple[str, ...], hands: Hands, pot: int) -> dict[str, tuple[int, str]]:
    """The points of each player who scores, with the reason."""
    rules = round_.rules
    if rules.scoring == "penalty":
        return {
            name: (_weight(round_, hands, name), f"Still held {_priced(hands[name], rules)}.")
            for name in hands
            if hands[name]
        }
    if rules.scoring == "wins":
        return dict.fromkeys(winners, (1, "One point for winning the round."))
    if _blocked_as(round_, "bonus"):
        return dict.fromkeys(winners, (rules.blocked_bonus, "The bonus for the lightest hand in a blocked round."))
    if rules.scoring == "values":
        losers = [name for name in round_.players if name not in winners]
        total = sum(_weight(round_, hands, name) for name in losers)
        reason = "; ".join(f"{name} held {_priced(hands[name], rules)}" for name in losers) or "Everyone tied"
    elif round_.counted_pot is None:
        total, reason = pot, f"A point a chip: the pot held {counted(pot, 'chip')}"
    else:
        total, reason = round_.counted_pot, f"A point a chip: {round_.counted_pot} counted, {pot} in the ledger"
    split = f", shared between {len(winners)} winners" if len(winners) > 1 else ""
    return dict.fromkeys(winners, (total // len(winners), f"{reason}{split}."))


def _priced(cards: tuple[Card, ...], rules: Rules) -> str:
    return ", ".join(f"{card_symbol(card)} ({card_value(card, rules)})" for card in cards)


def counted(number: int, noun: str) -> str:
    """`1 chip`, `3 chips`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
