"""Whole rounds of computer players, with the habits that must change nothing."""

from random import Random

import pytest

from engine import Game
from engine.actions import Draw, Move, Play
from engine.computer_players import next_action, shuffled_deal
from engine.piles import PILES, SLOTS
from tests.referee.judge.table import Table


@pytest.mark.parametrize("seed", range(25))
def test_a_busy_table_is_followed_exactly_with_no_alarm(seed):
    chance = Random(seed)
    table = Table(deal=None, players=chance.randint(2, 4), rules=chance.choice(["boxed", "classic"]))
    game = Game(table.game.players, table.game.rules)
    deal, hands, stock = shuffled_deal(game, chance)
    game = game.apply(deal)[0]
    table.deal(" ".join(str(deal.piles[slot]) for slot in SLOTS), dealer=game.players[-1])
    while (who := game.turn) and game.stock:
        onlooker, pile = chance.choice(game.players), chance.choice([pile for pile in PILES if table.piles[pile]])
        match chance.randrange(12):
            case 0:
                table.hold(onlooker, pile, (), seconds=2.5)
            case 1:
                table.hold(who, pile, (str(hands[who][0]),))
            case 2:
                table.play(onlooker, table.pick_up(onlooker, pile, len(table.piles[pile])), pile)
        match action := next_action(game, hands[who]):
            case Play(card, target):
                hands[who].remove(card)
                table.play(who, str(card), target)
            case Move(source, target):
                table.move(who, source, target)
            case Draw():
                hands[who].append(stock.pop())
                table.draw(who, remains=bool(stock))
        game = game.apply(action)[0]
    table.wait(2)
    assert (table.game.standing(), table.count("illegal")) == (game.standing(), 0)
