"""What really happened, in the form that a filmed game is scored against."""

from collections.abc import Sequence, Set
from typing import Any

from engine import Game, Log, Rules
from engine.actions import Action, Show
from engine.events import EventJson, PenaltyEvent
from referee.simulator.scenario import Hazard
from referee.simulator.script import Reach

TIMED = ("deal", "play", "move", "draw", "illegal")
UNTIMED = ("penalty", "round", "game")
ENGINES_OWN = ("id", "text", "nth")
# Where a film cannot be followed, a question or a notice that matches is the right answer.
EXCUSES = {
    Hazard.LATE_START: "whose|who (just )?(played|laid)",
    Hazard.NO_COLOUR: "colou?r|black.and.white",
    Hazard.FROZEN_STREAM: "froze|stuck|same picture",
}


class Truth:
    """The engine's log of the game, with the time at which each action showed."""

    def __init__(self, players: Sequence[str], rules: Rules) -> None:
        self.log = Log(players, rules)
        self._times: dict[str, dict[str, float]] = {}
        self.pot: dict[str, Any] | None = None  # the last pot that was poured out

    @property
    def game(self) -> Game:
        return self.log.game

    def add(self, action: Action, marks: Sequence[str] = (), **times: float) -> None:
        """`down` is when the card was let go, `t` when it could be seen, and `until` when an alarm is too late.

        Each of `marks`, such as `under`, becomes a true field of the event.
        """
        self.log.append(action, "told")
        self._times[self.log.steps[-1].id] = {name: round(t, 2) for name, t in times.items()}
        self._times[self.log.steps[-1].id] |= dict.fromkeys(marks, True)

    def witness(self, action: Action, reach: Reach, marks: Sequence[str] = ()) -> None:
        """An action done at a reach's last stop."""
        self.add(action, marks, down=reach.stops[-1].down, t=reach.end)

    def hide(self, start: float, end: float) -> None:
        """What was done between these times could not be seen until the second."""
        for times in self._times.values():
            if start <= times.get("down", -1) < end:
                times["t"] = max(times["t"], round(end, 2))

    def fines(self, player: str) -> int:
        """The chips that a player has been charged in this round."""
        events = (said.event for step in self.log.round_steps(self.game.round_number) for said in step.announcements)
        return sum(event.chips for event in events if isinstance(event, PenaltyEvent) and event.player == player)

    def document(
        self, seconds: float, moments: Sequence[tuple[float, Hazard, float]], hazards: Set[Hazard]
    ) -> dict[str, Any]:
        rules = self.game.rules
        preset = Rules.of(rules.preset).options()
        excuse = "|".join(pattern for hazard, pattern in EXCUSES.items() if hazard in hazards)
        actions = (step.action for step in self.log.round_steps(self.game.round_number))
        shown = {one.player: list(map(str, one.cards)) for one in actions if isinstance(one, Show)}
        extras = {"excuse": excuse and f"(?i){excuse}", "pot": self.pot, "shown": shown}
        return {
            "players": list(self.game.players),
            "rules": rules.preset,
            "options": {} if rules.options() == preset else rules.options(),
            "seconds": round(seconds, 2),
            "habits": sorted(hazard.value for hazard in hazards),
            "events": self._events(),
            "distractions": [
                {"from": round(start, 2), "kind": kind.value, "to": round(end, 2)} for start, kind, end in moments
            ],
            "standing": {key: value for key, value in self.game.standing().items() if key != "event"},
            **{key: value for key, value in extras.items() if value},
        }

    def _events(self) -> list[EventJson]:
        events: list[EventJson] = []
        for step in self.log.steps:
            for event in step.events:
                if event["event"] == "cleared":
                    next(told for told in reversed(events) if told["event"] == "illegal")["stands"] = event["stands"]
                elif event["event"] in TIMED + UNTIMED:
                    times = self._times[step.id] if event["event"] in TIMED else {}
                    events.append({key: value for key, value in event.items() if key not in ENGINES_OWN} | times)
        return events
