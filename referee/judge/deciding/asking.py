"""Puts the judge's doubts to the table: one question at a time, and none again that was answered."""

from collections.abc import Sequence

from referee.judge.book import Book, Question


class Asking:
    def __init__(self) -> None:
        self._open: Question | None = None
        self._is_pressing = False
        self._asked: set[str] = set()

    def is_closed(self, key: str, book: Book) -> bool:
        """Whether it was asked, and has since been answered or settled."""
        return key in self._asked and not book.is_asking(key)

    def forget(self, *keys: str) -> None:
        """Things have changed so much that these may be asked again."""
        self._asked.difference_update(keys)

    def start_round(self) -> None:
        self._asked.clear()

    def put(self, pressing: Sequence[Question], others: Sequence[Question], book: Book) -> None:
        """Together these are all the doubts that there are now, so an open question that is not among them is settled.

        One of the `others` makes way for a `pressing` one, and comes back afterwards. A pressing one decides the score,
        so until it is answered it comes back whenever its doubt does.
        """
        old = self._open if self._open and book.is_asking(self._open.key) else None
        if old and old.takes_time and pressing:
            return
        pressing, others = ([one for one in some if not self.is_closed(one.key, book)] for some in (pressing, others))
        due = pressing or others
        if old and (same := next((one for one in due if one.key == old.key), None)):
            if set(same.choices) != set(old.choices):  # play has changed what its answers must write
                self._ask(same, book)
            return
        if old:
            book.retract(old.key)
            if self._is_pressing or any(one.key == old.key for one in others):
                self.forget(old.key)
        if due:
            self._is_pressing = bool(pressing)
            self._ask(due[0], book)

    def _ask(self, question: Question, book: Book) -> None:
        self._asked.add(question.key)
        self._open = question
        book.ask(question)
