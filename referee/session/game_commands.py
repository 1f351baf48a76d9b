"""What phones and buttons do to the game itself."""

from collections.abc import Sequence
from contextlib import suppress

from engine.actions import Action, Draw, End
from engine.errors import Refusal
from engine.events import Event
from engine.log.entries import Basis
from engine.log.log import Log
from engine.log.steps import Step
from engine.record.formatting import format_line
from engine.record.parsing import parse_line
from engine.rules.game import Game
from referee.session.log_writer import LogWriter
from referee.store import StoreError
from webui.commands import Amend, Answer, Reopen, Replace, Tell, Undo

Playing = Tell | Replace | Amend | Reopen | Undo | Answer


def play(writer: LogWriter, command: Playing, request_id: str | None) -> tuple[Event, ...]:
    log = writer.log
    match command:
        case Tell(lines):
            return writer.tell(_parsed(lines), request_id)
        case Replace(step, lines):
            return writer.write(log.prepare_replace(step, _parsed(lines)), request_id)
        case Amend(number, line) if number == log.game.round_number:
            return writer.tell([parse_line(line)], request_id)
        case Amend(number, line):
            return writer.write(log.prepare_amend(number, parse_line(line)), request_id)
        case Reopen():
            return writer.write(log.prepare_reopen(), request_id)
        case Undo(of):
            return writer.write(log.prepare_replace(_step_to_undo(log, of).id, ()), request_id)
        case Answer():
            return _answer(writer, command, request_id)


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
            _answer(writer, Answer(question.key, 0), None)
        writer.board.retract()


def _parsed(lines: Sequence[str]) -> list[Action]:
    return [parse_line(line) for line in lines]


def _step_to_undo(log: Log, event_id: str | None) -> Step:
    if event_id is not None:
        return log.step_behind(event_id)
    if not log.steps:
        raise Refusal("Nothing has happened in this game yet, so there is nothing to undo.")
    return log.steps[-1]


def _answer(writer: LogWriter, answer: Answer, request_id: str | None) -> tuple[Event, ...]:
    choice = writer.board.choice(answer.key, answer.choice)
    events: tuple[Event, ...] = ()
    if choice.instead_of is not None:
        change = writer.log.prepare_replace(choice.instead_of, choice.actions)
        events = writer.write(change, request_id)
    elif choice.actions:
        events = writer.tell(choice.actions, request_id)
    writer.board.dismiss(answer.key)
    return events
