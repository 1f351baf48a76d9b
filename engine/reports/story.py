"""A finished round's story: its longest run, its turning point, and the chances that the record proves were missed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from engine import actions
from engine.cards import Card, card_symbol
from engine.events import DrawEvent, NoticeEvent, PlayEvent
from engine.log.entries import Basis
from engine.log.steps import Step
from engine.piles import PILES, SLOTS, Pile, pile_name
from engine.reports.must_play_review import kept_cards
from engine.reports.receipt import Receipt, counted
from engine.rules.game import Game
from engine.rules.round import MustPlayStep, Verdict

SHORTEST_RUN_CARDS = 3
MOST_CARDS_NAMED = 3
# Each of these says that the record had gone wrong at some earlier point, and does not say where.
_CORRECTIONS = (actions.SetPile, actions.SetHand, actions.SetStock, actions.SetTurn, actions.WentOut, actions.Result)


class Moment(NamedTuple):
    """One sentence of the story. `turn` counts that player's own turns from 1, and `step` is where that turn ended."""

    kind: Literal["run", "turning_point", "held", "unmoved"]
    player: str
    turn: int
    step: str
    text: str
    cards: tuple[Card, ...] = ()  # a run's cards; those of which one was held; or the foot of the pile that could move
    turns: int = 1  # for how many turns the card was held, or the pile could have moved


class _Turn(NamedTuple):
    player: str
    number: int
    began: Game
    left: Game  # as the player left the table, before any draw that ended the turn
    end: int  # the position of its last step
    cards: tuple[Card | None, ...]


def round_story(steps: Sequence[Step]) -> tuple[Moment, ...]:
    """`steps` are one round's, from its deal. A round still being played has no story, since hands are secret."""
    receipt = steps[-1].after.receipt if steps else None
    if receipt is None or not receipt.settled or not isinstance(steps[0].action, actions.Deal):
        return ()
    turns = list(_turns(steps))
    last_doubt = max((at for at, step in enumerate(steps) if _casts_doubt(step)), default=-1)
    sound = [turn for turn in turns if turn.end > last_doubt and turn.left.turn is not None]
    moments = [
        _longest_run(turns, steps, is_whole=last_doubt < 0),
        _turning_point(turns, steps, receipt) if last_doubt < 0 else None,
        *(_card_held(name, sound, steps, receipt) for name in receipt.cards_left),
        _pile_unmoved(sound, steps),
    ]
    return tuple(moment for moment in moments if moment)


def _casts_doubt(step: Step) -> bool:
    """A correction, a card that was only worked out, or a turn whose draw may have gone unrecorded."""
    guessed = step.basis is Basis.INFERRED and isinstance(step.action, actions.Play | actions.Move | actions.Deal)
    corrected = any(isinstance(action, _CORRECTIONS) for action in step.applied)
    forgot = any(isinstance(event, NoticeEvent) and event.reason == "draw_forgotten" for event in step.said)
    return guessed or corrected or forgot


def _laid_by(player: str, step: Step) -> list[Card | None]:
    return [event.card for event in step.said if isinstance(event, PlayEvent) and event.player == player]


def _turns(steps: Sequence[Step]) -> Iterator[_Turn]:
    numbers: Counter[str] = Counter()
    for player, own in groupby(range(len(steps)), key=lambda at: steps[at].before.turn if at else None):
        if player is not None:
            taken = list(own)
            first, last = steps[taken[0]], steps[taken[-1]]
            numbers[player] += 1
            cards = tuple(card for at in taken for card in _laid_by(player, steps[at]))
            left = last.before if isinstance(last.action, actions.Draw | actions.End) else last.after
            yield _Turn(player, numbers[player], first.before, left, taken[-1], cards)


def _longest_run(turns: Sequence[_Turn], steps: Sequence[Step], is_whole: bool) -> Moment | None:
    turn = max(turns, key=lambda turn: len(turn.cards), default=None)
    if turn is None or len(turn.cards) < SHORTEST_RUN_CARDS:
        return None
    praise = " No run was longer." if is_whole else ""
    text = f"{turn.player} laid {len(turn.cards)} cards in turn {turn.number}.{praise}"
    return Moment("run", turn.player, turn.number, steps[turn.end].id, text, tuple(filter(None, turn.cards)))


