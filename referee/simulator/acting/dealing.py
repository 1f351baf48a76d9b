"""The arms that open and close a round: the deal, the leftover hands and the gathering."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine import Card
from engine.actions import Deal
from engine.piles import PILES
from engine.rules.round import HAND_SIZE
from referee.simulator.painter.scene import Face, Prop, Thing
from referee.simulator.scenario import Hazard
from referee.simulator.script import Errand, Reach, Tabletop
from referee.simulator.staging.laying import faces_of, scattered, top_of
from referee.simulator.staging.stage import FLICKING, PlannedStop, Stage

ONE_SWEEP_ODDS = 0.5
SHUFFLE_SECONDS = 4.0
HEAP_SCATTER = 9.0


def deal_hands(stage: Stage, dealer: str) -> None:
    """Seven backs to each seat, one at a time, from the dealer's left."""
    players, table, visits = stage.scenario.players, stage.table, []
    first = players.index(dealer) + 1
    for player in (players[first:] + players[:first]) * HAND_SIZE:
        back = Thing(Prop.BACK, scattered(stage.seating.postures[player].cards, HEAP_SCATTER, stage.chance))
        table = replace(table, heaps={**table.heaps, player: (*table.heaps.get(player, ()), back)})
        visits.append(PlannedStop("seat", back.pose, (Prop.BACK,), table))
    stage.reach(dealer, Errand.DEAL, visits, [Prop.BACK], FLICKING)


def take_up_hands(stage: Stage, hands: Mapping[str, Sequence[Card]]) -> None:
    """Each player picks up their heap. Hands that were dealt out of sight are simply held."""
    for player in stage.chance.sample(list(hands), len(hands)) if stage.table.heaps else hands:
        table = stage.table
        heaps = {name: heap for name, heap in table.heaps.items() if name != player}
        after = replace(table, heaps=heaps, received={**table.received, player: tuple(hands[player])})
        if player in table.heaps:
            visit = PlannedStop("seat", table.heaps[player][-1].pose, table=after)
            side = stage.seating.postures[player].side
            takes = () if Hazard.HELD_CARDS in stage.scenario.hazards else (Prop.BACK,)
            stage.now = stage.gesture(player, Errand.PICK_UP, [visit], stage.now, side, takes).stops[0].down
        elif Hazard.HELD_CARDS in stage.scenario.hazards:
            stage.change(after)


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
    stage.reach(player, Errand.SHOW, [PlannedStop("seat", table.shown[player][-1].pose, tuple(hand), table)])


def drop(stage: Stage, player: str, hand: Sequence[Card]) -> None:
    table = stage.laying.drop(stage.table, player, stage.seating.postures[player].cards, hand)
    stage.reach(player, Errand.SHOW, [PlannedStop("seat", table.shown[player][-1].pose, tuple(hand), table)])


def gather(stage: Stage, dealer: str) -> None:
    """One arm sweeps up every pile, every hand laid down and the stock."""
    table, visits = replace(stage.table, received={}), []
    held: tuple[Face, ...] = ()
    for pile in (pile for pile in PILES if table.piles[pile]):
        cleared = replace(table, piles={**table.piles, pile: ()})
        visits.append(PlannedStop(pile, top_of(table, pile), held, cleared))
        table, held = cleared, faces_of(table.piles[pile])
    for player, cards in table.shown.items():
        table = replace(table, shown={name: hand for name, hand in table.shown.items() if name != player})
        visits.append(PlannedStop("seat", cards[-1].pose, held, table))
        held = faces_of(cards)
    visits.append(PlannedStop("stock", table.stock_pose, held, replace(table, stock=0)))
    stage.reach(dealer, Errand.GATHER, visits, [Prop.BACK])
    stage.wait(SHUFFLE_SECONDS)


def _deal_visits(stage: Stage, action: Deal, stock: int) -> list[PlannedStop]:
    table: Tabletop = replace(stage.table, stock=stock)
    visits = [PlannedStop("stock", table.stock_pose, (Prop.BACK,), table)]
    for pile, card in action.piles.items():
        visits.append(stage.lay(table, pile, [card or Prop.BACK]))
        table = visits[-1].table or table
    return visits
