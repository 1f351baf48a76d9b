"""Where each player's arm comes from, learnt from the hands that an account counts as theirs."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.judge.explaining import prices
from vision.observations import Colour, Visit

SPREAD_DEGREES, LEAST_SPREAD_DEGREES = 9.0, 6.5  # of one hand's reaches: at first, and at best
BETWEEN_HANDS_DEGREES, OTHER_HAND_SPREAD_DEGREES = 34.0, 9.0  # one person's two shoulders, seen from the middle
SAME_SIDE_DEGREES = 28.0
HOME_SPREAD_DEGREES = 9.0
ARMS_SHARE = 0.25  # in a guess at where somebody sits. The rest is where the hand set out from
UNEVEN_SEATING = 0.25  # of the angle between neighbours
REMEMBERED_REACHES = 6
SAME_POSTURE_SECONDS = 3.0
BRIEF_SECONDS = 0.15  # a hand that keeps still for less has hardly stopped
USUAL_RATE_WEIGHT = 2  # the usual rate of changing hands counts as much as seeing it this often
SLEEVE_SPREAD_LEVELS, SLEEVE_SPREAD_SHARE = 5.0, 0.08  # a vivid colour changes more with the light


def degrees_apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, 360))


class Seat(NamedTuple):
    """`bearing` is that of the hand they use most. `other` is a second side: their other hand, or a parent's arm."""

    bearing: float
    reaches: int = 1
    other: float | None = None
    other_reaches: int = 0
    is_placed: bool = False  # a person said so, and no arm may move it far
    spread: float = SPREAD_DEGREES  # how far their arms usually are from `bearing`
    sleeves: tuple[Colour, ...] = ()  # the latest that were seen
    usual_tally: int = 0  # all their reaches, however long ago
    other_tally: int = 0
    home: float | None = None  # where they sit, as far as their reaches tell
    homes: int = 0

    @property
    def place(self) -> float:
        return self.bearing if self.home is None or self.is_placed else self.home


Seats = Mapping[str, Seat]


def price_of_arm(seats: Seats, players: Sequence[str], player: str, arm: Visit) -> float:
    """How surprising it is that this arm acts for this player."""
    price = 0.0 if arm.bearing is None else _price_of_side(seats, players, player, arm.bearing)
    if (home := _home_of(arm)) is not None:
        price += prices.HOME_SHARE * (_price_of_home(seats, players, player, home) - price)
    price *= prices.BRIEF_ARM_SHARE if arm.still_seconds < BRIEF_SECONDS else 1
    return price + (prices.SLEEVE_SHARE * _price_of_sleeve(seats.get(player), arm.sleeve) if arm.sleeve else 0.0)


def price_of_other_player(arm: Visit, earlier: Visit) -> float:
    """That two reaches were not one person's. A seat is known only roughly, but an arm moves little within a turn."""
    if arm.bearing is None or earlier.bearing is None or arm.start - earlier.end > SAME_POSTURE_SECONDS:
        return 0.0
    return prices.LAST_PLAYERS_ARM * max(0.0, 1 - degrees_apart(arm.bearing, earlier.bearing) / (2 * SPREAD_DEGREES))


def _home_of(arm: Visit) -> float | None:
    if arm.home is None or arm.bearing is None:
        return None
    return (arm.home + ARMS_SHARE * math.remainder(arm.bearing - arm.home, 360)) % 360


def _price_of_home(seats: Seats, players: Sequence[str], player: str, home: float) -> float:
    seat = seats.get(player)
    if seat is None or seat.home is None:
        return _price_of_side(seats, players, player, home)
    spread = HOME_SPREAD_DEGREES * math.sqrt(1 + 1 / seat.homes)
    return min(prices.STRAY_HOME, _price_of_miss(degrees_apart(home, seat.home) / spread))


