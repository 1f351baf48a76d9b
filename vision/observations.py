"""What the camera saw, as plain values that can be saved and judged again without the pixels.

Times are seconds on the camera's clock. A bearing is a seat's direction from the middle of the layout, in degrees
clockwise from the top of the picture.
"""

from collections.abc import Iterable

import msgspec

from engine.cards import Card
from engine.piles import Pile

Colour = tuple[int, int, int]  # redness, blueness and brightness
A_MOMENT_SECONDS = 0.35


class SeenCard(msgspec.Struct, frozen=True, array_like=True):
    """One card as it was read. `rivals` are the other cards that it might be, each with its probability."""

    card: Card
    confidence: float
    looks: int = 2  # how many frames showed it lying in the same spot
    reach: float = 0.0  # card lengths from the middle
    whole: bool = True  # opposite corners show, as a top card's do
    held: bool = False  # a hand was at it, and may take it away again
    rivals: tuple[tuple[Card, float], ...] = ()
    since: float | None = None  # when it was first seen in this very spot


class Visit(msgspec.Struct, frozen=True, array_like=True):
    """A hand at one place. With no `stops` it only passed by. `brought` is the chance that it came with a card.

    `bearing` is where the forearm points, and `home` where the hand set out from or went back to. One person's two
    arms differ in the first and agree in the second.
    """

    start: float
    end: float
    bearing: float | None
    stops: int = 1
    still_seconds: float = 0.3
    brought: float | None = None
    sleeve: Colour | None = None
    home: float | None = None


class PileView(msgspec.Struct, frozen=True, omit_defaults=True):
    """One pile in the frame at time `t`. Unless it is `clear`, an arm hid part of it and cards may be missing.

    `visits` are those since the last clear view, and `hidden_seconds` is how long the pile was out of sight.
    """

    pile: Pile
    t: float
    cards: tuple[SeenCard, ...] = ()
    clear: bool = True
    visits: tuple[Visit, ...] = ()
    hidden_seconds: float = 0.0

    def late_stops(self, visits: Iterable[Visit]) -> list[Visit]:
        """A card may be read in its place a moment before its hand is seen to stop. These are such hands."""
        if any(visit.stops for visit in self.visits):
            return []
        new = [seen.since for seen in self.cards if seen.since is not None and self.t - seen.since < A_MOMENT_SECONDS]
        return [visit for visit in visits if visit.stops and any(abs(visit.start - t) < A_MOMENT_SECONDS for t in new)]


class StockVisit(msgspec.Struct, frozen=True, omit_defaults=True):
    """A hand at the stock. `brought` and `taken` are how much of a card came and left with it, in whole cards.

    They are None where that could not be told. `remains` says whether the stock lay there afterwards.
    """

    visit: Visit
    brought: float | None = None
    taken: float | None = None
    remains: bool | None = None


class Spread(msgspec.Struct, frozen=True):
    """Face-up cards that have lain together outside the piles `since` some time, such as a hand laid down."""

    bearing: float
    cards: tuple[SeenCard, ...]
    since: float = 0.0


class Fault(msgspec.Struct, frozen=True):
    """Something wrong with the picture. The text names the cause and the cure."""

    reason: str
    text: str


class Observation(msgspec.Struct, frozen=True, omit_defaults=True):
    """The whole table at time `t`, so that a judge can start from any one.

    Only `stock_visits` and `missed_seconds` are never repeated.
    """

    t: float
    piles: tuple[PileView, ...] = ()  # the latest view of each, after any earlier ones that are new
    covered: tuple[Pile, ...] = ()  # hidden now, or changed and not read yet
    stock_visits: tuple[StockVisit, ...] = ()
    stock: bool | None = None  # whether a stock is in view
    stock_covered: bool = False
    stock_hidden: bool = False  # an arm has lain across it for long enough to hide a draw
    spreads: tuple[Spread, ...] = ()
    faults: tuple[Fault, ...] = ()
    missed_seconds: float = 0.0  # frames that were dropped or showed nothing, since the last observation

    @property
    def busy(self) -> bool:
        return bool(self.covered) or self.stock_covered
