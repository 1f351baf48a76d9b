"""What outlasts a round: the seats, the rules, the totals, and the round's place among them."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.actions import Join, Leave, SetGentle, SetRules
from engine.errors import Refusal
from engine.events import Event, GameEvent, JoinEvent, LeaveEvent, NoticeEvent, UndoEvent
from engine.names import MIN_PLAYERS, check_name, check_players, find_player, known_spelling
from engine.reports.receipt import Receipt, closing_events, make_receipt
from engine.rules.chain import Chain
from engine.rules.corrections import drop_out, leaders
from engine.rules.options import Rules
from engine.rules.round import Round, Score, left_of, undealt_round
from engine.rules.turns import clear_alarm


class Match(NamedTuple):
    players: tuple[str, ...]
    rules: Rules
    banked: Mapping[str, int]  # the totals without the latest round, in order of arrival; whoever left keeps theirs
    dealer: str | None = None  # of the latest round
    past: Chain[Receipt] = Chain()
    receipt: Receipt | None = None  # of the latest round, once it has ended
    counts: bool = True  # False once a change of scoring has wiped the latest round's points
    winners: tuple[str, ...] = ()
    announced: tuple[Event, ...] = ()  # the events that the latest round's end has announced so far
    dealt_in: frozenset[str] = frozenset()  # everyone who has played a round
    gone_after_round: frozenset[str] = frozenset()  # who left after the latest round, and can still win the game by it
    earlier_win: Score | None = None  # the winners and totals of a game that has since been played on
    gentle: frozenset[str] = frozenset()  # who plays gently
    # Whether a further deal is refused, as it is after most wins. Three kinds of win leave it False, because records
    # and stored games exist that deal on past them: a win through a lowered target, a win by someone who has left, and
    # a win in a game where two spellings of a name were merged.
    closed: bool = False
    respelt: bool = False  # someone has come back under another spelling of their name


def totals(match: Match) -> dict[str, int]:
    points = match.receipt.points if match.receipt and match.counts else {}
    return {name: total + points.get(name, 0) for name, total in match.banked.items()}


def totals_of_players(match: Match) -> dict[str, int]:
    """The totals without anyone who was never dealt in, unless they are waiting for the next deal."""
    waiting = () if match.winners else match.players
    return {name: total for name, total in totals(match).items() if name in match.dealt_in or name in waiting}


def is_open(match: Match, round_: Round) -> bool:
    """Whether a round is dealt and not yet settled."""
    return round_.number > 0 and not (match.receipt and match.receipt.settled)


def next_dealer(match: Match, round_: Round) -> str:
    if match.dealer is None:
        return match.players[-1]
    return left_of(match.dealer, match.players) if round_.ending else match.dealer


def start_round(match: Match, round_: Round, dealer: str | None, events: list[Event]) -> tuple[Match, Round]:
    """Adds the latest round to the past ones, scored or not, and shares out the chips for another."""
    if match.closed:
        raise Refusal(f"The game is over: {' and '.join(match.winners)} won. Start a new game, or raise the target.")
    dealer = next_dealer(match, round_) if dealer is None else find_player(dealer, match.players)
    past = match.past
    if round_.number:
        clear_alarm(round_, events)
        receipt = match.receipt or make_receipt(round_)._replace(ending="void")
        past = past.plus(receipt)
        if receipt.waiting_for:
            text = f"Round {round_.number} has no score yet: it needs the cards of {', '.join(receipt.waiting_for)}."
            events.append(NoticeEvent("hands_missing", text))
        elif not receipt.settled:
            events.append(
                NoticeEvent("round_void", f"Round {round_.number} was dealt again before its end, so it is void.")
            )
    following = undealt_round(round_.number + 1, match.rules, match.players, dealer)._replace(gentle=match.gentle)
    lasting = Match(
        match.players, match.rules, totals(match), dealer, past, earlier_win=_last_win(match), gentle=match.gentle
    )
    return lasting._replace(dealt_in=match.dealt_in.union(match.players), respelt=match.respelt), following


def settle(match: Match, round_: Round, events: list[Event]) -> Match:
    """Work out the round's end, or its reopening, and announce whatever differs from last time."""
    receipt = make_receipt(round_) if round_.ending else None
    match = match._replace(receipt=receipt)
    closing = closing_events(receipt) if receipt else []
    winners = _game_winners(match) if receipt and receipt.settled else ()
    if winners:
        closing.append(GameEvent(winners))
    events += [UndoEvent(event) for event in reversed(match.announced) if event not in closing]
    events += [event for event in closing if event not in match.announced]
    closed = (
        bool(winners) and not match.respelt and max(map(totals(match).__getitem__, match.players)) >= match.rules.target
    )
    return match._replace(winners=winners, announced=tuple(closing), closed=closed)


