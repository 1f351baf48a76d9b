"""The family's table: wins, streaks, best rounds and comebacks, by player and by year."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from flask import Blueprint, Response

from webui.context import as_json, context
from webui.routes.history import spellings
from webui.table import GameSummary

routes = Blueprint("family", __name__, url_prefix="/ui")


@dataclass(slots=True)
class _Standing:
    name: str
    played: int = 0
    wins: int = 0
    streak: int = 0  # the most wins in a row, among the games that they played
    best_round: int = 0
    comeback: int = 0


@routes.get("/family")
def family() -> Response:
    games = context().table.history(with_feats=True)
    spelt = spellings(games)
    finished = [game for game in reversed(games) if game.winners]
    by_year: dict[int | None, list[GameSummary]] = {}
    for game in finished:
        by_year.setdefault(datetime.fromtimestamp(game.started).year, []).append(game)
    tables = [(None, finished), *sorted(by_year.items(), reverse=True)]
    return as_json([{"year": year, "players": _standings(some, spelt)} for year, some in tables])


def _standings(oldest_first: Sequence[GameSummary], spelt: Mapping[str, str]) -> list[_Standing]:
    standings: dict[str, _Standing] = {}
    runs: dict[str, int] = {}
    for game in oldest_first:
        winners = {spelt[name] for name in game.winners}
        for name in dict.fromkeys(spelt[name] for name in (*game.scores, *game.winners)):
            standing = standings.setdefault(name, _Standing(name))
            runs[name] = runs.get(name, 0) + 1 if name in winners else 0
            standing.played += 1
            standing.wins += name in winners
            standing.streak = max(standing.streak, runs[name])
        for name in game.scores:
            standing = standings[spelt[name]]
            standing.best_round = max(standing.best_round, game.best_rounds.get(name, 0))
            standing.comeback = max(standing.comeback, game.comebacks.get(name, 0))
    return sorted(standings.values(), key=lambda standing: (-standing.wins, standing.played))
