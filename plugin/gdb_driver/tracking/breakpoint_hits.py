"""Tells which breakpoints stopped the program.

gdb's stop event lists every breakpoint at that place, even one whose condition was false, and
reports a caught signal as a plain one. Only the counts tell: a hit that stops adds to the hit
count, and one that is passed over also takes from the ignore count.
"""

from __future__ import annotations

import gdb

_counts: dict[int, tuple[int, int]] = {}
_stopping: list[gdb.Breakpoint] = []


def recount() -> None:
    """For each resume, because `run` resets the counts without an event.

    Hits are kept: gdb 13 announces a resume for a thread that it finds on its way to a stop.
    """
    _counts.clear()
    _counts.update((each.number, _counts_of(each)) for each in gdb.breakpoints())


def on_modified(breakpoint: gdb.Breakpoint) -> None:
    if not breakpoint.visible:
        return
    hits, to_ignore = _counts.get(breakpoint.number, (0, 0))
    now = _counts[breakpoint.number] = _counts_of(breakpoint)
    if now == (hits + 1, to_ignore):
        _stopping.append(breakpoint)


def take() -> list[gdb.Breakpoint]:
    """At a stop, those that caused it."""
    found = [each for each in _stopping if each.is_valid()]
    _stopping.clear()
    return found


def _counts_of(breakpoint: gdb.Breakpoint) -> tuple[int, int]:
    return breakpoint.hit_count, breakpoint.ignore_count