def set_rules(match: Match, round_: Round, action: SetRules, events: list[Event]) -> tuple[Match, Round]:
    if is_open(match, round_):
        raise Refusal(
            "Options change only between rounds. Finish this round, with any hands it needs, and then change."
        )
    rules = match.rules.changed(action.options)
    if rules.scoring != match.rules.scoring:
        # A game won under the old scoring stays won, so its event is no longer ours to withdraw.
        announced = tuple(event for event in match.announced if not isinstance(event, GameEvent))
        win = _last_win(match)
        match = match._replace(
            banked=dict.fromkeys(match.banked, 0), counts=False, announced=announced, earlier_win=win
        )
    if rules.target != match.rules.target and not (match.winners and rules.target < match.rules.target):
        match = match._replace(gone_after_round=frozenset())  # the new target is for those who are still here
    settled = settle(match._replace(rules=rules), round_, events)
    return settled._replace(closed=match.closed and settled.closed), round_


def join(match: Match, round_: Round, action: Join, events: list[Event]) -> tuple[Match, Round]:
    name, seats = check_name(action.player), list(match.players)
    seats.insert(len(seats) if action.after is None else seats.index(find_player(action.after, seats)) + 1, name)
    known = known_spelling(name, match.banked)
    players = tuple(known if seat == name else seat for seat in check_players(seats))
    # Where the lowest total wins, starting from nothing would put a newcomer in the lead.
    start = max(totals(match)[player] for player in match.players) if match.rules.scoring == "penalty" else 0
    events.append(JoinEvent(known))
    banked = {**match.banked, known: match.banked.get(known, start)}
    return match._replace(players=players, banked=banked, respelt=match.respelt or known != name), round_


def leave(match: Match, round_: Round, action: Leave, events: list[Event]) -> tuple[Match, Round]:
    name = find_player(action.player, match.players)
    mid_round = round_.number > 0 and round_.ending is None and name in round_.players
    if len(round_.players if mid_round else match.players) <= MIN_PLAYERS:
        raise Refusal(f"A game needs {MIN_PLAYERS} players, so {name} cannot leave. Seat someone else first, or stop.")
    if mid_round:
        round_ = drop_out(clear_alarm(round_, events), name)
    elif round_.ending and name in round_.players:
        match = match._replace(gone_after_round=match.gone_after_round | {name})
    dealer = match.players[match.players.index(name) - 1] if match.dealer == name else match.dealer
    events.append(LeaveEvent(name))
    return match._replace(players=tuple(player for player in match.players if player != name), dealer=dealer), round_


def set_gentle(match: Match, round_: Round, action: SetGentle, events: list[Event]) -> tuple[Match, Round]:
    """Fines already charged stand, and a round that has ended stays as it was scored."""
    name = find_player(action.player, match.players)
    gentle = match.gentle | {name} if action.gentle else match.gentle - {name}
    return match._replace(gentle=gentle), round_ if round_.ending else round_._replace(gentle=gentle)


def _last_win(match: Match) -> Score | None:
    return Score(match.winners, totals_of_players(match)) if match.winners else match.earlier_win


def _game_winners(match: Match) -> tuple[str, ...]:
    everyone = totals(match)
    gone = [name for name in everyone if name in match.gone_after_round]
    scores = {name: everyone[name] for name in (*match.players, *gone) if name in match.dealt_in}
    if max(scores.values(), default=0) < match.rules.target:
        return ()
    return leaders(scores, match.rules.scoring)
