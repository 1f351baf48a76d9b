"""What the camera saw, as plain values that can be saved and judged again without the pixels."""

import msgspec

from engine.piles import Pile


class SeenCard(msgspec.Struct, frozen=True, array_like=True):
    """`looks` counts the frames that agreed. `reach` is how far from the stock it lies, in card lengths.

    `whole` says that opposite corners show, as a top card's do.
    """

    card: str
    confidence: float
    looks: int
    reach: float = 0.0
    whole: bool = True


class Touch(msgspec.Struct, frozen=True, array_like=True):
    """The last hand at a place. A bearing is in degrees clockwise from the top of the picture.

    `seconds` adds up the stops that hands made there since it was last seen, and `first` is the first one's bearing.
    """

    t: float
    bearing: float | None
    seconds: float = 0.0
    glimpsed: tuple[str, ...] = ()
    first: float | None = None


class Sighting(msgspec.Struct, frozen=True, omit_defaults=True):
    """The cards that show at one place, uncovered and still. `unreadable` marks something there with no index."""

    pile: Pile
    cards: tuple[SeenCard, ...]
    touch: Touch | None = None
    unreadable: bool = False


class Reach(msgspec.Struct, frozen=True):
    """A hand that stopped at the middle.

    `back` is how much of a card's back left with it, from 0 to 1, or None if no frame caught it leaving.
    """

    t: float
    bearing: float | None
    back: float | None


class Spread(msgspec.Struct, frozen=True):
    """Face-up cards that lie together outside the piles, such as a hand laid down."""

    bearing: float
    cards: tuple[SeenCard, ...]


class Fault(msgspec.Struct, frozen=True):
    """Something wrong with the picture. The text names the cause and the cure."""

    reason: str
    text: str


class Observation(msgspec.Struct, frozen=True, omit_defaults=True):
    """The whole table at time `t`, so that a judge can start from any one. Only `reaches` are never repeated.

    A place with no sighting is covered or not read yet. `busy` says that a hand is over the layout or that a
    change waits to be read. `stock` says whether backs lie in the middle, where that can be told.
    """

    t: float
    sightings: tuple[Sighting, ...] = ()
    reaches: tuple[Reach, ...] = ()
    spreads: tuple[Spread, ...] = ()
    faults: tuple[Fault, ...] = ()
    busy: bool = False
    stock: bool | None = None
