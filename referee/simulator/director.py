"""Plays a scenario with the engine's computer players, and writes down what their arms do."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile
from random import Random

from engine import Card, Game, write_record
from engine.actions import Action, Allow, Draw, End, Move, Play, Show, TakeBack
from engine.cards import KING
from engine.computer_players import drawn_king, next_action, shuffled_deal
from engine.piles import PILES
from engine.rules.game import Phase
from referee.simulator import choices, dealing
from referee.simulator.distractions import Distractions
from referee.simulator.painter.scene import Pose, Prop
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import Disturbance, Errand, Reach, Script
from referee.simulator.stage import Stage, Visit
from referee.simulator.truth import Truth

# Seconds
BEFORE_DEAL, AFTER_DEAL, AFTER_ROUND = 1.0, 2.5, 5.0
IDLE_TURN, AFTER_BLOCK = 2.0, 8.0
SHEET_SLIDES, AFTER_SHEET = 0.8, 2.0
ALARM_GRACE = 2.0

SLIDE_ODDS, WITHHOLD_ODDS, REMEMBER_ODDS, STANDS_ODDS, POINT_ODDS = 0.35, 0.5, 0.6, 0.5, 0.25
HOARD = 3  # players who never go below this many cards end in a blocked round
CARDS_IN_ONE_REACH = 3


def write_script(scenario: Scenario) -> Script:
    return _Director(scenario).script()


class _Director:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._stage = Stage(scenario)
        self._distractions = Distractions(self._stage)
        self._truth = Truth(scenario.players, scenario.rules)
        self._chance = self._stage.chance
        self._shuffling = Random(f"cards {scenario.seed}" + "+" * scenario.game)  # so that no hazard changes a deal
        self._hands: dict[str, list[Card]] = {}
        self._stock: list[Card] = []
        self._withheld: set[Card] = set()
        self._has_erred = self._has_hidden = False

    @property
    def _game(self) -> Game:
        return self._truth.game

    def script(self) -> Script:
        stage = self._stage
        while self._game.round_number < self._scenario.rounds and self._game.phase is not Phase.OVER:
            self._deal()
            while player := self._game.turn:
                self._take_turn(player)
            self._close_round()
        if self._scenario.clears_up:
            dealing.gather(stage, self._game.next_dealer)
        return Script(
            self._scenario,
            stage.now,
            stage.laying.span,
            stage.seats,
            tuple(stage.tables),
            tuple(stage.reaches),
            tuple(sorted(stage.disturbances, key=lambda disturbance: disturbance.start)),
            self._truth.document(stage.now, self._distractions.moments),
            write_record(self._truth.log),
        )

    def _deal(self) -> None:
        stage, dealer = self._stage, self._game.next_dealer
        deal, self._hands, self._stock = shuffled_deal(self._game, self._shuffling)
        self._has_hidden = False
        self._withheld = set()
        self._perhaps_withhold([card for hand in self._hands.values() for card in hand])
        if self._game.round_number:
            dealing.gather(stage, dealer)
        if not self._game.round_number and stage.has(Hazard.ALREADY_DEALT):
            dealing.deal_unseen(stage, deal, len(self._stock))
            self._truth.add(deal, down=0, t=0)
        else:
            stage.wait(BEFORE_DEAL)
            self._witness(deal, dealing.deal(stage, dealer, deal, len(self._stock)))
        stage.wait(AFTER_DEAL)

    def _close_round(self) -> None:
        if all(self._hands.values()):
            self._stage.wait(AFTER_BLOCK)
        if self._game.phase is Phase.WAITING_FOR_HANDS:
            for player, hand in self._hands.items():
                if hand:
                    dealing.show(self._stage, player, hand)
                    self._truth.add(Show(player, tuple(hand)))
        self._stage.wait(AFTER_ROUND)

    def _take_turn(self, player: str) -> None:
        has_slid = False
        while self._game.turn == player:
            self._distractions.perhaps(player, self._hands[player])
            self._perhaps_err(player)
            may_slide = not has_slid and self._stage.has(Hazard.SLIDES, SLIDE_ODDS) and not self._must_draw()
            if may_slide and (slide := choices.slide(self._game, self._chance)):
                has_slid = True
                self._perform(player, slide)
            self._next_step(player)
        self._withheld -= {card for card in self._hands[player] if self._chance.random() < REMEMBER_ODDS}

    def _must_draw(self) -> bool:
        return isinstance(next_action(self._game, ()), Draw) and self._game.rules.draw == "start"

    def _next_step(self, player: str) -> None:
        stage, hand = self._stage, self._playable(player)
        if stage.has(Hazard.HIDDEN_TABLE) and not self._has_hidden and (run := choices.run_to_hide(self._game, hand)):
            self._hide(player, run)
            return
        action = next_action(self._game, hand)
        if isinstance(action, Play) and stage.has(Hazard.THREE_CARDS):
            plays = takewhile(lambda step: isinstance(step, Play), choices.legal_run(self._game, hand))
            self._lay_together(player, [play for play in islice(plays, CARDS_IN_ONE_REACH) if isinstance(play, Play)])
        elif isinstance(action, Play | Move):
            self._perform(player, action)
        else:
            self._draw_or_end(player, action)

    def _playable(self, player: str) -> list[Card]:
        hand = [card for card in self._hands[player] if card not in self._withheld]
        if self._stage.has(Hazard.BLOCKED):
            return sorted(hand, reverse=True)[: max(0, len(self._hands[player]) - HOARD)]
        return hand

    def _perhaps_withhold(self, cards: Sequence[Card]) -> None:
        kings = [card for card in cards if card.rank == KING]
        self._withheld |= {king for king in kings if self._stage.has(Hazard.WITHHELD_KINGS, WITHHOLD_ODDS)}

    def _draw_or_end(self, player: str, action: Action) -> None:
        stage = self._stage
        passes = any(event.get("reason") == "pass" for event in self._game.apply(action)[1])
        if passes and stage.has(Hazard.POT_CHIPS):
            stage.reach(player, Errand.PAY, [Visit("stock", stage.table.origin, (Prop.CHIP,))])
        if isinstance(action, End):
            if not (self._game.has_played or self._game.has_drawn):
                stage.wait(IDLE_TURN)
            self._truth.add(action)
            return
        self._hands[player].append(card := self._stock.pop())
        visit = Visit("stock", stage.table.origin, table=replace(stage.table, stock=len(self._stock)))
        self._witness(action, stage.reach(player, Errand.DRAW, [visit], [Prop.BACK]))
        self._perhaps_withhold([card])
        if card not in self._withheld and (king := drawn_king(self._game, card)):
            self._perform(player, king)

    def _act_out(self, player: str, action: Play | Move) -> Reach:
        stage = self._stage
        if isinstance(action, Play):
            return stage.reach(player, Errand.PLAY, [stage.lay(stage.table, action.pile, [action.card or Prop.BACK])])
        return stage.reach(player, Errand.MOVE, stage.carry(action.source, action.target, self._size(action)))

    def _size(self, move: Move) -> int:
        cards = self._game.piles[move.source]
        return len(cards) - (cards.index(move.lowest) if move.lowest else 0)

    def _perform(self, player: str, action: Play | Move) -> None:
        reach = self._act_out(player, action)
        self._witness(action, reach)
        self._spend(player, action)
        if self._stage.has(Hazard.TWO_ARMS, POINT_ODDS) and not self._was_busy_at(reach):
            onlooker = self._chance.choice([name for name in self._hands if name != player])
            elsewhere = [pile for pile in PILES if all(stop.place != pile for stop in reach.stops)]
            self._stage.point_meanwhile(onlooker, self._chance.choice(elsewhere), reach)

    def _was_busy_at(self, reach: Reach) -> bool:
        return self._stage.reaches[-2].end > reach.start if len(self._stage.reaches) > 1 else False

    def _lay_together(self, player: str, plays: Sequence[Play]) -> None:
        stage, table, visits = self._stage, self._stage.table, []
        cards = [play.card or Prop.BACK for play in plays]
        for number, play in enumerate(plays):
            visit = stage.lay(table, play.pile, [cards[number]])
            visits.append(replace(visit, brings=tuple(cards[number:])))
            table = visit.table or table
        reach = stage.reach(player, Errand.PLAY, visits)
        for play, stop in zip(plays, reach.stops, strict=True):
            self._truth.add(play, down=stop.down, t=reach.end)
            self._spend(player, play)

    def _hide(self, player: str, run: Sequence[Play | Move]) -> None:
        stage, start = self._stage, self._stage.now
        self._has_hidden = True
        stage.wait(SHEET_SLIDES)
        for action in run:
            reach = self._act_out(player, action)
            self._truth.add(action, down=reach.stops[-1].down)
            self._spend(player, action)
        stage.wait(SHEET_SLIDES)
        self._truth.reveal(len(run), stage.now)
        stage.disturbances.append(Disturbance(Hazard.HIDDEN_TABLE, start, stage.now, Pose(angle=stage.seats[player])))
        stage.wait(AFTER_SHEET)

    def _perhaps_err(self, player: str) -> None:
        scenario, stage = self._scenario, self._stage
        overdue = scenario.wrong_by is not None and stage.now >= scenario.wrong_by and not self._has_erred
        if self._chance.random() >= scenario.wrong_rate and not overdue:
            return
        if not (action := choices.mistake(self._game, self._hands[player], scenario.hazards, self._chance)):
            return
        self._has_erred = True
        # Only playing on shows that a foul stands, so there must be a draw still to come.
        stands = len(self._hands[player]) > 1 and bool(self._stock) and stage.has(Hazard.FOULS_STAND, STANDS_ODDS)
        reach = self._act_out(player, action)
        stage.wait(scenario.wrong_lies)
        times = {"down": reach.stops[-1].down, "t": reach.end}
        if stands:
            self._truth.add(action, **times, until=stage.now + ALARM_GRACE)
            self._truth.add(Allow(), **times)
            self._spend(player, action)
        else:
            self._truth.add(action, **times, until=self._take_back(player, action).end)
            self._truth.add(TakeBack())

    def _take_back(self, player: str, action: Play | Move) -> Reach:
        stage = self._stage
        if isinstance(action, Move):
            return stage.reach(player, Errand.TAKE_BACK, stage.carry(action.target, action.source, self._size(action)))
        visit = stage.pick_up(stage.table, action.pile, 1)
        return stage.reach(player, Errand.TAKE_BACK, [visit], [action.card or Prop.BACK])

    def _witness(self, action: Action, reach: Reach) -> None:
        self._truth.add(action, down=reach.stops[-1].down, t=reach.end)

    def _spend(self, player: str, action: Play | Move) -> None:
        if isinstance(action, Play) and action.card:
            self._hands[player].remove(action.card)
