"""What each place has shown lately, and how much of that the log accounts for already."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from engine.cards import Card, parse_card
from engine.piles import Pile
from engine.rules.round import Cards
from vision.observations import Sighting, Touch

LIKELY, STEADY, SURE = 0.5, 0.7, 0.9
BLIND_SECONDS = 5.0  # hidden for this long, anything may have happened there
TOUCH_SECONDS = 1.5  # a card may be made out this long after the hand has left
Piles = Mapping[Pile, Cards]


@dataclass(frozen=True, slots=True)
class Shown:
    """One card at one place. `touch` is the hand that brought it, if one was seen."""

    confidence: float
    looks: int
    reach: float
    whole: bool
    since: float
    touch: Touch | None

    @property
    def is_steady(self) -> bool:
        """Good enough to log, though not to accuse on."""
        return self.confidence >= STEADY and self.looks >= 2

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE and self.looks >= 2


@dataclass(slots=True)
class Place:
    cards: dict[Card, Shown] = field(default_factory=dict)
    visible: bool = False
    visible_at: float | None = None
    changed_at: float = 0.0
    touch: Touch | None = None
    unreadable: bool = False
    was_blind: bool = True
    murky: bool = False
    """A card that was never read may lie on top, so nothing laid here can be called wrong."""
    settled: tuple[frozenset[Card], bool] | None = None
    glimpsed: set[Card] = field(default_factory=set)
    """Cards that showed here for a moment since it was last settled."""
    dismissed: set[Card] = field(default_factory=set)
    aliases: dict[Card, Card] = field(default_factory=dict)
    """Cards that read as one thing here and are known to be another."""

    @property
    def picture(self) -> tuple[frozenset[Card], bool]:
        return frozenset(card for card, shown in self.cards.items() if shown.confidence >= LIKELY), self.unreadable

    @property
    def awake(self) -> bool:
        """Whether it last showed something that has not been dealt with. A hand may have covered it since."""
        return self.visible_at is not None and self.picture != self.settled

    def see(self, sighting: Sighting | None, t: float) -> None:
        self.visible = sighting is not None
        if sighting is None:
            return
        before, last_seen = self.picture, self.visible_at
        is_blind = last_seen is None or t - last_seen > BLIND_SECONDS
        touch = sighting.touch
        if is_blind or (touch and last_seen is not None and touch.t < last_seen - TOUCH_SECONDS):
            touch = None
        cards = {}
        for seen in sighting.cards:
            card = parse_card(seen.card)
            card = self.aliases.get(card, card)
            old = self.cards.get(card)
            since, brought = (old.since, old.touch) if old else (t, touch)
            cards[card] = Shown(seen.confidence, seen.looks, seen.reach, seen.whole, since, brought)
        self.cards, self.unreadable, self.visible_at = cards, sighting.unreadable, t
        self.dismissed &= cards.keys()
        self.glimpsed |= cards.keys() | set(map(parse_card, touch.glimpsed if touch else ()))
        if self.picture != before:
            self.changed_at, self.touch = t, touch
            self.was_blind = is_blind or (self.was_blind and before != self.settled)

    def strangers(self, pile: Cards) -> dict[Card, Shown]:
        """The cards that show here and are not in the pile."""
        return {card: shown for card, shown in self.cards.items() if card not in pile and card not in self.dismissed}

    def shows_top_of(self, pile: Cards) -> bool:
        return not pile or pile[-1] is None or pile[-1] in self.cards

    def agrees_with(self, pile: Cards) -> bool:
        """False too if nothing new shows and yet the top card has been covered."""
        cards, unreadable = self.picture
        is_covered = unreadable and self.settled is not None and not self.settled[1] and cards <= self.settled[0]
        is_explained = cards.isdisjoint(self.strangers(pile)) or self.is_only_buried_news(pile)
        return self.shows_top_of(pile) and is_explained and not is_covered

    def is_only_buried_news(self, pile: Cards) -> bool:
        """While the top card still shows whole, a corner that turns up lies under it and was not just laid."""
        top = self.cards.get(pile[-1]) if pile and pile[-1] else None
        return top is not None and top.whole and not any(shown.whole for shown in self.strangers(pile).values())

    def start_round(self) -> None:
        self.murky, self.settled, self.dismissed, self.aliases = False, None, set(), {}

    def settle(self, pile: Cards) -> None:
        """Whatever disagrees with the pile now is left alone until the place changes again."""
        self.dismissed |= {card for card, shown in self.strangers(pile).items() if shown.confidence >= LIKELY}
        self.settled, self.was_blind, self.glimpsed = self.picture, False, set()

    def read_as(self, misread: Card, meant: Card) -> None:
        """A card that had to be corrected is never sure enough to accuse on."""
        self.aliases[misread] = meant
        self.cards[meant] = replace(self.cards.pop(misread), looks=1)


def see_all(places: Mapping[Pile, Place], sightings: Mapping[Pile, Sighting], t: float) -> None:
    """A corrected card that moves with its pile takes its correction along."""
    for pile, place in places.items():
        for misread, meant in place.aliases.items():
            showing = [p for p, sighting in sightings.items() if any(s.card == str(misread) for s in sighting.cards)]
            if showing and pile not in showing and (meant in place.cards or not place.cards):
                places[showing[0]].aliases[misread] = meant
    for pile, place in places.items():
        place.see(sightings.get(pile), t)
