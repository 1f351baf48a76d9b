"""Nobody is crowned while the score is in doubt: decides what to ask about it, when, and how long the winner waits."""

from collections.abc import Collection, Sequence

from engine.actions import Draw, Move, Play, SetHand, SetPile, WentOut
from engine.log.entries import Basis
from referee.judge import hands
from referee.judge.book import Book, Question
from referee.judge.deciding import questions
from referee.judge.deciding.asking import Asking
from referee.judge.explaining import seats
from referee.judge.explaining.accounts import SEVERAL, Account, Deed
from referee.judge.explaining.evidence import HandsShown

LAST_CARD_SECONDS = 1.5
HANDS_DOWN_SECONDS = 5.0  # a doubt about the hands waits for the next hand to be laid down, which may settle it
ANSWER_SECONDS = 60.0  # the winner waits this long for an answer


class Crowning:
    """`consider` leaves the `doubt` that there is, and puts it in `due` once it is time to ask."""

    def __init__(self, asking: Asking) -> None:
        self._asking = asking
        self.doubt: Question | None = None
        self.due: list[Question] = []
        self.may_ask = True
        self.counted_by_people, self._is_miscounted = set[str](), False  # since the round ended
        self._doubted_at = 0.0
        self._due_at: dict[str, float] = {}  # for each question since the last card

    def consider(
        self,
        best: Account,
        close: Sequence[Account],
        quiet: Sequence[Deed],
        shown: HandsShown | None,
        is_logged: bool,
        t: float,
    ) -> None:
        """`quiet` are the fouls that were taken as they lie. Unless it `is_logged`, a foul still waits for proof."""
        if not best.is_over:
            self.counted_by_people, self._is_miscounted = set(), False
        if self._due_at and best.last_time(Play, Move, Draw) > max(self._due_at.values()):
            self._asking.forget(*self._due_at)  # the round had not ended after all
            self._due_at = {}
        self._doubted_at = self._doubted_at if self.doubt else t
        self.doubt = None
        if best.is_over and is_logged and self.may_ask:
            doubted = self._doubted(best, quiet, shown)
            self.doubt = questions.about_the_score(best, close, self.counted_by_people, doubted)
        wait = HANDS_DOWN_SECONDS if any(one.game.hands != best.game.hands for one in close) else LAST_CARD_SECONDS
        has_waited = t - max(self._doubted_at, shown.t if shown else self._doubted_at) >= wait
        self.due = [self.doubt] if self.doubt and (self.due or has_waited) else []
        self._due_at = {one.key: t for one in self.due} | self._due_at

    def must_wait(self, book: Book, t: float) -> bool:
        is_open = self.doubt is not None and not self._asking.is_closed(self.doubt.key, book)
        return is_open and t - self._doubted_at < ANSWER_SECONDS

    def note_counts(self, added: Sequence[Deed], best: Account) -> None:
        """`added` are the deeds that others have just written."""
        self._is_miscounted |= any(isinstance(one.action, WentOut) and one.basis is Basis.TOLD for one in added)
        for deed in added[-1:] if best.is_over else ():  # any before it only made room for that answer
            if isinstance(count := deed.action, SetHand) and deed.basis is Basis.TOLD:
                self.counted_by_people.add(count.player)
                self._is_miscounted |= bool(self._due_at) and count.count != best.game.hands[count.player]

    def _doubted(self, best: Account, quiet: Sequence[Deed], shown: HandsShown | None) -> Collection[str]:
        """Whose count may be wrong in every account: whoever played where the referee lost track.

        Where much went by unseen, so may any that is not in view. Once one has proved miscounted, so may any at all.
        """
        losers = {name for name in best.game.round_players if best.game.hands[name]}
        if self._is_miscounted:
            return losers
        lost = [*quiet, *(one for one in best.deeds if isinstance(one.action, SetPile) and one.basis is not Basis.TOLD)]
        doubted = losers if best.unseen_cards >= SEVERAL else losers & {deed.player for deed in lost}
        if not (doubted and shown):
            return doubted
        in_view = hands.shows(shown.groups, best.game, seats.bearings(best.seats, best.game.players))
        return doubted - {one.player for one in in_view}


def held_open(deeds: list[Deed], best: Account) -> list[Deed]:
    """The same deeds, but with a card left in the winner's hand, so that nobody is crowned yet.

    That card comes before the counts which people have given since, so that their steps stay as they wrote them.
    """
    winner = next((name for name in best.game.round_players if not best.game.hands[name]), None)
    at = len(deeds)
    while winner and _is_losers_count(deeds[at - 1]):
        at -= 1
    last = deeds[-1]
    if at == len(deeds) and last.basis is Basis.TOLD and not isinstance(last.action, Play):
        return deeds  # a person has ended the round
    return [*deeds[:at], Deed(SetHand(winner, 1), t=deeds[at - 1].t), *deeds[at:]] if winner else deeds[:-1]


def _is_losers_count(deed: Deed) -> bool:
    return deed.basis is Basis.TOLD and isinstance(deed.action, SetHand) and deed.action.count > 0
