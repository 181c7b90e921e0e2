"""The terminal that a launched program gets, which the person may close at any time."""

from __future__ import annotations

import os

import gdb

from ..prompt import console
from . import stops

_given: tuple[str, int | None] | None = None


def use(path: str) -> None:
    global _given
    gdb.execute(f"set inferior-tty {path}")
    # gdb exports the size of its own terminal, which is not the program's.
    gdb.execute("unset environment LINES\nunset environment COLUMNS")
    _given = (path, _identity(path))


def drop_if_closed() -> None:
    """Or the launch would fail, or use whichever terminal has taken over the name."""
    if _given and gdb.parameter("inferior-tty") == _given[0] and _identity(_given[0]) != _given[1]:
        console.run("set inferior-tty")
        stops.warn("The program's pane was closed, so the program now shares gdb's.")


def _identity(path: str) -> int | None:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return None
