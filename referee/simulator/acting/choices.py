"""What the players think of doing, beyond the engine's sensible next action."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from random import Random

from engine import Card, Game, Pile, Verdict
from engine.actions import Move, Play
from engine.cards import KING
from engine.computer_players import legal_actions
from engine.piles import PILES, SLOTS
from referee.simulator.scenario import Hazard

HIDDEN_PLAYS = 2


def legal_run(game: Game, hand: Sequence[Card]) -> Iterator[Play | Move]:
    """The plays and moves that the player whose turn it is would make, one after another."""
    cards = list(hand)
    while game.turn and (legal := legal_actions(game, cards)):
        yield (action := legal[0])
        game = game.advance(action)[0]
        if isinstance(action, Play) and action.card:
            cards.remove(action.card)


def run_to_hide(game: Game, hand: Sequence[Card]) -> list[Play | Move]:
    """The shortest run with two plays and, where piles may move, a move. It leaves a card to play afterwards."""
    run: list[Play | Move] = []
    for action in legal_run(game, hand):
        run.append(action)
        plays = sum(isinstance(step, Play) for step in run)
        if HIDDEN_PLAYS <= plays < len(hand) and (plays < len(run) or not game.rules.move_piles):
            return run
    return []


def slide(game: Game, chance: Random) -> Move | None:
    """A slot's pile to an empty slot, which is mere tidying."""
    piles = game.piles
    slides = [Move(source, target) for source in SLOTS for target in SLOTS if piles[source] and not piles[target]]
    return chance.choice(slides) if slides else None


def mistake(game: Game, hand: Sequence[Card], hazards: Set[Hazard], chance: Random) -> Play | Move | None:
    """An illegal action. Each kind of fault is as likely as any other, however few ways there are to commit it."""
    actions: list[Play | Move] = [Play(card, pile) for card in hand for pile in PILES]
    if Hazard.WRONG_MOVES in hazards:
        actions += _every_move(game)
    by_verdict = defaultdict(list)
    for action in actions:
        by_verdict[game.verdict(action)].append(action)
    by_verdict.pop(Verdict.LEGAL, None)
    if Verdict.DRAW_FIRST in by_verdict and Hazard.PLAY_BEFORE_DRAW not in hazards:
        return None
    return chance.choice(chance.choice(list(by_verdict.values()))) if by_verdict else None


def near_miss(game: Game, hand: Sequence[Card], chance: Random) -> Play | None:
    """A wrong card that would be right if a card or three had been laid unseen before it: 5H or 3H on 7H."""
    plays = [
        Play(card, pile)
        for pile, cards in game.piles.items()
        for card in hand
        if cards and (top := cards[-1]) and top.rank - card.rank in (2, 4) and top.is_red == card.is_red
    ]
    plays = [play for play in plays if game.verdict(play) is Verdict.WRONG_RANK]
    return chance.choice(plays) if plays else None


def tuck(game: Game, hand: Sequence[Card]) -> Play | None:
    """A card that fits beneath a slot's pile, whether or not the rules allow that."""
    plays = (
        Play(card, slot, under=True)
        for slot in SLOTS
        for bottom in game.piles[slot][:1]
        for card in hand
        if bottom and KING > card.rank == bottom.rank + 1 and card.is_red != bottom.is_red
    )
    return next((play for play in plays if game.verdict(play) in (Verdict.LEGAL, Verdict.NO_TUCKING)), None)


def other_pile(game: Game, play: Play) -> Pile | None:
    """Where else the card could legally go."""
    others = (pile for pile in PILES if pile != play.pile)
    return next((pile for pile in others if game.verdict(replace(play, pile=pile)) is Verdict.LEGAL), None)


def _every_move(game: Game) -> list[Move]:
    """Whole piles, and top cards alone."""
    return [
        Move(source, target, lowest)
        for source, cards in game.piles.items()
        for lowest in (None, *cards[1:][-1:])
        for target in PILES
        if cards and target != source
    ]
