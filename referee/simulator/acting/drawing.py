"""Draws, passes and the ends of turns."""

from engine.actions import Action, End, Play
from engine.computer_players import drawn_king
from engine.events import PenaltyEvent
from referee.simulator.acting import handling
from referee.simulator.acting.chips import Chips
from referee.simulator.painter.scene import Prop
from referee.simulator.scenario import Hazard
from referee.simulator.script import Errand
from referee.simulator.staging.hands import Hands
from referee.simulator.staging.stage import PlannedStop, Stage
from referee.simulator.staging.truth import Truth

FORGET_ODDS, UNSEEN_ODDS = 0.2, 0.5
IDLE_TURN_SECONDS, UNSEEN_SECONDS = 2.0, 1.0


class Drawing:
    def __init__(self, stage: Stage, truth: Truth, hands: Hands, chips: Chips) -> None:
        self._stage, self._truth, self._hands, self._chips = stage, truth, hands, chips
        self._has_drawn_unseen = False

    def draw_or_end(self, player: str, action: Action) -> Play | None:
        """Returns the play of a king just drawn, if its drawer will now reach in again to lay it."""
        stage, game = self._stage, self._truth.game
        passes = any(isinstance(event, PenaltyEvent) and event.reason == "pass" for event in game.advance(action)[1])
        if passes and self._chips.in_view:
            self._chips.pay_up(player, self._truth.fines(player) + game.rules.pass_chips)
        elif passes and stage.has(Hazard.POT_CHIPS):
            stage.reach(player, Errand.PAY, [PlannedStop("stock", stage.table.origin, (Prop.CHIP,))])
        if game.has_played and game.rules.draw == "end" and stage.has(Hazard.FORGOTTEN_DRAW, FORGET_ODDS):
            action = End()
        if isinstance(action, End):
            if not (game.has_played or game.has_drawn):
                stage.wait(IDLE_TURN_SECONDS)
            self._truth.add(action)
            return None
        return self._draw(player, action)

    def _draw(self, player: str, action: Action) -> Play | None:
        stage = self._stage
        self._hands.of[player].append(card := self._hands.stock.pop())
        king = drawn_king(self._truth.game, card)
        if king and stage.has(Hazard.KING_FROM_STOCK):
            reach = handling.draw(stage, player, card, king)
            self._truth.add(action, down=reach.stops[0].down, t=reach.end)
            self._truth.witness(king, reach)
            self._hands.spend(player, king)
            return None
        if not self._has_drawn_unseen and stage.has(Hazard.UNSEEN_DRAW, UNSEEN_ODDS):
            self._has_drawn_unseen = True
            stage.wait(UNSEEN_SECONDS)
            stage.change(handling.drawn(stage.table, player, card))
            self._truth.add(action, ["unseen"], down=stage.now, t=stage.now)
        else:
            reach = handling.draw(stage, player, card)
            self._truth.add(action, down=reach.stops[0].down, t=reach.end)
        self._hands.perhaps_withhold([card])
        return None if card in self._hands.withheld else king
