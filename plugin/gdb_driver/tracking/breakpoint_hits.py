"""Tells which breakpoints stopped the program.

gdb's stop event lists every breakpoint at that place, even one whose condition was false, and
reports a caught signal as a plain one. Only the counts tell: a hit that stops adds to the hit
count, and one that is passed over also takes from the ignore count.
"""

from __future__ import annotations

import gdb


class BreakpointHits:
    def __init__(self) -> None:
        self._counts: dict[int, tuple[int, int]] = {}
        self._stopping: list[gdb.Breakpoint] = []

    def recount(self) -> None:
        """For each resume, because `run` resets the counts without an event.

        Hits are kept: gdb 13 announces a resume for a thread that it finds on its way to a stop.
        """
        self._counts.clear()
        self._counts.update((each.number, _counts_of(each)) for each in gdb.breakpoints())

    def on_modified(self, breakpoint: gdb.Breakpoint) -> None:
        if not breakpoint.visible:
            return
        hits, to_ignore = self._counts.get(breakpoint.number, (0, 0))
        now = self._counts[breakpoint.number] = _counts_of(breakpoint)
        if now == (hits + 1, to_ignore):
            self._stopping.append(breakpoint)

    def take(self) -> list[gdb.Breakpoint]:
        """At a stop, those that caused it."""
        found = [each for each in self._stopping if each.is_valid()]
        self._stopping.clear()
        return found


def _counts_of(breakpoint: gdb.Breakpoint) -> tuple[int, int]:
    return breakpoint.hit_count, breakpoint.ignore_count
