"""The terminal that a launched program gets, which the person may close at any time."""

from __future__ import annotations

import os

import gdb

from ..base import xdg
from ..prompt.console import console
from ..session.registry_file import registry_file
from .stops import stops


class ProgramTerminal:
    def __init__(self) -> None:
        self._given: tuple[str, int | None] | None = None

    def use(self, path: str) -> None:
        gdb.execute(f"set inferior-tty {path}")
        # gdb exports the size of its own terminal, which is not the program's.
        gdb.execute("unset environment LINES\nunset environment COLUMNS")
        self._given = (path, _identity(path))

    def on_new_process(self) -> None:
        """Notes where this run's output starts, which tells it from that of earlier runs."""
        is_in_pane = self._given and gdb.parameter("inferior-tty") == self._given[0]
        registry_file.update(outputStart=_spooled_bytes() if is_in_pane else None)

    def drop_if_closed(self) -> None:
        """Or the launch would fail, or use whichever terminal has taken over the name."""
        if (
            self._given
            and gdb.parameter("inferior-tty") == self._given[0]
            and _identity(self._given[0]) != self._given[1]
        ):
            console.run("set inferior-tty")
            stops.warn("The program's pane was closed, so the program now shares gdb's.")


def _spooled_bytes() -> int | None:
    """Each segment is named by its offset. electron/core/output/spool.ts must agree."""
    folder = os.path.join(xdg.state_dir(), "output/v1", registry_file.session_id, "program")
    try:
        last = max(filter(str.isdigit, os.listdir(folder)), default=None)
        return int(last) + os.path.getsize(os.path.join(folder, last)) if last else 0
    except OSError:
        return None


def _identity(path: str) -> int | None:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return None


program_terminal = ProgramTerminal()