def _price_of_sleeve(seat: Seat | None, sleeve: Colour) -> float:
    """Where everyone dresses alike, this is the same for all of them."""
    if seat is None or not seat.sleeves:
        return prices.FIRST_SLEEVE
    misses = sorted(math.dist(sleeve, known) for known in seat.sleeves)
    spread = SLEEVE_SPREAD_LEVELS + SLEEVE_SPREAD_SHARE * math.hypot(*sleeve[:2])
    return min(prices.OTHER_SLEEVE, _price_of_miss(misses[(len(misses) - 1) // 3] / spread))


def _price_of_side(seats: Seats, players: Sequence[str], player: str, bearing: float) -> float:
    if seat := seats.get(player):
        return min(_price_of_usual_hand(seat, bearing), _price_of_other_side(seats, seat, bearing))
    if not (expected := expected_seat(seats, players, player)):
        return prices.FIRST_SEAT
    middle, spread = expected
    price = math.log(spread / LEAST_SPREAD_DEGREES) + _price_of_miss(degrees_apart(bearing, middle) / spread)
    return min(price, prices.MISPLACED_SEAT)


def _price_of_usual_hand(seat: Seat, bearing: float) -> float:
    spread = seat.spread * math.sqrt(1 + 1 / seat.reaches)
    return _price_of_miss(degrees_apart(bearing, seat.bearing) / spread) + math.log(seat.spread / LEAST_SPREAD_DEGREES)


def _price_of_changing_hands(seats: Seats) -> float:
    """Some families reach with either hand and some never do, so this starts at the usual rate and follows theirs."""
    others = sum(seat.other_tally for seat in seats.values())
    reaches = others + sum(seat.usual_tally for seat in seats.values())
    return math.log((reaches + USUAL_RATE_WEIGHT * math.exp(prices.OTHER_HAND)) / (others + USUAL_RATE_WEIGHT))


def _price_of_other_side(seats: Seats, seat: Seat, bearing: float) -> float:
    def as_other_hand(side: float) -> float:
        return _price_of_miss((degrees_apart(side, seat.bearing) - BETWEEN_HANDS_DEGREES) / OTHER_HAND_SPREAD_DEGREES)

    first_time = min(prices.STRAY_ARM, _price_of_changing_hands(seats) - 1 / seat.reaches + as_other_hand(bearing))
    if seat.other is None:
        return first_time
    again = prices.STRAY_ARM_AGAIN if as_other_hand(seat.other) > 2 else prices.OTHER_HAND_AGAIN
    return min(first_time, again + _price_of_miss(degrees_apart(bearing, seat.other) / SPREAD_DEGREES))


def expected_seat(seats: Seats, players: Sequence[str], player: str) -> tuple[float, float] | None:
    """For a player who has not reached in yet: evenly between the nearest who have, and how far off that may be."""
    at, count = players.index(player), len(players)
    known = [step for step in range(1, count) if players[(at + step) % count] in seats]
    if not known:
        return None
    ahead, behind = known[0], count - known[-1]
    start, end = seats[players[at - behind]].place, seats[players[(at + ahead) % count]].place
    each = ((end - start) % 360 or 360) / (ahead + behind)
    leeway = UNEVEN_SEATING * each * math.sqrt(2 * ahead * behind / (ahead + behind))
    return (start + each * behind) % 360, math.hypot(BETWEEN_HANDS_DEGREES / 2, leeway)


def with_arm(seats: Seats, player: str, arm: Visit) -> Seats:
    """The seats once this arm has been counted as the player's."""
    seats = seats if arm.bearing is None else _with_side(seats, player, arm.bearing)
    if (home := _home_of(arm)) is not None and (seat := seats.get(player)):
        seats = {**seats, player: _with_home(seat, home)}
    if arm.sleeve and (seat := seats.get(player)):
        return {**seats, player: seat._replace(sleeves=(*seat.sleeves, arm.sleeve)[-REMEMBERED_REACHES:])}
    return seats


def _with_home(seat: Seat, home: float) -> Seat:
    """A reach from far off, such as a parent's, moves it little or not at all."""
    if degrees_apart(home, seat.bearing) > SAME_SIDE_DEGREES * (1 if seat.is_placed else 2):
        return seat
    if seat.home is None:
        return seat._replace(home=home, homes=1)
    homes, miss = min(seat.homes + 1, REMEMBERED_REACHES), math.remainder(home - seat.home, 360)
    return seat._replace(
        home=(seat.home + math.copysign(min(abs(miss), SAME_SIDE_DEGREES), miss) / homes) % 360, homes=homes
    )


def _with_side(seats: Seats, player: str, bearing: float) -> Seats:
    seat = seats.get(player)
    if seat is None:
        is_taken = any(degrees_apart(bearing, other.bearing) < SPREAD_DEGREES for other in seats.values())
        return seats if is_taken else {**seats, player: Seat(bearing)}
    if _price_of_usual_hand(seat, bearing) <= _price_of_other_side(seats, seat, bearing):
        miss = degrees_apart(bearing, seat.bearing)
        spread = max(LEAST_SPREAD_DEGREES, math.sqrt(seat.spread**2 + (miss**2 - seat.spread**2) / REMEMBERED_REACHES))
        reaches = min(seat.reaches + 1, REMEMBERED_REACHES)
        mean = (seat.bearing + math.remainder(bearing - seat.bearing, 360) / reaches) % 360
        seat = seat._replace(bearing=mean, reaches=reaches, other_reaches=min(seat.other_reaches, 1), spread=spread)
        return {**seats, player: seat._replace(usual_tally=seat.usual_tally + 1)}
    is_again = seat.other is not None and degrees_apart(bearing, seat.other) < SAME_SIDE_DEGREES
    seat = seat._replace(
        other=bearing, other_reaches=seat.other_reaches * is_again + 1, other_tally=seat.other_tally + 1
    )
    if seat.other_reaches > seat.reaches and not seat.is_placed:  # they have moved, or were placed wrongly
        seat = Seat(bearing, 2, seat.bearing, 1, sleeves=seat.sleeves)
    return {**seats, player: seat}


def placed(seats: Seats, player: str, bearing: float) -> Seats:
    """A person says that the player sits here, so nobody else does."""
    others = {
        name: seat
        for name, seat in seats.items()
        if seat.is_placed or degrees_apart(seat.bearing, bearing) > SPREAD_DEGREES
    }
    seat = Seat(bearing % 360, REMEMBERED_REACHES // 2, is_placed=True, spread=BETWEEN_HANDS_DEGREES / 2)
    return {**others, player: seat}


def confirmed(seats: Seats, player: str, bearing: float) -> Seats:
    """A person says that this arm was the player's. If that agrees with their seat, what is known of it is kept."""
    seat = seats.get(player)
    if seat and degrees_apart(seat.bearing, bearing) < SAME_SIDE_DEGREES:
        return {**placed(seats, player, seat.bearing), player: seat._replace(is_placed=True)}
    return placed(seats, player, bearing)


def bearings(seats: Seats, players: Sequence[str]) -> dict[str, float]:
    """Everyone's, if anyone's is known."""
    found = {}
    for name in players:
        if name in seats:
            found[name] = seats[name].place
        elif expected := expected_seat(seats, players, name):
            found[name] = expected[0]
    return found


def nearest_player(known: Mapping[str, float], bearing: float, within: float = SAME_SIDE_DEGREES) -> str | None:
    nearest = min(known, key=lambda name: degrees_apart(known[name], bearing), default=None)
    return nearest if nearest and degrees_apart(known[nearest], bearing) <= within else None


def _price_of_miss(spreads: float) -> float:
    """Like a bell curve's near the middle, and kinder far out, since an elbow can bend an arm a long way."""
    return 4 * math.log1p(spreads**2 / 7)
