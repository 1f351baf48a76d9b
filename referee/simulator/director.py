"""Plays a scenario with the engine's computer players, and writes down what their arms do."""

from collections.abc import Sequence
from itertools import islice, takewhile

from engine import Card, Game, write_record
from engine.actions import Draw, Move, Play, Show
from engine.computer_players import next_action
from engine.piles import PILES
from engine.rules.game import Phase
from referee.simulator.acting import choices, dealing, handling, onlookers
from referee.simulator.acting.blindness import Blindness
from referee.simulator.acting.chips import Chips
from referee.simulator.acting.distractions import Distractions
from referee.simulator.acting.drawing import Drawing
from referee.simulator.acting.fouls import FoulActing
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import Reach, Script
from referee.simulator.staging import late_start
from referee.simulator.staging.hands import Hands
from referee.simulator.staging.stage import Stage
from referee.simulator.staging.truth import Truth

BEFORE_DEAL_SECONDS, AFTER_DEAL_SECONDS, AFTER_ROUND_SECONDS, AFTER_BLOCK_SECONDS = 1.0, 2.5, 5.0, 8.0
CLEAR_OF_PILE_SECONDS = 0.3  # after a hand that stays in the picture has moved on
SLIDE_ODDS, POINT_ODDS, DROP_ODDS = 0.35, 0.25, 0.8
STAYS_IN_ODDS, SLID_UNDER_ODDS, SECOND_THOUGHTS_ODDS, TUCK_ODDS = 0.3, 0.7, 0.4, 0.6
CARDS_IN_ONE_REACH = 3
STEPS_BEFORE_LATE_START = (2, 5)


def write_script(scenario: Scenario) -> Script:
    return _Director(scenario).script()


