"""The arms that carry out one action of the game, each in the ways that the hazards allow."""

from collections.abc import Sequence
from dataclasses import replace

from engine import Card, Pile
from engine.actions import Move, Play
from referee.simulator.painter.scene import Face, Prop
from referee.simulator.scenario import Hazard
from referee.simulator.script import Errand, Reach, Tabletop
from referee.simulator.staging.laying import faces_of, lift, with_pile
from referee.simulator.staging.stage import PlannedStop, Stage

ASKEW_ODDS, PUSHED_ODDS, LINGER_ODDS, STUDIED_ODDS = 0.25, 0.4, 0.15, 0.5
ASKEW_DEGREES, ASKEW_MILLIMETRES = (20.0, 45.0), 16.0
LINGER_SECONDS, STUDY_SECONDS, DOUBT_SECONDS, ASKEW_SECONDS = (0.7, 1.3), (0.8, 2.0), (0.3, 1.5), (0.0, 1.2)


def act_out(stage: Stage, player: str, action: Play | Move) -> Reach:
    if isinstance(action, Play):
        return play(stage, player, action)
    return stage.reach(player, Errand.MOVE, stage.carry(action.source, action.target, _size(stage, action)))


def play(stage: Stage, player: str, action: Play, lingers: bool = False) -> Reach:
    """The card is let go at the reach's last stop."""
    faces, chance = (_face(action),), stage.chance
    visit = (stage.lay_under if action.under else stage.lay)(stage.table, action.pile, faces)
    if lingers or stage.has(Hazard.LINGERING, LINGER_ODDS):
        visit = replace(visit, linger=chance.uniform(*LINGER_SECONDS))
    if stage.has(Hazard.PUSHED_CARDS, PUSHED_ODDS):
        put_down = PlannedStop("seat", stage.seating.towards(player, visit.pose, chance.uniform(0.4, 0.7)), faces)
        return stage.reach(player, Errand.PLAY, [put_down, replace(visit, pushed=True)])
    if not action.under and stage.has(Hazard.ASKEW, ASKEW_ODDS):
        return _drop_askew(stage, player, action.pile, visit)
    return stage.reach(player, Errand.PLAY, [visit])


def play_together(stage: Stage, player: str, plays: Sequence[Play], pulls_back: bool) -> Reach:
    """Several cards in one reach. If the arm `pulls_back`, it goes part of the way home before each."""
    table, visits, faces = stage.table, [], [_face(action) for action in plays]
    for number, action in enumerate(plays):
        visit = stage.lay(table, action.pile, [faces[number]])
        if pulls_back and number:
            visits.append(PlannedStop("seat", stage.seating.towards(player, visit.pose, 0.6), tuple(faces[number:])))
        visits.append(replace(visit, brings=tuple(faces[number:])))
        table = visit.table or table
    return stage.reach(player, Errand.PLAY, visits)


def play_on_second_thoughts(stage: Stage, player: str, action: Play, first: Pile) -> Reach:
    """The card lies on another pile where it is legal, before it goes where it stays."""
    laid = stage.reach(player, Errand.PLAY, [stage.lay(stage.table, first, [_face(action)])])
    stage.wait(stage.chance.uniform(*DOUBT_SECONDS))
    moved = stage.reach(player, Errand.PLAY, stage.carry(first, action.pile, 1))
    stage.moments.append((laid.start, Hazard.SECOND_THOUGHTS, moved.stops[0].leave))
    return moved


def slide_under(stage: Stage, player: str, move: Move) -> Reach:
    """The target's pile goes beneath the source's, where both then lie."""
    table, cards = stage.table, stage.table.piles[move.target]
    under = stage.lay_under(lift(table, move.target, len(cards)), move.source, faces_of(cards))
    return stage.reach(player, Errand.MOVE, [stage.pick_up(table, move.target, len(cards)), replace(under, linger=0.4)])


def take_back(stage: Stage, player: str, action: Play | Move, count: int) -> Reach:
    """`count` is how many cards were laid."""
    if isinstance(action, Move):
        return stage.reach(player, Errand.TAKE_BACK, stage.carry(action.target, action.source, count))
    table, pile = stage.table, action.pile
    visit = stage.pick_up(table, pile, 1)
    if action.under:
        visit = PlannedStop(pile, table.piles[pile][0].pose, table=with_pile(table, pile, table.piles[pile][1:]))
    return stage.reach(player, Errand.TAKE_BACK, [visit], [_face(action)])


def draw(stage: Stage, player: str, card: Card, king: Play | None = None) -> Reach:
    """The card leaves the stock at the reach's first stop. A `king` goes straight on to its stall."""
    table = drawn(stage.table, player, card)
    visits = [PlannedStop("stock", table.stock_pose, table=table)]
    if king:
        return stage.reach(player, Errand.DRAW, [*visits, stage.lay(table, king.pile, [card])])
    if stage.has(Hazard.STUDIED_DRAW, STUDIED_ODDS):
        above = stage.seating.towards(player, table.origin, stage.chance.uniform(0.25, 0.7))
        visits.append(PlannedStop("seat", above, (card,), linger=stage.chance.uniform(*STUDY_SECONDS)))
        return stage.reach(player, Errand.DRAW, visits, [card])
    return stage.reach(player, Errand.DRAW, visits, [Prop.BACK])


def drawn(table: Tabletop, player: str, card: Card) -> Tabletop:
    received = {**table.received, player: (*table.received.get(player, ()), card)}
    return replace(table, stock=table.stock - 1, received=received)


def _drop_askew(stage: Stage, player: str, pile: Pile, straight: PlannedStop) -> Reach:
    """The card falls crooked, and a second reach straightens it."""
    chance, table = stage.chance, straight.table or stage.table
    shift = (chance.uniform(-ASKEW_MILLIMETRES, ASKEW_MILLIMETRES) for _ in range(2))
    pose = straight.pose.moved(*shift).moved(turn=chance.choice((-1, 1)) * chance.uniform(*ASKEW_DEGREES))
    *lower, top = table.piles[pile]
    crooked = with_pile(table, pile, (*lower, replace(top, pose=pose)))
    dropped = stage.reach(player, Errand.PLAY, [replace(straight, pose=pose, table=crooked)])
    stage.wait(chance.uniform(*ASKEW_SECONDS))
    fixed = stage.reach(player, Errand.TIDY, [stage.pick_up(crooked, pile, 1), replace(straight, pushed=True)])
    stage.moments.append((fixed.start, Hazard.ASKEW, fixed.end))
    return dropped


def _size(stage: Stage, move: Move) -> int:
    faces = faces_of(stage.table.piles[move.source])
    return len(faces) - (faces.index(move.lowest) if move.lowest else 0)


def _face(action: Play) -> Face:
    return action.card or Prop.BACK
