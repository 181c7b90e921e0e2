"""Finds the value that a `finish` returned. gdb leaves it in the value history."""

from __future__ import annotations

import contextlib
import re
from typing import Iterator

import gdb

from ..gdbapi import settings
from ..gdbapi.debuggee import language
from ..inspection import scope, values
from ..inspection.node import AGGREGATES
from ..protocol import Value

_REGISTER_PAIR_BYTES = 16
# A longer function takes too long to decode at each `finish`, so only the call's line is.
_MOST_CODE_BYTES = 16384


class _Detour(gdb.Breakpoint):
    """Notices the caller on another way to the return address, which gdb takes for the return."""

    def __init__(self, address: int, caller: gdb.Frame) -> None:
        super().__init__(f"*{address:#x}", internal=True)
        self._stack_pointer = int(caller.read_register("sp"))
        self.is_taken = False

    @staticmethod
    def all_of(frame: gdb.Frame) -> list[_Detour]:
        """The same call made again, and each jump past it, as in `if (!setjmp(env)) call();`."""
        caller = _caller(frame)
        if not (caller and caller.find_sal().symtab) or frame.type() != gdb.NORMAL_FRAME:
            return []
        last = caller.pc() - 1
        *earlier, call = caller.architecture().disassemble(_start_of_code(last), last)
        target = re.compile(rf"\s0x0*{caller.pc():x} <")
        jumps = [each for each in earlier if target.search(str(each["asm"]))]
        return [_Detour(int(each["addr"]), caller) for each in [*jumps, call]]

    def stop(self) -> bool:
        self.is_taken |= int(gdb.newest_frame().read_register("sp")) == self._stack_pointer
        return False


class ReturnValues:
    def __init__(self) -> None:
        self._history_size = 0
        self._is_driven = False
        self._has_value = True
        self._detours: list[_Detour] = []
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
        self._detours = _Detour.all_of(gdb.selected_frame()) if self._has_value else []
        try:
            # gdb 13 even crashes as it prints such an enum.
            with settings.temporary({"print finish": False} if is_misread else {}):
                yield
        finally:
            for each in self._detours:
                each.delete()
            self._is_driven, self._has_value, self._detours = False, True, []

    def note_frame(self) -> None:
        """At each pause and selection, since a typed `finish` gives no notice."""
        frame = scope.current_frame()
        self._return_address = _caller_pc(frame) if frame else None

    def on_resume(self) -> None:
        self._history_size = gdb.history_count()

    def has_returned(self) -> bool:
        frame = gdb.newest_frame()
        if frame.pc() != self._return_address or any(each.is_taken for each in self._detours):
            return False
        return not _has_called_since(frame)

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


def _start_of_code(address: int) -> int:
    """Where an instruction starts: that of the function, or else of the line."""
    block = gdb.block_for_pc(address)
    while block and block.superblock and not block.superblock.is_static:
        block = block.superblock
    if block and block.function and address - block.start < _MOST_CODE_BYTES:
        return block.start
    return gdb.find_pc_line(address).pc or address


def _has_called_since(frame: gdb.Frame) -> bool:
    """A return leaves its address just below the stack, and a `catch` makes calls over that."""
    if not frame.architecture().name().startswith("i386:x86-64"):
        return False
    slot = gdb.selected_inferior().read_memory(int(frame.read_register("sp")) - 8, 8)
    return int.from_bytes(bytes(slot), "little") != frame.pc()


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
