"""What the hands that came to a pile say about whether, when and by whom a card was laid there."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from referee.judge.explaining import prices
from referee.judge.explaining.seats import BRIEF_SECONDS, SPREAD_DEGREES, degrees_apart
from vision.observations import Visit

LOADED = 0.6  # a hand with this chance of carrying a card is as good as sure to
LONG_SECONDS, RESTING_SECONDS = 0.9, 1.8
ARRIVAL_SECONDS = 0.35
REACH_SECONDS, PASS_SECONDS = 1.1, 0.7  # at a brisk table
TWO_STOPS_SECONDS = 1.0  # in a shorter visit, a second stop is only the letting go of a card
LOADS = ("empty", "faint", "half", "card")

Hands = tuple[tuple[Visit | None, float], ...]
"""Who may have laid a card, and the price of each. None stands for a hand that was not seen."""


def kind_of(visit: Visit) -> tuple[str, str]:
    """How it stayed and what it brought, as `prices.LAYING_HAND` names them."""
    if not visit.stops:
        return "passing", "unknown"
    still = visit.still_seconds
    stay = "brief" if still < BRIEF_SECONDS else "long" if still / visit.stops > LONG_SECONDS else "usual"
    return stay, "unknown" if visit.brought is None else LOADS[min(len(LOADS) - 1, int(visit.brought * len(LOADS)))]


def stopped_with_card(visit: Visit, least_chance: float = LOADED) -> bool:
    return bool(visit.stops) and (visit.brought or 0) >= least_chance


def price_of_laying(visit: Visit) -> float:
    """Against a hand that plainly came with a card and stopped."""
    stay, load = kind_of(visit)
    return prices.LAYING_HAND[stay][load]


def price_of_touching(visit: Visit) -> float:
    """How unlike the handling of cards it is, whatever it carried."""
    if not visit.stops:
        return prices.PASSING_HAND
    if visit.still_seconds < BRIEF_SECONDS:
        return prices.BRIEF_STOP
    return prices.RESTING_HAND if visit.still_seconds / visit.stops > RESTING_SECONDS else 0.0


def price_of_bringing(visit: Visit) -> float:
    """That it brought cards, where it may only have pointed or tidied."""
    return 0.0 if visit.brought is None else prices.EMPTY_HAND * max(0.0, 1 - visit.brought / LOADED)


def stays(visits: Sequence[Visit]) -> list[Visit]:
    """A hand that was lost for a moment and found again has made one stay, and brought nothing new."""
    joined: list[Visit] = []
    for visit in visits:
        at = next((at for at, one in enumerate(joined) if _goes_on_as(one, visit)), None)
        if at is None:
            joined.append(visit)
            continue
        first = joined[at]
        joined[at] = replace(
            first,
            end=max(first.end, visit.end),
            stops=max(first.stops, visit.stops),
            still_seconds=first.still_seconds + visit.still_seconds,
            brought=visit.brought if first.brought is None else first.brought,
        )
    return joined


def _goes_on_as(one: Visit, later: Visit) -> bool:
    if not (one.stops and later.stops) or one.bearing is None or later.bearing is None:
        return False
    return later.start - one.end < ARRIVAL_SECONDS and degrees_apart(one.bearing, later.bearing) < 2 * SPREAD_DEGREES


def is_same_reach(one: Visit, other: Visit) -> bool:
    """Whether visits to two places may be one stop of one hand."""
    if not one.stops or one.bearing is None or other.bearing is None:
        return False
    gap = max(one.start, other.start) - min(one.end, other.end)
    return gap < BRIEF_SECONDS and degrees_apart(one.bearing, other.bearing) < 2 * SPREAD_DEGREES


def priced(visits: Sequence[Visit], is_hand_unknown: bool, shown_at: float = math.inf) -> Hands:
    """The likeliest hand costs what it lacks of a plain one, and each other what it lacks of the likeliest.

    `shown_at` is when all the new cards had been glimpsed. A hand that came after that hardly brought them.
    """
    odds = {
        visit: price_of_laying(visit) + prices.CAME_AFTER_THE_CARD * (visit.start > shown_at + ARRIVAL_SECONDS)
        for visit in visits
    }
    likeliest = min(odds, key=odds.__getitem__, default=None)
    if likeliest is None:
        return ((None, prices.NO_HAND_WHILE_BLIND if is_hand_unknown else prices.NO_HAND),)
    least = price_of_touching(likeliest) + price_of_bringing(likeliest)
    # The hand that did it is easily missed under another that rests or points there.
    unseen = prices.NO_HAND + max(0.0, prices.ONLY_LIKELY_HAND - 3 * least)
    return (
        *((visit, least + price - odds[likeliest]) for visit, price in odds.items()),
        (None, prices.NO_HAND_WHILE_BLIND if is_hand_unknown else unseen),
    )


def chances_to_lay(visits: Sequence[Visit], before: float) -> list[tuple[Visit, float]]:
    """Each stop that began before that time, with its price, the likeliest first."""
    chances = [
        (visit, price_of_laying(visit))
        for visit in visits
        if visit.stops and visit.start < before + ARRIVAL_SECONDS
        for _ in range(visit.stops if visit.end - visit.start > TWO_STOPS_SECONDS else 1)
    ]
    return sorted(chances, key=lambda chance: chance[1])