class _Director:
    def __init__(self, scenario: Scenario) -> None:
        self._stage = stage = Stage(scenario)
        self._distractions = Distractions(stage)
        self._truth = truth = Truth(scenario.players, scenario.rules)
        self._hands = hands = Hands(stage)
        self._chips = Chips(stage)
        self._blindness = Blindness(stage, truth, hands)
        self._fouls = FoulActing(stage, truth, hands)
        self._drawing = Drawing(stage, truth, hands, self._chips)
        self._has_hidden = False
        self._step_starts: list[float] = []
        # Both say what the first frame shows, so only one can hold.
        late = self._stage.has(Hazard.LATE_START) and Hazard.ALREADY_DEALT not in scenario.hazards
        self._steps_unfilmed = self._stage.chance.randint(*STEPS_BEFORE_LATE_START) if late else 0

    @property
    def _game(self) -> Game:
        return self._truth.game

    def script(self) -> Script:
        stage = self._stage
        while self._game.round_number < self._stage.scenario.rounds and self._game.phase is not Phase.OVER:
            self._deal()
            while player := self._game.turn:
                self._take_turn(player)
            self._close_round()
        if self._stage.scenario.clears_up:
            dealing.gather(stage, self._game.next_dealer)
        overruled = set() if self._steps_unfilmed else {Hazard.LATE_START}
        script = Script(
            self._stage.scenario,
            stage.now,
            stage.laying.span,
            stage.seats,
            tuple(stage.tables),
            (*stage.reaches, *stage.gestures),
            tuple(sorted(stage.disturbances, key=lambda disturbance: disturbance.start)),
            self._truth.document(stage.now, stage.moments, self._stage.scenario.hazards - overruled),
            write_record(self._truth.log),
            stage.seating.postures,
        )
        if self._steps_unfilmed:
            return late_start.cut(script, self._step_starts[-1])
        return script

    def _deal(self) -> None:
        stage, dealer = self._stage, self._game.next_dealer
        deal = self._hands.shuffle(self._game)
        self._has_hidden = False
        self._fouls.start_round()
        if self._game.round_number:
            dealing.gather(stage, dealer)
        self._chips.share_out()
        unseen = not self._game.round_number and stage.has(Hazard.ALREADY_DEALT)
        if unseen:
            dealing.deal_unseen(stage, deal, len(self._hands.stock))
            self._truth.add(deal, down=0, t=0)
        else:
            stage.wait(BEFORE_DEAL_SECONDS)
            if stage.has(Hazard.DEALING):
                dealing.deal_hands(stage, dealer)
            if not self._chips.under_stock:
                for player in self._hands.of:
                    self._chips.pay_up(player, fines=0)
            self._truth.witness(deal, dealing.deal(stage, dealer, deal, len(self._hands.stock)))
        dealing.take_up_hands(stage, self._hands.of)
        for player in self._hands.of:
            self._chips.pay_up(player, fines=0, unseen=unseen and not self._chips.under_stock)
        stage.wait(AFTER_DEAL_SECONDS)

    def _close_round(self) -> None:
        if all(self._hands.of.values()):
            self._stage.wait(AFTER_BLOCK_SECONDS)
        if self._game.phase is Phase.WAITING_FOR_HANDS:
            for player, hand in self._hands.of.items():
                if hand:
                    dealing.show(self._stage, player, hand)
                    self._truth.add(Show(player, tuple(hand)))
        for player, hand in self._hands.of.items():
            if hand and player not in self._stage.table.shown and self._stage.has(Hazard.DROPPED_HANDS, DROP_ODDS):
                dealing.drop(self._stage, player, hand)
            self._chips.pay_up(player, self._truth.fines(player))
        self._perhaps_pour()
        self._stage.wait_for_gestures()
        self._stage.wait(AFTER_ROUND_SECONDS)

    def _perhaps_pour(self) -> None:
        if (count := len(self._stage.table.pot)) and self._stage.has(Hazard.POURED_POT):
            reach = self._chips.pour_out(min(self._hands.of, key=lambda player: len(self._hands.of[player])))
            self._truth.pot = {"count": count, "down": round(reach.stops[-1].down, 2), "t": round(reach.end, 2)}

    def _take_turn(self, player: str) -> None:
        has_slid = False
        while self._game.turn == player:
            self._before_step(player)
            may_slide = not has_slid and self._stage.has(Hazard.SLIDES, SLIDE_ODDS) and not self._must_draw()
            if may_slide and (slide := choices.slide(self._game, self._stage.chance)):
                has_slid = True
                self._perform(player, slide)
            self._next_step(player)
            self._blindness.perhaps_end()
        self._hands.perhaps_remember_kings(player)
        self._chips.pay_up(player, self._truth.fines(player))

    def _before_step(self, player: str) -> None:
        """Distractions and fouls wait while the camera cannot see, since no alarm could be due."""
        if self._steps_unfilmed and len(self._step_starts) <= self._steps_unfilmed:
            self._stage.wait(CLEAR_OF_PILE_SECONDS)
            self._step_starts.append(self._stage.now)
            return
        self._blindness.perhaps_begin(player)
        if not self._blindness.hazard:
            self._distractions.perhaps(player, self._hands.of[player])
            onlookers.perhaps_gesture(self._stage, player, self._hands.of)
            self._fouls.perhaps_err(player)
            self._fouls.perhaps_miss_narrowly(player)

    def _must_draw(self) -> bool:
        return isinstance(next_action(self._game, ()), Draw) and self._game.rules.draw == "start"

    def _next_step(self, player: str) -> None:
        stage, hand = self._stage, self._hands.playable(player)
        in_sight = not self._blindness.hazard
        may_hide = stage.has(Hazard.HIDDEN_TABLE) and not self._has_hidden and in_sight
        if may_hide and (run := choices.run_to_hide(self._game, hand)):
            self._has_hidden = True
            self._blindness.hide(player, run)
            return
        action = next_action(self._game, hand)
        if in_sight and stage.has(Hazard.TUCKING, TUCK_ODDS) and self._fouls.tuck(player, hand):
            return
        if isinstance(action, Play) and stage.has(Hazard.THREE_CARDS):
            self._lay_together(player, hand, pulls_back=False)
        elif isinstance(action, Play) and in_sight and stage.has(Hazard.BRISK, STAYS_IN_ODDS):
            self._lay_together(player, hand, pulls_back=True)
        elif isinstance(action, Move) and not action.target.is_stall and stage.has(Hazard.SLID_UNDER, SLID_UNDER_ODDS):
            reach = handling.slide_under(stage, player, action)
            self._truth.witness(action, reach)
            self._truth.witness(Move(action.target, action.source), reach, ["under"])
        elif isinstance(action, Play | Move):
            self._perform(player, action)
        elif king := self._drawing.draw_or_end(player, action):
            self._perform(player, king)

    def _perform(self, player: str, action: Play | Move) -> None:
        # A last card ends the round where it first lies.
        may_waver = len(self._hands.of[player]) > 1 and self._stage.has(Hazard.SECOND_THOUGHTS, SECOND_THOUGHTS_ODDS)
        if may_waver and isinstance(action, Play) and (first := choices.other_pile(self._game, action)):
            reach = handling.play_on_second_thoughts(self._stage, player, action, first)
        else:
            reach = handling.act_out(self._stage, player, action)
        self._truth.witness(action, reach)
        self._hands.spend(player, action)
        if self._stage.has(Hazard.TWO_ARMS, POINT_ODDS) and not self._was_busy_at(reach):
            onlooker = self._stage.chance.choice([name for name in self._hands.of if name != player])
            elsewhere = [pile for pile in PILES if all(stop.place != pile for stop in reach.stops)]
            self._stage.point_meanwhile(onlooker, self._stage.chance.choice(elsewhere), reach)

    def _was_busy_at(self, reach: Reach) -> bool:
        return self._stage.reaches[-2].end > reach.start if len(self._stage.reaches) > 1 else False

    def _lay_together(self, player: str, hand: Sequence[Card], pulls_back: bool) -> None:
        run = takewhile(lambda step: isinstance(step, Play), choices.legal_run(self._game, hand))
        plays = [play for play in islice(run, CARDS_IN_ONE_REACH) if isinstance(play, Play)]
        reach = handling.play_together(self._stage, player, plays, pulls_back)
        for play, stop in zip(plays, (stop for stop in reach.stops if stop.place != "seat"), strict=True):
            stays_in = pulls_back and stop is not reach.stops[-1]
            self._truth.add(play, down=stop.down, t=stop.leave + CLEAR_OF_PILE_SECONDS if stays_in else reach.end)
            self._hands.spend(player, play)
