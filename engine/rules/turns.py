"""Play within a round. Each step takes a round, adds to a list of events, and returns the next round."""

from dataclasses import replace

from engine.actions import Action, Allow, Deal, Draw, End, Move, Play, TakeBack
from engine.cards import DECK, KING, Card, card_symbol
from engine.errors import Refusal
from engine.events import (
    ClearedEvent,
    DealEvent,
    DrawEvent,
    Event,
    IllegalEvent,
    MoveEvent,
    NoticeEvent,
    PenaltyEvent,
    PlayEvent,
)
from engine.names import find_player
from engine.piles import PILES, SLOTS, pile_name
from engine.rules.round import HAND_SIZE, Alarm, Fine, MustPlayStep, Round, Turn, Verdict, left_of
from engine.rules.verdicts import explain_fault, is_tidying, judge, moved_cards


def deal(round_: Round, action: Deal, events: list[Event]) -> Round:
    _check_deal(round_, action)
    dealt = action.piles
    events.append(DealEvent({pile: dealt[pile] for pile in PILES if pile in dealt}))
    return round_._replace(
        ante=round_.rules.ante_chips,
        hands=dict.fromkeys(round_.players, HAND_SIZE),
        piles={pile: (dealt[pile],) if pile in dealt else () for pile in PILES},
        on_table=frozenset(dealt.values()),
        undealt=len(DECK) - HAND_SIZE * len(round_.players) - len(dealt),
    )


def _check_deal(round_: Round, action: Deal) -> None:
    if any(slot not in action.piles for slot in SLOTS):
        raise Refusal("A deal puts a card in each of the four slots. Name them in the order N E S W.")
    cards = list(action.piles.values())
    kings_go_to_stalls = round_.rules.dealt_king == "stall"
    for pile, card in action.piles.items():
        if card is not None and cards.count(card) > 1:
            raise Refusal(f"{card} is dealt twice, and the pack has only one. Check the cards.")
        if card is None or action.stands:
            continue
        if pile.is_stall and card.rank != KING:
            raise Refusal(f"{card} cannot be dealt to the stall {pile}. Only a king goes there.")
        if pile.is_stall and not kings_go_to_stalls:
            raise Refusal(
                f"Under these rules a dealt king stays in its slot. Put {card} there, or set dealt_king: stall."
            )
        if not pile.is_stall and card.rank == KING and kings_go_to_stalls:
            raise Refusal(
                f"Under these rules a dealt king goes to a stall. Name the card dealt in its place, and add NE={card}."
            )


def actor(round_: Round, action: Action) -> str | None:
    """Whose play, move, draw or turn's end this would be."""
    turn = round_.turn
    if isinstance(action, Play):
        if action.by is not None:
            return find_player(action.by, round_.players)
        return round_.drawer if action.drawn else turn.player
    if isinstance(action, Draw) and turn.drawn and round_.stock:
        return left_of(turn.player, round_.players)
    if isinstance(action, Move | Draw | End):
        return turn.player
    if isinstance(action, Allow | TakeBack) and round_.alarm:
        return round_.alarm.player
    return None


def play(round_: Round, action: Play, events: list[Event]) -> Round:
    player = actor(round_, action)
    if action.drawn and action.card is not None and action.card.rank != KING:
        raise Refusal(f"Only a king is laid as it is drawn, and {action.card} is not one. Leave out 'drawn'.")
    if player is None:
        raise Refusal("Nobody has a card just drawn. Put a 'draw' before this, or leave out 'drawn'.")
    if action.by is not None:
        action = replace(action, by=player)
    if action.arm is not None and (arm := find_player(action.arm, round_.shares)) != player:
        text = f"{arm} laid {card_symbol(action.card)} in {player}'s turn, so it counts for {player}."
        events.append(NoticeEvent("out_of_turn", text, player=player, arm=arm))
    verdict = Verdict.LEGAL if action.stands else judge(round_, action)
    if verdict is Verdict.LEGAL:
        return _lay_card(round_, action, player, events)
    return _flag(round_, action, player, action.card, verdict, events)


def move(round_: Round, action: Move, events: list[Event]) -> Round:
    verdict = Verdict.LEGAL if action.stands else judge(round_, action)
    if verdict is Verdict.LEGAL:
        return _lay_pile(round_, action, round_.turn.player, events)
    return _flag(round_, action, round_.turn.player, moved_cards(round_, action)[0], verdict, events)


def draw(round_: Round, action: Draw, events: list[Event]) -> Round:
    if not round_.stock:
        return _end_turn(round_, events)
    if round_.turn.drawn:
        round_ = _end_turn(round_, events)
    turn = round_.turn
    events.append(DrawEvent(turn.player))
    round_ = round_._replace(
        turn=Turn(turn.player, drawn=True, played=turn.played),
        hands={**round_.hands, turn.player: round_.hands[turn.player] + 1},
        undealt=round_.undealt - 1,
        stock_gone=round_.undealt == 1,
        drawer=turn.player,
    )
    if round_.rules.draw == "end":
        round_ = _end_turn(round_, events)
    return _noted_for_must_play(round_, turn.player, "draw")


def end(round_: Round, action: End, events: list[Event]) -> Round:
    return _end_turn(round_, events)


def allow(round_: Round, action: Allow, events: list[Event]) -> Round:
    alarm = _open_alarm(round_, "let stand")
    round_ = clear_alarm(round_, events, stands=True)._replace(stood=round_.stood.plus(alarm))
    if isinstance(alarm.action, Play):
        return _lay_card(round_, alarm.action, alarm.player, events, foul=True)
    return _lay_pile(round_, alarm.action, alarm.player, events, foul=True)


