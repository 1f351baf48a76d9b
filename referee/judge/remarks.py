"""The amber things that the judge says during play, each as seldom as will do."""

import math
from collections.abc import Sequence
from dataclasses import replace

from engine.actions import End, Play, Waive
from engine.cards import card_symbol
from engine.log.log import Step
from engine.piles import Pile, pile_name
from referee.judge.book import Book, Choice, Question
from referee.judge.seats import Seats
from vision.observations import Fault

ONE_MUDDLE = 3  # steps


class Remarks:
    def __init__(self) -> None:
        self._faults: set[str] = set()
        self._helpers: set[tuple[str, str]] = set()
        self._caught_up_at = -math.inf

    def picture(self, faults: Sequence[Fault], book: Book) -> None:
        for fault in faults:
            if fault.reason not in self._faults:
                book.notice(fault.reason, fault.text)
        self._faults = {fault.reason for fault in faults}

    def unread(self, pile: Pile, book: Book) -> None:
        text = f"I cannot read the top of the {pile_name(pile)} pile. If it is a joker, take it out of the game."
        book.notice("unreadable_card", f"{text} If not, lay it flat and straight.")

    def caught_up(self, pile: Pile, book: Book) -> None:
        """Something that does not fit was taken as it lies, because nobody was seen to do wrong."""
        if len(book.steps) > self._caught_up_at + ONE_MUDDLE:
            text = f"I lost track of the {pile_name(pile)} pile, and took it as it lies. Is it right on your phone?"
            choices = Choice("Yes, play on"), Choice("No, undo that", (), book.steps[-1].id)
            book.ask(Question("caught_up", text, choices, (pile,)))
        self._caught_up_at = len(book.steps)

    def turn(self, stray: tuple[str, float] | None, seats: Seats, steps: Sequence[Step], book: Book) -> None:
        """`steps` are those that the last play or move added."""
        passed = [s.player for s in steps if isinstance(s.action, End) and s.player and _was_fined(s)]
        if len(passed) > 1:
            waivers = tuple(Waive(name, "pass") for name in passed)
            choices = Choice("Yes, they passed"), Choice("No, fine nobody", waivers)
            book.ask(Question("passes", f"Did {' and '.join(passed)} pass?", choices))
        if not stray or not steps or not isinstance(play := steps[-1].action, Play):
            return
        player, arm = stray[0], seats.owner(stray[1])
        if arm and arm != player and (arm, player) not in self._helpers:
            self._helpers.add((arm, player))
            text = f"{card_symbol(play.card)} came from {arm}'s side in {player}'s turn, so it counts for {player}."
            own = Choice(f"That was {arm}'s own card", (replace(play, by=arm, drawn=False),), steps[-1].id)
            book.notice("out_of_turn", text, own)


def _was_fined(step: Step) -> bool:
    return any(event["event"] == "penalty" for event in step.events)
