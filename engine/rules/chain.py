"""An immutable list that grows at a cost that does not depend on its length."""

from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Chain(Generic[T]):
    __slots__ = ("_links",)

    def __init__(self, links: tuple = ()) -> None:
        self._links = links

    def plus(self, item: T) -> "Chain[T]":
        return Chain((self._links, item))

    def __reversed__(self) -> Iterator[T]:
        links = self._links
        while links:
            links, item = links
            yield item

    def __iter__(self) -> Iterator[T]:
        return reversed(list(reversed(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chain) and (self._links is other._links or list(self) == list(other))

    def __repr__(self) -> str:
        return f"Chain({list(self)})"
