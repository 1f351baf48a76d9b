"""Follows the judge through a recorded round, and sets its truest account against each rival that is less true."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.fitting.traced import slopes_of
from benchmarks.game_scoring import Truth
from engine import Card, Log, Rules, parse_card
from engine.actions import Draw, Move, Play, SetPile
from engine.piles import PILES
from referee.judge.explaining import prices
from referee.judge.explaining.accounts import Account, landing
from referee.watching.unattended import UnattendedTable
from vision.observations import Observation

Fact = tuple[object, ...]

GAP_SECONDS = 0.5  # between samples, unless some account has an alarm
SAME_DOUBT_SECONDS, LASTING_SAMPLES = 40.0, 3
CARD_SHOWS_SECONDS, HAND_SHOWS_SECONDS = 1.3, 0.3  # before the card is let go or drawn
FOUL_WEIGHT = 3.0
WEIGHT_BY_MISTAKES = (1.0, 0.6, 0.6, 0.6, 0.2)  # that even the truest account has made


class Contest(NamedTuple):
    """`lead` is by how much the truer account is cheaper than it needs to be, and `slopes` how prices change that."""

    lead: float
    slopes: np.ndarray
    weight: float


class Happening(NamedTuple):
    """An account may have the fact from `shows` on, and must have it from `due` on."""

    shows: float
    due: float
    fact: Fact


def contests_in(truth: Truth, observations: Sequence[Observation]) -> list[Contest]:
    """A doubt that lasts counts for more than a passing one, but far less than once for each sample."""
    happenings, doubts = list(_happenings(truth)), defaultdict[object, list[Contest]](list)
    for t, accounts in _samples(truth, observations):
        allowed = Counter(one.fact for one in happenings if one.shows <= t)
        due = Counter(one.fact for one in happenings if one.due <= t)
        told = [(Counter(_facts(account)), account.cost_at(t)) for account in accounts]
        marked = [((facts - allowed).total() + (due - facts).total(), cost, facts) for facts, cost in told]
        marked.sort(key=lambda one: one[:2])
        least, true_cost, true_facts = marked[0]
        nearest: dict[object, Contest] = {}
        for cost, facts in ((cost, facts) for mistakes, cost, facts in marked if mistakes > least):
            lacked, added = frozenset((true_facts - facts).items()), frozenset((facts - true_facts).items())
            hides_foul, invents_foul = (any(fact[0] == "foul" for fact, _ in some) for some in (lacked, added))
            lead = float(cost - true_cost) - prices.LEAD_TO_ACCUSE * (hides_foul and not invents_foul)
            weight = WEIGHT_BY_MISTAKES[min(least, len(WEIGHT_BY_MISTAKES) - 1)]
            weight *= FOUL_WEIGHT if hides_foul or invents_foul else 1
            if (slopes := np.asarray(slopes_of(cost) - slopes_of(true_cost))).ndim:
                nearest.setdefault((lacked, added, t // SAME_DOUBT_SECONDS), Contest(lead, slopes, weight))
        for doubt, contest in nearest.items():
            doubts[doubt].append(contest)
    return [
        one._replace(weight=one.weight * min(1, len(samples) / LASTING_SAMPLES) / math.sqrt(len(samples)))
        for samples in doubts.values()
        for one in samples
    ]


def _samples(truth: Truth, observations: Sequence[Observation]) -> Iterator[tuple[float, Sequence[Account]]]:
    """Not while a card lies where it does not stay, since the truth leaves that play out."""
    table = UnattendedTable(Log(truth["players"], Rules.of(truth["rules"], truth["options"])), lambda _: None)
    wavering = [one for one in truth["distractions"] if one["kind"] == "second_thoughts"]
    last, sampled_at = table.judge.accounts, -math.inf
    for observation in observations:
        table.take(observation)
        t, accounts = observation.t, table.judge.accounts
        is_due = t - sampled_at >= GAP_SECONDS or any(one.game.alarm for one in accounts)
        is_unlisted = any(one["from"] < t < one["to"] + CARD_SHOWS_SECONDS for one in wavering)
        if accounts and accounts is not last and is_due and not is_unlisted:
            last, sampled_at = accounts, t
            yield t, accounts


def _kind(card: Card | None) -> object:
    """The suit of a buried card is only a guess, which no price can better."""
    return card and (card.rank, card.is_red)


def _facts(account: Account) -> Iterator[Fact]:
    for deed in account.deeds:
        match action := deed.action:
            case Play():
                yield "play", deed.player, _kind(action.card), action.pile
            case Move():
                yield "move", deed.player, action.source, action.target
            case Draw() | SetPile():
                yield type(action).__name__.lower(), deed.player
        if deed.is_flagged and isinstance(action, Play | Move):
            yield "foul", landing(action)
    yield from (("pass", player) for player, reason in account.fines if reason == "pass")


def _happenings(truth: Truth) -> Iterator[Happening]:
    t = 0.0
    for event in truth["events"]:
        t, player = event.get("t", t), event.get("player")
        down = event.get("down", t)
        match event["event"]:
            case "play":
                card = _kind(parse_card(event["card"]))
                yield Happening(down - CARD_SHOWS_SECONDS, t, ("play", player, card, event["pile"]))
            case "move":
                yield Happening(down - CARD_SHOWS_SECONDS, t, ("move", player, event["from"], event["to"]))
            case "draw":
                yield Happening(down - HAND_SHOWS_SECONDS, t, ("draw", player))
            case "penalty" if event["reason"] == "pass":
                yield Happening(down - HAND_SHOWS_SECONDS, t, ("pass", player))
            case "illegal":
                shows, pile = down - CARD_SHOWS_SECONDS, event["pile"]
                yield Happening(shows, t, ("foul", pile))
                if not event.get("stands"):  # an account keeps the deed that was taken back
                    yield Happening(shows, math.inf, ("play", player, _kind(parse_card(event["card"])), pile))
                    yield from (Happening(shows, math.inf, ("move", player, source, pile)) for source in PILES)
