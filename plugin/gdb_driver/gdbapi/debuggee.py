"""Plain questions about the debugged program. For gdb's thread only."""

from __future__ import annotations

import time
from typing import Literal

import gdb

from ..protocol import DebuggerStatusConnection
from . import filenames

# Processes that we have launched ourselves, and that gdb has then attached to.
handed_over: set[int] = set()
# The tool that starts this session's program, if gdb itself does not.
stub: Literal["valgrind", "qemu"] | None = None
emulator_pid: int | None = None
# Since when each process has been dying that gdb still takes for paused.
_dying: dict[int, float] = {}
# Long enough for most core dumps. In rare cases gdb never hears of the end.
_DYING_S = 10.0


def selected_thread() -> gdb.InferiorThread | None:
    try:
        return gdb.selected_thread()
    except SystemError:
        # A thread stays selected after it has exited, and gdb 13 then raises this.
        return None


def note_dying() -> None:
    if pid := local_pid():
        _dying.setdefault(pid, time.monotonic())


def note_heard_from() -> None:
    _dying.clear()


def is_dying() -> bool:
    since = _dying.get(gdb.selected_inferior().pid) if _dying else None
    return since is not None and time.monotonic() - since < _DYING_S


def is_running() -> bool:
    if is_dying():
        return True
    thread = selected_thread()
    if thread and thread.is_valid() and not thread.is_exited():
        return thread.is_running()
    return any(thread.is_running() for inferior in gdb.inferiors() for thread in inferior.threads())


def is_paused() -> bool:
    thread = selected_thread()
    return bool(thread and thread.is_valid() and thread.is_stopped())


def connection() -> DebuggerStatusConnection | None:
    inferior = gdb.selected_inferior()
    if not (inferior.pid and inferior.connection):
        return None
    kind = inferior.connection.type
    if kind == "core":
        return "core"
    if kind != "native":
        return stub or "remote"
    return "attached" if inferior.was_attached and inferior.pid not in handed_over else "launched"


def local_pid() -> int | None:
    return gdb.selected_inferior().pid if connection() in ("launched", "attached") else None


def program() -> str | None:
    path = filenames.of(gdb.selected_inferior().progspace)
    return path[len("target:") :] if path.startswith("target:") else path or None


def language() -> str:
    """The language of the selected frame, unless the user has set one."""
    return gdb.current_language()  # pyright: ignore[reportAttributeAccessIssue]
