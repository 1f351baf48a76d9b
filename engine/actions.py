"""Everything that can happen at the table. Each action is one line of a record; a card of None was not seen."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.cards import Card
from engine.piles import Pile


@dataclass(frozen=True, slots=True)
class Deal:
    """Starts a round. With `stands`, the kings are taken where they lie, whatever `dealt_king` says."""

    piles: Mapping[Pile, Card | None] = field(hash=False)
    dealer: str | None = None
    stands: bool = False


@dataclass(frozen=True, slots=True)
class Play:
    """A card from a hand.

    `drawn`: the king just drawn, laid by its drawer. `by`: it was that player's own card, out of turn.
    `arm`: another seat laid it for the player whose turn it is. `stands`: it is taken as it lies, unjudged.
    `under`: it was tucked beneath the pile's bottom card.
    """

    card: Card | None
    pile: Pile
    drawn: bool = False
    by: str | None = None
    arm: str | None = None
    stands: bool = False
    under: bool = False


@dataclass(frozen=True, slots=True)
class Move:
    """A pile, or the part of it from `lowest` up, laid on another."""

    source: Pile
    target: Pile
    lowest: Card | None = None
    stands: bool = False


@dataclass(frozen=True, slots=True)
class Draw:
    """A card taken from the stock."""


@dataclass(frozen=True, slots=True)
class End:
    """The turn ends."""


@dataclass(frozen=True, slots=True)
class Allow:
    """The flagged play stands, as a foul."""


@dataclass(frozen=True, slots=True)
class TakeBack:
    """The flagged play was taken back."""


@dataclass(frozen=True, slots=True)
class Show:
    """A leftover hand."""

    player: str
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class SetPile:
    """What a pile really holds, from the bottom. A card named here leaves any other pile."""

    pile: Pile
    cards: tuple[Card | None, ...]


@dataclass(frozen=True, slots=True)
class SetTurn:
    """Whose turn it really is. Nobody is charged for the turns skipped."""

    player: str


@dataclass(frozen=True, slots=True)
class SetHand:
    """How many cards a player really holds. Giving cards back to whoever went out reopens the round."""

    player: str
    count: int


@dataclass(frozen=True, slots=True)
class SetStock:
    """How many cards the stock really holds."""

    count: int


@dataclass(frozen=True, slots=True)
class SetPot:
    """The chips counted in the pot after the round, to be scored instead of the ledger's. None goes by the ledger."""

    count: int | None


@dataclass(frozen=True, slots=True)
class Foul:
    """A foul that the table confirms: `illegal_play`, `must_play`, `withheld_king` or `pass`."""

    player: str
    reason: str = "illegal_play"


@dataclass(frozen=True, slots=True)
class Waive:
    """Cancels the player's `nth` penalty for that reason in this round, or else their latest."""

    player: str
    reason: str
    nth: int | None = None


@dataclass(frozen=True, slots=True)
class Blocked:
    """The table agrees that nobody can play."""


@dataclass(frozen=True, slots=True)
class WentOut:
    """That player's hand is empty, whatever the count says."""

    player: str


@dataclass(frozen=True, slots=True)
class Result:
    """A round known only by its score: the one in play, or else a new one. Without `winners`, the best points win."""

    points: Mapping[str, int] = field(hash=False)
    winners: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Rescore:
    """Replaces the score of the round just settled."""

    points: Mapping[str, int] = field(hash=False)
    winners: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Join:
    """A new player, who sits clockwise of `after` (or last) and is dealt in from the next round."""

    player: str
    after: str | None = None


@dataclass(frozen=True, slots=True)
class Leave:
    """A player goes. In mid-round their cards go under the stock."""

    player: str


@dataclass(frozen=True, slots=True)
class SetGentle:
    """From now on that player is fined for nothing, or, with `gentle` false, like anyone else."""

    player: str
    gentle: bool = True


@dataclass(frozen=True, slots=True)
class SetRules:
    """Options changed between rounds. The option `rules` names a preset to start from."""

    options: Mapping[str, str] = field(hash=False)


Action = (
    Deal
    | Play
    | Move
    | Draw
    | End
    | Allow
    | TakeBack
    | Show
    | SetPile
    | SetTurn
    | SetHand
    | SetStock
    | SetPot
    | Foul
    | Waive
    | Blocked
    | WentOut
    | Result
    | Rescore
    | Join
    | Leave
    | SetGentle
    | SetRules
)
