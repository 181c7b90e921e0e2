"""In gdb's non-stop mode each thread runs and stops by itself. A session follows one of them."""

from __future__ import annotations

import gdb

from ..gdbapi import debuggee
from ..prompt import console

_in_view: gdb.InferiorThread | None = None
_stopped: gdb.InferiorThread | None = None


def is_on() -> bool:
    return bool(gdb.parameter("non-stop"))


def view(thread: gdb.InferiorThread) -> None:
    global _in_view
    _in_view = thread


def is_beside_view(event: gdb.ThreadEvent) -> bool:
    """Whether it is another thread's, while the one in view stays paused."""
    return is_on() and _is_stopped(_in_view) and event.inferior_thread not in (None, _in_view)


def note_stop(event: gdb.ThreadEvent) -> None:
    global _stopped
    _stopped = event.inferior_thread if is_on() else None


def select_stopped() -> None:
    """gdb leaves a running thread selected when another one stops."""
    global _stopped
    thread, _stopped = _stopped, None
    if thread and _is_stopped(thread) and thread != debuggee.selected_thread():
        thread.switch()
        console.say(f"[Switching to thread {thread.num}]")


def _is_stopped(thread: gdb.InferiorThread | None) -> bool:
    return bool(thread and thread.is_valid() and thread.is_stopped())
