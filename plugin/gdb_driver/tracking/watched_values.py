"""The old and new value at a watchpoint's stop. gdb prints them, but no event has them."""

from __future__ import annotations

from typing import NamedTuple

import gdb

from ..base import log
from ..base.errors import DriverError
from ..inspection import scope, values
from ..inspection.expressions import evaluate_pure
from ..protocol import WatchedValue

_BY_ADDRESS = "-location "


class _Watched(NamedTuple):
    # The frame that it was set in, and for one set by address, what it pointed to then.
    frame: gdb.Frame | None
    pointer: gdb.Value | None
    shown: str | None
    hits: int


class WatchedValues:
    def __init__(self) -> None:
        self._known: dict[int, _Watched] = {}

    def refresh(self, stopped_by: list[int]) -> WatchedValue | None:
        """For whenever the program is paused and may have changed."""
        before, self._known, change = self._known, {}, None
        for each in gdb.breakpoints():
            if not (each.visible and each.expression):
                continue
            expression = each.expression.replace(_BY_ADDRESS, "", 1)
            old = before.get(each.number) or _first_look(each, expression)
            new = self._known[each.number] = old._replace(
                shown=_show(expression, old), hits=each.hit_count
            )
            if each.number in stopped_by and new.shown is not None and not change:
                # A condition or an ignore count lets changes pass unseen.
                is_next = not each.condition and new.hits <= old.hits + 1
                is_write = each.type != gdb.BP_READ_WATCHPOINT
                was = old.shown if is_next and is_write else None
                change = WatchedValue(expression=expression, old=was, new=new.shown)
        return change


def _first_look(watchpoint: gdb.Breakpoint, expression: str) -> _Watched:
    pointer = None
    if expression != watchpoint.expression:
        with log.ignoring(gdb.error, DriverError):
            pointer = evaluate_pure(expression).address
    return _Watched(scope.current_frame(), pointer, None, 0)


def _show(expression: str, watched: _Watched) -> str | None:
    with log.ignoring(gdb.error, DriverError), scope.preserved():
        if watched.pointer is not None:
            return values.describe(expression, watched.pointer.dereference())["value"]
        if watched.frame and watched.frame.is_valid():
            watched.frame.select()
        return values.describe(expression, evaluate_pure(expression))["value"]
