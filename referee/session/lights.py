"""What the lights say. It is derived from the snapshot that the phones get, so the two cannot disagree."""

from engine.rules.corrections import leaders
from engine.rules.game import Game, Phase
from hardware.lights.signals import Signals
from webui.table import Snapshot


def signals_of(snapshot: Snapshot, legal_plays: int, amber: bool) -> Signals:
    game = snapshot.game
    alarm = game.alarm.pile if game and game.alarm else None
    gentle = snapshot.preferences.gentle or (game is not None and game.is_gentle)
    winners, best = _honours(game) if game else ((), ())
    return Signals(
        ready=game is None or game.phase in (Phase.WAITING_FOR_DEAL, Phase.SETTLED, Phase.OVER),
        turn=game.players.index(game.turn) if game and game.turn in game.players else None,
        alarm=None if gentle else alarm,
        legal_plays=legal_plays,
        thinking=snapshot.camera.thinking and not snapshot.paused,
        notice=amber or snapshot.paused or (gentle and alarm is not None),
        question=snapshot.question is not None,
        camera_lost=snapshot.camera.status == "lost",
        winners=winners,
        leaders=best,
        muted=snapshot.preferences.muted,
    )


def _honours(game: Game) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Between rounds: the seats of the last round's winners, and of those who lead the game."""
    if game.phase not in (Phase.SETTLED, Phase.OVER) or game.receipt is None:
        return (), ()
    scores = game.scores
    best = leaders(scores, game.rules.scoring) if any(scores.values()) else ()
    return _seats(game, game.receipt.winners), _seats(game, best)


def _seats(game: Game, names: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(seat for seat, name in enumerate(game.players) if name in names)
