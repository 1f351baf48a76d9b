"""Referees a simulated game's observations, and compares what was said with what happened."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from engine import Log
from engine.events import Event
from referee.judge import Judge
from referee.simulator.script import Script
from referee.watching.book import UnattendedBook
from vision.observations import Observation

FIELDS = {
    "play": ("player", "card", "pile"),
    "move": ("player", "from", "to"),
    "illegal": ("card", "pile", "reason"),
    "penalty": ("player", "chips", "reason"),
    "round": ("points",),
}


@dataclass
class Marks:
    """`counts` adds up across games."""

    counts: Counter[str] = field(default_factory=Counter)
    delays: list[float] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)


def referee(script: Script, observations: Iterable[Observation]) -> list[Event]:
    said: list[Event] = []
    book, judge = UnattendedBook(Log(script.scenario.players, script.scenario.rules), said.append), Judge()
    for observation in observations:
        book.t = observation.t
        judge.observe(observation, book)
    return [*said, book.game.standing()]


def mark(script: Script, said: Sequence[Event]) -> Marks:
    marks, truth = Marks(), script.truth
    withdrawn = {event["of"] for event in said if event["event"] == "undo"}
    # An alarm that was withdrawn had still been raised.
    claims = [e for e in said if e["event"] == "illegal" or (e["event"] in FIELDS and e["id"] not in withdrawn)]
    is_exact = True
    for event in (event for event in truth["events"] if event["event"] in FIELDS):
        kind = event["event"]
        claim = next((claim for claim in claims if _gist(claim) == _gist(event)), None)
        marks.counts.update({kind: 1, f"{kind} found": claim is not None})
        if claim is None:
            marks.mistakes.append(f"missed {_gist(event)} at {event.get('t', 'the end')}")
            is_exact &= kind not in ("penalty", "round")
            continue
        claims.remove(claim)
        if "t" in event and not event.get("foul"):
            marks.delays.append(claim["t"] - event["t"])
    marks.mistakes += [f"invented {_gist(claim)} at {claim['t']}" for claim in claims]
    wrong = [key for key, value in truth["standing"].items() if said[-1][key] != value]
    marks.mistakes += [f"ends with the wrong {key}" for key in wrong]
    is_exact &= not wrong and not any(claim["event"] in ("penalty", "round") for claim in claims)
    marks.counts.update(event["event"] for event in said if event["event"] in ("undo", "question", "notice"))
    fouls = {(event["card"], event["pile"]) for event in truth["events"] if event["event"] == "illegal"}
    false_alarms = sum(claim["event"] == "illegal" and (claim["card"], claim["pile"]) not in fouls for claim in claims)
    marks.counts.update(games=1, exact=is_exact, false_alarms=false_alarms)
    return marks


def _gist(event: Event) -> tuple[object, ...]:
    return event["event"], *(event[name] for name in FIELDS[event["event"]])
