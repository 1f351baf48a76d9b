"""What phones and buttons do to the game itself."""

from collections.abc import Sequence
from contextlib import suppress

from engine.actions import Action, Draw, End, SetTurn
from engine.errors import Refusal
from engine.events import Announcement
from engine.log import compound_edits
from engine.log.entries import Basis
from engine.log.log import Change, Log
from engine.log.steps import Step
from engine.record.formatting import format_line
from engine.record.parsing import parse_line
from engine.reports.consequences import consequences
from engine.rules.game import Game
from referee.session.log_writer import LogWriter
from referee.store import StoreError
from webui.commands import Amend, Answer, Insert, Redo, Reopen, Replace, Tell, Undo, Withdraw
from webui.table import NeedsConsent

Playing = Tell | Replace | Insert | Amend | Reopen | Undo | Redo | Withdraw | Answer


def play(
    writer: LogWriter, command: Playing, request_id: str | None, agreed: Sequence[str] | None = None
) -> tuple[Announcement, ...]:
    announcements: tuple[Announcement, ...] = ()
    if change := _change(writer, command):
        if agreed is not None and (due := consequences(writer.log, change)) not in ((), tuple(agreed)):
            raise NeedsConsent(due)
        announcements = writer.write(change, request_id)
    if isinstance(command, Answer):
        writer.board.dismiss(command.key)
    return announcements


def turn_ending(game: Game) -> Tell:
    """What the end-turn button means. Where a draw ends the turn, the player who presses it has drawn."""
    return Tell((format_line(Draw() if game.rules.draw == "end" and game.stock else End()),))


def camera_just_passed_the_turn(log: Log) -> bool:
    last = log.steps[-1] if log.steps else None
    return last is not None and last.basis != Basis.TOLD and last.before.turn not in (None, last.after.turn)


def guess_answer(writer: LogWriter) -> None:
    """When a film has ended nothing can settle an open question, so its best guess stands, as under `watch`."""
    if question := writer.board.question:
        with suppress(Refusal, StoreError):
            play(writer, Answer(question.key, 0), None)
        writer.board.retract()


def _change(writer: LogWriter, command: Playing) -> Change | None:
    log = writer.log
    match command:
        case Tell(lines):
            return _told(log, _parsed(lines))
        case Replace(step, lines):
            return log.prepare_replace(step, _parsed(lines))
        case Insert(step, lines):
            return compound_edits.insert(log, step, _parsed(lines))
        case Amend(number, lines):
            return compound_edits.amend(log, number, _parsed(lines))
        case Reopen():
            return compound_edits.reopen(log)
        case Undo():
            return log.prepare_undo()
        case Redo():
            return log.prepare_redo()
        case Withdraw(of):
            return log.prepare_replace(_step_to_withdraw(log, of).id, ())
        case Answer(key, number):
            choice = writer.board.choice(key, number)
            if choice.instead_of is not None:
                return log.prepare_replace(choice.instead_of, choice.actions)
            return log.prepare_append(choice.actions) if choice.actions else None


def _told(log: Log, actions: Sequence[Action]) -> Change:
    match actions:
        case [SetTurn() as turn]:
            return compound_edits.give_turn(log, turn)
    return log.prepare_append([compound_edits.as_spelt_before(log, action) for action in actions])


def _parsed(lines: Sequence[str]) -> list[Action]:
    return [parse_line(line) for line in lines]


def _step_to_withdraw(log: Log, event_id: str | None) -> Step:
    if event_id is not None:
        return log.step_behind(event_id)
    if not log.steps:
        raise Refusal("Nothing has happened in this game yet, so there is nothing to undo.")
    return log.steps[-1]