def _turning_point(turns: Sequence[_Turn], steps: Sequence[Step], receipt: Receipt) -> Moment | None:
    """The winner's turn after which nobody, at the end of any turn, had as few cards again."""
    if receipt.ending != "went_out" or len(receipt.winners) != 1 or not turns:
        return None
    [winner] = receipt.winners

    def fewest_of_others(game: Game) -> int:
        return min(game.hands[name] for name in game.round_players if name != winner)

    def leads(turn: _Turn) -> bool:
        game = steps[turn.end].after
        return winner in game.round_players and game.hands[winner] < fewest_of_others(game)

    since = max((at + 1 for at, turn in enumerate(turns) if not leads(turn)), default=0)
    turn = next((turn for turn in turns[since:] if turn.player == winner), None)
    if turn is None:
        return None
    after = steps[turn.end].after
    if after.hands[winner]:
        text = (
            f"From turn {turn.number} on, {winner} had the fewest cards: "
            f"{after.hands[winner]} then, against {fewest_of_others(after)} or more."
        )
    elif turn.number == 1:
        text = f"{winner} went out in a single turn."
    else:
        text = f"It was open to the end: {winner} went out in turn {turn.number}."
    return Moment("turning_point", winner, turn.number, steps[turn.end].id, text)


def _card_held(player: str, turns: Sequence[_Turn], steps: Sequence[Step], receipt: Receipt) -> Moment | None:
    """A card that fitted is proved to have been in the hand only if the draws since cannot account for it."""
    own_steps = [(at, own_step) for at, step in enumerate(steps) for own_step in _must_play_steps(player, step)]
    own_steps += [(len(steps), MustPlayStep(player, "card", card)) for card in receipt.hands.get(player, ())]
    proved: dict[tuple[Card, ...], list[_Turn]] = {}
    for turn in turns:
        if turn.player == player:
            later = [own_step for at, own_step in own_steps if at >= turn.end]
            before_any_draw = ([own_step] for own_step in takewhile(lambda own_step: own_step.kind != "draw", later))
            for cards in dict.fromkeys(tuple(kept_cards(turn.left.piles, some)) for some in (later, *before_any_draw)):
                if 0 < len(cards) <= MOST_CARDS_NAMED:
                    proved.setdefault(cards, []).append(turn)
    if not proved:
        return None
    cards = min(proved, key=lambda cards: (len(cards), -len(proved[cards])))
    first, times = proved[cards][0], len(proved[cards])
    names = " or ".join(map(card_symbol, cards))
    if len(cards) == 1 and times > 1:
        text = f"{player} held {names} for {times} turns when it fitted."
    else:
        text, times = f"{player} could have played {names} in turn {first.number}.", 1
    return Moment("held", player, first.number, steps[first.end].id, text, cards, times)


def _must_play_steps(player: str, step: Step) -> list[MustPlayStep]:
    drawn = [MustPlayStep(player, "draw")] if DrawEvent(player) in step.said else []
    return drawn + [MustPlayStep(player, "card", card) for card in _laid_by(player, step)]


def _pile_unmoved(turns: Sequence[_Turn], steps: Sequence[Step]) -> Moment | None:
    """The move that was passed over in the most turns."""
    missed: dict[Card, list[tuple[_Turn, Pile]]] = {}
    for turn in turns:
        for source in SLOTS:
            if (foot := next(iter(turn.left.piles[source]), None)) and _may_move(turn.left, source):
                missed.setdefault(foot, []).append((turn, source))
    if not missed:
        return None
    foot = max(missed, key=lambda foot: len(missed[foot]))
    (turn, source), times = missed[foot][0], len(missed[foot])
    text = f"{turn.player} could have moved the {pile_name(source)} pile, {card_symbol(foot)}, in turn {turn.number}."
    if times > 1:
        text += f" The table passed it over in {counted(times, 'turn')}."
    return Moment("unmoved", turn.player, turn.number, steps[turn.end].id, text, (foot,), times)


def _may_move(game: Game, source: Pile) -> bool:
    """A card that nobody saw proves nothing, and sliding to an empty slot is no move."""
    targets = (
        pile for pile in PILES if pile != source and (game.piles[pile][-1] if game.piles[pile] else pile.is_stall)
    )
    return any(game.verdict(actions.Move(source, pile)) is Verdict.LEGAL for pile in targets)
