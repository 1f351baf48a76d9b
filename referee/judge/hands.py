"""The hands that are laid face up after a round: whose they are, and whether they agree with the count."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from engine.actions import Show
from engine.piles import Pile
from engine.rules.game import Game, Phase
from referee.judge.explaining.accounts import Piles
from referee.judge.explaining.evidence import UNMISTAKABLE, ShownHand
from referee.judge.explaining.seats import degrees_apart, nearest_player
from referee.judge.explaining.shown_hands import MOST_GROUPS, shared_out
from vision.observations import PileView, Spread

LEGIBLE = 0.7
FEW_CARDS = 2  # a hand that is counted so small may in truth be empty
IN_FRONT_DEGREES, BESIDE_DEGREES = 50.0, 25.0


def are_hands_due(game: Game) -> bool:
    """Whether cards away from the piles are worth reading. In mid-round they are somebody's secret."""
    return game.phase is not Phase.PLAYING or not game.stock or min(game.hands.values()) <= FEW_CARDS


def in_view(spreads: Sequence[Spread], views: Mapping[Pile, PileView], piles: Piles, since: float) -> list[ShownHand]:
    """Each group that has come into view since then. One laid near a pile may have been sorted into it."""
    on_table = {card for cards in piles.values() for card in cards}
    groups = [
        (spread.bearing, tuple(seen for seen in spread.cards if seen.since is None or seen.since > since))
        for spread in spreads
        if spread.since > since
    ]
    for view in views.values():
        strays = tuple(seen for seen in view.cards if seen.card not in on_table)
        bearing = next((visit.bearing for visit in reversed(view.visits)), None)
        if strays and view.t > since and bearing is not None:
            within = BESIDE_DEGREES if any(visit.stops for visit in view.visits) else IN_FRONT_DEGREES
            gaps = {group: degrees_apart(group[0], bearing) for group in groups}
            if gaps and gaps[near := min(gaps, key=gaps.__getitem__)] < within:
                groups.remove(near)
                bearing, strays = near[0], near[1] + strays
            groups.append((bearing, strays))
    hands = []
    for bearing, cards in groups:
        read = [seen for seen in cards if seen.card not in on_table and seen.confidence >= LEGIBLE]
        is_laid = 2 * sum(seen.looks > 1 for seen in read) > len(read)
        names = frozenset(seen.card for seen in read if seen.looks > 1 or seen.confidence > UNMISTAKABLE)
        if len(names) > 1 or any(seen.whole and seen.card in names for seen in read):  # a lone corner is a phantom
            hands.append(ShownHand(bearing, names, is_laid))
    return hands


def merged(known: Sequence[ShownHand], groups: Iterable[ShownHand]) -> tuple[ShownHand, ...]:
    """Groups that share their cards are one hand, of which fingers or other cards hide a different part each time.

    One that shares only a few with another hand has misread them, or has been grouped with a neighbour's.
    """
    hands = list(known)
    for group in groups:
        sharing = [hand for hand in hands if not hand.cards.isdisjoint(group.cards)]
        same = [hand for hand in sharing if _are_mostly_alike(hand, group)] or [
            hand for hand in sharing if degrees_apart(hand.bearing, group.bearing) < BESIDE_DEGREES
        ]
        group = group._replace(cards=group.cards.difference(*(hand.cards for hand in sharing if hand not in same)))
        if not group.cards or _are_neighbours(same):
            continue
        cards = group.cards.union(*(hand.cards for hand in same))
        is_laid = group.is_laid or any(hand.is_laid for hand in same)
        at_once = max(len(group.cards), sum(len(hand.cards) - hand.unproved for hand in same))
        whole = ShownHand(group.bearing, cards, is_laid, len(cards) - at_once)
        if [hand._replace(bearing=group.bearing) for hand in same] != [whole]:
            hands = [*(hand for hand in hands if hand not in same), whole]
    return tuple(hands)


def _are_mostly_alike(one: ShownHand, other: ShownHand) -> bool:
    return 2 * len(one.cards & other.cards) > min(len(one.cards), len(other.cards))


def _are_neighbours(hands: Sequence[ShownHand]) -> bool:
    """Hands that were seen on different sides stay two, though they come to touch."""
    return any(degrees_apart(one.bearing, other.bearing) > BESIDE_DEGREES for one, other in combinations(hands, 2))


def apart(groups: Iterable[ShownHand], known: Sequence[ShownHand], game: Game) -> list[ShownHand]:
    """Two neighbours' hands may come to touch. One that was seen on its own is still a hand, and the rest another."""
    hands, counts = [], set(game.hands.values())
    for group in groups:
        for hand in known:
            sizes = {len(hand.cards), len(group.cards - hand.cards)}
            if hand.cards < group.cards and len(group.cards) > max(counts) + 1 and sizes <= counts:
                hands.append(hand)
                group = group._replace(cards=group.cards - hand.cards)
        hands.append(group)
    return hands


def shows(hands: Sequence[ShownHand], game: Game, seats: Mapping[str, float]) -> list[Show]:
    """Each group that can only be one player's hand, by its size and by where it and the others lie."""
    sitting = {name: seats[name] for name in game.round_players if name in seats}
    _, owned = shared_out(hands[:MOST_GROUPS], game, sitting)
    found = {name: hand for name, hand in owned.items() if game.hands[name] == len(hand.cards)}
    for hand in (hand for hand in hands if hand not in found.values()):
        holders = [name for name in game.round_players if game.hands[name] == len(hand.cards) and name not in found]
        neighbour = nearest_player(seats, hand.bearing, IN_FRONT_DEGREES)
        if len(holders) == 1 and (neighbour is None or neighbour in found or not game.hands.get(neighbour)):
            found[holders[0]] = hand
    return [Show(name, tuple(sorted(hand.cards))) for name, hand in found.items()]


def miscounted(hands: Iterable[ShownHand], game: Game, seats: Mapping[str, float]) -> dict[str, int]:
    """How many cards lie in front of each player for whom that is not the count."""
    sizes = {nearest_player(seats, bearing, IN_FRONT_DEGREES): len(cards) for bearing, cards, *_ in hands}
    return {name: size for name, size in sizes.items() if name and game.hands.get(name) not in (None, 0, size)}
