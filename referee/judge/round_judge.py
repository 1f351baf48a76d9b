"""Follows one round: weighs the evidence, keeps the log in step with the best account, and notes its doubts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import msgspec

from engine.actions import Action, Play, SetPile
from engine.cards import Card, card_symbol
from engine.errors import Refusal
from engine.log.entries import Basis
from engine.piles import Pile, pile_name
from referee.judge import hands
from referee.judge.book import Book, Choice, Question
from referee.judge.deciding import calls, log_edits, questions
from referee.judge.deciding.asking import Asking
from referee.judge.deciding.crowning import Crowning, held_open
from referee.judge.deciding.once import Once
from referee.judge.explaining import people, prices, seats
from referee.judge.explaining.accounts import Account, Deed, as_they_lie
from referee.judge.explaining.card_steps import with_cards_shown
from referee.judge.explaining.evidence import Evidence, HandsShown, PileSeen, ShownHand, Witness
from referee.judge.explaining.rivals import Rivals
from vision.observations import Visit

DOUBT_SECONDS = 7.0  # the next plays usually settle a doubt within this time
MISSING_SECONDS, UNREADABLE_SECONDS = 15.0, 4.0
CORRECTED_READING = 0.5


class RoundJudge:
    """`best` is the account that the log follows. `make_calls` leaves any `doubts` about the cards laid."""

    def __init__(
        self,
        book: Book,
        witness: Witness,
        asking: Asking,
        known_seats: seats.Seats,
        t: float,
        dealers_arm: Visit | None = None,
        came_late: bool = False,
    ) -> None:
        steps = log_edits.steps_of_round(book.steps)
        self.number, self._witness, self._asking = book.game.round_number, witness, asking
        self._written = people.deeds_of(steps, {}, t)
        self.best = self._from_log(Account(steps[0].before, seats=known_seats))
        accounts = [self.best]
        if dealers_arm is not None and (dealer := steps[0].player) and dealer not in known_seats:
            dealt = self.best._replace(seats=seats.with_arm(known_seats, dealer, dealers_arm))
            accounts = [dealt, self.best.plus(prices.ANOTHER_DEALER)]
        self._rivals, self._fouls = Rivals(accounts), calls.Fouls(came_late)
        self._fouls.note_logged(self.best.deeds)
        self.revision, self.is_picture_at_fault = book.revision, False
        self._once, self._is_turn_unknown = Once(), came_late and not known_seats
        self.crowning = Crowning(asking)
        self.doubts: list[Question] = []
        self._excused: set[Action] = set()  # taken as they lie while the table knew that the picture was at fault
        self._has_lost_the_log = False
        self._held_open_by: str | None = None  # the step that keeps a card in the winner's hand
        self._held_back: Deed | None = None  # the deed that ends a blocked round
        self._hands_shown: HandsShown | None = None
        self._undone_at = t
        self._undone: dict[Card, Pile] = {}  # withdrawn by a person, and perhaps still lying there
        self._corrected: dict[Card, Card] = {}  # what a card reads as, and what a person says that it is

    @property
    def accounts(self) -> Sequence[Account]:
        """Those that are still alive, the cheapest first."""
        return self._rivals.accounts

    @property
    def hands_shown(self) -> Sequence[ShownHand]:
        return self._hands_shown.groups if self._hands_shown else ()

    def stop_waiting(self, book: Book, t: float) -> None:
        """Go on with the best account, since the next round has begun."""
        self.crowning.may_ask = False
        self.make_calls(book, t, may_accuse=False)

    def weigh(self, pieces: Iterable[tuple[Evidence, Evidence | None]]) -> None:
        self._rivals.weigh((self._as_people_said(piece), replaced) for piece, replaced in pieces)

    def weigh_what_lasts(self, t: float) -> None:
        """The table outranks the log: a card that stays in view costs again, in each account that has not laid it."""
        if not self.best.is_over:
            tables = (as_they_lie(one.game).values() for one in (self.best, *self._rivals.accounts) if not one.is_over)
            on_table = set.intersection(*({card for cards in table for card in cards} for table in tables))
            self.weigh((piece, None) for piece in self._witness.still_showing(on_table, t))
            self.weigh((piece, None) for piece in self._witness.left_alone(self._rivals.moves_at(), t))

    def forget_corrections(self) -> None:
        self._undone.clear()

    def note_shown(self, cards: Collection[Card]) -> None:
        """These lie in the hands that were laid down after the round."""
        if not self.best.guessed.isdisjoint(cards):
            self._rivals.start_from([with_cards_shown(account, cards) for account in self._rivals.accounts])

    def weigh_hands(self, groups: Sequence[ShownHand], played_at: float, t: float) -> None:
        """These have come into view since the last play. What was read of them stands when they are gathered."""
        old = self._hands_shown if self._hands_shown and self._hands_shown.t > played_at else None
        known = old.groups if old else ()
        if (merged := hands.merged(known, groups)) != known:
            at_piles = frozenset(seen.card for view in self._witness.views.values() for seen in view.cards)
            self._hands_shown = HandsShown(t, merged, at_piles)
            self._rivals.weigh([(self._hands_shown, old)])

    def place_seat(self, player: str, bearing: float) -> None:
        """Accounts that had the player's arm elsewhere were wrong about who played."""
        seated = (one._replace(seats=seats.placed(one.seats, player, bearing)) for one in self._rivals.accounts)
        self._rivals.start_from([one.plus(people.price_of_seat(one, player, bearing)) for one in seated])

    def heed_people(self, book: Book, t: float) -> None:
        """Take in whatever others have written since the judge last did."""
        if book.revision == self.revision:
            return
        views = self._witness.views
        before, now = self._lying_in_log(), people.deeds_of(log_edits.steps_of_round(book.steps), self._written, t)
        real = [
            {step: deeds for step, deeds in written.items() if step != self._held_open_by}
            for written in (self._written, now)
        ]
        self.crowning.note_counts([deeds[-1] for step, deeds in now.items() if step not in self._written], self.best)
        heeded = people.heeding(self._rivals.accounts, self.best, *real)
        if ending := self._held_back:
            heeded = [one if one.is_over else one.then(ending) or one for one in heeded]
        self._written, self.revision = now, book.revision
        self._rivals.start_from(heeded or [self._from_log(self.best)])
        self._fouls.note_logged([deed for deeds in now.values() for deed in deeds])
        for pile, cards in as_they_lie(book.game).items():
            showing = {seen.card for seen in views[pile].cards} if pile in views else set()
            rejected = [card for card in before[pile] if card and card not in cards and card in showing]
            meant = [card for card in cards if card and card not in before[pile] and card not in showing]
            if len(rejected) == len(meant) == 1:
                self._corrected[rejected[0]] = meant[0]
            elif not meant:
                self._undone |= dict.fromkeys(rejected, pile)
        self._undone_at = t

    def make_calls(self, book: Book, t: float, may_accuse: bool = True) -> None:
        accounts = self._rivals.accounts
        written = [deed for deeds in self._written.values() for deed in deeds]
        logged = [deed.action for deed in written]
        best = calls.best_of(accounts, logged, t)
        flagged = [deed.action for deed in written if deed.is_flagged]
        deeds, quiet, is_whole = self._fouls.callable_deeds(
            best, accounts, flagged, self._witness, t, may_accuse and not self.is_picture_at_fault
        )
        close = calls.close_to(best, accounts, t)
        self.crowning.consider(best, close, quiet, self._hands_shown, is_whole, t)
        self._held_back = card_kept = None
        if self.crowning.must_wait(book, t):
            deeds, whole = held_open(deeds, best), deeds
            self._held_back = whole[-1] if len(deeds) < len(whole) else None
            card_kept = next((deed for deed in deeds if all(deed is not one for one in whole)), None)
        self.best = best
        if [deed.action for deed in deeds] != logged:
            self._write(deeds, book)
            steps = (step for step, own in self._written.items() if own[-1] is card_kept)
            self._held_open_by = next(steps, None)
        if self.is_picture_at_fault:
            self._excused.update(deed.action for deed in quiet)
        self.doubts = [questions.missed_plays()] if self._has_lost_the_log else []
        self.doubts += [] if self.crowning.doubt else self._about_plays(close, book, t)
        self.doubts += self._about_lost_piles(quiet, t)
        self._remark(book, t)

    def remark_on_undone(self, book: Book, t: float) -> None:
        views, unsure = self._witness.views, self._witness.unsure
        for card, pile in list(self._undone.items()):
            if all(seen.card != card for seen in views[pile].cards) or card in as_they_lie(book.game)[pile]:
                del self._undone[card]
            elif (
                pile not in unsure and t - self._undone_at > DOUBT_SECONDS / 2 and self._once.is_first(("undone", card))
            ):
                text = (
                    f"{card_symbol(card)} is still there, on the {pile_name(pile)} pile. Take it back, or let it count."
                )
                book.notice("still_there", text, Choice("Let it count", (Play(card, pile, stands=True),)))

    def _from_log(self, account: Account) -> Account:
        """With the log's deeds. If they cannot be retold, the account starts where the log ends."""
        deeds = [deed for deeds in self._written.values() for deed in deeds]
        retold = account._replace(lifted={}).retold(deeds)
        if retold is None:
            raise Refusal("The round in the log cannot be followed.")
        return retold

    def _lying_in_log(self) -> dict[Pile, tuple[Card | None, ...]]:
        return dict(as_they_lie(self._from_log(self.best).game))

    def _write(self, deeds: Sequence[Deed], book: Book) -> None:
        try:
            self._written = log_edits.write(deeds, book)
        except Refusal:
            self._written = people.deeds_of(log_edits.steps_of_round(book.steps), self._written, deeds[-1].t)
            self.best = self._from_log(self.best)
            self._rivals.start_from([self.best])
            self._has_lost_the_log = True
        self.revision = book.revision

    def _as_people_said(self, piece: Evidence) -> Evidence:
        """A card that a person corrected may be either, and one that they withdrew is left out until it is built on."""
        if not isinstance(piece, PileSeen):
            return piece
        view = piece.view
        undone = tuple(seen.card for seen in view.cards if self._undone.get(seen.card) == view.pile)
        lying = tuple(card for card, pile in self._undone.items() if pile == view.pile)
        if not lying and not any(seen.card in self._corrected for seen in view.cards):
            return piece
        cards = tuple(
            msgspec.structs.replace(
                seen, confidence=CORRECTED_READING, rivals=((self._corrected[seen.card], CORRECTED_READING),)
            )
            if seen.card in self._corrected
            else seen
            for seen in view.cards
            if seen.card not in undone
        )
        is_clear = view.clear and not any(seen.whole and seen.card in undone for seen in view.cards)
        return piece._replace(
            view=msgspec.structs.replace(view, cards=cards, clear=is_clear), glimpsed=piece.glimpsed + lying
        )

    def _about_plays(self, close: Sequence[Account], book: Book, t: float) -> list[Question]:
        best, steps = self.best, log_edits.steps_of_round(book.steps)
        doubts = questions.about_the_first_arm(best, steps) if self._is_turn_unknown else []
        close = [rival for rival in close if self._agrees_on_what_was_asked(rival, book)]
        if (close and not best.is_over) or best.guessed:
            doubts += questions.about_plays(best, close, steps, t if best.is_over else t - DOUBT_SECONDS)
        return doubts

    def _about_lost_piles(self, quiet: Sequence[Deed], t: float) -> Iterator[Question]:
        for step, (*_, deed) in self._written.items():
            is_taken = isinstance(deed.action, SetPile) and deed.basis is Basis.INFERRED
            is_quiet = deed in quiet and deed.action not in self._excused
            if is_quiet or (is_taken and t - deed.t >= calls.PROOF_SECONDS):
                yield questions.taken_as_it_lies(deed, step)

    def _agrees_on_what_was_asked(self, rival: Account, book: Book) -> bool:
        """One question about who played stands for all the plays that hang on it."""

        def players(account: Account) -> list[str | None]:
            plays = [(deed.player, deed.action.card) for deed in account.deeds if isinstance(deed.action, Play)]
            return [player for player, card in plays if self._asking.is_closed(f"whose {card}", book)]

        return players(rival) == players(self.best)

    def _remark(self, book: Book, t: float) -> None:
        best = self.best
        for pile, lifted in best.lifted.items() if len(best.lifted) == 1 and not best.is_over else ():
            if t - lifted.since > MISSING_SECONDS and self._once.is_first(("missing", pile, lifted.cards)):
                text = f"I cannot see {card_symbol(lifted.cards[-1])} on the {pile_name(pile)} pile."
                book.notice("card_missing", f"{text} Put it back, or correct the pile on a phone.")
        for pile, view in self._witness.views.items():
            before = self._witness.latest[pile].before
            has_top = any(
                seen.whole or (seen.card not in before and seen.card in best.piles[pile][-1:]) for seen in view.cards
            )
            is_unreadable = view.cards and not has_top and any(visit.stops for visit in view.visits)
            if (
                is_unreadable
                and not best.is_over
                and pile not in self._witness.unsure
                and t - view.t > UNREADABLE_SECONDS
                and self._once.is_first(("unreadable", pile))
            ):
                text = (
                    f"I cannot read the top of the {pile_name(pile)} pile. If it is a joker, take it out of the game."
                )
                book.notice("unreadable_card", f"{text} If not, lay it flat and straight.")
        step, deeds = next(reversed(self._written.items()))
        deed, play = deeds[-1], deeds[-1].action
        if not isinstance(play, Play) or deed.basis is Basis.TOLD or deed.is_flagged:
            return
        known = {name: seat.bearing for name, seat in best.seats.items()}
        arm = deed.bearing is not None and seats.nearest_player(known, deed.bearing, seats.SPREAD_DEGREES)
        if arm and deed.player and arm != deed.player and deed.bearing is not None:
            is_stray = (
                deed.player not in known
                or seats.degrees_apart(known[deed.player], deed.bearing) > seats.SAME_SIDE_DEGREES
            )
            if is_stray and self._once.is_first(("arm", arm, deed.player)):
                card, player = card_symbol(play.card), deed.player
                text = f"{card} came from {arm}'s side in {player}'s turn, so it counts for {player}."
                book.notice(
                    "out_of_turn",
                    text,
                    Choice(f"That was {arm}'s own card", (replace(play, by=arm, drawn=False),), step),
                )
