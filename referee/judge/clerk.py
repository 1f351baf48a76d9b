"""Puts plays, moves and reaches to the middle into the log, in the order in which they happened."""

import math
import statistics
from collections import deque
from collections.abc import Mapping

from engine.actions import Deal, End, Move, Play
from engine.cards import KING
from engine.log.log import Basis
from engine.piles import PILES, SLOTS, Pile
from referee.judge.book import Book
from referee.judge.explaining import Deed, Explanation, landing
from referee.judge.places import BLIND_SECONDS, Place
from referee.judge.proof import is_foul_proved
from referee.judge.remarks import Remarks
from referee.judge.rereading import Rereading
from referee.judge.seats import SAME_SEAT_DEGREES, Seats, degrees_apart
from referee.judge.stories import CLEAR_BACK, Blind, Laid, Reached, StockGone, TakenBack
from referee.judge.turns import Turns
from vision.observations import Observation, Reach, Touch

TYPED_SECONDS = 6.0  # a typed draw and a seen one this close together are the same draw
USUAL_STOP_SECONDS = 0.6
ONE_MOVEMENT_SECONDS = 0.8
MOST_REACHES = 12
FEW_CARDS = 4  # with more in the ledger, an empty-looking middle is the camera's mistake


class Clerk:
    def __init__(self, places: Mapping[Pile, Place]) -> None:
        self._places, self._turns, self._remarks = places, Turns(), Remarks()
        self._reaches: deque[Reach] = deque(maxlen=MOST_REACHES)
        self._stops = deque([USUAL_STOP_SECONDS], maxlen=MOST_REACHES)
        self._unread: dict[Pile, Touch] = {}
        self._typed_draw: tuple[str | None, float] = (None, -math.inf)
        self._in_view_at = self._reached_at = -math.inf
        self._missed_turns = self._stock_showed = self._has_reached = False

    @property
    def seats(self) -> Seats:
        return self._turns.seats

    @property
    def pace(self) -> float:
        """How long a hand at this table usually stops to lay one card."""
        return statistics.median(self._stops)

    @property
    def waiting_since(self) -> list[float]:
        """When the reaches that are not logged yet were reported."""
        return [self._reached_at] if self._reaches else []

    @property
    def has_seen_draw(self) -> bool:
        return any((reach.back or 0.0) >= CLEAR_BACK for reach in self._reaches)

    def start_round(self) -> None:
        """Reaches made since the last slot was dealt are the new round's."""
        dealt_at = max(min((s.since for s in self._places[slot].cards.values()), default=math.inf) for slot in SLOTS)
        self._reaches = deque((reach for reach in self._reaches if reach.t > dealt_at), MOST_REACHES)
        self._unread.clear()
        self._has_reached = False
        self._missed_turns = any(place.was_blind for place in self._places.values())

    def take_in(self, observation: Observation, book: Book) -> None:
        if 2 * len(observation.sightings) >= len(PILES):
            self._missed_turns |= observation.t - self._in_view_at > BLIND_SECONDS
            self._in_view_at = observation.t
        if not self._reaches:
            self._reached_at = observation.t
        for reach in observation.reaches:  # one hand may be reported as two, and nobody draws twice in a second
            if not self._reaches or abs(reach.t - self._reaches[-1].t) > ONE_MOVEMENT_SECONDS:
                self._reaches.append(reach)
            elif (reach.back or 0.0) > (self._reaches[-1].back or 0.0):
                self._reaches[-1] = reach
        self._remarks.picture(observation.faults, book)

    def note_typed_draw(self, player: str | None, t: float) -> None:
        self._typed_draw = player, t

    def note_legible(self, pile: Pile) -> None:
        place = self._places[pile]
        if not place.unreadable:
            place.murky = False
            self._unread.pop(pile, None)

    def note_puzzle(self, pile: Pile, book: Book) -> None:
        """The place shows something that no action explains. If a hand was there, a card went unread."""
        place = self._places[pile]
        if (
            place.touch
            and place.touch.seconds
            and pile not in self._unread
            and (place.cards or place.unreadable or pile.is_stall)
        ):
            place.murky, self._unread[pile] = True, place.touch
            self._remarks.unread(pile, book)
        elif place.was_blind:
            place.murky = True

    def log(self, story: Explanation, rereading: Rereading, observation: Observation, book: Book) -> None:
        if story.taken_back:
            self._turns.record(TakenBack(), book)
        for deed in self._in_order_of_time(story):
            touch, place = self._touch_of(deed, story), self._places[landing(deed.action)]
            self._unread.pop(landing(deed.action), None)
            if touch and touch.seconds and len(story.deeds) == 1:
                self._stops.append(touch.seconds)
            if touch:
                self._log_blind_spell(book)
            self._log_reaches(self._time_of(deed, touch, book) if touch else observation.t, book)
            if deed.legal:
                provable = self._draw_is_provable(book)
            else:
                provable = is_foul_proved(deed, story, book.game, place, rereading)
            self._log_deed(deed, touch, provable and touch is not None, book)
        if self._reaches or all(place.visible for place in self._places.values()):
            self._log_blind_spell(book)
        self._log_reaches(math.inf if book.game.turn else -math.inf, book)
        if self._stock_showed and observation.stock is False and book.game.stock <= FEW_CARDS:
            self._turns.record(StockGone(), book)
        self._stock_showed = observation.stock is True

    def _time_of(self, deed: Deed, touch: Touch, book: Book) -> float:
        """Someone who plays with one hand as they draw with the other means it in the order that the rules ask."""
        is_king = isinstance(deed.action, Play) and deed.action.card is not None and deed.action.card.rank == KING
        for reach in self._reaches:
            is_same_seat = reach.bearing is not None and any(
                degrees_apart(reach.bearing, bearing) < SAME_SEAT_DEGREES for bearing in _bearings(touch)
            )
            if is_same_seat and abs(reach.t - touch.t) < ONE_MOVEMENT_SECONDS and not is_king:
                return reach.t + (ONE_MOVEMENT_SECONDS if book.game.rules.draw == "start" else 0.0)
        return touch.t

    def _log_blind_spell(self, book: Book) -> None:
        if self._missed_turns:
            self._missed_turns, self._has_reached = False, True
            if book.game.turn and not book.game.alarm:
                self._turns.record(Blind(), book)

    def _draw_is_provable(self, book: Book) -> bool:
        """A play before the draw is certain only at a turn's known start, with no hand at the middle since."""
        last = book.steps[-1]
        is_start = isinstance(last.action, End) and last.basis is Basis.TOLD
        return is_start or (isinstance(last.action, Deal) and not self._has_reached and not self._missed_turns)

    def _log_reaches(self, until: float, book: Book) -> None:
        while self._reaches and self._reaches[0].t < until:
            reach, self._has_reached = self._reaches.popleft(), True
            self._log_unread_cards(reach.t, book)
            player, typed_at = self._typed_draw
            owner = None if reach.bearing is None else self.seats.owner(reach.bearing)
            if abs(reach.t - typed_at) <= TYPED_SECONDS and owner in (player, None):
                self._typed_draw = None, -math.inf
            else:
                self._turns.record(Reached(reach.bearing, reach.back, self._stock_showed), book)

    def _log_unread_cards(self, until: float, book: Book) -> None:
        """A card that could not be read still left somebody's hand, which counts once play goes on."""
        for pile, touch in list(self._unread.items()):
            if touch.t < until and book.game.turn:
                del self._unread[pile]
                self._turns.record(Laid(Play(None, pile), _bearings(touch), provable=False), book, Basis.INFERRED)

    def _log_deed(self, deed: Deed, touch: Touch | None, provable: bool, book: Book) -> None:
        action, place = deed.action, self._places[landing(deed.action)]
        self._log_unread_cards(touch.t if touch else math.inf, book)
        known = {step.id for step in book.steps[-2 * len(PILES) :]}
        basis = Basis.INFERRED if deed.hidden else Basis.SEEN
        if not self._turns.record(Laid(action, _bearings(touch), provable), book, basis):
            return
        if isinstance(action, Move):
            self._places[action.source].murky = False
        if not deed.legal and not provable and not place.murky:
            self._remarks.caught_up(landing(action), book)
        place.murky = False
        added = [step for step in book.steps[-len(PILES) :] if step.id not in known]
        self._remarks.turn(self._turns.stray, self.seats, added, book)

    def _touch_of(self, deed: Deed, story: Explanation) -> Touch | None:
        """Of several deeds at one pile, the first belongs to the first hand there and the rest to the last."""
        action, pile = deed.action, landing(deed.action)
        shown = self._places[pile].cards.get(action.card) if isinstance(action, Play) and action.card else None
        if (touch := shown.touch if shown else self._places[pile].touch) is None:
            return None
        first, *later = (other for other in story.deeds if landing(other.action) == pile)
        if deed is not first:
            return Touch(touch.t, touch.bearing, touch.seconds)
        return Touch(touch.t - touch.seconds, None if later else touch.bearing, touch.seconds, first=touch.first)

    def _in_order_of_time(self, story: Explanation) -> list[Deed]:
        """Earliest first, as far as deeds that share a pile allow."""
        waiting, ordered = list(story.deeds), []
        while waiting:
            free = [
                deed for at, deed in enumerate(waiting) if all(deed.piles.isdisjoint(d.piles) for d in waiting[:at])
            ]
            ordered.append(min(free, key=lambda deed: touch.t if (touch := self._touch_of(deed, story)) else -math.inf))
            waiting.remove(ordered[-1])
        return ordered


def _bearings(touch: Touch | None) -> tuple[float, ...]:
    return tuple(bearing for bearing in (touch.bearing, touch.first) if bearing is not None) if touch else ()
