"""What people put in the log is evidence that no account may contradict. It does not erase the accounts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from engine.actions import Action, Draw, End, Move, Play, SetHand, SetTurn, TakeBack
from engine.log.entries import Basis
from engine.log.steps import Step
from referee.judge.explaining import prices
from referee.judge.explaining.accounts import PLAYING_ON, Account, Deed
from referee.judge.explaining.seats import SAME_SIDE_DEGREES, SPREAD_DEGREES, confirmed, degrees_apart

SAME_MOMENT_SECONDS = 0.2

Written = Mapping[str, Sequence[Deed]]
"""The deeds behind each step of the round, by the step's id."""


def deeds_of(steps: Sequence[Step], written: Written, t: float) -> dict[str, list[Deed]]:
    """The log's own deeds. One that takes another's place keeps its time and its arm."""
    gone = [deed for step, deeds in written.items() for deed in deeds if all(step != other.id for other in steps)]
    last_known = max((at for at, step in enumerate(steps) if step.id in written), default=-1)
    found: dict[str, list[Deed]] = {}
    previous = float("-inf")
    for at, step in enumerate(steps):
        old = written[step.id][-1] if step.id in written else _replaced(step.action, gone)
        when = old.t if old else t if at > last_known else previous
        found[step.id] = [Deed(action, step.basis, when, player=step.player) for action in step.applied]
        main = next((at for at, action in enumerate(step.applied) if type(action) is type(step.action)), 0)
        found[step.id][main] = found[step.id][main]._replace(
            bearing=old and old.bearing, may_accuse=old is None or old.may_accuse, is_flagged=step.flagged
        )
        if step.before.alarm and isinstance(step.applied[0], PLAYING_ON):  # which in the log means that it has gone
            found[step.id].insert(0, Deed(TakeBack(), step.basis, when))
        previous = when
    return found


def _replaced(action: Action, gone: Sequence[Deed]) -> Deed | None:
    if not isinstance(action, Play):
        return next((deed for deed in gone if type(deed.action) is type(action)), None)
    plays = [(deed, deed.action) for deed in gone if isinstance(deed.action, Play)]
    return next((deed for deed, play in plays if play.card == action.card or play.pile == action.pile), None)


def heeding(accounts: Sequence[Account], logged: Account, written: Written, now: Written) -> list[Account]:
    """Every account with the changes that turned `written` into `now`. `logged` is the one that the log followed."""
    removed = [deed for step, deeds in written.items() if step not in now for deed in deeds]
    added = [deeds[-1] for step, deeds in now.items() if step not in written]
    own = logged.retold([deed for deeds in now.values() for deed in deeds])
    heeded = [own] if own else []
    for account in accounts:
        heeded += _changed(account, removed, added) if account is not logged else ()
    heeded += [other for account in heeded for other in _reordered(account, added)]
    heeded += [other for account in heeded for other in _with_turn_passed_on(account, added)]
    return [seated for account in heeded for seated in _seated(_priced(account, added), added)]


def _reordered(account: Account, added: Sequence[Deed]) -> Iterator[Account]:
    """Cards laid out of sight came in no known order, so one that a person names the player of may change places."""
    for at, deed in enumerate(account.deeds):
        if _is_among(deed, added) and isinstance(deed.action, Play) and _contradicts(account, at):
            others = [*account.deeds[:at], *account.deeds[at + 1 :]]
            together = [index for index, other in enumerate(others) if abs(other.t - deed.t) < SAME_MOMENT_SECONDS]
            for place in range(max(1, together[0] - 1), together[-1] + 2) if together else ():
                moved = account.retold([*others[:place], deed, *others[place:]])
                if moved and not _contradicts(moved, place):
                    yield moved


def _with_turn_passed_on(account: Account, added: Sequence[Deed]) -> Iterator[Account]:
    """If a card was somebody else's, it was most likely their turn: the ends of the turns before went unnoticed."""
    deeds = account.deeds
    for at, deed in enumerate(deeds):
        if not (_is_among(deed, added) and isinstance(deed.action, Play) and _contradicts(account, at)):
            continue
        first = at
        while isinstance(deeds[first - 1].action, Play | Move) and _is_same_arm(deeds[first - 1], deed):
            first -= 1
        head = account.retold(deeds[:first])
        for _ in range(2 * len(account.game.players)):
            if head and head.game.turn not in (deed.player, None):
                head = head.then(Deed(Draw() if head.game.stock else End(), t=deeds[first - 1].t))
        if head and (whole := account.retold((*head.deeds, *deeds[first:]))):
            # Whoever was taken for another may have had the next players taken for others too.
            seats = {name: seat for name, seat in whole.seats.items() if seat.is_placed}
            yield from (one.plus(prices.TURN_WAS_WRONG) for one in (whole, whole._replace(seats=seats)))


