"""Where each player's arm comes from, learnt from the hands that an account counts as theirs."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.judge import prices

SPREAD_DEGREES, LEAST_SPREAD_DEGREES = 12.0, 8.0
SAME_SIDE_DEGREES = 28.0
UNEVEN_SEATING = 0.35  # of the angle between neighbours
REMEMBERED_REACHES = 6


def degrees_apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, 360))


class Seat(NamedTuple):
    """`other` is a second side that the player has reached from: their other hand, or a parent's arm."""

    bearing: float
    reaches: int = 1
    other: float | None = None
    other_reaches: int = 0
    is_placed: bool = False  # a person said so, and no arm may move it far
    spread: float = SPREAD_DEGREES  # how far their arms usually are from `bearing`


Seats = Mapping[str, Seat]


def price_of_arm(seats: Seats, players: Sequence[str], player: str, bearing: float) -> float:
    """How surprising it is that an arm from this side acts for this player."""
    if seat := seats.get(player):
        spread = seat.spread * math.sqrt(1 + 1 / seat.reaches)
        miss = _price_of_miss(degrees_apart(bearing, seat.bearing) / spread)
        price = min(prices.STRAY_ARM, miss + math.log(seat.spread / LEAST_SPREAD_DEGREES))
        is_again = seat.other is not None and degrees_apart(bearing, seat.other) < SAME_SIDE_DEGREES / 2
        return min(price, prices.STRAY_ARM_AGAIN) if is_again else price
    if not (expected := expected_seat(seats, players, player)):
        return prices.FIRST_SEAT
    middle, spread = expected
    price = math.log(spread / LEAST_SPREAD_DEGREES) + _price_of_miss(degrees_apart(bearing, middle) / spread)
    return min(price, prices.MISPLACED_SEAT)


def expected_seat(seats: Seats, players: Sequence[str], player: str) -> tuple[float, float] | None:
    """For a player who has not reached in yet: evenly between the nearest who have, and how far off that may be."""
    at, count = players.index(player), len(players)
    known = [step for step in range(1, count) if players[(at + step) % count] in seats]
    if not known:
        return None
    ahead, behind = known[0], count - known[-1]
    start, end = seats[players[at - behind]].bearing, seats[players[(at + ahead) % count]].bearing
    each = ((end - start) % 360 or 360) / (ahead + behind)
    leeway = UNEVEN_SEATING * each * math.sqrt(2 * ahead * behind / (ahead + behind))
    return (start + each * behind) % 360, math.hypot(SPREAD_DEGREES, leeway)


def with_arm(seats: Seats, player: str, bearing: float) -> Seats:
    """The seats once this arm has been counted as the player's."""
    seat = seats.get(player)
    if seat is None:
        is_taken = any(degrees_apart(bearing, other.bearing) < SPREAD_DEGREES for other in seats.values())
        return seats if is_taken else {**seats, player: Seat(bearing)}
    if (miss := degrees_apart(bearing, seat.bearing)) < max(SAME_SIDE_DEGREES, 3 * seat.spread):
        spread = max(LEAST_SPREAD_DEGREES, math.sqrt(seat.spread**2 + (miss**2 - seat.spread**2) / REMEMBERED_REACHES))
        reaches = min(seat.reaches + 1, REMEMBERED_REACHES)
        mean = (seat.bearing + math.remainder(bearing - seat.bearing, 360) / reaches) % 360
        return {**seats, player: Seat(mean, reaches, seat.other, min(seat.other_reaches, 1), seat.is_placed, spread)}
    is_again = seat.other is not None and degrees_apart(bearing, seat.other) < SAME_SIDE_DEGREES
    seat = seat._replace(other=bearing, other_reaches=seat.other_reaches * is_again + 1)
    if seat.other_reaches > seat.reaches and not seat.is_placed:  # they have moved, or were placed wrongly
        seat = Seat(bearing, 2, seat.bearing, 1)
    return {**seats, player: seat}


def placed(seats: Seats, player: str, bearing: float) -> Seats:
    """A person says that the player sits here, so nobody else does."""
    others = {
        name: seat
        for name, seat in seats.items()
        if seat.is_placed or degrees_apart(seat.bearing, bearing) > SPREAD_DEGREES
    }
    return {**others, player: Seat(bearing % 360, REMEMBERED_REACHES // 2, is_placed=True)}


def bearings(seats: Seats, players: Sequence[str]) -> dict[str, float]:
    """Everyone's, if anyone's is known."""
    found = {}
    for name in players:
        if name in seats:
            found[name] = seats[name].bearing
        elif expected := expected_seat(seats, players, name):
            found[name] = expected[0]
    return found


def nearest_player(known: Mapping[str, float], bearing: float, within: float = SAME_SIDE_DEGREES) -> str | None:
    nearest = min(known, key=lambda name: degrees_apart(known[name], bearing), default=None)
    return nearest if nearest and degrees_apart(known[nearest], bearing) <= within else None


def _price_of_miss(spreads: float) -> float:
    """Like a bell curve's near the middle, and kinder far out, since an elbow can bend an arm a long way."""
    return 4 * math.log1p(spreads**2 / 7)
