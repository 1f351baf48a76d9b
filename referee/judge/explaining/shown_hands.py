"""How an account goes on when hands are laid face up: they say that the round is over, and who holds how many."""

from collections.abc import Iterator, Mapping, Sequence

from engine.actions import SetHand
from referee.judge.explaining import prices, seats
from referee.judge.explaining.accounts import Account, Deed, as_they_lie
from referee.judge.explaining.card_steps import with_cards_shown
from referee.judge.explaining.evidence import HandsShown

IN_FRONT_DEGREES, FARTHEST_DEGREES = 22.0, 60.0  # from a player's usual arm: about, and at most

Sizes = dict[str, int]


def after_hands_shown(account: Account, shown: HandsShown) -> Iterator[Account]:
    """A card may lie hidden under another, so a hand that looks too small proves little. One too large is believed."""
    account = with_cards_shown(account, {card for hand in shown.groups for card in hand.cards} - shown.at_piles)
    game = account.game
    on_table = {card for cards in as_they_lie(game).values() for card in cards}
    left = [hand._replace(cards=hand.cards - (on_table & shown.at_piles)) for hand in shown.groups]
    groups = [(hand.bearing, len(hand.cards)) for hand in left if hand.cards]
    account = account.plus(prices.PLAYED_BUT_SHOWN * sum(len(hand.cards & on_table) for hand in left))
    price, sizes = _shared_out(groups, game.hands, seats.bearings(account.seats, game.round_players))
    laid = sum(hand.is_laid for hand in left if hand.cards)
    price += min(prices.MOST_HANDS_LAID_IN_PLAY, prices.HAND_LAID_IN_PLAY * laid) * (not account.is_over)
    yield account.plus(price)
    if (account.is_over or laid > 1) and (recounted := _recounted(account, sizes, shown.t)):
        saved = sum(_price_of_size(size, game.hands[name]) for name, size in _changed(sizes, account, recounted))
        yield recounted.plus(price - saved)


def _changed(sizes: Sizes, before: Account, after: Account) -> Iterator[tuple[str, int]]:
    return ((name, size) for name, size in sizes.items() if before.game.hands[name] != after.game.hands[name] == size)


def _shared_out(
    groups: Sequence[tuple[float, int]], hands: Mapping[str, int], bearings: Mapping[str, float]
) -> tuple[float, Sizes]:
    """The cheapest way to give each group to a different player, or to nobody."""
    if not groups:
        return 0.0, {}
    (bearing, size), rest = groups[0], groups[1:]
    price, sizes = _shared_out(rest, hands, bearings)
    ways = [(price + min(prices.NOBODYS_CARDS, prices.NOBODYS_CARD * size), sizes)]
    for name, side in bearings.items():
        if (miss := seats.degrees_apart(side, bearing)) < FARTHEST_DEGREES:
            price, sizes = _shared_out(rest, hands, {other: at for other, at in bearings.items() if other != name})
            own = (miss / IN_FRONT_DEGREES) ** 2 / 2 + _price_of_size(size, hands[name])
            ways.append((price + own, {**sizes, name: size}))
    return min(ways, key=lambda way: way[0])


def _price_of_size(read: int, counted: int) -> float:
    if read > counted:
        return prices.CARD_TOO_MANY + prices.CARD_NOT_READ * (read - counted - 1)
    return min(prices.MOST_CARDS_NOT_READ, prices.CARD_NOT_READ * (counted - read))


def _recounted(account: Account, sizes: Sizes, t: float) -> Account | None:
    """A card too many was counted for a neighbour who now shows one too few, or else was drawn unseen."""
    counts, extra = dict(account.game.hands), 0
    for name, size in sizes.items():
        extra += max(0, size - counts[name])
        counts[name] = max(size, counts[name])
    done: Account | None = account.plus(prices.MISCOUNTED_HAND + prices.CARD_NOT_READ * (extra - 1)) if extra else None
    short = [name for name, size in sizes.items() if size < counts[name]]
    if len(short) == 1 and counts[short[0]] - sizes[short[0]] <= extra:
        counts[short[0]] = sizes[short[0]]
    for name, count in counts.items():
        if done and count != account.game.hands[name]:
            done = done.then(Deed(SetHand(name, count), t=t))
    return done
