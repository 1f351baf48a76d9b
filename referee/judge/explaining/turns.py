"""How an account goes on when a hand comes to the stock, and the turns that may have ended unnoticed."""

from collections.abc import Iterator

from engine.actions import Action, Draw, End, SetStock, SetTurn
from engine.log.entries import Basis
from engine.piles import SLOTS
from engine.rules.game import Game
from engine.rules.round import HAND_SIZE
from referee.judge.explaining import prices
from referee.judge.explaining.accounts import Account, Deed, Draws
from referee.judge.explaining.evidence import DrawPrice, StockGone, StockReached
from referee.judge.explaining.reaches import PASS_SECONDS, REACH_SECONDS, kind_of, price_of_touching
from vision.observations import StockVisit

# Shares of one card's back.
CLEAR_BACK, TRACE_OF_BACK, BACKS_BROUGHT = 0.25, 0.1, 0.17
SAME_REACH_SECONDS, TYPED_DRAW_SECONDS = 0.9, 10.0
MOST_HURRIED_SECONDS = 4.0
FEW_CARDS = 4  # with more in the count, a bare middle means that the stock was moved


def with_turns_missed(account: Account, t: float, unseen_draw: DrawPrice, limit: float) -> Iterator[Account]:
    """The account as it is, and with each run of turns that could have ended unnoticed and costs less than `limit`."""
    yield account
    if account.is_over:
        return
    game, last = account.game, account.deeds[-1]
    if last.basis is Basis.TOLD and isinstance(last.action, SetTurn):
        return
    is_unplayed = not game.has_played and not game.alarm and set(game.hands.values()) == {HAND_SIZE}
    if is_unplayed and account.cost + prices.OTHER_STARTER < limit and len(account.deeds) == 1:
        for name in game.round_players:
            if name != game.turn and (other := account.then(Deed(SetTurn(name), t=t), prices.OTHER_STARTER)):
                yield other
    draw = unseen_draw if last.t <= unseen_draw.until else DrawPrice()
    frontier = [account]
    for _ in range(len(game.players)):
        steps = [step for earlier in frontier for step in _turn_endings(earlier, last.t, draw.price, limit)]
        frontier = sorted((step for step in steps if not step.is_over), key=lambda step: step.cost)[:2]
        yield from (step.plus(_price_of_hurry(step, len(account.deeds), draw, t)) for step in frontier)


def _price_of_hurry(account: Account, first: int, draw: DrawPrice, t: float) -> float:
    """That the unseen draws and passes from this deed on, and then the next reach, were over by then."""
    last, needed = account.deeds[first - 1], 0.0
    if last.bearing is None or draw.seconds is None:
        return 0.0
    for deed, (game, _) in zip(account.deeds[first:], account.past[first:], strict=True):
        is_pass = isinstance(deed.action, End) and not (game.has_played or game.has_drawn)
        needed += draw.seconds if isinstance(deed.action, Draw) else PASS_SECONDS * is_pass
    lacking = last.t + needed + REACH_SECONDS - t if needed else 0.0
    return prices.HURRIED_A_SECOND * min(max(0.0, lacking), MOST_HURRIED_SECONDS)


def price_of_stopping(game: Game) -> float:
    """That the player whose turn it is lays nothing more."""
    piles, has_passed = game.piles, not (game.has_played or game.alarm)
    price = prices.PASS * has_passed + prices.SLOT_LEFT_EMPTY * (not all(piles[slot] for slot in SLOTS))
    return price + prices.FULL_HAND_KEPT * (game.hands[game.turn] / HAND_SIZE if game.turn else 0)


def _turn_endings(account: Account, t: float, hidden_price: float, limit: float) -> Iterator[Account]:
    game = account.game
    has_played = game.has_played or game.alarm is not None
    passing = price_of_stopping(game)
    draws, is_due = account.draws, not game.has_drawn or game.rules.draw == "end"
    endings: list[tuple[Action, float, Draws]]
    if not game.stock:
        unpaid = prices.SILENT_PASS * (not has_played and bool(game.rules.pass_chips))
        endings = [(End(), prices.TURN_OVER + passing + unpaid, draws)]
    else:
        is_hidden = hidden_price < prices.UNSEEN_DRAW
        price = min(hidden_price, draws.price_of_unseen) + passing * (game.rules.draw == "end" or game.has_drawn)
        skipped = prices.SKIPPED * (not has_played and not game.has_drawn)
        in_plain_view = skipped if game.rules.draw == "end" else prices.FIRST_THING_UNSEEN * (len(account.deeds) == 1)
        endings = [
            (
                Draw(),
                price + in_plain_view * (not is_hidden),
                draws if is_hidden else draws._replace(unseen=draws.unseen + 1),
            ),
            (
                End(),
                draws.price_of_forgotten + passing + skipped,
                draws._replace(forgotten=draws.forgotten + 1),
            )
            if is_due
            else (End(), prices.TURN_OVER + passing, draws),
        ]
    for (action, price, tally), (_, other_price, _) in zip(endings, reversed(endings), strict=True):
        deed = Deed(action, t=t, other_way=other_price - price)
        if account.cost + price < limit and (ended := account.then(deed, price)):
            yield ended._replace(draws=tally)


def prices_by_backs(reach: StockVisit) -> tuple[float, float]:
    """As a draw, and as anything else, by the backs that the hand brought and took."""
    if reach.taken is None:
        return prices.BACK_UNKNOWN
    more = reach.taken - (reach.brought or 0.0)
    if (reach.brought or 0.0) >= BACKS_BROUGHT:
        return prices.MORE_BACKS_TAKEN if more >= CLEAR_BACK else prices.BACKS_BOTH_WAYS
    return (
        prices.BACK_TAKEN if more >= CLEAR_BACK else prices.TRACE_OF_BACK if more >= TRACE_OF_BACK else prices.NO_BACK
    )


