"""In gdb's non-stop mode each thread runs and stops by itself. A session follows one of them."""

from __future__ import annotations

import functools

import gdb

from ..gdbapi import debuggee
from ..prompt.console import console


def is_non_stop() -> bool:
    """gdb is slow to look a setting up, and refuses to change this one under a live process."""
    inferior = gdb.selected_inferior()
    if inferior.pid and len(gdb.inferiors()) == 1 and debuggee.connection() == "launched":
        return _is_non_stop_for(inferior.pid)
    _is_non_stop_for.cache_clear()
    return bool(gdb.parameter("non-stop"))


@functools.lru_cache(maxsize=1)
def _is_non_stop_for(_pid: int) -> bool:
    return bool(gdb.parameter("non-stop"))


class ThreadInView:
    def __init__(self) -> None:
        self._in_view: gdb.InferiorThread | None = None
        self._stopped: gdb.InferiorThread | None = None

    def view(self, thread: gdb.InferiorThread) -> None:
        self._in_view = thread

    def is_beside_view(self, event: gdb.ThreadEvent) -> bool:
        """Whether it is another thread's, while the one in view stays paused."""
        return (
            is_non_stop()
            and _is_stopped(self._in_view)
            and event.inferior_thread not in (None, self._in_view)
        )

    def note_stop(self, event: gdb.ThreadEvent) -> None:
        self._stopped = event.inferior_thread if is_non_stop() else None

    def select_stopped(self) -> None:
        """gdb leaves a running thread selected when another one stops."""
        thread, self._stopped = self._stopped, None
        if thread and _is_stopped(thread) and thread != debuggee.selected_thread():
            thread.switch()
            console.say(f"[Switching to thread {thread.num}]")


def _is_stopped(thread: gdb.InferiorThread | None) -> bool:
    return bool(thread and thread.is_valid() and thread.is_stopped())
