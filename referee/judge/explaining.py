"""Finds the likeliest short run of plays and moves, legal or not, that turns the known piles into what shows.

Costs are roughly negative log odds. Legality only prices an explanation; it never changes what was read.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from engine.actions import Move, Play
from engine.cards import DECK, KING, Card
from engine.piles import PILES, Pile
from engine.rules.game import Game
from engine.rules.options import Rules
from engine.rules.round import Cards, Verdict
from engine.rules.verdicts import judge_landing
from referee.judge.places import LIKELY, Piles, Place, Shown

LEGAL, ILLEGAL, PART_OF_PILE = 1.0, 3.5, 0.5
TAKE_BACK = 0.5
GLIMPSED, HIDDEN = 0.3, 0.7
SURE_STRANGER, STEADY_STRANGER, UNTOUCHED_STRANGER, LIKELY_STRANGER = 8.0, 4.5, 3.2, 2.0
TOP_UNSEEN, PILE_UNSEEN, NEW_TOP_UNSEEN = 3.0, 5.0, 7.0
MOST_HIDDEN = 3
EXTRA_CARD = 0.65  # of the time that one card takes
BEAM, DEPTH = 8, 9
BLIND_CARE = 4  # after a spell out of sight, search this much wider
DETOUR = 6.0  # how much worse things may look half way through a run of moves


class Deed(NamedTuple):
    """`hidden` marks a card that must have been played and is out of sight."""

    action: Play | Move
    legal: bool
    hidden: bool = False

    @property
    def piles(self) -> set[Pile]:
        return {self.action.pile} if isinstance(self.action, Play) else {self.action.source, self.action.target}


@dataclass(frozen=True, slots=True)
class Explanation:
    """`left_over` prices what still disagrees with the table afterwards. `taken_back` is of the open alarm."""

    deeds: tuple[Deed, ...]
    piles: Piles
    cost: float
    left_over: float
    taken_back: bool = False

    @property
    def total(self) -> float:
        return self.cost + self.left_over


def after(piles: Piles, action: Play | Move) -> Piles:
    if isinstance(action, Play):
        return {**piles, action.pile: (*piles[action.pile], action.card)}
    source = piles[action.source]
    kept = source.index(action.lowest) if action.lowest else 0
    return {**piles, action.source: source[:kept], action.target: piles[action.target] + source[kept:]}


def landing(action: Play | Move) -> Pile:
    return action.pile if isinstance(action, Play) else action.target


def as_they_lie(game: Game) -> Piles:
    """The piles with any flagged play on them, since that is what the camera sees."""
    return after(game.piles, game.alarm.action) if game.alarm else game.piles


def explain_game(game: Game, places: Mapping[Pile, Place], pace: float) -> Explanation:
    """`pace` is how long a hand usually stops to lay one card. Flagged cards may have been taken back."""
    story = _Search(as_they_lie(game), places, game.rules, pace).best()
    if (
        game.alarm is None
        or not places[pile := game.alarm.pile].awake
        or places[pile].shows_top_of(as_they_lie(game)[pile])
    ):
        return story
    without = _Search(game.piles, places, game.rules, pace).best()
    return replace(without, taken_back=True) if without.total + TAKE_BACK < story.total else story


class _Search:
    def __init__(self, piles: Piles, places: Mapping[Pile, Place], rules: Rules, pace: float) -> None:
        self._start, self._places, self._rules, self._pace = piles, places, rules, pace
        self._awake = [pile for pile in PILES if places[pile].awake]
        self._care = BLIND_CARE if any(places[pile].was_blind for pile in self._awake) else 1
        self._sources = [pile for pile in PILES if pile in self._awake or not places[pile].visible]
        self._showing = {card for place in places.values() if place.visible or place.awake for card in place.cards}

    def best(self) -> Explanation:
        best = Explanation((), self._start, 0.0, self._left_over(self._start))
        beam, cheapest = [best], {tuple(self._start.values()): 0.0}
        for _ in range(DEPTH):
            grown = []
            for story in beam:
                for deeds, cost in self._next_deeds(story.piles):
                    piles = story.piles
                    for deed in deeds:
                        piles = after(piles, deed.action)
                    key, cost = tuple(piles.values()), story.cost + cost
                    if cost < min(best.total, cheapest.get(key, best.total)):
                        cheapest[key] = cost
                        grown.append(Explanation(story.deeds + deeds, piles, cost, self._left_over(piles)))
            grown.sort(key=lambda story: story.total)
            best = min([best, *grown[:1]], key=lambda story: story.total)
            hopeful = (s for s in grown if s.cost + LEGAL < best.total and s.total < best.total + self._care * DETOUR)
            beam = list(islice(hopeful, self._care * BEAM))
        return replace(best, left_over=self._left_over(best.piles, self._awake_for_a_reason(best.piles)))

    def _awake_for_a_reason(self, piles: Piles) -> list[Pile]:
        """An odd reading where no hand has been casts no doubt on what happened elsewhere."""
        places = self._places
        return [p for p in PILES if places[p].touch or places[p].was_blind or piles[p] != self._start[p]]

    def _left_over(self, piles: Piles, among: Iterable[Pile] = PILES) -> float:
        return sum(self._disagreement(pile, piles[pile]) for pile in among)

    def _disagreement(self, pile: Pile, cards: Cards) -> float:
        place, altered = self._places[pile], cards != self._start[pile]
        if not place.visible and pile not in self._awake:
            return NEW_TOP_UNSEEN if altered and cards else 0.0
        if not altered and pile not in self._awake:
            return 0.0
        cost = sum(_weight(shown, place) for shown in self._strangers(pile, cards).values())
        if place.shows_top_of(cards):
            return cost
        if altered:
            return cost + NEW_TOP_UNSEEN
        return cost + (TOP_UNSEEN if any(card in place.cards for card in cards) else PILE_UNSEEN)

    def _strangers(self, pile: Pile, cards: Cards) -> dict[Card, Shown]:
        place = self._places[pile]
        return {} if cards == self._start[pile] and place.is_only_buried_news(cards) else place.strangers(cards)

    def _next_deeds(self, piles: Piles) -> Iterator[tuple[tuple[Deed, ...], float]]:
        on_table = {card for cards in piles.values() for card in cards}
        for target in self._awake:
            strangers = self._strangers(target, piles[target])
            if not strangers:
                continue
            for card in sorted(strangers.keys() - on_table, key=lambda card: strangers[card].reach):
                allowed = not (card.rank == KING and self._rules.kings_compulsory and not target.is_stall)
                yield from self._landings(Play(card, target), card, allowed, piles, on_table)
            for source in self._sources:
                if source != target and piles[source]:
                    yield from self._moves(source, target, piles, on_table)

    def _moves(
        self, source: Pile, target: Pile, piles: Piles, on_table: set[Card | None]
    ) -> Iterator[tuple[tuple[Deed, ...], float]]:
        cards, there = piles[source], self._places[target].cards
        arrived = any(card in there for card in cards)
        is_slide = not (source.is_stall or target.is_stall or piles[target])
        allowed = is_slide or (self._rules.move_piles and not source.is_stall)
        if arrived or (allowed and source in self._awake):
            for deeds, cost in self._landings(Move(source, target), cards[0], allowed, piles, on_table):
                if arrived or deeds[-1].legal:
                    yield deeds, cost
        if arrived and source in self._awake:
            for lowest in filter(None, cards[1:]):
                yield (Deed(Move(source, target, lowest), legal=False),), ILLEGAL + PART_OF_PILE

    def _landings(
        self, action: Play | Move, card: Card | None, allowed: bool, piles: Piles, on_table: set[Card | None]
    ) -> Iterator[tuple[tuple[Deed, ...], float]]:
        target = landing(action)
        legal = allowed and judge_landing(card, target, piles[target]) is Verdict.LEGAL
        place = self._places[target]
        # With no hand there, or after one look, a card that does not fit is more likely misread.
        is_doubtful = isinstance(action, Play) and card in place.cards and place.cards[card].looks < 2
        if legal or ((place.touch or place.was_blind) and not is_doubtful):
            yield (Deed(action, legal),), LEGAL if legal else ILLEGAL
        if allowed and card and not piles[target] and not target.is_stall:
            for beneath in sorted((place.glimpsed | place.cards.keys()) - on_table):
                if judge_landing(card, target, (beneath,)) is Verdict.LEGAL:  # too neat a fit to be chance
                    first = Deed(Play(beneath, target), True, hidden=beneath not in place.cards)
                    yield (first, Deed(action, True)), LEGAL - GLIMPSED
        if allowed and card and not legal and (bridge := self._bridge(card, target, piles[target], on_table)):
            deeds = tuple(Deed(Play(under, target), True, hidden=under not in place.cards) for under, _ in bridge)
            yield (*deeds, Deed(action, legal=True)), LEGAL + sum(cost for _, cost in bridge)

    def _bridge(self, card: Card, pile: Pile, cards: Cards, on_table: set[Card | None]) -> list[tuple[Card, float]]:
        """The cards that would have to lie under this one, if the camera had any chance of missing them."""
        place, top = self._places[pile], cards[-1] if cards else None
        ranks = range(top.rank - 1 if top else KING, card.rank, -1)
        if not 0 < len(ranks) <= MOST_HIDDEN or (top and (top.is_red == card.is_red) != (len(ranks) % 2 == 1)):
            return []
        touch = place.touch
        had_time = bool(touch and touch.seconds >= self._pace * (1 + EXTRA_CARD * len(ranks)))
        bridge = []
        for rank in ranks:
            is_red = card.is_red == ((rank - card.rank) % 2 == 0)
            unplayed = [c for c in DECK if (c.rank, c.is_red) == (rank, is_red) and c not in on_table]
            free = [c for c in unplayed if c not in self._showing]
            glimpsed = [c for c in unplayed if c in place.cards] or [c for c in free if c in place.glimpsed]
            if not (glimpsed or (free and (had_time or place.was_blind or place.murky))):
                return []
            bridge.append((glimpsed[0], GLIMPSED) if glimpsed else (free[0], HIDDEN))
        return bridge


def _weight(shown: Shown, place: Place) -> float:
    """What it costs to leave a card unexplained. To outweigh a foul it must be well read, and have been brought."""
    could_be_laid = shown.touch is not None or place.was_blind
    if shown.is_sure:
        return SURE_STRANGER if could_be_laid else UNTOUCHED_STRANGER
    if shown.is_steady and could_be_laid and (shown.whole or place.unreadable):
        return STEADY_STRANGER
    return LIKELY_STRANGER if could_be_laid and shown.confidence >= LIKELY else 0.0