def _is_same_arm(one: Deed, other: Deed) -> bool:
    if one.bearing is None or other.bearing is None or one.basis is Basis.TOLD:
        return False
    return degrees_apart(one.bearing, other.bearing) < SAME_SIDE_DEGREES


def _priced(account: Account, added: Sequence[Deed]) -> Account:
    wrong = [deed for at, deed in enumerate(account.deeds) if _is_among(deed, added) and _contradicts(account, at)]
    return account.plus(
        sum(prices.PLAYED_OUT_OF_TURN if isinstance(deed.action, Play) else prices.CONTRADICTS_PEOPLE for deed in wrong)
    )


def _is_among(deed: Deed, deeds: Sequence[Deed]) -> bool:
    return any(deed.action is other.action for other in deeds)


def _is_same(one: Deed, other: Deed) -> bool:
    if isinstance(one.action, Play) and isinstance(other.action, Play):
        return (one.action.card, one.action.pile) == (other.action.card, other.action.pile)
    return type(one.action) is type(other.action) and one.t == other.t


def _changed(account: Account, removed: Sequence[Deed], added: Sequence[Deed]) -> Iterator[Account]:
    deeds = [deed for deed in account.deeds if not any(_is_same(deed, other) for other in removed)]
    for deed in (_by_own_arm(account, deed) for deed in added):
        deeds.insert(next((at for at, other in enumerate(deeds) if other.t > deed.t), len(deeds)), deed)
    if (done := account.retold(deeds)) is None:
        return
    told = [at for at, deed in enumerate(done.deeds) if _is_among(deed, added)]
    if [done.deeds[at].player for at in told] == [deed.player for deed in added] or all(
        isinstance(deed.action, SetHand | SetTurn) for deed in added
    ):
        yield done


def _by_own_arm(account: Account, told: Deed) -> Deed:
    """Where two arms were at a pile, accounts differ on which laid the card. People say only whose card it was."""
    is_play = isinstance(told.action, Play)
    own = next((deed for deed in reversed(account.deeds) if is_play and _is_same(deed, told)), None)
    return told._replace(t=own.t, bearing=own.bearing) if own else told


def _contradicts(account: Account, at: int) -> bool:
    """Whether the account needed the correction. One that had it right all along is then the better one."""
    action = account.deeds[at].action
    if not isinstance(action, SetHand | SetTurn) and not (isinstance(action, Play) and action.by):
        return False
    before = account.retold(account.deeds[:at])
    if before is None:
        return True
    if isinstance(action, SetHand):
        return before.game.hands.get(action.player) != action.count
    if isinstance(action, SetTurn):
        return before.game.turn != action.player
    return action.by not in (before.game.turn, before.game.actor(replace(action, by=None)))


def price_of_seat(account: Account, player: str, bearing: float) -> float:
    """That the player sits there: each arm of theirs from elsewhere costs, as does each other arm from there."""
    arms = [(deed.player, degrees_apart(deed.bearing, bearing)) for deed in account.deeds if deed.bearing is not None]
    strays = (apart > 2 * SAME_SIDE_DEGREES if name == player else apart < SPREAD_DEGREES for name, apart in arms)
    return prices.STRAY_ARM * sum(strays)


def _seated(account: Account, added: Sequence[Deed]) -> Iterator[Account]:
    """A correction of who played also says where that player sits."""
    for deed in (deed for deed in account.deeds if _is_among(deed, added)):
        if isinstance(deed.action, Play) and deed.action.by and deed.player and deed.bearing is not None:
            account = account._replace(seats=confirmed(account.seats, deed.player, deed.bearing))
            account = account.plus(price_of_seat(account, deed.player, deed.bearing))
    last = added[-1] if added else None
    if last and last.basis is Basis.TOLD and isinstance(last.action, Draw):
        account = account._replace(typed_draw=last)
    yield account
    if (
        last
        and isinstance(last.action, SetTurn)
        and account.deeds[-1].action is last.action
        and _contradicts(account, len(account.deeds) - 1)
    ):
        # The turn was wrong, perhaps because the seats are. The next arms will tell.
        yield account._replace(seats={name: seat for name, seat in account.seats.items() if seat.is_placed})
