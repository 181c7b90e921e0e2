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


class _Repeat(gdb.Breakpoint):
    """Notices the same call being made again, whose return gdb would take for the first one's."""

    def __init__(self, call: int, caller: gdb.Frame) -> None:
        super().__init__(f"*{call:#x}", internal=True)
        self._stack_pointer = int(caller.read_register("sp"))
        self.has_happened = False

    @staticmethod
    def of(frame: gdb.Frame) -> _Repeat | None:
        caller = _caller(frame)
        if not (caller and caller.find_sal().symtab) or frame.type() != gdb.NORMAL_FRAME:
            return None
        last = caller.pc() - 1
        code = caller.architecture().disassemble(gdb.find_pc_line(last).pc or last, last)
        return _Repeat(int(code[-1]["addr"]), caller)

    def stop(self) -> bool:
        self.has_happened |= int(gdb.newest_frame().read_register("sp")) == self._stack_pointer
        return False


class ReturnValues:
    def __init__(self) -> None:
        self._history_size = 0
        self._is_driven = False
        self._has_value = True
        self._repeat: _Repeat | None = None
        # Where the selected frame returns to. A throw or a longjmp ends a `finish` elsewhere.
        self._return_address: int | None = None

    @contextlib.contextmanager
    def expected(self, reverse: bool) -> Iterator[None]:
        """Around a driven `finish`."""
        function = gdb.selected_frame().function()
        result = function.type.target().strip_typedefs() if function and function.type else None
        is_misread = result is not None and _is_misread(result)
        self.note_frame()
        self._is_driven = True
        self._has_value = not (
            reverse or result is None or result.code == gdb.TYPE_CODE_VOID or is_misread
        )
        self._repeat = _Repeat.of(gdb.selected_frame()) if self._has_value else None
        try:
            # gdb 13 even crashes as it prints such an enum.
            with settings.temporary({"print finish": False} if is_misread else {}):
                yield
        finally:
            if self._repeat:
                self._repeat.delete()
            self._is_driven, self._has_value, self._repeat = False, True, None

    def note_frame(self) -> None:
        """At each pause and selection, since a typed `finish` gives no notice."""
        frame = scope.current_frame()
        self._return_address = _caller_pc(frame) if frame else None

    def on_resume(self) -> None:
        self._history_size = gdb.history_count()

    def has_returned(self) -> bool:
        is_a_later_call = self._repeat and self._repeat.has_happened
        return gdb.newest_frame().pc() == self._return_address and not is_a_later_call

    def has_false_value(self) -> bool:
        """gdb prints a value even for a function that never returned."""
        return self._is_history_longer() and not self.has_returned()

    def _is_history_longer(self) -> bool:
        return gdb.history_count() > self._history_size

    def value(self, ended_finish: bool) -> Value | None:
        """At a pause. A driven `finish` can also return on to a breakpoint."""
        is_expected = self._has_value and (self._is_driven or ended_finish)
        if not (is_expected and self._is_history_longer() and self.has_returned()):
            return None
        number = self._history_size + 1
        returned = gdb.history(number)
        # gdb may not have worked out which variant a Rust enum holds.
        return None if returned.type.dynamic else values.describe("return", returned, f"${number}")


def _is_misread(result: gdb.Type) -> bool:
    """gdb looks for a small Rust result where C would put it, which holds only for a slice."""
    is_small = result.code in AGGREGATES and (result.sizeof or 0) <= _REGISTER_PAIR_BYTES
    return is_small and language() == "rust" and not (result.name or "").startswith("&")


def _caller(frame: gdb.Frame) -> gdb.Frame | None:
    caller = scope.older(frame)
    while caller and caller.type() == gdb.TAILCALL_FRAME:
        caller = scope.older(caller)
    return caller


def _caller_pc(frame: gdb.Frame) -> int | None:
    caller = _caller(frame)
    try:
        return caller.pc() if caller else None
    except gdb.error:
        return None
