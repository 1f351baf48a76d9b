"""How a round ends when nobody is seen to go out, and the hands that are laid down after it."""

from collections.abc import Iterable, Mapping, Sequence

from engine.actions import Action, Allow, Blocked, Play, Show, WentOut
from engine.cards import Card, parse_card
from engine.log.log import Step
from engine.piles import Pile
from engine.rules.game import Game
from referee.judge.book import Choice, Question
from referee.judge.places import Piles, Place
from referee.judge.seats import Seats, degrees_apart
from vision.observations import SeenCard, Spread

BLOCKED, WENT_OUT = "blocked", "went_out"
LEGIBLE = 0.7
IN_FRONT_DEGREES, BESIDE_DEGREES = 50.0, 25.0


def blocked_question() -> Question:
    choices = Choice("Nobody can play", (Blocked(),)), Choice("We are still playing")
    return Question(BLOCKED, "The stock is gone and play has stopped. Is the round blocked?", choices)


def went_out_question(game: Game, steps: Sequence[Step]) -> Question:
    """The likeliest is whoever laid the last card, unless they hold far more than a miscount explains."""
    last = next((step.player for step in reversed(steps) if isinstance(step.action, Play)), None)
    names = sorted(game.round_players, key=lambda name: game.hands[name] - 2 * (name == last))
    choices = [Choice(f"{name} went out", _going_out(game, name)) for name in names[:2]]
    blocked = Choice("Nobody could play", (Blocked(),))
    is_blocked = not game.stock and (last is None or game.hands.get(last, 0) > 1)
    choices.insert(0 if is_blocked else len(choices), blocked)
    return Question(WENT_OUT, "The round seems over, but I counted no empty hand. Who went out?", tuple(choices))


def _going_out(game: Game, name: str) -> tuple[Action, ...]:
    alarm = game.alarm
    was_last_card = alarm and isinstance(alarm.action, Play) and alarm.player == name and game.hands[name] == 1
    return (Allow(),) if was_last_card else (WentOut(name),)


def cards_of(spread: Spread) -> frozenset[Card]:
    return frozenset(parse_card(seen.card) for seen in spread.cards if seen.confidence >= LEGIBLE and seen.looks >= 2)


def with_overflow(spreads: Sequence[Spread], places: Mapping[Pile, Place], piles: Piles) -> list[Spread]:
    """A hand laid down near a pile may be sorted into it, wholly or in part."""
    groups = list(spreads)
    for pile, place in places.items():
        strays = {card: shown for card, shown in place.cards.items() if card not in piles[pile] and shown.is_steady}
        if strays and place.touch and place.touch.bearing is not None:
            cards = tuple(SeenCard(str(card), shown.confidence, shown.looks) for card, shown in strays.items())
            # Where no hand stopped, the cards spilt over from a neighbouring group.
            within = BESIDE_DEGREES if place.touch.seconds else IN_FRONT_DEGREES
            groups = _joined(groups, Spread(place.touch.bearing, cards), within)
    return groups


def _joined(spreads: list[Spread], new: Spread, within: float) -> list[Spread]:
    nearest = min(spreads, key=lambda spread: degrees_apart(spread.bearing, new.bearing), default=None)
    if nearest is None or degrees_apart(nearest.bearing, new.bearing) >= within:
        return [*spreads, new]
    return [Spread(spread.bearing, new.cards + spread.cards) if spread is nearest else spread for spread in spreads]


def miscounted(spreads: Iterable[Spread], not_hands: set[Card | None], game: Game, seats: Seats) -> dict[str, str]:
    """What to tell each player in front of whom lies a hand of the wrong size."""
    texts = {}
    for spread in spreads:
        shown, name = len(cards_of(spread) - not_hands), seats.owner(spread.bearing, IN_FRONT_DEGREES)
        if shown and name and (held := game.hands.get(name)) and held != shown:
            texts[name] = (
                f"I can read {shown} of {name}'s cards, and counted {held}. Spread them out, or fix the count."
            )
    return texts


def laid_down(spreads: Iterable[Spread], not_hands: set[Card | None], game: Game, seats: Seats) -> list[Show]:
    """Each group of new cards that can only be one player's hand, by its size and by where it lies."""
    shows = []
    for spread in spreads:
        cards = cards_of(spread) - not_hands
        holders = [name for name in game.round_players if cards and game.hands[name] == len(cards)]
        neighbour = seats.owner(spread.bearing, IN_FRONT_DEGREES)
        if neighbour in holders:
            shows.append(Show(neighbour, tuple(sorted(cards))))
        elif len(holders) == 1 and (neighbour is None or not game.hands.get(neighbour)):
            shows.append(Show(holders[0], tuple(sorted(cards))))
    return shows