def take_back(round_: Round, action: TakeBack, events: list[Event]) -> Round:
    _open_alarm(round_, "take back")
    return clear_alarm(round_, events)


def clear_alarm(round_: Round, events: list[Event], stands: bool = False) -> Round:
    if (alarm := round_.alarm) is None:
        return round_
    events.append(ClearedEvent(alarm.player, alarm.card, alarm.pile, stands))
    return round_._replace(alarm=None)


def fine(round_: Round, player: str, reason: str, chips: int, text: str, events: list[Event]) -> Round:
    nth = round_.tally.get((player, reason), 0) + 1
    charge = Fine(player, reason, nth, 0 if round_.is_gentle_to(player) else chips, text)
    if charge.chips:
        events.append(PenaltyEvent.of(charge))
    return round_._replace(
        fines=round_.fines.plus(charge),
        tally={**round_.tally, (player, reason): nth},
        # This number may have belonged to a waived fine for a king in a shown hand. The new fine is not waived.
        waived=round_.waived - {charge.key} if charge.key in round_.waived else round_.waived,
    )


def _open_alarm(round_: Round, verb: str) -> Alarm:
    if round_.alarm is None:
        raise Refusal(f"No illegal play is waiting, so there is nothing to {verb}. This goes straight after one.")
    return round_.alarm


def _flag(
    round_: Round, action: Play | Move, player: str, card: Card | None, verdict: Verdict, events: list[Event]
) -> Round:
    pile = action.pile if isinstance(action, Play) else action.target
    nth = round_.tally.get((player, "illegal_play"), 0) + 1
    alarm = Alarm(action, player, card, pile, verdict, explain_fault(round_, verdict, card, pile), nth)
    events.append(IllegalEvent(player, card, pile, verdict, alarm.text))
    text = f"tried {card_symbol(card)} on the {pile_name(pile)} pile"
    return fine(round_._replace(alarm=alarm), player, "illegal_play", round_.rules.illegal_play_chips, text, events)


def _lay_card(round_: Round, action: Play, player: str, events: list[Event], foul: bool = False) -> Round:
    card, pile, turn = action.card, action.pile, round_.turn
    events.append(PlayEvent(player, card, pile, foul))
    if player == turn.player and not turn.played:
        turn = turn._replace(played=True)
    held = round_.hands[player] - 1
    if card is not None and card in round_.on_table:
        round_ = _with_card_unknown(round_, card)
    round_ = round_._replace(
        piles={**round_.piles, pile: (card, *round_.piles[pile]) if action.under else (*round_.piles[pile], card)},
        on_table=round_.on_table | {card},
        hands={**round_.hands, player: held},
        turn=turn,
        idle_turns=round_.idle_turns if action.drawn else 0,
    )
    if action.drawn or (card is not None and card.rank == KING):
        round_ = _account_for_king(round_, action, player, events)
    if not held:
        round_ = round_._replace(ending="went_out", went_out=player)
    return _noted_for_must_play(round_, player, "card", card)


def _with_card_unknown(round_: Round, card: Card) -> Round:
    """The players say that this card has only now been laid, so the earlier one was misread and becomes unknown."""
    piles = {pile: tuple(None if other == card else other for other in cards) for pile, cards in round_.piles.items()}
    return round_._replace(piles=piles, on_table=round_.on_table | {None})


def _account_for_king(round_: Round, action: Play, player: str, events: list[Event]) -> Round:
    """Fine a king that is provably late, once."""
    king, rules = action.card, round_.rules
    if player == round_.drawer:
        return round_._replace(drawer=None)
    if action.drawn or king is None or not rules.kings_compulsory:
        return round_
    if player not in round_.finished or king in round_.fined_kings:
        return round_
    round_ = round_._replace(fined_kings=round_.fined_kings | {king})
    if player in round_.called_kings:
        called = list(round_.called_kings)
        called.remove(player)
        return round_._replace(called_kings=tuple(called))
    return fine(round_, player, "withheld_king", rules.withheld_king_chips, f"kept {card_symbol(king)} back", events)


def _lay_pile(round_: Round, action: Move, player: str, events: list[Event], foul: bool = False) -> Round:
    cards, piles = moved_cards(round_, action), round_.piles
    source, target = action.source, action.target
    events.append(MoveEvent(player, source, target, foul))
    return round_._replace(
        piles={**piles, source: piles[source][: -len(cards)], target: piles[target] + cards},
        turn=round_.turn if is_tidying(round_, action) else round_.turn._replace(played=True),
    )


def _end_turn(round_: Round, events: list[Event]) -> Round:
    turn, rules, stock = round_.turn, round_.rules, round_.stock
    if stock and not turn.drawn and not (turn.corrected and rules.draw == "start"):
        events.append(NoticeEvent("draw_forgotten", f"{turn.player} forgot to draw a card.", player=turn.player))
    if not turn.played and rules.pass_chips:
        round_ = fine(round_, turn.player, "pass", rules.pass_chips, "passed", events)
    idle_turns = 0 if stock or turn.drawn or turn.played else round_.idle_turns + 1
    following = left_of(turn.player, round_.players)
    return _noted_for_must_play(round_, turn.player, "end")._replace(
        turn=Turn(following),
        finished=round_.finished | {turn.player},
        drawer=None if rules.draw == "start" or round_.drawer == following else round_.drawer,
        idle_turns=idle_turns,
        ending="blocked" if idle_turns >= len(round_.players) else None,
    )


def _noted_for_must_play(round_: Round, player: str, kind: str, card: Card | None = None) -> Round:
    if not round_.rules.must_play:
        return round_
    return round_._replace(must_play_steps=round_.must_play_steps.plus(MustPlayStep(player, kind, card, round_.piles)))
