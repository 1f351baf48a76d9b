"""One pile on its own clock: when to read it, and what it last showed."""

import math
from collections.abc import Sequence
from enum import Enum, auto

from engine.cards import Card
from engine.piles import Pile
from referee.perception.reading import Crop
from referee.perception.visits import Hand
from vision.lying import SURE, UNMISTAKABLE_CONFIDENCE, LyingCard, seen_again
from vision.observations import PileView, SeenCard, Visit

GLIMPSE_GAP_SECONDS = 0.28
ONE_PLAY_SECONDS = 0.8  # a hand that stays longer may lay more than one card
SECOND_LOOK_SECONDS = 0.08
RETRY_SECONDS = (0.08, 0.3, 1.0)  # after reading a pile whose top card did not show
RESTING_SECONDS = 2.5  # a hand that has kept still for longer is resting, and holds nothing
MOST_FRUITLESS = 3
LEFT_SECONDS = 0.7  # a card that was let go has been left after this long, though a hand stays by it
SETTLING_SECONDS, KEPT_STILL_SECONDS = 0.6, 0.5
MOST_VISITS = 8


class Need(Enum):
    """Why a pile is to be read."""

    CLEAR = auto()  # it may have changed, and nothing covers it
    AGAIN = auto()  # to confirm the last reading
    PARTLY = auto()  # it may have changed, and an arm lies across it
    KEEP = auto()  # a hand has just stopped on it: keep the crop, in case the hand turns out to lay several cards
    GLIMPSE = auto()  # a hand has stayed on it, and may cover one card with the next


