"""What people tell the referee about a round: corrected counts, fouls, leftover hands and endings."""

from collections.abc import Mapping

from engine.actions import (
    Blocked,
    Foul,
    Rescore,
    Result,
    SetHand,
    SetPile,
    SetPot,
    SetStock,
    SetTurn,
    Show,
    Waive,
    WentOut,
)
from engine.cards import DECK
from engine.errors import Refusal, quoted
from engine.events import Event, PenaltyEvent, UndoEvent
from engine.names import find_player
from engine.reports.receipt import make_receipt
from engine.rules.options import MAX_NUMBER
from engine.rules.round import Round, Score, Turn, left_of
from engine.rules.turns import fine

FOULS = ("illegal_play", "must_play", "withheld_king", "pass")


def set_pile(round_: Round, action: SetPile, events: list[Event]) -> Round:
    named = [card for card in action.cards if card is not None]
    _check_count(len(action.cards), "A pile")
    for card in named:
        if named.count(card) > 1:
            raise Refusal(f"{card} is named twice, and the pack has only one. Check the cards.")
        if any(card in hand for hand in round_.shown.values()):
            raise Refusal(f"{card} was shown in a hand, so it cannot be in a pile. Correct that hand first.")
    piles = {pile: tuple(card for card in cards if card not in named) for pile, cards in round_.piles.items()}
    piles[action.pile] = tuple(action.cards)
    added = sum(map(len, piles.values())) - sum(map(len, round_.piles.values()))
    on_table = frozenset(card for cards in piles.values() for card in cards)
    return round_._replace(piles=piles, on_table=on_table, undealt=round_.undealt - added)


def set_turn(round_: Round, action: SetTurn, events: list[Event]) -> Round:
    player, turn = find_player(action.player, round_.players), round_.turn
    if player == turn.player:
        return round_
    return round_._replace(
        turn=Turn(player, corrected=True),
        finished=round_.finished | {turn.player} if turn.played or turn.drawn else round_.finished,
        idle_turns=0,
    )


def set_hand(round_: Round, action: SetHand, events: list[Event]) -> Round:
    player, count = find_player(action.player, round_.players), action.count
    _check_count(count, "A hand")
    if count == 0 and round_.ending and player != round_.went_out:
        raise Refusal(f"The round is over, and {player} did not go out. Reopen it first, or give {player} a card.")
    round_ = round_._replace(
        hands={**round_.hands, player: count},
        undealt=round_.undealt + round_.hands[player] - count,
        shown={name: cards for name, cards in round_.shown.items() if name != player or len(cards) == count},
    )
    if count == 0:
        return round_._replace(ending="went_out", went_out=player)
    if player == round_.went_out:
        return round_._replace(ending=None, went_out=None, shown={}, counted_pot=None, stated=None)
    return round_


def set_stock(round_: Round, action: SetStock, events: list[Event]) -> Round:
    _check_count(action.count, "The stock")
    return round_._replace(undealt=action.count, stock_gone=action.count == 0)


def set_pot(round_: Round, action: SetPot, events: list[Event]) -> Round:
    if round_.rules.scoring != "pot":
        raise Refusal(f"The pot is not scored under scoring={round_.rules.scoring}, so it needs no count.")
    if action.count is not None and not 0 <= action.count <= MAX_NUMBER:
        raise Refusal(f"A pot cannot hold {action.count} chips. Count it again.")
    return round_._replace(counted_pot=action.count)


def went_out(round_: Round, action: WentOut, events: list[Event]) -> Round:
    return set_hand(round_, SetHand(action.player, 0), events)


def blocked(round_: Round, action: Blocked, events: list[Event]) -> Round:
    return round_._replace(ending="blocked")


def show(round_: Round, action: Show, events: list[Event]) -> Round:
    player, cards = find_player(action.player, round_.players), tuple(action.cards)
    if len(cards) != round_.hands[player]:
        raise Refusal(
            f"{player} holds {round_.hands[player]} by the referee's count, but shows {len(cards)}. "
            "Show the whole hand, or correct the hand count first."
        )
    holders = {card: name for name, hand in round_.shown.items() if name != player for card in hand}
    for card in cards:
        if card in round_.on_table:
            raise Refusal(f"{card} is on the table, so {player} cannot hold it. Check the card, or correct the pile.")
        if cards.count(card) > 1:
            raise Refusal(f"{card} is shown twice, and the pack has only one. Check the cards.")
        if card in holders:
            raise Refusal(f"{holders[card]} has shown {card} already. Correct that hand first, or check this one.")
    return round_._replace(shown={**round_.shown, player: cards})


