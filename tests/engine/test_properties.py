"""Random games under random options, and then random corrections to them."""

import json
from contextlib import suppress
from random import Random

import pytest

from engine import Log, Refusal, actions, read_record, write_record
from engine.cards import DECK
from engine.log.compound_edits import amend, give_turn, insert, reopen
from engine.log.entries import Entry
from engine.piles import PILES, SLOTS
from engine.record.record import replay
from engine.reports.events_in_words import event_in_words
from engine.rules.options import CHOICES
from tests.engine.table import NAMES, RandomGame, random_game, standing_events

SEEDS = range(25)


def upheld(announced):
    withdrawn = [event["of"] for event in announced if event["event"] == "undo"]
    ids = [event["id"] for event in announced]
    assert len(set(ids)) == len(ids) and len(set(withdrawn)) == len(withdrawn) and set(withdrawn) <= set(ids)
    return [event for event in announced if event["event"] != "undo" and event["id"] not in withdrawn]


def without_ids(events):
    return sorted(json.dumps({**event, "id": None}) for event in events)


def check_chips(game):
    standing = game.standing()
    assert sum(standing["chips"].values()) + standing["pot"] == (game.receipt or game).rules.chips


def check_survival(log, announced):
    """The listeners, the stored entries and the record all event_in_words of the same game."""
    assert {event["id"] for event in upheld(announced)} == {event["id"] for event in standing_events(log)}
    stored = json.loads(json.dumps([entry.to_json() for entry in log.entries]))
    assert Log(log.start.players, log.start.rules, map(Entry.from_json, stored)).steps == log.steps
    record = write_record(log)
    assert read_record(record).game == log.game
    replayed = list(replay(record))
    *events, standing = (said.to_json() for said in replayed)
    assert standing == {**log.game.standing(), "id": "end"}
    assert without_ids(upheld(events)) == without_ids(standing_events(log))
    assert all(event_in_words(said.event).endswith((".", "!", "?")) for said in replayed)


def any_action(random):
    name, other, card, pile = (random.choice(values) for values in (NAMES[:4], NAMES, DECK, PILES))
    option = random.choice(list(CHOICES))
    reason = random.choice(("pass", "withheld_king", "illegal_play", "must_play", "cards_left"))
    cards = random.sample([*DECK, None, None], 4)
    return random.choice(
        [
            actions.Deal(dict(zip(SLOTS, cards, strict=True)), random.choice((None, name)), stands=True),
            actions.Play(random.choice((card, None)), pile),
            actions.Play(card, pile, by=name),
            actions.Play(card, pile, arm=name),
            actions.Play(random.choice(DECK[-4:]), pile, drawn=True),
            actions.Move(pile, random.choice(PILES)),
            *(actions.Draw(), actions.End(), actions.Allow(), actions.TakeBack(), actions.Blocked()),
            actions.Show(name, (card,)),
            actions.SetPile(pile, tuple(cards[: random.randrange(4)])),
            actions.SetTurn(name),
            actions.SetHand(name, random.choice((0, 1, 1, 5))),
            actions.SetStock(random.randrange(3)),
            actions.SetPot(random.choice((None, 9))),
            actions.Foul(name, reason),
            actions.Waive(name, reason),
            actions.WentOut(name),
            actions.Result({name: 2}),
            actions.Rescore({name: 1}, (other,)),
            actions.Join(other, random.choice((None, name))),
            actions.Leave(other),
            actions.SetRules({option: random.choice(CHOICES[option])}),
            actions.SetRules({"target": random.choice(("2", "500"))}),
        ]
    )


def any_change(log, random):
    luck = random.random()
    if luck < 0.5 or not log.steps:
        return log.prepare_append([any_action(random)])
    if luck < 0.56:
        return random.choice((log.prepare_undo, log.prepare_redo))()
    if luck < 0.58:
        return give_turn(log, actions.SetTurn(random.choice(NAMES[:4])))
    if luck < 0.6:
        return insert(log, random.choice(log.steps).id, [any_action(random)])
    if luck < 0.63:
        return reopen(log)
    if luck < 0.7:
        return amend(log, random.randint(1, 3), [any_action(random)])
    step, new = random.choice(log.steps[-30:]), any_action(random)
    edit = random.choice(([], [new], [new, step.action], [step.action, new]))
    return log.prepare_replace(step.id, edit) if luck < 0.9 else log.prepare_revise({step.id: edit})


@pytest.mark.parametrize("seed", SEEDS)
def test_every_card_and_chip_is_accounted_for_at_every_step(seed):
    truth = RandomGame(seed)
    for game in truth.play():
        laid = [card for cards in game.piles.values() for card in cards]
        assert sorted(laid + truth.stock + [card for hand in truth.hands.values() for card in hand]) == sorted(DECK)
        assert (game.stock, game.hands) == (len(truth.stock), {name: len(hand) for name, hand in truth.hands.items()})
        assert all(set(hand) == set(truth.hands[name]) for name, hand in game.receipt.hands.items())
        check_chips(game)
    check_survival(truth.log, truth.announced)


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_restores_each_earlier_game_and_its_events(seed):
    truth = random_game(seed, rounds=1)
    log, announced = truth.log, truth.announced
    for game in reversed([step.before for step in log.steps]):
        announced += log.replace(log.steps[-1].id, [])
        assert log.game == game
    assert upheld(announced) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_people_do_is_refused_or_survives(seed):
    truth, random = random_game(seed, rounds=seed % 2), Random(seed)
    log, announced = truth.log, truth.announced
    for _ in range(150):
        with suppress(Refusal):
            announced += log.commit(any_change(log, random))
        check_chips(log.game)
    check_survival(log, announced)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_correction_leaves_later_plays_with_their_players_and_raises_no_alarm(seed):
    log, random = random_game(seed, rounds=1).log, Random(seed)
    for withdrawn in random.choices(log.steps, k=10):
        old = {step.id: step for step in log.steps}
        with suppress(Refusal):
            log.replace(withdrawn.id, [])
        assert all(step.player == old[step.id].player and step.flagged <= old[step.id].flagged for step in log.steps)
