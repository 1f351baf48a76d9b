"""Keeps the judge from saying the same thing twice."""


class Once:
    def __init__(self) -> None:
        self._said: set[object] = set()

    def is_first(self, key: object) -> bool:
        is_first = key not in self._said
        self._said.add(key)
        return is_first
