"""Stretches in which play goes on and the camera cannot see it."""

from referee.simulator.acting.stage import Stage
from referee.simulator.acting.truth import Truth
from referee.simulator.painter.scene import Pose
from referee.simulator.scenario import Hazard
from referee.simulator.script import Disturbance

ODDS = 0.2  # before each step of a turn, until it has happened
PLAYS_UNSEEN = 2
SHORTEST_SECONDS, LONGEST_SECONDS = 11.0, 14.0
SHEET_SLIDES_SECONDS, AFTER_SECONDS = 0.8, 2.0
# What the picture shows meanwhile.
SHOWN_AS = {Hazard.LONG_HIDING: Hazard.HIDDEN_TABLE, Hazard.FROZEN_STREAM: Hazard.FROZEN_STREAM}


class Blindness:
    """Each kind happens once, and lasts until two cards have been laid, by one player or by two."""

    def __init__(self, stage: Stage, truth: Truth) -> None:
        self._stage, self._truth = stage, truth
        self._to_come = list(SHOWN_AS)
        self._start, self._bearing, self._plays = 0.0, 0.0, 0
        self.hazard: Hazard | None = None

    def perhaps_begin(self, player: str) -> None:
        stage = self._stage
        if not self.hazard and (hazard := next((kind for kind in self._to_come if stage.has(kind, ODDS)), None)):
            self._to_come.remove(hazard)
            self.hazard, self._start, self._bearing, self._plays = hazard, stage.now, stage.seats[player], 0
            stage.wait(SHEET_SLIDES_SECONDS)

    def count_play(self) -> None:
        self._plays += 1

    def perhaps_end(self) -> None:
        stage = self._stage
        enough = self._plays >= PLAYS_UNSEEN or stage.now - self._start > LONGEST_SECONDS or not self._truth.game.turn
        if not self.hazard or not enough:
            return
        stage.now = max(stage.now + SHEET_SLIDES_SECONDS, self._start + SHORTEST_SECONDS)
        stage.disturbances.append(Disturbance(SHOWN_AS[self.hazard], self._start, stage.now, Pose(angle=self._bearing)))
        stage.moments.append((self._start, self.hazard, stage.now))
        self._truth.hide(self._start, stage.now)
        self.hazard = None
        stage.wait(AFTER_SECONDS)