def foul(round_: Round, action: Foul, events: list[Event]) -> Round:
    player, rules = find_player(action.player, round_.players), round_.rules
    match action.reason:
        case "illegal_play":
            return fine(round_, player, "illegal_play", rules.illegal_play_chips, "was called for a foul", events)
        case "must_play" if rules.must_play:
            return fine(round_, player, "illegal_play", rules.illegal_play_chips, "kept a card that fitted", events)
        case "pass":
            return fine(round_, player, "pass", rules.pass_chips, "passed", events)
        case "withheld_king" if rules.kings_compulsory:
            round_ = round_._replace(called_kings=(*round_.called_kings, player))
            return fine(round_, player, "withheld_king", rules.withheld_king_chips, "kept a king back", events)
        case "must_play" | "withheld_king":
            raise Refusal(f"Under these rules a player may keep such a card, so {action.reason} is no foul.")
    raise Refusal(f"There is no foul called {quoted(action.reason)}. Choose from {', '.join(FOULS)}.")


def waive(round_: Round, action: Waive, events: list[Event]) -> Round:
    player = find_player(action.player, round_.shares)
    receipt = make_receipt(round_)
    for charge in reversed(receipt.fines):
        named = (charge.player, charge.reason) == (player, action.reason) and action.nth in (None, charge.nth)
        if named and not charge.waived:
            if charge.chips and charge not in receipt.closing_fines:  # those go when the round is settled again
                events.append(UndoEvent(PenaltyEvent.of(charge)))
            return round_._replace(waived=round_.waived | {charge.key})
    raise Refusal(f"{player} has no such {quoted(action.reason)} penalty in this round. See the round's receipt.")


def state_result(round_: Round, action: Result | Rescore, events: list[Event]) -> Round:
    scoring = round_.rules.scoring
    given = {find_player(name, round_.players): points for name, points in action.points.items()}
    named = {find_player(name, round_.players) for name in action.winners}
    if not given and not named:
        raise Refusal("The result names nobody. Give a player's points, even if they are 0.")
    if len(given) < len(action.points):
        raise Refusal("A player is named twice in the result. Give each player's points once.")
    if not all(0 <= points <= MAX_NUMBER for points in given.values()):
        raise Refusal(f"A round's points run from 0 to {MAX_NUMBER}. Check the result.")
    points = {name: given.get(name, int(scoring == "wins" and name in named)) for name in round_.players}
    winners = tuple(name for name in round_.players if name in named)
    if isinstance(action, Rescore) and round_.ending != "result":
        by_the_rules = make_receipt(round_._replace(stated=None))
        if by_the_rules.settled and by_the_rules.points == points and winners in ((), by_the_rules.winners):
            return round_._replace(stated=None)  # so that the score goes on following the round's corrections
    if not winners and any(points.values()):
        winners = leaders(points, scoring)
    return round_._replace(ending=round_.ending or "result", stated=Score(winners, points))


def leaders(points: Mapping[str, int], scoring: str) -> tuple[str, ...]:
    best = min(points.values()) if scoring == "penalty" else max(points.values())
    return tuple(name for name in points if points[name] == best)


def drop_out(round_: Round, player: str) -> Round:
    """The player's cards go under the stock, and their purse waits for the next share-out."""
    return round_._replace(
        players=tuple(name for name in round_.players if name != player),
        hands={**round_.hands, player: 0},
        undealt=round_.stock + round_.hands[player],
        stock_gone=False,
        turn=Turn(left_of(player, round_.players)) if round_.turn.player == player else round_.turn,
        drawer=None if round_.drawer == player else round_.drawer,
        idle_turns=0,
    )


def _check_count(count: int, what: str) -> None:
    if not 0 <= count <= len(DECK):
        raise Refusal(f"{what} cannot hold {count} cards, since the pack has {len(DECK)}. Count it again.")
