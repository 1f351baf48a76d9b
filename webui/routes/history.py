"""Past games: the list, one game's rounds, and downloads."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby

from flask import Blueprint, Response

from engine.actions import SetRules
from engine.log.steps import Step
from engine.names import name_key
from engine.rules.game import Game
from webui.commands import BIGGEST_ID
from webui.context import as_download, as_json, context
from webui.table import GameSummary, Missing
from webui.views.receipt import outcome, story_view
from webui.views.steps import layout_view, step_view

routes = Blueprint("history", __name__, url_prefix="/ui")

NAMES_OFFERED = 12
_GAME = f"/games/<int(max={BIGGEST_ID}):game_id>"
_FORMULA_STARTS = ("=", "+", "-", "@")


def spellings(games: Sequence[GameSummary]) -> dict[str, str]:
    """For each name in these games, how that person's was spelt most recently. The latest players come first."""
    latest: dict[str, str] = {}
    names = (name for game in games for name in (*game.scores, *game.winners))
    return {name: latest.setdefault(name_key(name), name) for name in dict.fromkeys(names)}


@routes.get("/names")
def names() -> Response:
    return as_json(list(dict.fromkeys(spellings(context().table.history()).values()))[:NAMES_OFFERED])


@routes.get("/history")
def history() -> Response:
    games = context().table.history()
    spelt = spellings(games)
    finished = [game for game in games if game.winners]
    played = Counter(name for game in finished for name in dict.fromkeys(map(spelt.get, (*game.scores, *game.winners))))
    wins = Counter(map(spelt.get, (name for game in finished for name in game.winners)))
    ranked = sorted(played, key=lambda name: (-wins[name], -played[name]))
    return as_json(
        {
            "players": [{"name": name, "wins": wins[name], "played": played[name]} for name in ranked],
            "games": [
                {
                    "id": game.id,
                    "started": game.started,
                    "scores": list(game.scores.items()),
                    "winners": game.winners,
                    "left": game.left,
                    "damaged": context().table.is_damaged(game.id),
                }
                for game in games
            ],
        }
    )


def _by_round(steps: Sequence[Step]) -> dict[int, list[Step]]:
    """A change of rules belongs to no round."""
    played = (step for step in steps if step.after.round_number and not isinstance(step.action, SetRules))
    return {number: list(own) for number, own in groupby(played, key=lambda step: step.after.round_number)}


def _totals_by_round(steps: Sequence[Step]) -> dict[int, dict[str, int]]:
    """As each round left them, before any change of scoring wiped them."""
    latest: dict[int, Game] = {}
    wiped = None
    for step in steps:
        if step.after.rules.scoring != step.before.rules.scoring:
            wiped = step.after.round_number
        if step.after.round_number != wiped:
            latest[step.after.round_number] = step.after
    return {number: game.totals for number, game in latest.items()}


@routes.get(_GAME)
def past_game(game_id: int) -> Response:
    game, steps = context().table.past_game(game_id)
    winners, scores = game.outcome
    totals = _totals_by_round(steps)
    return as_json(
        {
            "scores": list(scores.items()),
            "winners": winners,
            "arrivals": list(game.totals),
            "left": [name for name in scores if name not in game.players],
            "rounds": [{"number": receipt.number, "outcome": outcome(receipt)} for receipt in game.receipts],
            "totals": [
                [totals[receipt.number].get(name, 0) for name in scores] for receipt in game.receipts if receipt.settled
            ],
        }
    )


@routes.get(f"{_GAME}/rounds/<int:number>")
def past_round(game_id: int, number: int) -> Response:
    steps = _by_round(context().table.past_game(game_id)[1]).get(number)
    if steps is None:
        raise Missing(f"That game has no round {number}.")
    frames = [layout_view(step.after) | {"step": step_view(step)} for step in steps]
    return as_json({"arrivals": list(steps[-1].after.totals), "frames": frames, "story": story_view(steps)})


@routes.get(f"{_GAME}/record")
def record(game_id: int) -> Response:
    return as_download(context().table.record(game_id), f"kings-game-{game_id}.txt", "text/plain")


@routes.get(f"{_GAME}/scores.csv")
def scores(game_id: int) -> Response:
    game, steps = context().table.past_game(game_id)
    totals = _totals_by_round(steps)
    rows = [
        (receipt.number, name, receipt.points.get(name, 0), totals[receipt.number][name], _yes(name in receipt.winners))
        for receipt in game.receipts
        if receipt.settled
        for name in receipt.shares
    ]
    return _as_csv(f"kings-game-{game_id}.csv", ("round", "player", "points", "total", "won"), rows)


@routes.get("/history.csv")
def all_scores() -> Response:
    games = context().table.history()
    spelt = spellings(games)
    rows = [
        (
            game.id,
            f"{datetime.fromtimestamp(game.started):%Y-%m-%d %H:%M}",
            spelt[name],
            score,
            _yes(name in game.winners),
        )
        for game in reversed(games)
        for name, score in game.scores.items()
    ]
    return _as_csv("kings-games.csv", ("game", "started", "player", "score", "won"), rows)


def _yes(true: bool) -> str:
    return "yes" if true else "no"


def _as_csv(name: str, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    """An apostrophe stops a spreadsheet from running a name as a formula; the byte-order mark tells it of UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell for cell in row]
        for row in (heading, *rows)
    )
    return as_download(text.getvalue().encode("utf-8-sig"), name, "text/csv")
