"""The questions that the judge puts to the table. Each answer is an ordinary entry in the log."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from engine.actions import Action, Allow, Blocked, End, Foul, Move, Play, SetHand, SetPile, Waive, WentOut
from engine.cards import Card, card_symbol
from engine.events import PenaltyEvent
from engine.log.entries import Basis
from engine.log.steps import Step
from engine.piles import pile_name
from engine.rules.game import Game
from engine.rules.round import HAND_SIZE, Fine
from referee.judge.book import Choice, Question
from referee.judge.explaining.accounts import Account, Deed, landing
from referee.judge.explaining.card_steps import twin
from referee.judge.hands import FEW_CARDS

FEW_PLAYS = 2
MORE_CARDS = 3  # the answers go this far above the referee's own count
STILL_PLAYING = Choice("We are still playing")


def about_the_score(
    best: Account, close: Sequence[Account], told: Collection[str], doubted: Collection[str]
) -> Question | None:
    """For a round that has ended in the best account: one question on which the close accounts differ.

    `told` are the players whose hands a person has counted. The `doubted` are asked about even if the accounts agree.
    """
    hands = best.game.hands
    losers_first = sorted(best.game.round_players, key=lambda name: not hands[name])
    for name in (name for name in losers_first if name not in told):
        counts = {rival.game.hands[name] for rival in close} - {hands[name]}
        if counts or name in doubted:
            return how_many(best.game, name, hands[name], counts)
    for rival in close:
        for name, reason in sorted({*best.fines, *rival.fines}):
            ours, theirs = best.fines.count((name, reason)), rival.fines.count((name, reason))
            if ours != theirs:
                return _about_a_fine(name, reason, ours, theirs)
    return None


def how_many(game: Game, name: str, likeliest: int, others: Collection[int]) -> Question:
    """`game` has ended. To say that a hand is empty is to say that whoever was thought to be out is not."""
    counts = {*others, *range(1, max(HAND_SIZE, likeliest + MORE_CARDS) + 1)}
    out = [SetHand(other, 1) for other in game.round_players if not game.hands[other]]
    choices = tuple(
        Choice(str(count), (*(one for one in out if not count and one.player != name), SetHand(name, count)))
        for count in (likeliest, *sorted((counts | ({0} if out else set())) - {likeliest}))
    )
    return Question(f"count {name}", f"How many cards has {name}?", choices, takes_time=True)


def _about_a_fine(name: str, reason: str, ours: int, theirs: int) -> Question:
    did = {"pass": "pass", "withheld_king": "keep a king back"}.get(reason, "play a wrong card")
    change: Action = Waive(name, reason) if theirs < ours else Foul(name, reason)
    choices = Choice(_times(ours)), Choice(_times(theirs), (change,) * abs(theirs - ours))
    return Question(f"fines {name} {reason}", f"How often did {name} {did} in this round?", choices)


def _times(count: int) -> str:
    return {0: "Never", 1: "Once", 2: "Twice"}.get(count, f"{count} times")


def about_plays(best: Account, close: Sequence[Account], steps: Sequence[Step], before: float) -> list[Question]:
    """Doubts about the cards laid, once one from before that time has lasted. The latest is the easiest to answer.

    A doubt over a few cards that were laid in view waits for the round's end, when one count of a hand settles it.
    """
    doubts = list(_doubted_plays(best, close, steps))
    return [question for _, question in doubts] if any(t <= before for t, _ in doubts) else []


def _doubted_plays(best: Account, close: Sequence[Account], steps: Sequence[Step]) -> Iterator[tuple[float, Question]]:
    logged = {step.action.card: step for step in steps if isinstance(step.action, Play)}
    rivals = [{deed.action.card: deed for deed in rival.deeds if isinstance(deed.action, Play)} for rival in close]
    players = {deed.action.card: deed.player for deed in best.deeds if isinstance(deed.action, Play)}
    others = [
        {card for card, deed in plays.items() if players.get(card, deed.player) != deed.player} for plays in rivals
    ]
    unseen = {deed.action.card for deed in best.deeds if isinstance(deed.action, Play) and not deed.may_accuse}
    disputed = {card for cards in others if cards & unseen or len(cards) > FEW_PLAYS for card in cards}
    for deed in reversed(best.deeds):
        play = deed.action
        if not (isinstance(play, Play) and play.card and (step := logged.get(play.card))):
            continue
        if deed.basis is Basis.TOLD:
            continue
        is_doubted = deed.basis is Basis.INFERRED and any(play.card not in plays for plays in rivals)
        if play.card in best.guessed or is_doubted:
            yield deed.t, _which_card(play, play.card, step, best.game)
        elif play.card in disputed:
            yield deed.t, _whose_card(play, step, best.game)


def about_the_first_arm(best: Account, steps: Sequence[Step]) -> list[Question]:
    """A referee that came in late cannot know whose turn it is. One answer names the turn, and every seat with it."""
    first = next((deed for deed in best.deeds if isinstance(deed.action, Play) and deed.bearing is not None), None)
    return [
        _whose_card(step.action, step, best.game)
        for step in steps
        if first and first.basis is not Basis.TOLD and isinstance(step.action, Play) and step.action == first.action
    ]


def _which_card(play: Play, card: Card, step: Step, game: Game) -> Question:
    choices = [Choice(card_symbol(card))]
    if all(twin(card) not in cards for cards in game.piles.values()):
        choices.append(Choice(card_symbol(twin(card)), (replace(play, card=twin(card)),), step.id))
    choices.append(Choice("There is no such card", (), step.id))
    colour, rank = "red" if card.is_red else "black", card_symbol(card)[:-1]
    text = f"I did not see a {colour} {rank} go on the {pile_name(play.pile)} pile. Which one is there?"
    return Question(f"which {card}", text, tuple(choices), (play.pile,))


def _whose_card(play: Play, step: Step, game: Game) -> Question:
    names = sorted(game.round_players, key=lambda name: name != step.player)
    choices = tuple(Choice(name, (replace(play, by=name, drawn=False),), step.id) for name in names)
    return Question(f"whose {play.card}", f"Who played {card_symbol(play.card)}?", choices, (play.pile,))


def taken_as_it_lies(deed: Deed, step_id: str) -> Question:
    """Something that does not fit was logged with no alarm, because nobody was seen to do wrong."""
    assert isinstance(deed.action, Play | Move | SetPile)
    pile = deed.action.pile if isinstance(deed.action, SetPile) else landing(deed.action)
    text = f"I lost track of the {pile_name(pile)} pile, and took it as it lies. Is it right on your phone?"
    return Question(
        f"lost {deed.action}", text, (Choice("Yes, play on"), Choice("No, undo that", (), step_id)), (pile,)
    )


def missed_plays() -> Question:
    text = "I could not keep up, and may have missed some cards. Are the piles and hands right on your phone?"
    return Question("behind", text, (Choice("Yes, play on"), Choice("No, I will fix them")))


def unread_hands(names: Sequence[str]) -> Question:
    text = f"I cannot read all the cards of {' and '.join(names)}. Can they be spread out, so that every corner shows?"
    return Question("hands", text, (Choice("Yes, look again"), Choice("No, we will type them")))


def _blocking(game: Game) -> tuple[Action, ...]:
    """A round is blocked once everyone in a row has passed. So where a pass costs, those who have not paid it do."""
    passes: list[Action] = []
    while game.rules.pass_chips and game.turn and not (game.stock or game.alarm):
        passes.append(End())
        game, _ = game.advance(End())
    return tuple(passes) or (Blocked(),)


def blocked(game: Game, steps: Sequence[Step]) -> Question:
    """Play also stops when somebody has gone out, and was counted a card or two too many."""
    nearly_out = (_went_out(game, steps, name) for name in game.round_players if game.hands[name] <= FEW_CARDS)
    choices = Choice("Nobody can play", _blocking(game)), *nearly_out, STILL_PLAYING
    return Question("blocked", "The stock is gone and play has stopped. Is the round blocked?", choices)


def went_out(game: Game, steps: Sequence[Step]) -> Question:
    """The likeliest is whoever laid the last card, unless they hold far more than a miscount explains."""
    last = _last_to_play(steps)
    names = sorted(game.round_players, key=lambda name: game.hands[name] - 2 * (name == last))
    choices = [_went_out(game, steps, name) for name in names]
    is_blocked = not game.stock and (last is None or game.hands.get(last, 0) > 1)
    choices.insert(0 if is_blocked else len(choices), Choice("Nobody could play", _blocking(game)))
    return Question(
        "went_out", "The round seems over, but I counted no empty hand. Who went out?", (*choices, STILL_PLAYING)
    )


def _last_to_play(steps: Sequence[Step]) -> str | None:
    return next((step.player for step in reversed(steps) if isinstance(step.action, Play)), None)


def passes_since_last_card(game: Game, steps: Sequence[Step]) -> list[Fine]:
    """Those that nobody has waived."""
    since = takewhile(lambda step: not isinstance(step.action, Play | Move), reversed(steps))
    events = (said.event for step in since for said in step.announcements)
    charged = {
        (event.player, "pass", event.nth)
        for event in events
        if isinstance(event, PenaltyEvent) and event.reason == "pass"
    }
    return [fine for fine in (game.receipt.fines if game.receipt else ()) if fine.key in charged and not fine.waived]


def _went_out(game: Game, steps: Sequence[Step], name: str) -> Choice:
    """Chips that went to the pot after their last card paid for the cards left, and were no passes."""
    alarm = game.alarm
    was_last_card = alarm and isinstance(alarm.action, Play) and alarm.player == name and game.hands[name] == 1
    paid = passes_since_last_card(game, steps) if name == _last_to_play(steps) else []
    waived = [Waive(*fine.key) for fine in paid]
    return Choice(f"{name} went out", (*waived, Allow() if was_last_card else WentOut(name)))