def after_stock_reached(account: Account, seen: StockReached, limit: float) -> Iterator[Account]:
    reach, game, t = seen.reach, account.game, seen.t
    bearing, by_backs = reach.visit.bearing, prices_by_backs(reach)
    took_a_back = by_backs == prices.BACK_TAKEN
    # The camera may have lost sight of the stock, as when the light has changed.
    was_there = seen.was_there or (took_a_back and game.stock > FEW_CARDS)
    as_draw, as_other = by_backs if seen.was_there else prices.BACK_FROM_A_LOST_STOCK if was_there else prices.NO_BACK
    if reach.remains is False and seen.was_there and game.stock:
        lifted = prices.STOCK_LIFTED if game.stock > FEW_CARDS else prices.STOCK_LIFTED_OR_FINISHED
        as_draw, as_other = lifted if game.stock > 1 else prices.BACK_TAKEN
    stay, _ = kind_of(reach.visit)
    as_draw += {"passing": prices.PASSING_DRAW, "brief": prices.BRIEF_DRAW, "long": prices.SLOW_DRAW}.get(stay, 0.0)
    if stay in ("passing", "brief"):
        as_other = min(as_other, prices.BRIEF_BUT_NO_DRAW if reach.visit.stops else prices.PASSING_BUT_NO_DRAW)
    if seen.was_at_a_pile:
        as_other = min(
            as_other, prices.BACK_MEANT_FOR_A_PILE if took_a_back and stay == "usual" else prices.MEANT_FOR_A_PILE
        )
    as_other = as_other if game.stock else max(as_other, prices.IDLE_REACH)
    last = account.deeds[-1]
    if (
        isinstance(last.action, Draw)
        and last.basis is not Basis.TOLD
        and last.bearing is not None
        and t - last.t < SAME_REACH_SECONDS
    ):
        as_other = min(as_other, prices.SAME_REACH_AGAIN)
    if (typed := account.typed_draw) and t - typed.t < TYPED_DRAW_SECONDS:
        yield account._replace(typed_draw=None).by_arm(typed.player, reach.visit).plus(as_draw)
    yield account.plus(min(as_other, prices.DRAW_AFTER_THE_END) if account.is_over else as_other)
    basis = Basis.SEEN if took_a_back else Basis.INFERRED
    if (playing := account.reopened(t) if account.is_over else account) is None:
        return
    for start in with_turns_missed(
        playing._replace(typed_draw=None), t, seen.unseen_draw, limit - min(as_draw, as_other)
    ):
        game = start.game
        if game.stock or (seen.was_there and took_a_back):
            drawn = (
                _drawn(
                    start,
                    Deed(Draw(), basis, t, bearing, other_way=prices.FORGOT_DRAW + as_other - as_draw),
                    as_draw,
                    reach.remains,
                    limit,
                )
                if was_there
                else None
            )
        elif game.rules.pass_chips and not (game.has_played or game.alarm):
            drawn = start.then(Deed(End(), Basis.SEEN, t, bearing), prices.PAID_PASS + price_of_touching(reach.visit))
        else:
            continue
        if drawn:
            yield drawn.by_arm(drawn.deeds[-1].player, reach.visit)


def _drawn(account: Account, deed: Deed, price: float, remains: bool | None, limit: float) -> Account | None:
    game = account.game
    if account.cost + price >= limit:
        return None
    ends_turn = game.rules.draw == "end" or game.has_drawn
    price += price_of_stopping(game) * ends_turn
    price += prices.STOCK_STILL_THERE * (game.stock == 1 and remains is True)
    stocked = account if game.stock else account.then(Deed(SetStock(1), t=deed.t), prices.MISCOUNTED_STOCK)
    return stocked and stocked._replace(draws=account.draws._replace(seen=account.draws.seen + 1)).then(deed, price)


def with_draws_mended(account: Account, player: str, more: int) -> Account | None:
    """The account with that many more of the player's doubtful turns ending in a draw, or that many fewer."""
    old, new = (End, Draw) if more > 0 else (Draw, End)
    deeds = list(account.deeds)
    doubtful = [
        at
        for at, deed in enumerate(deeds)
        if isinstance(deed.action, old) and deed.player == player and deed.basis is Basis.INFERRED
        if account.past[at][0].stock
    ]
    if account.game.rules.draw != "end" or len(doubtful) < abs(more):
        return None
    price, draws = 0.0, account.draws
    for at in sorted(doubtful, key=lambda at: deeds[at].other_way)[: abs(more)]:
        saved = prices.FORGOT_DRAW - draws.price_of_forgotten if more < 0 else 0.0
        price += max(prices.LEAST_MENDING, deeds[at].other_way - saved)
        deeds[at], draws = deeds[at]._replace(action=new()), draws._replace(forgotten=max(0, draws.forgotten - more))
    mended = account.retold(deeds)
    return mended and mended._replace(draws=draws).plus(price)


def after_stock_gone(account: Account, seen: StockGone) -> Iterator[Account]:
    left = account.game.stock
    if not left or account.is_over:
        yield account
        return
    yield from filter(None, (with_draws_mended(account, name, left) for name in account.game.round_players))
    price = prices.MISCOUNTED_STOCK * min(left, FEW_CARDS - 1)
    yield (left <= FEW_CARDS and account.then(Deed(SetStock(0), t=seen.t), price)) or account.plus(price)
