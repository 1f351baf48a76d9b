"""Wrong cards and wrong moves, and whether they are taken back or stand."""

from collections import Counter
from collections.abc import Sequence

from engine import Card, Verdict
from engine.actions import Allow, Move, Play, TakeBack
from referee.simulator.acting import choices, handling, onlookers
from referee.simulator.scenario import Hazard
from referee.simulator.script import Errand, Reach
from referee.simulator.staging.hands import Hands
from referee.simulator.staging.stage import Stage
from referee.simulator.staging.truth import Truth

STANDS_ODDS, TUCK_STANDS_ODDS, NEAR_MISS_ODDS = 0.5, 0.7, 0.4
STAGED_FOULS = 2  # of each hazard's kind in a round
ALARM_GRACE_SECONDS = 2.0


class FoulActing:
    def __init__(self, stage: Stage, truth: Truth, hands: Hands) -> None:
        self._stage, self._truth, self._hands = stage, truth, hands
        self._has_erred = False
        self._staged: Counter[Hazard] = Counter()

    def start_round(self) -> None:
        self._staged.clear()

    def perhaps_err(self, player: str) -> None:
        scenario, stage = self._stage.scenario, self._stage
        overdue = scenario.wrong_by is not None and stage.now >= scenario.wrong_by and not self._has_erred
        if self._stage.chance.random() >= scenario.wrong_rate and not overdue:
            return
        if not (
            action := choices.mistake(self._truth.game, self._hands.of[player], scenario.hazards, self._stage.chance)
        ):
            return
        self._has_erred = True
        stands = self._could_stand(player) and stage.has(Hazard.FOULS_STAND, STANDS_ODDS)
        self._foul(player, action, handling.act_out(self._stage, player, action), stands)

    def perhaps_miss_narrowly(self, player: str) -> None:
        """A wrong card, laid so slowly that the cards which would make it right could have gone down with it."""
        stage = self._stage
        for hazard in (Hazard.LINGERING, Hazard.REST_THEN_WRONG):
            due = self._staged[hazard] < STAGED_FOULS and stage.has(hazard, NEAR_MISS_ODDS)
            if due and (play := choices.near_miss(self._truth.game, self._hands.of[player], self._stage.chance)):
                self._staged[hazard] += 1
                if hazard is Hazard.REST_THEN_WRONG:
                    rest = stage.reach(player, Errand.REST, [onlookers.resting(stage, player, play.pile)])
                    stage.moments.append((rest.start, hazard, rest.end))
                stands = self._could_stand(player) and stage.has(Hazard.FOULS_STAND, STANDS_ODDS)
                self._foul(player, play, handling.play(stage, player, play, hazard is Hazard.LINGERING), stands)
                return

    def tuck(self, player: str, hand: Sequence[Card]) -> bool:
        """Whether a card was tucked under a pile. Those who do it think it fair, so the foul usually stands."""
        if not (play := choices.tuck(self._truth.game, hand)):
            return False
        if self._truth.game.verdict(play) is Verdict.LEGAL:
            self._truth.witness(play, handling.act_out(self._stage, player, play), ["under"])
            self._hands.spend(player, play)
            return True
        if self._staged[Hazard.TUCKING] >= STAGED_FOULS:
            return False
        self._staged[Hazard.TUCKING] += 1
        stands = self._could_stand(player) and self._stage.chance.random() < TUCK_STANDS_ODDS
        self._foul(player, play, handling.act_out(self._stage, player, play), stands)
        return True

    def _could_stand(self, player: str) -> bool:
        """Only playing on shows that a foul stands, so there must be a draw still to come."""
        return len(self._hands.of[player]) > 1 and bool(self._hands.stock)

    def _foul(self, player: str, action: Play | Move, reach: Reach, stands: bool) -> None:
        stage = self._stage
        stage.wait_for_gestures()  # so that no arm hides the card for as long as it lies
        stage.wait(self._stage.scenario.wrong_lies)
        times = {"down": reach.stops[-1].down, "t": reach.end}
        marks = ["under"] if isinstance(action, Play) and action.under else []
        if stands:
            self._truth.add(action, marks, **times, until=stage.now + ALARM_GRACE_SECONDS)
            self._truth.add(Allow(), marks, **times)
            self._hands.spend(player, action)
        else:
            taken_back = handling.take_back(stage, player, action, len(reach.stops[-1].brings))
            self._truth.add(action, marks, **times, until=taken_back.end)
            self._truth.add(TakeBack())
