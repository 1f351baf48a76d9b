"""Simple computer players. They see their own hand and the table, and nothing else."""

from collections.abc import Collection
from random import Random

from engine.actions import Action, Deal, Draw, End, Move, Play
from engine.cards import DECK, KING, Card
from engine.piles import PILES, SLOTS, STALLS, Pile
from engine.rules.game import Game
from engine.rules.round import HAND_SIZE, Verdict


def shuffled_deal(game: Game, random: Random) -> tuple[Deal, dict[str, list[Card]], list[Card]]:
    """The deal, each player's hand, and the stock, whose top card is its last."""
    stock = random.sample(DECK, len(DECK))
    hands = {name: [stock.pop() for _ in range(HAND_SIZE)] for name in game.players}
    piles: dict[Pile, Card | None] = {}
    stalls = random.sample(STALLS, len(STALLS))
    for slot in SLOTS:
        while stock[-1].rank == KING and game.rules.dealt_king == "stall":
            piles[stalls.pop()] = stock.pop()
        piles[slot] = stock.pop()
    return Deal(piles), hands, stock


def legal_actions(game: Game, hand: Collection[Card]) -> list[Play | Move]:
    """Every legal play and move but mere tidying, best first: kings, moves, cards that fit, then empty slots."""
    piles = game.piles
    plays = [Play(card, pile) for card in sorted(hand, reverse=True) for pile in PILES]
    moves = [
        Move(source, target)
        for source in SLOTS
        for target in PILES
        if source != target and piles[source] and (piles[target] or target.is_stall)
    ]
    kings = [play for play in plays if not piles[play.pile] and play.pile.is_stall]
    fitting = [play for play in plays if piles[play.pile]]
    refills = [play for play in plays if not piles[play.pile] and not play.pile.is_stall]
    candidates: list[Play | Move] = [*kings, *moves, *fitting, *refills]
    return [action for action in candidates if game.verdict(action) is Verdict.LEGAL]


def next_action(game: Game, hand: Collection[Card]) -> Action:
    """What a sensible player whose turn it is does next."""
    if game.rules.draw == "start" and game.stock and not game.has_drawn:
        return Draw()
    if legal := legal_actions(game, hand):
        return legal[0]
    return Draw() if game.rules.draw == "end" and game.stock else End()


def drawn_king(game: Game, card: Card) -> Play | None:
    """The play, if any, that follows at once from drawing `card` at a turn's end."""
    stall = next((stall for stall in STALLS if not game.piles[stall]), None)
    if card.rank != KING or game.rules.draw != "end" or stall is None:
        return None
    return Play(card, stall, drawn=True)
