"""The arms that open and close a round: the deal, the leftover hands and the gathering."""

from collections.abc import Sequence
from dataclasses import replace

from engine import Card
from engine.actions import Deal
from engine.piles import PILES
from referee.simulator.laying import faces_of, top_of
from referee.simulator.painter.scene import Face, Prop
from referee.simulator.script import Errand, Reach, Tabletop
from referee.simulator.stage import Stage, Visit

ONE_SWEEP_ODDS = 0.5
SHUFFLE_SECONDS = 4.0


def deal(stage: Stage, dealer: str, action: Deal, stock: int) -> Reach:
    """Put down the stock, then the face-up cards, in one sweep or a reach for each. Returns the last reach."""
    put_down, *lays = _deal_visits(stage, action, stock)
    reach = stage.reach(dealer, Errand.DEAL, [put_down])
    for visits in [lays] if stage.chance.random() < ONE_SWEEP_ODDS else [[lay] for lay in lays]:
        reach = stage.reach(dealer, Errand.DEAL, visits)
    return reach


def deal_unseen(stage: Stage, action: Deal, stock: int) -> None:
    stage.tables[-1] = (stage.now, _deal_visits(stage, action, stock)[-1].table or stage.table)


def show(stage: Stage, player: str, hand: Sequence[Card]) -> None:
    table = stage.laying.show(stage.table, player, stage.seats[player], hand)
    stage.reach(player, Errand.SHOW, [Visit("seat", table.shown[player][-1].pose, tuple(hand), table)])


def gather(stage: Stage, dealer: str) -> None:
    """One arm sweeps up every pile, every hand laid down and the stock."""
    table, visits = stage.table, []
    held: tuple[Face, ...] = ()
    for pile in (pile for pile in PILES if table.piles[pile]):
        cleared = replace(table, piles={**table.piles, pile: ()})
        visits.append(Visit(pile, top_of(table, pile), held, cleared))
        table, held = cleared, faces_of(table.piles[pile])
    for player, cards in table.shown.items():
        table = replace(table, shown={name: hand for name, hand in table.shown.items() if name != player})
        visits.append(Visit("seat", cards[-1].pose, held, table))
        held = faces_of(cards)
    visits.append(Visit("stock", table.origin, held, replace(table, stock=0)))
    stage.reach(dealer, Errand.GATHER, visits, [Prop.BACK])
    stage.wait(SHUFFLE_SECONDS)


def _deal_visits(stage: Stage, action: Deal, stock: int) -> list[Visit]:
    table: Tabletop = replace(stage.table, stock=stock)
    visits = [Visit("stock", table.origin, (Prop.BACK,), table)]
    for pile, card in action.piles.items():
        visits.append(stage.lay(table, pile, [card or Prop.BACK]))
        table = visits[-1].table or table
    return visits
