"""Judges a play or a move, and says why in simple words. A card that nobody saw never makes a play illegal."""

from engine.actions import Move, Play
from engine.cards import ACE, DECK, KING, RANKS, Card, card_symbol
from engine.errors import Refusal
from engine.piles import Pile, pile_name
from engine.rules.round import Cards, Round, Verdict

_RANK_WORDS = {ACE: "ace", 11: "jack", 12: "queen", KING: "king"}


def judge(round_: Round, action: Play | Move) -> Verdict:
    return _judge_play(round_, action) if isinstance(action, Play) else _judge_move(round_, action)


def judge_landing(card: Card | None, pile: Pile, cards: Cards) -> Verdict:
    """Whether `card` may lie on a pile that holds `cards`."""
    if card is None:
        return Verdict.LEGAL
    if not cards:
        return Verdict.KING_ONLY if pile.is_stall and card.rank != KING else Verdict.LEGAL
    top = cards[-1]
    if top is None:
        return Verdict.LEGAL
    if card.rank != top.rank - 1:
        return Verdict.WRONG_RANK
    return Verdict.WRONG_COLOUR if card.is_red == top.is_red else Verdict.LEGAL


def moved_cards(round_: Round, move: Move) -> Cards:
    cards = round_.piles[move.source]
    if move.source == move.target:
        raise Refusal(f"{move.source} cannot move onto itself. Name two different piles.")
    if not cards:
        raise Refusal(f"{move.source} is empty, so nothing can move from it. Name the pile that moved first.")
    if move.lowest is None:
        return cards
    if move.lowest not in cards:
        raise Refusal(f"{move.lowest} is not in {move.source}. Name the lowest of the cards that moved.")
    return cards[cards.index(move.lowest) :]


def is_tidying(round_: Round, move: Move) -> bool:
    """A slot's whole pile slid to an empty slot."""
    if move.source.is_stall or move.target.is_stall or round_.piles[move.target]:
        return False
    return move.lowest is None or move.lowest == round_.piles[move.source][0]


def must_draw_first(round_: Round) -> bool:
    return round_.rules.draw == "start" and not (round_.turn.drawn or round_.turn.corrected) and round_.stock > 0


def fitting_cards(round_: Round, pile: Pile) -> tuple[Card, ...]:
    """The cards not yet on the table that could go from a hand to this pile."""
    return tuple(
        card for card in DECK if card not in round_.on_table and _judge_card(round_, card, pile) is Verdict.LEGAL
    )


def hint(round_: Round, pile: Pile) -> str:
    """What the pile takes next: `a black 5`."""
    cards = round_.piles[pile]
    if not cards:
        if pile.is_stall:
            return "a king"
        return "any card but a king" if round_.rules.kings_compulsory else "any card"
    top = cards[-1]
    if top is None:
        return "one lower than its top card, in the other colour"
    if top.rank == ACE:
        return "nothing"
    return f"a {'black' if top.is_red else 'red'} {_RANK_WORDS.get(top.rank - 1, RANKS[top.rank - 2])}"


def explain_fault(round_: Round, verdict: Verdict, card: Card | None, pile: Pile) -> str:
    name = card_symbol(card)
    match verdict:
        case Verdict.ALREADY_PLAYED:
            return f"{name} is on the table already. Is there a card from another pack?"
        case Verdict.DRAW_FIRST:
            return "Take a card from the middle first. Then you can play."
        case Verdict.PILES_STAY if round_.rules.move_piles:
            return "A corner pile stays in its corner."
        case Verdict.PILES_STAY:
            return "In this game the piles stay where they are."
        case Verdict.PARTIAL_PILE:
            return "A pile moves all together. Take every card in it, or none."
        case Verdict.NO_TUCKING if round_.rules.tuck_under and not pile.is_stall:
            return f"{name} does not fit under that pile. That takes the next card up, in the other colour."
        case Verdict.NO_TUCKING:
            return f"Cards go on top of a pile, so {name} cannot be tucked underneath."
        case Verdict.KING_ONLY:
            return f"Only a king can start a corner, and {name} is not a king."
        case Verdict.KING_BELONGS_IN_STALL:
            return f"Kings go in the corners. Put {name} in an empty corner."
    top = round_.piles[pile][-1]
    if top is not None and top.rank == ACE:
        return f"Nothing goes on an ace, so {name} cannot go on {card_symbol(top)}."
    fault = "is the same colour as" if verdict is Verdict.WRONG_COLOUR else "is not one lower than"
    return f"{name} {fault} {card_symbol(top)}. The {pile_name(pile)} pile needs {hint(round_, pile)}."


def _judge_card(round_: Round, card: Card, pile: Pile) -> Verdict:
    cards = round_.piles[pile]
    if card.rank == KING and not cards and not pile.is_stall and round_.rules.kings_compulsory:
        return Verdict.KING_BELONGS_IN_STALL
    return judge_landing(card, pile, cards)


def _judge_play(round_: Round, play: Play) -> Verdict:
    if play.card is None:
        return Verdict.LEGAL
    if play.card in round_.on_table:
        return Verdict.ALREADY_PLAYED
    if must_draw_first(round_) and not play.drawn and play.by in (None, round_.turn.player):
        return Verdict.DRAW_FIRST
    if play.under and round_.piles[play.pile]:
        return _judge_tuck(round_, play.card, play.pile)
    return _judge_card(round_, play.card, play.pile)


def _judge_tuck(round_: Round, card: Card, pile: Pile) -> Verdict:
    fits = judge_landing(round_.piles[pile][0], pile, (card,)) is Verdict.LEGAL
    if pile.is_stall or not (round_.rules.tuck_under and fits):
        return Verdict.NO_TUCKING
    return Verdict.KING_BELONGS_IN_STALL if card.rank == KING and round_.rules.kings_compulsory else Verdict.LEGAL


def _judge_move(round_: Round, move: Move) -> Verdict:
    cards = moved_cards(round_, move)
    if is_tidying(round_, move):
        return Verdict.LEGAL
    if must_draw_first(round_):
        return Verdict.DRAW_FIRST
    if move.source.is_stall or not round_.rules.move_piles:
        return Verdict.PILES_STAY
    if len(cards) < len(round_.piles[move.source]):
        return Verdict.PARTIAL_PILE
    return judge_landing(cards[0], move.target, round_.piles[move.target])
