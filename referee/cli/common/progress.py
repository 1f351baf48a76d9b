"""How far a recording has been watched: one line rewritten on a terminal, or a line each tenth in a log."""

import sys

import click

CLEAR_LINE = "\r\x1b[K"


class Progress:
    """`seconds` is 0 where the recording does not state its length."""

    def __init__(self, name: str, seconds: float) -> None:
        self._name, self._seconds = name, seconds
        self._is_terminal = sys.stderr.isatty()
        self._shown = 0

    def show(self, t: float) -> None:
        step = 1 if self._is_terminal else 10
        done = int(min(100, 100 * t / self._seconds) if self._seconds else t) // step * step
        if done != self._shown:
            self._shown = done
            text = f"Watched {done}{'%' if self._seconds else ' s'} of {self._name}"
            click.echo(CLEAR_LINE + text if self._is_terminal else text, err=True, nl=not self._is_terminal)

    def make_way(self) -> None:
        if self._is_terminal:
            click.echo(CLEAR_LINE, err=True, nl=False)
            self._shown = -1

    close = make_way
