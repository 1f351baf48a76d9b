"""Follows one game: finds each deal, hands the round to a `RoundJudge`, and sees to the time between rounds."""

import math
from collections import deque
from collections.abc import Sequence

from engine.cards import Card
from engine.log.entries import Basis
from engine.piles import PILES, SLOTS, Pile
from engine.rules.game import Phase
from referee.judge import deals
from referee.judge.book import Book, appended
from referee.judge.deciding import questions
from referee.judge.deciding.asking import Asking
from referee.judge.deciding.once import Once
from referee.judge.ending import BARE_SECONDS, Ending
from referee.judge.explaining import seats
from referee.judge.explaining.accounts import Account
from referee.judge.explaining.evidence import Evidence, PileSeen, Witness
from referee.judge.round_judge import DOUBT_SECONDS, RoundJudge
from vision.observations import Observation, Visit

NO_STOCK_SECONDS = 6.0
MOST_EARLY_EVIDENCE = 40
NO_ACCUSING = ("no_colour", "falling_behind")  # faults under which a wrong card may be the camera's own mistake
NOT_A_DEAL = "These cards are not a fresh deal. Gather them, and deal to start the round."
NO_STOCK = "I cannot see the stock, so I go by whose arm it is. Lay the stock face down where the camera can see it."


class Judge:
    def __init__(self) -> None:
        self._witness = Witness()
        self._ending: Ending | None = None
        self._seats: seats.Seats = {}
        self._since: dict[tuple[Pile, Card], float] = {}  # when each card that shows was first seen in its pile
        self._early: deque[Evidence] = deque(maxlen=MOST_EARLY_EVIDENCE)  # seen before the deal was logged
        self._dealt_at = self._seen_at = self._t = -math.inf
        self._once, self._asking = Once(), Asking()
        self._faults: set[str] = set()
        self._has_looked = self._fell_behind = False

    @property
    def _round(self) -> RoundJudge | None:
        return self._ending.round if self._ending else None

    @property
    def _is_gathered(self) -> bool:
        return self._ending is not None and self._ending.gathered_at is not None

    @property
    def accounts(self) -> Sequence[Account]:
        return self._round.accounts if self._round else ()

    def seat_bearings(self, players: tuple[str, ...]) -> dict[str, float]:
        return seats.bearings(self._round.best.seats if self._round else self._seats, players)

    def place_seat(self, player: str, bearing: float) -> None:
        """A person says where this player sits."""
        self._seats = seats.placed(self._seats, player, bearing)
        if self._round:
            self._round.place_seat(player, bearing)

    def read_table_again(self) -> None:
        """Take the piles as they lie, whatever was made of them before."""
        if self._round:
            self._round.forget_corrections()
            self._round.weigh((piece, None) for piece in self._witness.afresh(self._t, True, self._witness.views))

    def observe(self, observation: Observation, book: Book) -> None:
        self._t = self._seen_at = t = observation.t
        self._follow_log(book)
        self._say_faults(observation, book)
        pieces = self._witness.take_in(observation)
        views = self._witness.views
        self._since = {
            (pile, seen.card): self._since.get((pile, seen.card), view.t)
            for pile, view in views.items()
            for seen in view.cards
        }
        if self._round and not self._has_looked and len(views) == len(PILES):  # the referee was off for a while
            self._has_looked, pieces = True, [(piece, None) for piece in self._witness.afresh(t, True, views)]
        elif not self._has_looked and self._round:
            pieces = []
        if self._ending:
            self._watch_gathering(self._ending, book)
        if self._round and not self._is_gathered:
            self._round.weigh(pieces)
            self._round.weigh_what_lasts(t)
        self._early.extend(piece for piece, _ in pieces)
        self._look_for_deal(book)
        self._make_calls(book)
        if ending := self._ending:
            ending.round.remark_on_undone(book, t)
            if ending.is_playing(book) and not self._is_gathered:
                self._say_if_no_stock(ending.round.best, book)
            ending.watch(observation, book)
        self._ask(book)

    def review(self, book: Book) -> None:
        """Make the calls that are due. Call this also after a person has changed the log or answered a question."""
        self._make_calls(book)
        self._ask(book)

    def finish(self, book: Book) -> None:
        """The camera has ended, so there is no point in waiting for more evidence."""
        for _ in range(len(book.game.players) + 1):  # each hand may need a question
            self._t += DOUBT_SECONDS
            if self._ending:
                self._ending.finish(book, self._seen_at)
            self.review(book)

    def _make_calls(self, book: Book) -> None:
        self._follow_log(book)
        if self._round:
            self._round.is_picture_at_fault = not self._faults.isdisjoint(NO_ACCUSING)
            self._round.make_calls(book, self._t)

    def _ask(self, book: Book) -> None:
        behind = [questions.missed_plays()] if self._fell_behind else []
        if (ending := self._ending) is None:
            return self._asking.put((), behind, book)
        judge = ending.round
        self._asking.put([*judge.crowning.due, *ending.doubts(book)], [*behind, *judge.doubts], book)
        is_answered = any(self._asking.is_closed(doubt.key, book) for doubt in judge.crowning.due)
        if book.revision != judge.revision or is_answered:
            judge.heed_people(book, self._t)  # where nobody is there to ask, the best guess came back at once
            judge.make_calls(book, self._t, may_accuse=False)

    def _follow_log(self, book: Book) -> None:
        number = book.game.round_number
        if self._round and self._round.number == number:
            self._round.heed_people(book, self._t)
        elif number:
            self._start_round(book, self._t)
        else:
            self._ending = None

    def _start_round(
        self, book: Book, t: float, dealers_arm: Visit | None = None, came_late: bool = False
    ) -> RoundJudge:
        known = (
            {**self._round.best.seats, **{n: s for n, s in self._seats.items() if n not in self._round.best.seats}}
            if self._round
            else self._seats
        )
        round_judge = RoundJudge(
            book,
            self._witness,
            self._asking,
            {name: seat for name, seat in known.items() if name in book.game.players},
            t,
            dealers_arm,
            came_late,
        )
        self._dealt_at, self._once, self._fell_behind = t, Once(), False
        self._ending = Ending(round_judge, self._witness, self._asking)
        self._witness.start_round()
        self._asking.start_round()
        return round_judge

    def _say_faults(self, observation: Observation, book: Book) -> None:
        for fault in observation.faults:
            if fault.reason not in self._faults:
                book.notice(fault.reason, fault.text)
        self._faults = {fault.reason for fault in observation.faults}
        self._fell_behind |= "falling_behind" in self._faults

    def _watch_gathering(self, ending: Ending, book: Book) -> None:
        views, piles = self._witness.views, book.game.piles
        if deals.is_gathered(piles, views):
            ending.gathered_at = self._t if ending.gathered_at is None else ending.gathered_at
        elif self._is_gathered and deals.tops_gone(piles, views) < 2 and not deals.is_replaced(piles, views):
            ending.play_goes_on()
            ending.round.weigh((piece, None) for piece in self._witness.afresh(self._t, True, views))

    def _look_for_deal(self, book: Book) -> None:
        game, views, t = book.game, self._witness.views, self._t
        is_cleared = self._is_gathered
        if game.phase is Phase.OVER or not (
            is_cleared or not game.round_number or deals.is_replaced(game.piles, views)
        ):
            return
        found = deals.find_deal(game, views, self._since, t)
        if found is None:
            is_stale = (
                len({pile for pile, _ in self._since}) > len(SLOTS) and t - max(self._since.values()) > BARE_SECONDS
            )
            if is_stale and not game.round_number and self._once.is_first("not_a_deal"):
                book.notice("not_a_deal", NOT_A_DEAL)
            return
        if game.round_number and deals.is_last_round(found.deal, game.piles, views, is_cleared and game.turn is None):
            return
        if self._ending:
            self._ending.end_unseen(book, t)
        if book.game.phase is Phase.OVER or not appended(book, found.deal, Basis.SEEN):
            return
        round_judge, self._has_looked = self._start_round(book, found.t, found.arm, found.has_early_plays), True
        if found.has_early_plays:
            self._witness.note_blind(found.t)
        # The table as it was when the deal was complete, and then all that has been seen since.
        later = [piece for piece in self._early if (piece.view.t if isinstance(piece, PileSeen) else piece.t) > found.t]
        first = {
            piece.view.pile: piece.view
            for piece in self._early
            if isinstance(piece, PileSeen) and piece.view.clear and piece.view.t <= found.t
        }
        pieces = self._witness.afresh(found.t, True, first) if found.has_early_plays else []
        round_judge.weigh(
            (piece, None) for piece in (*pieces, *(piece._replace(t=max(piece.t, found.t + 0.01)) for piece in later))
        )

    def _say_if_no_stock(self, best: Account, book: Book) -> None:
        is_due = book.game.stock and self._t - self._dealt_at > NO_STOCK_SECONDS
        if is_due and (self._witness.has_no_stock or best.is_stock_unseen) and self._once.is_first("no_stock"):
            book.notice("stock_out_of_view", NO_STOCK)
