"""Plays a scenario with the engine's computer players, and writes down what their arms do."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile
from random import Random

from engine import Card, Game, Verdict, write_record
from engine.actions import Action, Allow, Draw, End, Move, Play, Show, TakeBack
from engine.cards import KING
from engine.computer_players import drawn_king, next_action, shuffled_deal
from engine.piles import PILES
from engine.rules.game import Phase
from referee.simulator.acting import choices, dealing, handling, late_start, onlookers
from referee.simulator.acting.blindness import Blindness
from referee.simulator.acting.chips import Chips
from referee.simulator.acting.distractions import Distractions
from referee.simulator.acting.stage import Stage, Visit
from referee.simulator.acting.truth import Truth
from referee.simulator.painter.scene import Pose, Prop
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import Disturbance, Errand, Reach, Script

# Seconds
BEFORE_DEAL, AFTER_DEAL, AFTER_ROUND = 1.0, 2.5, 5.0
IDLE_TURN, AFTER_BLOCK = 2.0, 8.0
SHEET_SLIDES, AFTER_SHEET = 0.8, 2.0
ALARM_GRACE = 2.0

SLIDE_ODDS, WITHHOLD_ODDS, REMEMBER_ODDS, STANDS_ODDS, POINT_ODDS = 0.35, 0.5, 0.6, 0.5, 0.25
HOARD = 3  # players who never go below this many cards end in a blocked round
CARDS_IN_ONE_REACH = 3
STAYS_IN_ODDS, SLID_UNDER_ODDS, SECOND_THOUGHTS_ODDS, FORGET_ODDS, UNSEEN_ODDS = 0.3, 0.7, 0.4, 0.2, 0.5
TUCK_ODDS, TUCK_STANDS_ODDS, NEAR_MISS_ODDS = 0.6, 0.7, 0.4
DROP_ODDS = 0.8
STAGED_FOULS = 2  # of each kind in a round
STEPS_BEFORE_LATE_START = (2, 5)
CLEAR_OF_PILE_SECONDS = 0.3  # after a hand that stays in the picture has moved on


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
        self._chips = Chips(self._stage)
        self._blindness = Blindness(self._stage, self._truth)
        self._has_erred = self._has_hidden = self._has_drawn_unseen = False
        self._staged_fouls: Counter[Hazard] = Counter()
        self._step_starts: list[float] = []
        # Both say what the first frame shows, so only one can hold.
        late = self._stage.has(Hazard.LATE_START) and Hazard.ALREADY_DEALT not in scenario.hazards
        self._steps_unfilmed = self._chance.randint(*STEPS_BEFORE_LATE_START) if late else 0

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
        overruled = set() if self._steps_unfilmed else {Hazard.LATE_START}
        script = Script(
            self._scenario,
            stage.now,
            stage.laying.span,
            stage.seats,
            tuple(stage.tables),
            (*stage.reaches, *stage.gestures),
            tuple(sorted(stage.disturbances, key=lambda disturbance: disturbance.start)),
            self._truth.document(stage.now, stage.moments, self._scenario.hazards - overruled),
            write_record(self._truth.log),
            stage.seating.postures,
        )
        if self._steps_unfilmed:
            return late_start.cut(script, self._step_starts[-1])
        return script

    def _deal(self) -> None:
        stage, dealer = self._stage, self._game.next_dealer
        deal, self._hands, self._stock = shuffled_deal(self._game, self._shuffling)
        self._has_hidden = False
        self._staged_fouls.clear()
        self._withheld = set()
        self._perhaps_withhold([card for hand in self._hands.values() for card in hand])
        if self._game.round_number:
            dealing.gather(stage, dealer)
        self._chips.share_out()
        unseen = not self._game.round_number and stage.has(Hazard.ALREADY_DEALT)
        if unseen:
            dealing.deal_unseen(stage, deal, len(self._stock))
            self._truth.add(deal, down=0, t=0)
        else:
            stage.wait(BEFORE_DEAL)
            if stage.has(Hazard.DEALING):
                dealing.deal_hands(stage, dealer)
            if not self._chips.under_stock:
                for player in self._hands:
                    self._chips.pay_up(player, fines=0)
            self._witness(deal, dealing.deal(stage, dealer, deal, len(self._stock)))
        dealing.take_up_hands(stage, self._hands)
        for player in self._hands:
            self._chips.pay_up(player, fines=0, unseen=unseen and not self._chips.under_stock)
        stage.wait(AFTER_DEAL)

    def _close_round(self) -> None:
        if all(self._hands.values()):
            self._stage.wait(AFTER_BLOCK)
        if self._game.phase is Phase.WAITING_FOR_HANDS:
            for player, hand in self._hands.items():
                if hand:
                    dealing.show(self._stage, player, hand)
                    self._truth.add(Show(player, tuple(hand)))
        for player, hand in self._hands.items():
            if hand and player not in self._stage.table.shown and self._stage.has(Hazard.DROPPED_HANDS, DROP_ODDS):
                dealing.drop(self._stage, player, hand)
            self._chips.pay_up(player, self._truth.fines(player))
        self._perhaps_pour()
        self._stage.wait_for_gestures()
        self._stage.wait(AFTER_ROUND)

    def _perhaps_pour(self) -> None:
        if (count := len(self._stage.table.pot)) and self._stage.has(Hazard.POURED_POT):
            reach = self._chips.pour_out(min(self._hands, key=lambda player: len(self._hands[player])))
            self._truth.pot = {"count": count, "down": round(reach.stops[-1].down, 2), "t": round(reach.end, 2)}

    def _take_turn(self, player: str) -> None:
        has_slid = False
        while self._game.turn == player:
            self._before_step(player)
            may_slide = not has_slid and self._stage.has(Hazard.SLIDES, SLIDE_ODDS) and not self._must_draw()
            if may_slide and (slide := choices.slide(self._game, self._chance)):
                has_slid = True
                self._perform(player, slide)
            self._next_step(player)
            self._blindness.perhaps_end()
        self._withheld -= {card for card in self._hands[player] if self._chance.random() < REMEMBER_ODDS}
        self._chips.pay_up(player, self._truth.fines(player))

    def _before_step(self, player: str) -> None:
        """Distractions and fouls wait while the camera cannot see, since no alarm could be due."""
        if self._steps_unfilmed and len(self._step_starts) <= self._steps_unfilmed:
            self._stage.wait(CLEAR_OF_PILE_SECONDS)
            self._step_starts.append(self._stage.now)
            return
        self._blindness.perhaps_begin(player)
        if not self._blindness.hazard:
            self._distractions.perhaps(player, self._hands[player])
            onlookers.perhaps_gesture(self._stage, player, self._hands)
            self._perhaps_err(player)
            self._perhaps_miss_narrowly(player)

    def _must_draw(self) -> bool:
        return isinstance(next_action(self._game, ()), Draw) and self._game.rules.draw == "start"

    def _next_step(self, player: str) -> None:
        stage, hand = self._stage, self._playable(player)
        in_sight = not self._blindness.hazard
        may_hide = stage.has(Hazard.HIDDEN_TABLE) and not self._has_hidden and in_sight
        if may_hide and (run := choices.run_to_hide(self._game, hand)):
            self._hide(player, run)
            return
        action = next_action(self._game, hand)
        if in_sight and stage.has(Hazard.TUCKING, TUCK_ODDS) and self._tuck(player, hand):
            return
        if isinstance(action, Play) and stage.has(Hazard.THREE_CARDS):
            self._lay_together(player, hand, pulls_back=False)
        elif isinstance(action, Play) and in_sight and stage.has(Hazard.BRISK, STAYS_IN_ODDS):
            self._lay_together(player, hand, pulls_back=True)
        elif isinstance(action, Move) and not action.target.is_stall and stage.has(Hazard.SLID_UNDER, SLID_UNDER_ODDS):
            reach = handling.slide_under(stage, player, action)
            self._witness(action, reach)
            self._witness(Move(action.target, action.source), reach, ["under"])
        elif isinstance(action, Play | Move):
            self._perform(player, action)
        else:
            self._draw_or_end(player, action)

    def _playable(self, player: str) -> list[Card]:
        hand = [card for card in self._hands[player] if card not in self._withheld]
        if self._stage.has(Hazard.BLOCKED) or (self._stock and self._stage.has(Hazard.STOCK_RUNS_OUT)):
            return sorted(hand, reverse=True)[: max(0, len(self._hands[player]) - HOARD)]
        return hand

    def _perhaps_withhold(self, cards: Sequence[Card]) -> None:
        kings = [card for card in cards if card.rank == KING]
        self._withheld |= {king for king in kings if self._stage.has(Hazard.WITHHELD_KINGS, WITHHOLD_ODDS)}

    def _draw_or_end(self, player: str, action: Action) -> None:
        stage = self._stage
        passes = any(event.get("reason") == "pass" for event in self._game.apply(action)[1])
        if passes and self._chips.in_view:
            self._chips.pay_up(player, self._truth.fines(player) + self._game.rules.pass_chips)
        elif passes and stage.has(Hazard.POT_CHIPS):
            stage.reach(player, Errand.PAY, [Visit("stock", stage.table.origin, (Prop.CHIP,))])
        if self._game.has_played and self._game.rules.draw == "end" and stage.has(Hazard.FORGOTTEN_DRAW, FORGET_ODDS):
            action = End()
        if isinstance(action, End):
            if not (self._game.has_played or self._game.has_drawn):
                stage.wait(IDLE_TURN)
            self._truth.add(action)
            return
        self._draw(player, action)

    def _draw(self, player: str, action: Action) -> None:
        stage = self._stage
        self._hands[player].append(card := self._stock.pop())
        king = drawn_king(self._game, card)
        if king and stage.has(Hazard.KING_FROM_STOCK):
            reach = handling.draw(stage, player, card, king)
            self._truth.add(action, down=reach.stops[0].down, t=reach.end)
            self._witness(king, reach)
            self._spend(player, king)
            return
        if not self._has_drawn_unseen and stage.has(Hazard.UNSEEN_DRAW, UNSEEN_ODDS):
            self._has_drawn_unseen = True
            stage.wait(IDLE_TURN / 2)
            stage.change(handling.drawn(stage.table, player, card))
            self._truth.add(action, ["unseen"], down=stage.now, t=stage.now)
        else:
            reach = handling.draw(stage, player, card)
            self._truth.add(action, down=reach.stops[0].down, t=reach.end)
        self._perhaps_withhold([card])
        if card not in self._withheld and king:
            self._perform(player, king)

    def _act_out(self, player: str, action: Play | Move) -> Reach:
        stage = self._stage
        if isinstance(action, Play):
            return handling.play(stage, player, action)
        return stage.reach(player, Errand.MOVE, stage.carry(action.source, action.target, self._size(action)))

    def _size(self, move: Move) -> int:
        cards = self._game.piles[move.source]
        return len(cards) - (cards.index(move.lowest) if move.lowest else 0)

    def _perform(self, player: str, action: Play | Move) -> None:
        # A last card ends the round where it first lies.
        may_waver = len(self._hands[player]) > 1 and self._stage.has(Hazard.SECOND_THOUGHTS, SECOND_THOUGHTS_ODDS)
        if may_waver and isinstance(action, Play) and (first := choices.other_pile(self._game, action)):
            reach = handling.play_on_second_thoughts(self._stage, player, action, first)
        else:
            reach = self._act_out(player, action)
        self._witness(action, reach)
        self._spend(player, action)
        if self._stage.has(Hazard.TWO_ARMS, POINT_ODDS) and not self._was_busy_at(reach):
            onlooker = self._chance.choice([name for name in self._hands if name != player])
            elsewhere = [pile for pile in PILES if all(stop.place != pile for stop in reach.stops)]
            self._stage.point_meanwhile(onlooker, self._chance.choice(elsewhere), reach)

    def _was_busy_at(self, reach: Reach) -> bool:
        return self._stage.reaches[-2].end > reach.start if len(self._stage.reaches) > 1 else False

    def _lay_together(self, player: str, hand: Sequence[Card], pulls_back: bool) -> None:
        run = takewhile(lambda step: isinstance(step, Play), choices.legal_run(self._game, hand))
        plays = [play for play in islice(run, CARDS_IN_ONE_REACH) if isinstance(play, Play)]
        reach = handling.play_together(self._stage, player, plays, pulls_back)
        for play, stop in zip(plays, (stop for stop in reach.stops if stop.place != "seat"), strict=True):
            stays_in = pulls_back and stop is not reach.stops[-1]
            self._truth.add(play, down=stop.down, t=stop.leave + CLEAR_OF_PILE_SECONDS if stays_in else reach.end)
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
        stands = self._could_stand(player) and stage.has(Hazard.FOULS_STAND, STANDS_ODDS)
        self._foul(player, action, self._act_out(player, action), stands)

    def _perhaps_miss_narrowly(self, player: str) -> None:
        """A wrong card, laid so slowly that the cards which would make it right could have gone down with it."""
        stage = self._stage
        for hazard in (Hazard.LINGERING, Hazard.REST_THEN_WRONG):
            due = self._staged_fouls[hazard] < STAGED_FOULS and stage.has(hazard, NEAR_MISS_ODDS)
            if due and (play := choices.near_miss(self._game, self._hands[player], self._chance)):
                self._staged_fouls[hazard] += 1
                if hazard is Hazard.REST_THEN_WRONG:
                    rest = stage.reach(player, Errand.REST, [onlookers.resting(stage, player, play.pile)])
                    stage.moments.append((rest.start, hazard, rest.end))
                stands = self._could_stand(player) and stage.has(Hazard.FOULS_STAND, STANDS_ODDS)
                self._foul(player, play, handling.play(stage, player, play, hazard is Hazard.LINGERING), stands)
                return

    def _tuck(self, player: str, hand: Sequence[Card]) -> bool:
        """Whether a card was tucked under a pile. Those who do it think it fair, so the foul usually stands."""
        if not (play := choices.tuck(self._game, hand)):
            return False
        if self._game.verdict(play) is Verdict.LEGAL:
            self._witness(play, self._act_out(player, play), ["under"])
            self._spend(player, play)
            return True
        if self._staged_fouls[Hazard.TUCKING] >= STAGED_FOULS:
            return False
        self._staged_fouls[Hazard.TUCKING] += 1
        stands = self._could_stand(player) and self._chance.random() < TUCK_STANDS_ODDS
        self._foul(player, play, self._act_out(player, play), stands)
        return True

    def _could_stand(self, player: str) -> bool:
        """Only playing on shows that a foul stands, so there must be a draw still to come."""
        return len(self._hands[player]) > 1 and bool(self._stock)

    def _foul(self, player: str, action: Play | Move, reach: Reach, stands: bool) -> None:
        stage = self._stage
        stage.wait_for_gestures()  # so that no arm hides the card for as long as it lies
        stage.wait(self._scenario.wrong_lies)
        times = {"down": reach.stops[-1].down, "t": reach.end}
        marks = ["under"] if isinstance(action, Play) and action.under else []
        if stands:
            self._truth.add(action, marks, **times, until=stage.now + ALARM_GRACE)
            self._truth.add(Allow(), marks, **times)
            self._spend(player, action)
        else:
            self._truth.add(action, marks, **times, until=self._take_back(player, action).end)
            self._truth.add(TakeBack())

    def _take_back(self, player: str, action: Play | Move) -> Reach:
        stage = self._stage
        if isinstance(action, Move):
            return stage.reach(player, Errand.TAKE_BACK, stage.carry(action.target, action.source, self._size(action)))
        return handling.take_back(stage, player, action)

    def _witness(self, action: Action, reach: Reach, marks: Sequence[str] = ()) -> None:
        self._truth.add(action, marks, down=reach.stops[-1].down, t=reach.end)

    def _spend(self, player: str, action: Play | Move) -> None:
        if isinstance(action, Play) and action.card:
            self._hands[player].remove(action.card)
            self._blindness.count_play()
