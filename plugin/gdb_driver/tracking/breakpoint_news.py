"""Announces the table of breakpoints. Each event holds it whole, so a long one goes out seldom."""

from __future__ import annotations

import threading
import time

from ..base import threads
from ..protocol import Breakpoint, BreakpointsEvent
from ..session.registry_file import registry_file
from ..wire.events import events

_ALWAYS_AT_ONCE = 50
# After each, the rest is this long for every breakpoint in it.
_REST_S = 0.001


class BreakpointNews:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._waiting: list[Breakpoint] | None = None
        self._resting_until = 0.0

    def publish(self, table: list[Breakpoint]) -> None:
        with self._lock:
            is_scheduled, self._waiting = self._waiting is not None, table
            rest = self._resting_until - time.monotonic()
            if len(table) <= _ALWAYS_AT_ONCE or rest <= 0:
                self.flush()
            elif not is_scheduled:
                threads.start_thread(lambda: self._flush_after(rest))

    def flush(self) -> None:
        with self._lock:
            table, self._waiting = self._waiting, None
            if table is None:
                return
            self._resting_until = time.monotonic() + len(table) * _REST_S
            kept = [{**entry, "hits": 0} if entry["hits"] else entry for entry in table]
            registry_file.update(breakpoints=kept)
            events.publish(BreakpointsEvent(event="breakpoints", breakpoints=table))

    def _flush_after(self, seconds: float) -> None:
        time.sleep(seconds)
        self.flush()


breakpoint_news = BreakpointNews()
