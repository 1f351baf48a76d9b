"""The whole state, as it is streamed to a page."""

from collections.abc import Sequence

from engine.actions import Move
from engine.events import Announcement, StandingEvent
from engine.names import name_key
from engine.piles import PILES, Pile
from engine.reports.receipt import counted
from engine.reports.rules_in_words import rules_name
from engine.rules.game import Game, Phase
from engine.rules.round import Verdict, share_out
from webui.table import CameraView, Decks, Snapshot
from webui.views.receipt import outcome, pot_to_check, to_pay, winning
from webui.views.steps import View, code, layout_view, step_view

RECENT_STEPS = 5
_PHASES = {
    Phase.WAITING_FOR_DEAL: "deal",
    Phase.PLAYING: "playing",
    Phase.WAITING_FOR_HANDS: "hands",
    Phase.SETTLED: "settled",
    Phase.OVER: "over",
}


def watcher_view(snapshot: Snapshot, announcements: Sequence[Announcement]) -> View:
    """What anyone on the network may see: the score and the face-up cards."""
    return {
        "revision": snapshot.revision,
        "paired": False,
        "game": _game_view(snapshot.game, snapshot) if snapshot.game else None,
        "alarm": _alarm_view(snapshot),
        "latest": snapshot.latest,
        "paused": snapshot.paused,
        "gentle": snapshot.preferences.gentle or bool(snapshot.game and snapshot.game.is_gentle),
        "asking": snapshot.question is not None,
        "pot_question": _pot_question(snapshot),
        "caller": {"device": snapshot.preferences.caller, "level": snapshot.preferences.calls},
        "emblems": _emblems_at_table(snapshot),
        "notices": [notice for notice in snapshot.notices if not notice.dismissible],
        "camera": CameraView(snapshot.camera.status),
    }


def paired_view(snapshot: Snapshot, announcements: Sequence[Announcement]) -> View:
    return watcher_view(snapshot, announcements) | {
        "paired": True,
        "question": snapshot.question,
        "notices": snapshot.notices,
        "preferences": snapshot.preferences,
        "camera": snapshot.camera,
        "lamps": snapshot.lamps,
        "chip_count": snapshot.chip_count,
        "decks": _decks_view(snapshot.decks),
        "emblems": snapshot.emblems,
    }


def _pot_question(snapshot: Snapshot) -> View | None:
    """The camera's count while it differs from the ledger and nobody has chosen. Only paired pages get the picture."""
    seen, receipt = snapshot.chip_count, snapshot.game.receipt if snapshot.game else None
    ledger = pot_to_check(receipt) if receipt else None
    if seen is None or seen.settled or ledger is None or seen.count in (0, ledger):
        return None
    return {"count": seen.count, "sure": seen.sure, "ledger": ledger}


def _decks_view(decks: Decks) -> View:
    crops = [
        {"id": crop.id, "picture": crop.picture, "card": code(crop.card), "doubtful": crop.doubtful}
        for crop in decks.crops
    ]
    return {"profiles": decks.profiles, "in_use": decks.in_use, "stage": decks.stage, "crops": crops}


def _emblems_at_table(snapshot: Snapshot) -> dict[str, str]:
    """Without the names from other games, which are part of the history."""
    here = {name_key(name) for name in snapshot.game.totals} if snapshot.game else set()
    return {name: emblem for name, emblem in snapshot.emblems.items() if name_key(name) in here}


def _game_view(game: Game, snapshot: Snapshot) -> View:
    standing, receipt = game.standing_event(), game.receipt
    playing = game.phase is Phase.PLAYING
    return layout_view(game) | {
        "id": snapshot.game_id,
        "phase": _PHASES[game.phase],
        "round": game.round_number,
        "players": [_player_view(name, game, standing) for name in game.players],
        "gone": [_player_view(name, game, standing) for name in game.outcome.points if name not in game.players],
        "arrivals": list(game.totals),
        "turn": game.turn,
        "drawn": game.has_drawn,
        "must_draw": game.must_draw_first,
        "played": game.has_played,
        "drawer": game.drawer,
        "dealer": game.next_dealer,
        "share_out": _share_out(game),
        "fits": {pile.value: [str(card) for card in game.fits(pile)] for pile in PILES},
        "moves": {pile.value: _legal_targets(game, pile) if playing else [] for pile in PILES},
        "preset": game.rules.preset,
        "rules_name": rules_name(game.rules),
        "options": game.rules.options(),
        "target": game.rules.target,
        "goal": _goal(game),
        "headline": _headline(game),
        "podium": _podium(game),
        "to_pay": to_pay(receipt) if receipt and receipt.settled else [],
        "waiting_for": receipt.waiting_for if receipt else (),
        "recent": [step_view(step) for step in reversed(snapshot.steps[-RECENT_STEPS:])],
    }


def _player_view(name: str, game: Game, standing: StandingEvent) -> View:
    return {
        "name": name,
        "score": game.totals[name],
        "hand": game.hands.get(name, 0),
        "purse": standing.chips.get(name, 0),
        "dealt_in": name in game.round_players,
        "gentle": name in game.gentle_players,
    }


def _legal_targets(game: Game, source: Pile) -> list[Pile]:
    others = [pile for pile in PILES if pile != source and (game.piles[pile] or pile.is_stall)]
    return [pile for pile in others if game.piles[source] and game.verdict(Move(source, pile)) is Verdict.LEGAL]


def _goal(game: Game) -> str:
    target = game.rules.target
    if game.rules.scoring == "wins":
        return "One round" if target == 1 else f"First to win {target} rounds"
    return f"Ends at {target}; lowest wins" if game.rules.scoring == "penalty" else f"First to {target}"


def _headline(game: Game) -> str | None:
    if game.phase is Phase.OVER:
        return winning(game.winners, "the game!")
    return outcome(game.receipt) if game.receipt and game.phase is Phase.SETTLED else None


def _podium(game: Game) -> list[View]:
    """The winners first, since someone who went home early may have a better total. Equal totals share a place."""
    sign = 1 if game.rules.scoring == "penalty" else -1
    scores = game.outcome.points if game.phase is Phase.OVER else {}
    ranks = {name: (name not in game.winners, sign * score) for name, score in scores.items()}
    return [
        {"name": name, "score": scores[name], "place": 1 + sum(other < ranks[name] for other in ranks.values())}
        for name in sorted(ranks, key=ranks.__getitem__)
    ]


def _share_out(game: Game) -> str | None:
    rules = game.rules
    if not rules.chips:
        return None
    shares = share_out(rules.chips, game.players, game.next_dealer)
    ante = f" Everyone puts {counted(rules.ante_chips, 'chip')} in the pot." if rules.ante_chips else ""
    if len(set(shares.values())) == 1:
        return f"Share out the chips: {shares[game.next_dealer]} each.{ante}"
    return f"Share out the chips: {', '.join(f'{name} {count}' for name, count in shares.items())}.{ante}"


def _alarm_view(snapshot: Snapshot) -> View | None:
    game = snapshot.game
    if game is None or game.alarm is None or snapshot.alarm is None:
        return None
    alarm = game.alarm
    step = next((step for step in reversed(snapshot.steps) if step.flagged), None)
    return {
        "id": snapshot.alarm.id,
        "player": alarm.player,
        "card": code(alarm.card),
        "pile": alarm.pile,
        "why": alarm.text,
        "needs": None if alarm.reason is Verdict.DRAW_FIRST else game.hint(alarm.pile),
        "step": step_view(step) if step else None,
    }
