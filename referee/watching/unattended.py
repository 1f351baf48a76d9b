"""A table with nobody at it: the log is kept in memory, and each question gets its best guess."""

from collections.abc import Callable, Sequence

from engine import Log, Refusal, parse_line
from engine.events import Announcement
from referee.judge import Judge
from referee.session.judging import JudgesBook, hand_to
from referee.session.log_writer import LogWriter, UnsavedGame
from referee.session.notices import NoticeBoard
from vision.observation_file import Corrected, Item, Told


class UnattendedTable:
    """Each event goes to `announce`. Without `guesses`, questions stay on `board` for the caller to answer."""

    def __init__(self, log: Log, announce: Callable[[Announcement], None], guesses: bool = True) -> None:
        def stamped(said: Announcement) -> None:
            announce(said._replace(t=round(self.book.t, 2)))

        def written(_: object, announcements: Sequence[Announcement]) -> None:
            for said in announcements:
                stamped(said)

        self.log, self.judge = log, Judge()
        self.board = NoticeBoard(stamped, clock=lambda: 0.0, prefix="r")
        self.writer = LogWriter(UnsavedGame(log), self.board, written)
        self.book = JudgesBook(self.writer, guesses=guesses)

    def take(self, item: Item) -> None:
        if not isinstance(item, Told | Corrected):
            return hand_to(self.judge, item, self.book)
        lines = [item.line] if isinstance(item, Told) else item.lines
        try:
            self._correct(item, lines)
        except Refusal as error:
            self.book.notice("line_refused", f"'{'; '.join(lines)}' was typed here, but no longer applies. {error}")
        self.judge.review(self.book)

    def finish(self, t: float) -> None:
        """Nothing more will be seen, so whatever doubt is left is asked about now."""
        self.book.t = t
        self.judge.finish(self.book)

    def _correct(self, item: Told | Corrected, lines: list[str]) -> None:
        actions = [parse_line(line) for line in lines]
        if isinstance(item, Told):
            self.writer.write(self.log.prepare_append(actions))
            return
        old = self.log.steps[-item.steps_back :][: item.steps]
        if len(self.log.steps) < item.steps_back or not old:
            raise Refusal("The plays that it corrected were not seen this time.")
        self.writer.write(self.log.prepare_edits({step.id: actions if step is old[0] else () for step in old}))
