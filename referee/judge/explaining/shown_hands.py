"""How an account goes on when hands are laid face up: they say that the round is over, and who holds how many."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from engine.actions import Blocked, Draw, Play, SetHand
from engine.log.entries import Basis
from engine.rules.game import Game
from referee.judge.explaining import prices, seats
from referee.judge.explaining.accounts import Account, Deed, as_they_lie
from referee.judge.explaining.card_steps import with_cards_shown
from referee.judge.explaining.evidence import HandsShown, ShownHand
from referee.judge.explaining.turns import with_draws_mended

MOST_GROUPS = 8  # a table strewn with cards must not take all day
IN_FRONT_DEGREES, FARTHEST_DEGREES = 22.0, 80.0  # from a player's usual arm: about, and at most


def after_hands_shown(account: Account, shown: HandsShown) -> Iterator[Account]:
    """A card may lie hidden under another, so a hand that looks too small proves little. One too large is believed."""
    account = with_cards_shown(account, {card for hand in shown.groups for card in hand.cards} - shown.at_piles)
    game = account.game
    on_table = {card for cards in as_they_lie(game).values() for card in cards}
    left = [hand._replace(cards=hand.cards - (on_table & shown.at_piles)) for hand in shown.groups]
    groups = sorted((hand for hand in left if hand.cards), key=lambda hand: -len(hand.cards))[:MOST_GROUPS]
    bearings, counted = seats.bearings(account.seats, game.round_players), _counted_by_people(account)
    uncounted = [
        hand for hand in groups if seats.nearest_player(bearings, hand.bearing, FARTHEST_DEGREES) not in counted
    ]
    price, owned = shared_out(uncounted, game, {name: at for name, at in bearings.items() if name not in counted})
    price += prices.PLAYED_BUT_SHOWN * sum(len(hand.cards & on_table) for hand in groups)
    laid = sum(hand.is_laid for hand in groups)
    price += min(prices.MOST_HANDS_LAID_IN_PLAY, prices.HAND_LAID_IN_PLAY * laid) * (not account.is_over)
    yield account.plus(price)
    for counts in _recounts(game.hands, owned) if account.is_over or laid >= len(game.round_players) - 1 > 1 else ():
        saved = sum(_price_of_size(owned[name], name, game) for name in counts)
        changes = [count - game.hands[name] for name, count in counts.items()]
        # A card that one has too many and another too few is a single mistake.
        mistakes = max(
            sum(change for change in changes if change > 0), sum(-change for change in changes if change < 0)
        )
        done: Account | None = account.plus(
            price - saved + prices.MISCOUNTED_HAND + prices.MISCOUNTED_AGAIN * (mistakes - 1)
        )
        for name, count in counts.items():
            done = done and done.then(Deed(SetHand(name, count), t=shown.t))
        if done:
            yield done
        mended: Account | None = account.plus(price - saved)
        for name, count in counts.items():
            mended = mended and with_draws_mended(mended, name, count - game.hands[name])
        if mended and mended.is_over == account.is_over:
            yield mended


def _counted_by_people(account: Account) -> set[str]:
    """Those whose count a person has given since play ended. The camera does not overrule it."""
    deeds = reversed(account.deeds) if account.is_over else ()
    since = takewhile(lambda deed: not isinstance(deed.action, Draw | Play | Blocked), deeds)
    return {deed.action.player for deed in since if isinstance(deed.action, SetHand) and deed.basis is Basis.TOLD}


def _recounts(counted: Mapping[str, int], owned: Mapping[str, ShownHand]) -> Iterator[dict[str, int]]:
    """The hands that show more than was counted: alone, and with each that lies there with fewer."""
    more = {name: len(hand.cards) for name, hand in owned.items() if len(hand.cards) > counted[name]}
    if more:
        yield more
    for name, hand in owned.items():
        if hand.is_laid and len(hand.cards) < counted[name]:
            yield {**more, name: len(hand.cards)}


def shared_out(
    groups: Sequence[ShownHand], game: Game, bearings: Mapping[str, float]
) -> tuple[float, dict[str, ShownHand]]:
    """The cheapest way to give each group to a different player, or to nobody."""
    if not groups:
        return 0.0, {}
    hand, rest = groups[0], groups[1:]
    price, owned = shared_out(rest, game, bearings)
    ways = [(price + min(prices.NOBODYS_CARDS, prices.NOBODYS_CARD * len(hand.cards)), owned)]
    for name, side in bearings.items():
        if (miss := seats.degrees_apart(side, hand.bearing)) < FARTHEST_DEGREES:
            price, owned = shared_out(rest, game, {other: at for other, at in bearings.items() if other != name})
            own = (miss / IN_FRONT_DEGREES) ** 2 / 2 + _price_of_size(hand, name, game)
            ways.append((price + own, {**owned, name: hand}))
    return min(ways, key=lambda way: way[0])


def _price_of_size(hand: ShownHand, player: str, game: Game) -> float:
    """Where the cards themselves are scored, people take care that each one shows."""
    missing = game.hands[player] - len(hand.cards)
    if -hand.unproved <= missing < 0:  # a card that fingers half cover may be read as another
        return prices.CARD_READ_TWO_WAYS * -missing
    if missing < 0:
        return prices.CARD_TOO_MANY + prices.MISCOUNTED_AGAIN * (-missing - 1)
    is_spread = hand.is_laid and game.rules.scoring in ("values", "penalty")
    return min(
        prices.MOST_CARDS_NOT_READ, missing * (prices.SPREAD_CARD_NOT_READ if is_spread else prices.CARD_NOT_READ)
    )
