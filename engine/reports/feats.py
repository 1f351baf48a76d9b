"""What a game adds to the family's table beyond its result: best rounds and comebacks."""

from itertools import takewhile

from engine.rules.game import Game

_POINTS_ARE_WON = ("pot", "values")


def best_rounds(game: Game) -> dict[str, int]:
    """Each player's most points from one round. Penalty points, and the one point for a round won, are no feat."""
    best: dict[str, int] = {}
    for receipt in game.receipts:
        if receipt.settled and receipt.rules.scoring in _POINTS_ARE_WON:
            best |= {name: points for name, points in receipt.points.items() if points > best.get(name, 0)}
    return best


def comebacks(game: Game) -> dict[str, int]:
    """For each winner who ever trailed after a round, the most points by which they did."""
    scoring, totals = game.rules.scoring, game.totals
    sign = -1 if scoring == "penalty" else 1
    most: dict[str, int] = {}
    for receipt in takewhile(lambda receipt: receipt.rules.scoring == scoring, reversed(game.receipts)):
        for name in game.winners:
            if name in receipt.shares:
                behind = max(sign * (totals[rival] - totals[name]) for rival in receipt.shares)
                most[name] = max(behind, most.get(name, 0))
        totals = {name: total - receipt.points.get(name, 0) for name, total in totals.items()}
    return {name: points for name, points in most.items() if points}
