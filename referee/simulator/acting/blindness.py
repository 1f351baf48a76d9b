"""Stretches in which play goes on and the camera cannot see it."""

from collections.abc import Sequence

from engine.actions import Move, Play
from referee.simulator.acting import handling
from referee.simulator.painter.scene import Pose
from referee.simulator.scenario import Hazard
from referee.simulator.script import Disturbance
from referee.simulator.staging.hands import Hands
from referee.simulator.staging.stage import Stage
from referee.simulator.staging.truth import Truth

ODDS = 0.2  # before each step of a turn, until it has happened
PLAYS_UNSEEN = 2
SHORTEST_SECONDS, LONGEST_SECONDS = 11.0, 14.0
SHEET_SLIDES_SECONDS, AFTER_SECONDS = 0.8, 2.0
# What the picture shows meanwhile.
SHOWN_AS = {Hazard.LONG_HIDING: Hazard.HIDDEN_TABLE, Hazard.FROZEN_STREAM: Hazard.FROZEN_STREAM}


class Blindness:
    """Each kind happens once, and lasts until two cards have been laid, by one player or by two."""

    def __init__(self, stage: Stage, truth: Truth, hands: Hands) -> None:
        self._stage, self._truth, self._hands = stage, truth, hands
        self._to_come = list(SHOWN_AS)
        self._start, self._bearing, self._laid_before = 0.0, 0.0, 0
        self.hazard: Hazard | None = None

    def perhaps_begin(self, player: str) -> None:
        stage = self._stage
        if not self.hazard and (hazard := next((kind for kind in self._to_come if stage.has(kind, ODDS)), None)):
            self._to_come.remove(hazard)
            self.hazard, self._start, self._bearing = hazard, stage.now, stage.seats[player]
            self._laid_before = self._hands.cards_laid
            stage.wait(SHEET_SLIDES_SECONDS)

    def perhaps_end(self) -> None:
        stage, plays = self._stage, self._hands.cards_laid - self._laid_before
        enough = plays >= PLAYS_UNSEEN or stage.now - self._start > LONGEST_SECONDS or not self._truth.game.turn
        if not self.hazard or not enough:
            return
        stage.now = max(stage.now + SHEET_SLIDES_SECONDS, self._start + SHORTEST_SECONDS)
        stage.disturbances.append(Disturbance(SHOWN_AS[self.hazard], self._start, stage.now, Pose(angle=self._bearing)))
        stage.moments.append((self._start, self.hazard, stage.now))
        self._truth.hide(self._start, stage.now)
        self.hazard = None
        stage.wait(AFTER_SECONDS)

    def hide(self, player: str, run: Sequence[Play | Move]) -> None:
        """One player makes a run of plays under a newspaper."""
        stage, start = self._stage, self._stage.now
        stage.wait(SHEET_SLIDES_SECONDS)
        for action in run:
            reach = handling.act_out(self._stage, player, action)
            self._truth.witness(action, reach)
            self._hands.spend(player, action)
        stage.wait(SHEET_SLIDES_SECONDS)
        self._truth.hide(start, stage.now)
        stage.disturbances.append(Disturbance(Hazard.HIDDEN_TABLE, start, stage.now, Pose(angle=stage.seats[player])))
        stage.wait(AFTER_SECONDS)
