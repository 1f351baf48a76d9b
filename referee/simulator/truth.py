"""What really happened, in the form that a filmed game is scored against."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine import Game, Log, Rules
from engine.actions import Action

Event = dict[str, Any]

TIMED = ("deal", "play", "move", "draw", "illegal")
UNTIMED = ("penalty", "round", "game")
ENGINES_OWN = ("id", "text", "nth")


class Truth:
    """The engine's log of the game, with the time at which each action showed."""

    def __init__(self, players: Sequence[str], rules: Rules) -> None:
        self.log = Log(players, rules)
        self._times: dict[str, Event] = {}

    @property
    def game(self) -> Game:
        return self.log.game

    def add(self, action: Action, **times: float) -> None:
        """`down` is when the card was let go, `t` when it could be seen, and `until` when an alarm is too late."""
        self.log.append(action, "told")
        self._times[self.log.steps[-1].id] = {name: round(t, 2) for name, t in times.items()}

    def reveal(self, count: int, t: float) -> None:
        """The last `count` actions were hidden until `t`."""
        for step in self.log.steps[-count:]:
            self._times[step.id]["t"] = round(t, 2)

    def document(self, seconds: float, distractions: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        rules = self.game.rules
        preset = Rules.of(rules.preset).options()
        return {
            "players": list(self.game.players),
            "rules": rules.preset,
            "options": {} if rules.options() == preset else rules.options(),
            "seconds": round(seconds, 2),
            "events": self._events(),
            "distractions": list(distractions),
            "standing": {key: value for key, value in self.game.standing().items() if key != "event"},
        }

    def _events(self) -> list[Event]:
        events: list[Event] = []
        for step in self.log.steps:
            for event in step.events:
                if event["event"] == "cleared":
                    next(told for told in reversed(events) if told["event"] == "illegal")["stands"] = event["stands"]
                elif event["event"] in TIMED + UNTIMED:
                    times = self._times[step.id] if event["event"] in TIMED else {}
                    events.append({key: value for key, value in event.items() if key not in ENGINES_OWN} | times)
        return events
