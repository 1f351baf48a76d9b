"""The cards that only the players see: their hands and the stock."""

from collections.abc import Sequence
from random import Random

from engine import Card, Game
from engine.actions import Deal, Move, Play
from engine.cards import KING
from engine.computer_players import shuffled_deal
from referee.simulator.scenario import Hazard
from referee.simulator.staging.stage import Stage

WITHHOLD_ODDS, REMEMBER_ODDS = 0.5, 0.6
HOARD = 3  # players who never go below this many cards use up the stock


class Hands:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        scenario = stage.scenario
        self._shuffling = Random(f"cards {scenario.seed}" + "+" * scenario.game)  # so that no hazard changes a deal
        self.of: dict[str, list[Card]] = {}
        self.stock: list[Card] = []
        self.withheld: set[Card] = set()
        self.cards_laid = 0

    def shuffle(self, game: Game) -> Deal:
        deal, self.of, self.stock = shuffled_deal(game, self._shuffling)
        self.withheld = set()
        self.perhaps_withhold([card for hand in self.of.values() for card in hand])
        return deal

    def playable(self, player: str) -> list[Card]:
        """The cards that a player is willing to part with."""
        hand = [card for card in self.of[player] if card not in self.withheld]
        if self._stage.has(Hazard.BLOCKED) or (self.stock and self._stage.has(Hazard.STOCK_RUNS_OUT)):
            return sorted(hand, reverse=True)[: max(0, len(self.of[player]) - HOARD)]
        return hand

    def perhaps_withhold(self, cards: Sequence[Card]) -> None:
        kings = [card for card in cards if card.rank == KING]
        self.withheld |= {king for king in kings if self._stage.has(Hazard.WITHHELD_KINGS, WITHHOLD_ODDS)}

    def perhaps_remember_kings(self, player: str) -> None:
        self.withheld -= {card for card in self.of[player] if self._stage.chance.random() < REMEMBER_ODDS}

    def spend(self, player: str, action: Play | Move) -> None:
        if isinstance(action, Play) and action.card:
            self.of[player].remove(action.card)
            self.cards_laid += 1
