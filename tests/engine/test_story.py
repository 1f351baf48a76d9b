"""A round's story claims only what is so, by the hands that the players really held."""

from collections import Counter
from random import Random

import pytest

from engine import Log, Rules, parse_line
from engine.actions import Draw, End, Move, Play, Show
from engine.computer_players import drawn_king, legal_actions, next_action, shuffled_deal
from engine.log.entries import Basis
from engine.reports.feats import best_rounds, comebacks
from engine.reports.story import round_story

PLAYERS = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
DEAL = "deal 7H 9S 2C 4D"


def logged(lines, rules="boxed", **options):
    log = Log(PLAYERS[:2], Rules.of(rules, options))
    for line in lines.split(";"):
        log.append(parse_line(line))
    return log


def story(lines, **options):
    return [moment.text for moment in round_story(logged(lines, **options).steps)]


def careless_round(seed, rules):
    """The log, and for each turn what was really so: the cards laid, and the plays and moves left unmade."""
    random = Random(seed)
    log = Log(PLAYERS[: 2 + seed % 5], Rules.of(rules))
    deal, hands, stock = shuffled_deal(log.game, random)
    log.append(deal)
    numbers, laid, unmade, sizes = Counter(), Counter(), {}, []
    while player := log.game.turn:
        game, turn = log.game, (player, numbers[player] + 1)
        action = next_action(game, hands[player])
        if not game.must_draw_first and random.random() < 0.2:
            action = Draw() if game.rules.draw == "end" and game.stock else End()
        chances = legal_actions(game, hands[player])
        log.append(action)
        if isinstance(action, Play):
            hands[player].remove(action.card)
            laid[turn] += 1
        elif isinstance(action, Draw):
            hands[player].append(stock.pop())
        if log.game.turn != player:
            numbers[player] += 1
            unmade[turn] = {
                "held": {chance.card for chance in chances if isinstance(chance, Play)},
                "unmoved": {game.piles[chance.source][0] for chance in chances if isinstance(chance, Move)},
            }
            sizes.append((turn, {name: len(hand) for name, hand in hands.items()}))
        if isinstance(action, Draw) and (king := drawn_king(log.game, hands[player][-1])):
            log.append(king)
            hands[player].pop()
    while waiting := log.game.receipt.waiting_for:
        log.append(Show(waiting[0], tuple(hands[waiting[0]])))
    return log, laid, unmade, sizes


@pytest.mark.parametrize("rules", ["boxed", "family", "classic"])
def test_every_claim_is_true_of_the_hidden_hands(rules):
    told = Counter()
    for seed in range(40):
        log, laid, unmade, sizes = careless_round(seed, rules)
        for moment in round_story(log.steps):
            told[moment.kind] += 1
            turn = moment.player, moment.turn
            if moment.kind == "run":
                assert len(moment.cards) == laid[turn] == max(laid.values())
            elif moment.kind == "turning_point":
                later = [hands for _, hands in sizes[[each for each, _ in sizes].index(turn) :]]
                assert all(sorted(hands.values())[1] > hands[moment.player] == min(hands.values()) for hands in later)
            else:
                assert unmade[turn][moment.kind] & set(moment.cards), (seed, moment)
                turns = [left for (name, _), left in unmade.items() if name == moment.player or moment.kind != "held"]
                assert sum(bool(left[moment.kind] & set(moment.cards)) for left in turns) >= moment.turns
    assert min(told[kind] for kind in ("run", "turning_point", "held")) >= 10
    assert (told["unmoved"] > 0) == (rules != "family")


ENDGAME = f"{DEAL}; stock 0; hand Ann 3; hand Bo 3; play 8D E; end; play 3S W; end; play 7C E; end; play 2H W; end"


def test_a_card_held_once_the_stock_is_gone_is_named():
    assert "Bo held 6♠ for 2 turns when it fitted." in story(f"{ENDGAME}; play 6D E; show Bo 6S")


def test_a_card_that_may_have_been_drawn_since_is_not():
    assert story(f"{DEAL}; hand Ann 2; draw; draw; play 6S N; play 5H N; play 4S N") == ["Ann laid 3 cards in turn 2."]


def test_there_is_no_story_while_the_round_goes_on():
    assert story(ENDGAME) == []


def test_nothing_is_claimed_from_before_a_correction():
    assert story(f"{ENDGAME}; pile N 7S; play 6D E; show Bo 6S") == []


def test_nothing_is_claimed_from_before_a_card_that_was_only_worked_out():
    log = logged(ENDGAME)
    log.append(parse_line("play 6D E"), Basis.INFERRED)
    log.append(parse_line("show Bo 6S"))
    assert round_story(log.steps) == ()


def test_a_pile_that_could_have_moved():
    assert story("deal 7H 8S 2C 4D; hand Ann 1; draw; draw; play 3S W; play 2H W") == [
        "Ann could have moved the north pile, 7♥, in turn 1. The table passed it over in 2 turns."
    ]


def test_best_rounds_and_the_winners_comeback():
    game = logged("result Bo 30; result Bo 25; result Ann 40; result Ann 61").game
    assert (best_rounds(game), comebacks(game)) == ({"Bo": 30, "Ann": 61}, {"Ann": 55})


def test_where_the_lowest_wins_a_comeback_is_from_above():
    game = logged("result Ann 12; result Bo 26", rules="classic").game
    assert (best_rounds(game), comebacks(game)) == ({}, {"Ann": 12})
