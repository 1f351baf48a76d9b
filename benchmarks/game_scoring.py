"""Referees a simulated game's observations, and compares what was said with what happened."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine import Log, Rules
from engine.cards import card_symbol, parse_card
from engine.events import EventJson
from referee.judge.book import Choice, Question
from referee.session import game_commands
from referee.watching.unattended import UnattendedTable
from vision.observation_file import Told
from vision.observations import Observation
from webui.commands import Answer

Truth = Mapping[str, Any]

FIELDS = {
    "play": ("player", "card", "pile"),
    "move": ("player", "from", "to"),
    "illegal": ("card", "pile", "reason"),
    "penalty": ("player", "chips", "reason"),
    "round": ("points",),
}
THINKING_SECONDS = 3.0  # before a question is answered


@dataclass
class Marks:
    """`counts` adds up across games."""

    counts: Counter[str] = field(default_factory=Counter)
    delays: list[float] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)


def referee(truth: Truth, observations: Iterable[Observation], answers: bool = False) -> list[EventJson]:
    """With `answers`, each question is answered truthfully, as far as its choices allow."""
    said: list[EventJson] = []
    log = Log(truth["players"], Rules.of(truth["rules"], truth["options"]))
    table = UnattendedTable(log, lambda announcement: said.append(announcement.to_json()), not answers)

    def answer(t: float) -> None:
        shown, question = table.board.question, table.board.open_question
        if shown and question and t - next(e["t"] for e in said if e["id"] == shown.key) >= THINKING_SECONDS:
            number = question.choices.index(_true_choice(question, truth, t))
            game_commands.play(table.writer, Answer(shown.key, number), None)
            table.judge.review(table.book)
            if question.key == "hands":
                _type_hands(table, truth)

    for observation in observations:
        table.take(observation)
        answer(observation.t)
    for _ in range(len(log.game.players) + 2 if answers else 1):
        table.finish(table.book.t)
        answer(float("inf"))
    return [*said, table.log.game.standing()]


def _type_hands(table: UnattendedTable, truth: Truth) -> None:
    """A recording cannot spread its cards out, so those that the score waits for are typed."""
    receipt = table.log.game.receipt
    for name in receipt.waiting_for if receipt else ():
        if cards := truth.get("shown", {}).get(name):
            if len(cards) != table.log.game.hands[name]:
                table.take(Told(f"hand {name} {len(cards)}"))
            table.take(Told(f"show {name} {' '.join(cards)}"))


def _true_choice(question: Question, truth: Truth, t: float) -> Choice:
    events, standing = truth["events"], truth["standing"]
    plays = {card_symbol(parse_card(e["card"])): e for e in events if e["event"] == "play"}
    is_over = standing["turn"] is None and all(event.get("down", 0) < t for event in events)
    labels = []
    if asked := re.fullmatch(r"How many cards has (.+)\?", question.text):
        later = Counter(e["event"] for e in events if e.get("player") == asked[1] and e.get("down", 0) > t)
        labels = [str(standing["hands"][asked[1]] + later["play"] - later["draw"])]
    elif asked := re.fullmatch(r"Who played (.+)\?", question.text):
        labels = [plays[asked[1]]["player"]] if asked[1] in plays else []
    elif asked := re.fullmatch(r"How often did (\w+) (\w+).*", question.text):
        reason = {"pass": "pass", "keep": "withheld_king"}.get(asked[2], "illegal_play")
        times = sum(e["event"] == "penalty" and (e["player"], e["reason"]) == (asked[1], reason) for e in events)
        labels = [{0: "Never", 1: "Once", 2: "Twice"}.get(times, f"{times} times")]
    elif question.key.startswith("which"):
        laid = [name for name, play in plays.items() if play["pile"] == question.piles[0] and play["down"] < t]
        labels = [*laid, "There is no such card"]
    elif question.key == "hands":
        labels = ["No, we will type them"]
    elif question.key in ("blocked", "went_out"):
        out = [f"{name} went out" for name, held in standing["hands"].items() if not held]
        labels = [*out, "Nobody can play", "Nobody could play"] if is_over else ["We are still playing"]
    return next(
        (choice for label in labels for choice in question.choices if choice.label == label), question.choices[0]
    )


def mark(truth: Truth, said: Sequence[EventJson]) -> Marks:
    """A round is sound if it is exact, with every foul caught and no false alarm, or if the referee gave its excuse."""
    marks = Marks()
    withdrawn = {event["of"] for event in said if event["event"] == "undo"}
    # An alarm that was withdrawn had still been raised.
    claims = [e for e in said if e["event"] == "illegal" or (e["event"] in FIELDS and e["id"] not in withdrawn)]
    is_exact = True
    for event in (event for event in truth["events"] if event["event"] in FIELDS):
        kind, deadline = event["event"], event.get("until", float("inf"))
        in_time = (claim for claim in claims if event.get("down", 0) - 1 <= claim["t"] <= deadline)
        claim = next((claim for claim in in_time if _gist(claim) == _gist(event)), None)
        marks.counts.update({kind: 1, f"{kind} found": claim is not None})
        if claim is None:
            marks.mistakes.append(f"missed {_gist(event)} at {event.get('down', 'the end')}")
            is_exact &= kind in ("play", "move")
            continue
        claims.remove(claim)
        if "t" in event and not event.get("foul"):
            marks.delays.append(claim["t"] - event["t"])
    marks.mistakes += [f"invented {_gist(claim)} at {claim['t']}" for claim in claims]
    wrong = [key for key, value in truth["standing"].items() if said[-1][key] != value]
    marks.mistakes += [f"wrong {', '.join(wrong)}"] * bool(wrong)
    is_exact &= not wrong and all(claim["event"] in ("play", "move") for claim in claims)
    marks.counts.update(event["event"] for event in said if event["event"] in ("undo", "question", "notice"))
    false_alarms = sum(claim["event"] == "illegal" for claim in claims)
    spoken = [event["text"] for event in said if event["event"] in ("question", "notice")]
    is_excused = "excuse" in truth and any(re.search(truth["excuse"], text) for text in spoken)
    marks.counts.update(
        games=1,
        sound=is_exact or (is_excused and not false_alarms),
        silently_wrong=not (is_exact or is_excused or marks.counts["question"]),
        right_score="scores" not in wrong,
        false_alarms=false_alarms,
    )
    return marks


def _gist(event: EventJson) -> str:
    return " ".join(str(word) for word in (event["event"], *(event[name] for name in FIELDS[event["event"]])))
