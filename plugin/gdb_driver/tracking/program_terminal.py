"""The terminal that a launched program gets, which the person may close at any time."""

from __future__ import annotations

import os

import gdb

from ..prompt.console import console
from .stops import stops


class ProgramTerminal:
    def __init__(self) -> None:
        self._given: tuple[str, int | None] | None = None

    def use(self, path: str) -> None:
        gdb.execute(f"set inferior-tty {path}")
        # gdb exports the size of its own terminal, which is not the program's.
        gdb.execute("unset environment LINES\nunset environment COLUMNS")
        self._given = (path, _identity(path))

    def drop_if_closed(self) -> None:
        """Or the launch would fail, or use whichever terminal has taken over the name."""
        if (
            self._given
            and gdb.parameter("inferior-tty") == self._given[0]
            and _identity(self._given[0]) != self._given[1]
        ):
            console.run("set inferior-tty")
            stops.warn("The program's pane was closed, so the program now shares gdb's.")


def _identity(path: str) -> int | None:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return None


program_terminal = ProgramTerminal()