class PileWatch:
    """`cards` are those of the last clear reading. `is_stale` says that the pile may have changed since."""

    def __init__(self, pile: Pile, t: float) -> None:
        self.pile = pile
        self.cards: list[LyingCard] = []
        self.view: PileView | None = None
        self.unreported: list[PileView] = []
        self.is_stale, self.is_covered, self.is_being_read = True, False, False
        self.retries = 0
        self.kept: list[Crop] = []
        self.doubted: list[LyingCard] = []  # so near somebody's fingers at the last reading that they may be held
        self.read_at = -math.inf
        self._names: set[Card] = set()  # of the cards read since the last clear view
        self._latest: list[LyingCard] = []
        self._visits: list[Visit] = []
        self._hands: Sequence[Hand] = ()  # on the pile in this frame
        self._lingering: Sequence[Hand] = ()  # those, and any that left a moment ago
        self._stops = 0
        self._fruitless = 0  # readings in a row that showed nothing new
        self._stopped_since = math.inf
        self._shown_at = self._stirred_at = self._hand_moved_at = t
        self._hidden_seconds = 0.0
        self._again_at = self._stale_at = math.inf
        self._doubts = 0  # readings since a hand last stopped here, that found a card in somebody's hand

    @property
    def top(self) -> LyingCard | None:
        return next((card for card in reversed(self.cards) if card.whole), None)

    @property
    def has_gone_astray(self) -> bool:
        return bool(self.cards) and not self._latest

    @property
    def stopping_visits(self) -> int:
        return sum(bool(visit.stops) for visit in self._visits) + sum(bool(hand.stops) for hand in self._lingering)

    @property
    def is_idle(self) -> bool:
        return (
            not (self.is_stale or self.is_covered or self.is_being_read or self._lingering)
            and self._again_at == math.inf
        )

    def note_hands(self, present: Sequence[Hand], gone: Sequence[Hand], t: float) -> None:
        self._hands = [h for h in present if h.seen_at == t and t - h.track.moved_at < RESTING_SECONDS]
        if gone:
            self.note_visits([hand.visit for hand in gone])
        if any(hand.stopped_on is None for hand in self._hands):
            self._hand_moved_at = t
        if (stops := sum(hand.stops for hand in present)) > self._stops:
            self.is_stale, self._stopped_since, self._fruitless = True, min(self._stopped_since, t), 0
            self._doubts = 0
        self._stops, self._lingering = stops, present

    def note_visits(self, visits: Sequence[Visit]) -> None:
        self._visits = sorted([*self._visits, *visits], key=lambda visit: (bool(visit.stops), visit.end))[-MOST_VISITS:]

    def need(self, t: float, covered: bool, changed: bool, moving: bool, is_all_hidden: bool) -> Need | None:
        """Take in one frame, and say whether to read the pile in it."""
        self.is_covered = covered or any(hand.seen_at == t for hand in self._lingering)
        if t >= self._stale_at:
            changed, self._stale_at = True, math.inf
        self.is_stale |= changed
        if moving:
            self._stirred_at = t
            # Until a card is part of the table at rest, its leaving is no change to that.
            self.is_stale |= any(t - card.since < SETTLING_SECONDS for card in self.cards if card.whole)
        if self.is_covered:
            self._hidden_seconds = max(self._hidden_seconds, t - self._shown_at)
        else:
            self._shown_at = t
            if not self.is_stale and self._again_at == math.inf:
                self._visits, self._hidden_seconds = [visit for visit in self._visits if t - visit.end < 1.0], 0.0
        if self.is_being_read:
            return None
        if not self.is_covered:
            if self.is_stale:
                return Need.CLEAR if not moving or self._lingering else None
            return Need.AGAIN if t >= self._again_at and not moving else None
        gap = GLIMPSE_GAP_SECONDS * (1 + self._fruitless)
        is_fresh = self._stirred_at > self.read_at and t - self.read_at >= gap
        is_unconfirmed = any(card.whole and card.looks < 2 for card in self._latest) and self.retries < 2
        known = {card.card for card in self.cards}
        is_pending = any(card.whole and card.card not in known for card in self._latest)
        is_fresh |= is_pending and t - self.read_at >= 2 * GLIMPSE_GAP_SECONDS
        if self._needs_to_be_seen_lying(t) and not moving:
            return Need.GLIMPSE if self._hands else Need.PARTLY
        if t - self._stopped_since < ONE_PLAY_SECONDS:
            is_due = not self.kept or t - self.kept[-1].t >= GLIMPSE_GAP_SECONDS
            return Need.KEEP if is_due and any(hand.stopped_at == t for hand in self._hands) else None
        if self._hands:
            return Need.GLIMPSE if self._stopped_since < t and (is_fresh or is_unconfirmed) else None
        is_due = self.is_stale and (self._stopped_since < t or t - self._shown_at > ONE_PLAY_SECONDS)
        is_calm = not moving or t - self.read_at > ONE_PLAY_SECONDS
        return Need.PARTLY if (is_due or is_all_hidden) and is_calm and (is_fresh or is_unconfirmed) else None

    def start_reading(self, need: Need, t: float) -> tuple[tuple[Visit, ...], float]:
        """Returns the visits so far and the seconds out of sight, to be handed back with the cards."""
        last_read = self.read_at
        self.is_being_read, self.read_at, self._again_at = True, t, math.inf
        visits, hidden = (*self._visits, *(hand.visit for hand in self._lingering)), self._hidden_seconds
        if need in (Need.GLIMPSE, Need.PARTLY):
            self.retries = self.retries + 1 if t - last_read < GLIMPSE_GAP_SECONDS else 0
        if need is Need.CLEAR:
            self.is_stale, self.retries, self._stopped_since = False, 0, math.inf
        return tuple(sorted(visits, key=lambda visit: visit.start)), round(hidden, 1)

    def take_reading(
        self,
        need: Need,
        t: float,
        cards: Sequence[LyingCard],
        reaches: Sequence[float],
        since: tuple[tuple[Visit, ...], float],
    ) -> None:
        self.is_being_read = False
        self._latest = [seen_again(card, (*self._latest, *self.cards)) for card in cards]
        # A top card that lies still and shows whole is as good as clear, whatever rests beside it. Not so at an empty
        # place with several cards, which is more likely somebody's hand of cards.
        has_top = any(card.whole and card.looks > 1 and card.confidence > SURE for card in self._latest)
        is_left = need is Need.PARTLY or any(
            card.whole and self._is_let_go(card, t) and t - card.since > LEFT_SECONDS for card in self._latest
        )
        is_clear = need in (Need.CLEAR, Need.AGAIN) or (is_left and has_top and bool(self.cards or len(cards) == 1))
        seen = tuple(self._as_seen(card, reach, need, t) for card, reach in zip(self._latest, reaches, strict=True))
        if is_clear:
            self._plan_next_look(t)
            hidden_by_arm = [
                old
                for old in self.cards
                if need in (Need.PARTLY, Need.GLIMPSE)
                and not old.whole
                and all(old.card != card.card for card in cards)
            ]
            self.cards = hidden_by_arm + self._latest
        last = self.view
        self._fruitless = 0 if {card.card for card in cards} - self._names else min(self._fruitless + 1, MOST_FRUITLESS)
        self._names = {card.card for card in cards} | (set() if is_clear else self._names)
        has_stayed = self.is_covered and last and _has_lain(seen, t) and not _has_lain(last.cards, last.t)
        visits, hidden = since
        is_same = last and _gist(last.cards) == _gist(seen) and last.clear == is_clear
        if last and is_same and not (is_clear and has_stayed) and not last.late_stops(visits):
            return
        if is_clear or seen:
            self.view = PileView(self.pile, round(t, 3), seen, is_clear, visits, hidden)
            self.unreported.append(self.view)

    def has_kept_still(self, card: LyingCard) -> bool:
        """A card in a hand sways, so one that shows whole in the very same spot a moment later is lying there."""
        return card.whole and card.since - seen_again(card, self.doubted).since > KEPT_STILL_SECONDS

    def read_again_soon(self, t: float) -> None:
        """A card that was taken for somebody's own may turn out to lie here."""
        self._doubts += 1
        self._stale_at = t + RETRY_SECONDS[-2] * 2**self._doubts

    def _needs_to_be_seen_lying(self, t: float) -> bool:
        """A new top card that an arm has since come over may have been on its way elsewhere. Only a look can tell."""
        last = self.view
        if last is None or not last.clear or t - self.read_at < GLIMPSE_GAP_SECONDS or t - last.t > RESTING_SECONDS:
            return False
        return _has_lain(last.cards, t) and not _has_lain(last.cards, last.t)

    def _plan_next_look(self, t: float) -> None:
        has_top = any(card.whole and card.confidence > UNMISTAKABLE_CONFIDENCE for card in self._latest)
        if not has_top and (self._latest or self.cards) and self.retries < len(RETRY_SECONDS):
            self._again_at, self.retries = t + RETRY_SECONDS[self.retries], self.retries + 1
        elif any(card.looks < 2 and card.confidence > SURE for card in self._latest) and (
            self.retries < 2 or (has_top and self.retries <= len(RETRY_SECONDS))  # a top card that has shown at last
        ):
            self._again_at, self.retries = t + SECOND_LOOK_SECONDS, self.retries + 1

    def _is_let_go(self, card: LyingCard, t: float) -> bool:
        """It has kept its spot while the hand moved well away from where it had stopped. A hovering hand sways."""
        return card.looks > 1 and card.since < self._hand_moved_at <= t

    def _as_seen(self, card: LyingCard, reach: float, need: Need, t: float) -> SeenCard:
        held = need in (Need.KEEP, Need.GLIMPSE) and not self._is_let_go(card, t)
        return SeenCard(
            card.card,
            round(card.confidence, 3),
            card.looks,
            round(reach, 2),
            card.whole,
            held,
            card.rivals,
            round(card.since, 2),
        )


def _has_lain(cards: Sequence[SeenCard], t: float) -> bool:
    return any(seen.whole and seen.since is not None and t - seen.since >= LEFT_SECONDS for seen in cards)


def _gist(cards: Sequence[SeenCard]) -> set[tuple[object, ...]]:
    def sureness(seen: SeenCard) -> int:
        return (seen.confidence > SURE) + (seen.whole and seen.confidence > UNMISTAKABLE_CONFIDENCE)

    return {(seen.card, sureness(seen), seen.looks, seen.whole, seen.held) for seen in cards}
