"""Finds the value that a `finish` returned. gdb leaves it in the value history."""

from __future__ import annotations

import contextlib
from typing import Iterator

import gdb

from ..gdbapi import settings
from ..gdbapi.debuggee import language
from ..inspection import scope, values
from ..inspection.node import AGGREGATES
from ..protocol import Value

_REGISTER_PAIR_BYTES = 16


class ReturnValues:
    def __init__(self) -> None:
        self._history_size = 0
        self._is_driven = False
        # Where a driven `finish` lands, if it has a value to tell.
        self._return_address: int | None = None

    @contextlib.contextmanager
    def expected(self, reverse: bool) -> Iterator[None]:
        """Around a driven `finish`. Of a typed one, it is not known what it leaves."""
        frame = gdb.selected_frame()
        function = frame.function()
        result = function.type.target().strip_typedefs() if function and function.type else None
        is_misread = result is not None and _is_misread(result)
        has_value = result is not None and result.code != gdb.TYPE_CODE_VOID and not is_misread
        self._is_driven, self._return_address = (
            True,
            _caller_pc(frame) if has_value and not reverse else None,
        )
        try:
            # gdb 13 even crashes as it prints such an enum.
            with settings.temporary({"print finish": False} if is_misread else {}):
                yield
        finally:
            self._is_driven = False

    def on_resume(self) -> None:
        self._history_size = gdb.history_count()

    def value(self, ended_finish: bool) -> Value | None:
        """At a pause. A driven `finish` can also return on to a breakpoint."""
        has_returned = (
            gdb.newest_frame().pc() == self._return_address if self._is_driven else ended_finish
        )
        if not has_returned or gdb.history_count() == self._history_size:
            return None
        number = self._history_size + 1
        returned = gdb.history(number)
        # gdb may not have worked out which variant a Rust enum holds.
        return None if returned.type.dynamic else values.describe("return", returned, f"${number}")


def _is_misread(result: gdb.Type) -> bool:
    """gdb looks for a small Rust result where C would put it, which holds only for a slice."""
    is_small = result.code in AGGREGATES and (result.sizeof or 0) <= _REGISTER_PAIR_BYTES
    return is_small and language() == "rust" and not (result.name or "").startswith("&")


def _caller_pc(frame: gdb.Frame) -> int | None:
    caller = scope.older(frame)
    while caller and caller.type() == gdb.TAILCALL_FRAME:
        caller = scope.older(caller)
    return caller.pc() if caller else None
