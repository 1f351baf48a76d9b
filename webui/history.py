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

from .commands import BIGGEST_ID
from .context import as_download, as_json, context
from .table import Missing
from .views.receipt import outcome
from .views.steps import layout_view, step_view

routes = Blueprint("history", __name__, url_prefix="/ui")

NAMES_OFFERED = 12
_GAME = f"/games/<int(max={BIGGEST_ID}):game_id>"
_FORMULA_STARTS = ("=", "+", "-", "@")


@routes.get("/names")
def names() -> Response:
    """Those who played lately, most recent first."""
    known = dict.fromkeys(name for game in context().table.history() for name in game.scores)
    return as_json(list(known)[:NAMES_OFFERED])


@routes.get("/history")
def history() -> Response:
    games = context().table.history()
    played = Counter(name for game in games if game.winners for name in game.scores)
    wins = Counter(name for game in games for name in game.winners)
    ranked = sorted(played, key=lambda name: (-wins[name], -played[name]))
    return as_json(
        {
            "players": [{"name": name, "wins": wins[name], "played": played[name]} for name in ranked],
            "games": [
                {"id": game.id, "started": game.started, "scores": list(game.scores.items()), "winners": game.winners}
                for game in games
            ],
        }
    )


def _by_round(steps: Sequence[Step]) -> dict[int, list[Step]]:
    """A change of rules belongs to no round, and may wipe the totals."""
    played = (step for step in steps if step.after.round_number and not isinstance(step.action, SetRules))
    return {number: list(own) for number, own in groupby(played, key=lambda step: step.after.round_number)}


@routes.get(_GAME)
def past_game(game_id: int) -> Response:
    game, steps = context().table.past_game(game_id)
    rounds = _by_round(steps)
    return as_json(
        {
            "scores": list(game.scores.items()),
            "winners": game.winners,
            "rounds": [{"number": receipt.number, "outcome": outcome(receipt)} for receipt in game.receipts],
            "totals": [
                [rounds[receipt.number][-1].after.scores.get(name, 0) for name in game.players]
                for receipt in game.receipts
                if receipt.settled
            ],
        }
    )


@routes.get(f"{_GAME}/rounds/<int:number>")
def past_round(game_id: int, number: int) -> Response:
    steps = _by_round(context().table.past_game(game_id)[1]).get(number)
    if steps is None:
        raise Missing(f"That game has no round {number}.")
    frames = [layout_view(step.after) | {"step": step_view(step)} for step in steps]
    return as_json({"players": steps[0].after.players, "frames": frames})


@routes.get(f"{_GAME}/record")
def record(game_id: int) -> Response:
    return as_download(context().table.record(game_id), f"kings-game-{game_id}.txt", "text/plain")


@routes.get(f"{_GAME}/scores.csv")
def scores(game_id: int) -> Response:
    game, steps = context().table.past_game(game_id)
    rounds = _by_round(steps)
    rows = [
        (receipt.number, name, points, rounds[receipt.number][-1].after.scores.get(name), _yes(name in receipt.winners))
        for receipt in game.receipts
        if receipt.settled
        for name, points in receipt.points.items()
    ]
    return _as_csv(f"kings-game-{game_id}.csv", ("round", "player", "points", "total", "won"), rows)


@routes.get("/history.csv")
def all_scores() -> Response:
    rows = [
        (game.id, f"{datetime.fromtimestamp(game.started):%Y-%m-%d %H:%M}", name, score, _yes(name in game.winners))
        for game in reversed(context().table.history())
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
