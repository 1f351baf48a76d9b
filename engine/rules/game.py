"""A game at one moment. It never changes: applying an action gives the next one."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import Any

from engine import actions
from engine.actions import Action, Deal, Move, Play, Result
from engine.cards import Card
from engine.errors import Refusal
from engine.events import Event, EventJson, StandingEvent
from engine.names import check_players, known_spelling
from engine.piles import Pile
from engine.reports.receipt import Receipt, make_receipt
from engine.rules import corrections, match, turns, verdicts
from engine.rules.options import PRESETS, Rules
from engine.rules.round import Alarm, Cards, Round, Score, Verdict, undealt_round

MAX_AMENDMENTS = 1000  # corrections in one round, capped because each may work out the whole receipt again
_RoundStep = Callable[[Round, Any, list[Event]], Round]
_ANSWERS: Mapping[type, _RoundStep] = {actions.Allow: turns.allow, actions.TakeBack: turns.take_back}
# Any of these shows that a flagged card is no longer on its pile.
_PLAYING_ON: Mapping[type, _RoundStep] = {
    Play: turns.play,
    Move: turns.move,
    actions.Draw: turns.draw,
    actions.End: turns.end,
    actions.Blocked: corrections.blocked,
    actions.WentOut: corrections.went_out,
    actions.SetTurn: corrections.set_turn,
}
_AMENDING: Mapping[type, _RoundStep] = {
    actions.SetPile: corrections.set_pile,
    actions.SetHand: corrections.set_hand,
    actions.SetStock: corrections.set_stock,
    actions.Foul: corrections.foul,
    actions.Waive: corrections.waive,
    actions.Show: corrections.show,
    actions.SetPot: corrections.set_pot,
    actions.Rescore: corrections.state_result,
}
_SEATING: Mapping[type, Callable[[match.Match, Round, Any, list[Event]], tuple[match.Match, Round]]] = {
    actions.SetRules: match.set_rules,
    actions.Join: match.join,
    actions.Leave: match.leave,
    actions.SetGentle: match.set_gentle,
}
ENDS_ALARM = (*_ANSWERS, *_PLAYING_ON, Deal, Result, actions.SetPile)


class Phase(StrEnum):
    WAITING_FOR_DEAL = "waiting_for_deal"  # the first one
    PLAYING = "playing"
    WAITING_FOR_HANDS = "waiting_for_hands"
    SETTLED = "settled"
    OVER = "over"


class Game:
    """Players are named clockwise from the one who plays first. Between rounds the last one shows as it was settled."""

    __slots__ = ("_match", "_round")

    def __init__(self, players: Iterable[str], rules: Rules = PRESETS["boxed"]) -> None:
        names = check_players(players)
        self._match = match.Match(names, rules, dict.fromkeys(names, 0))
        self._round = undealt_round(0, rules, names, names[-1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self._match, self._round) == (other._match, other._round)

    def __repr__(self) -> str:
        return f"<Game {self.standing()}>"

    def apply(self, action: Action) -> tuple["Game", list[EventJson]]:
        """`advance` for users of the library, who get each event as a plain dictionary."""
        game, events = self.advance(action)
        return game, [event.to_json() for event in events]

    def advance(self, action: Action) -> tuple["Game", list[Event]]:
        """The next game, and what to announce. Raises `Refusal` if the action means nothing here."""
        events: list[Event] = []
        state, round_ = self._match, self._round
        kind = type(action)
        if kind in _PLAYING_ON:
            round_ = _PLAYING_ON[kind](turns.clear_alarm(self._in_play(), events), action, events)
        elif kind in _ANSWERS:
            round_ = _ANSWERS[kind](round_, action, events)
        elif kind in _AMENDING:
            round_ = self._amended(action, events)
        elif isinstance(action, Deal):
            state, round_ = match.start_round(state, round_, action.dealer, events)
            round_ = turns.deal(round_, action, events)
        elif isinstance(action, Result):
            if not match.is_open(state, round_):
                state, round_ = match.start_round(state, round_, None, events)
            round_ = corrections.state_result(round_, action, events)
        else:
            state, round_ = _SEATING[kind](state, round_, action, events)
            if not round_.number:
                round_ = undealt_round(0, state.rules, state.players, state.players[-1])
        if (round_.ending or state.receipt) and kind not in _SEATING:
            round_ = turns.clear_alarm(round_, events)
            state = match.settle(state, round_, events)
        game = Game.__new__(Game)
        game._match, game._round = state, round_
        return game, events

    def verdict(self, action: Play | Move) -> Verdict:
        """Judge a play or a move without making it."""
        return verdicts.judge(self._in_play(), action)

    def actor(self, action: Action) -> str | None:
        """Whose play, move, draw or turn's end that would be, or who would deal."""
        if isinstance(action, Deal):
            return action.dealer or self.next_dealer
        return turns.actor(self._round, action) if self.turn else None

    def fits(self, pile: Pile) -> tuple[Card, ...]:
        """The cards, not yet on the table, that could go from a hand to that pile."""
        return verdicts.fitting_cards(self._round, pile)

    def hint(self, pile: Pile) -> str:
        """What that pile takes next, in words: `a black 5`."""
        return verdicts.hint(self._round, pile)

    def spelling(self, name: str) -> str:
        """How this game first spelt that name, if it has met it."""
        return known_spelling(name, self._match.banked)

    def standing(self) -> EventJson:
        return self.standing_event().to_json()

    def standing_event(self) -> StandingEvent:
        receipt = self.receipt or make_receipt(self._round)
        return StandingEvent(
            scores=self.scores,
            chips={**dict.fromkeys(self.players, 0), **receipt.purses},
            hands={name: self._round.hands.get(name, 0) for name in self.players},
            pot=receipt.pot,
            stock=self.stock,
            piles=self.piles,
            turn=self.turn,
        )

    @property
    def phase(self) -> Phase:
        if not self._round.number:
            return Phase.WAITING_FOR_DEAL
        if self._match.receipt is None:
            return Phase.PLAYING
        if not self._match.receipt.settled:
            return Phase.WAITING_FOR_HANDS
        return Phase.OVER if self._match.winners else Phase.SETTLED

    @property
    def players(self) -> tuple[str, ...]:
        return self._match.players

    @property
    def round_players(self) -> tuple[str, ...]:
        """Those who take turns in this round: no latecomer, and nobody who left during it."""
        return self._round.players

    @property
    def rules(self) -> Rules:
        return self._match.rules

    @property
    def gentle_players(self) -> frozenset[str]:
        """Those who play gently even where the rules are not gentle for all."""
        return self._match.gentle

    @property
    def is_gentle(self) -> bool:
        """Whether the player of the moment plays gently: the one whose card is flagged, or else whose turn it is."""
        return self.rules.gentle or (self.alarm.player if self.alarm else self.turn) in self._match.gentle

    @property
    def round_number(self) -> int:
        """Counts every deal, void ones too; 0 before the first."""
        return self._round.number

    @property
    def next_dealer(self) -> str:
        return match.next_dealer(self._match, self._round)

    @property
    def piles(self) -> Mapping[Pile, Cards]:
        """All eight, each from the bottom. None is a card that nobody saw."""
        return self._round.piles

    @property
    def hands(self) -> Mapping[str, int]:
        return self._round.hands

    @property
    def stock(self) -> int:
        return self._round.stock

    @property
    def turn(self) -> str | None:
        return self._round.turn.player if self._round.number and not self._round.ending else None

    @property
    def has_drawn(self) -> bool:
        return self._round.turn.drawn

    @property
    def must_draw_first(self) -> bool:
        return self.turn is not None and verdicts.must_draw_first(self._round)

    @property
    def has_played(self) -> bool:
        return self._round.turn.played

    @property
    def drawer(self) -> str | None:
        """Who may still lay a king as the card just drawn."""
        return self._round.drawer if self.turn else None

    @property
    def alarm(self) -> Alarm | None:
        return self._round.alarm

    @property
    def scores(self) -> dict[str, int]:
        totals = match.totals(self._match)
        return {name: totals[name] for name in self.players}

    @property
    def totals(self) -> dict[str, int]:
        """Of everyone who has had a seat, those who left too, in order of arrival."""
        return match.totals(self._match)

    @property
    def outcome(self) -> Score:
        """What the history keeps: the last win, even one under an earlier scoring, or else the totals so far."""
        now = Score(self.winners, match.totals_of_players(self._match))
        return now if self.winners else self._match.earlier_win or now

    @property
    def winners(self) -> tuple[str, ...]:
        """Of the whole game, once it is over."""
        return self._match.winners

    @property
    def receipt(self) -> Receipt | None:
        """The latest round's receipt, finished or not."""
        return self._match.receipt or (make_receipt(self._round) if self._round.number else None)

    @property
    def receipts(self) -> tuple[Receipt, ...]:
        """Every round's receipt, in order."""
        latest = self.receipt
        return (*self._match.past, latest) if latest else ()

    def _in_play(self) -> Round:
        if not self._round.number:
            raise Refusal("No round has been dealt yet. Start with the deal, such as: deal 7H 9S 2C 4D.")
        if self._round.ending:
            out = self._round.went_out
            raise Refusal(
                f"The round is over: {f'{out} went out' if out else 'it has ended with no hand empty'}. "
                "Deal the next one, or correct what ended it."
            )
        return self._round

    def _amended(self, action: Action, events: list[Event]) -> Round:
        round_ = self._round if self._round.number else self._in_play()
        if isinstance(action, actions.Show | actions.SetPot | actions.Rescore) and not round_.ending:
            raise Refusal("The round is still being played. Hands, the pot and the score come after its last play.")
        if round_.amendments >= MAX_AMENDMENTS:
            raise Refusal(f"A round takes at most {MAX_AMENDMENTS} corrections. Enter its result, or deal again.")
        if isinstance(action, actions.SetPile):
            round_ = turns.clear_alarm(round_, events)
        amended = _AMENDING[type(action)](round_._replace(amendments=round_.amendments + 1), action, events)
        if round_.ending and not amended.ending and (self.rules != round_.rules or {*round_.players} - {*self.players}):
            raise Refusal("The rules or the players have changed since that round. Go back into it to play on.")
        return amended
