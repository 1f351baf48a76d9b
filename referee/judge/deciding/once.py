"""Keeps the judge from saying or asking the same thing twice."""

from collections.abc import Iterable

from referee.judge.book import Book, Question


class Once:
    def __init__(self) -> None:
        self._said: set[object] = set()
        self._asked: dict[str, Question] = {}

    def __contains__(self, key: object) -> bool:
        return key in self._said

    def is_first(self, key: object) -> bool:
        is_first = key not in self._said
        self._said.add(key)
        return is_first

    def note(self, keys: Iterable[object]) -> None:
        """These need no saying."""
        self._said.update(keys)

    def forget(self, key: object) -> None:
        self._said.discard(key)

    def ask(self, question: Question, book: Book) -> None:
        """One that is still open is asked afresh if play has changed what its answers must write."""
        is_outdated = book.is_asking(question.key) and self._asked.get(question.key) != question
        if self.is_first(question.key) or is_outdated:
            self._asked[question.key] = question
            book.ask(question)
