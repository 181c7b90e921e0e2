"""The top of the stack after a step. Its callers rarely change, and unwinding them is slow."""

from __future__ import annotations

from typing import NamedTuple

import gdb

from ..base import log
from ..formats import annotation_file
from ..gdbapi import debuggee
from ..protocol import Frame
from . import frames, scope

_FRAMES = 20
_MOST_COMPARED_BYTES = 64 << 10
_FRAME_POINTERS = {"i386:x86-64": "rbp", "aarch64": "x29"}
# After a damaged frame, gdb has read on to memory that we cannot name.
_SOUND_ENDS = (gdb.FRAME_UNWIND_NO_REASON, gdb.FRAME_UNWIND_OUTERMOST)


class _Callers(NamedTuple):
    first: gdb.Frame
    # Unwinding starts from these registers, and reads the stack from the first frame to the last.
    registers: tuple[int, int]
    address: int
    memory: bytes
    described: list[Frame]
    more: bool


class Callers:
    def __init__(self) -> None:
        self._known: _Callers | None = None

    def forget(self) -> None:
        """For any command but a step, since it may change how frames are found or named."""
        self._known = None

    def top_of_stack(self, selected: Frame | None) -> tuple[list[Frame], bool]:
        """The newest frames, and whether more follow."""
        newest = gdb.newest_frame()
        first = scope.older(newest)
        if not (first and _is_comparable(newest, first)):
            return frames.page_from(newest, _FRAMES)
        top = selected
        if not top or top["level"]:
            top = frames.describe(newest, is_annotated=False)
        with log.ignoring(gdb.error):
            known = self._known
            if known and known.first == first and _is_intact(known, first):
                return [top, *known.described], known.more
        described, more = frames.page_from(first, _FRAMES - 1)
        self._known = None
        with log.ignoring(gdb.error):
            self._known = _noted(first, described, more)
        return [top, *described], more


def _is_comparable(newest: gdb.Frame, first: gdb.Frame) -> bool:
    """Inlined and tail calls follow from the newest pc, and any session can rename a function."""
    return (
        newest.type() == first.type() == gdb.NORMAL_FRAME
        and debuggee.local_pid() is not None
        and first.architecture().name() in _FRAME_POINTERS
        and not annotation_file.exists()
    )


def _is_intact(known: _Callers, first: gdb.Frame) -> bool:
    return (
        _registers(first) == known.registers
        and _read(known.address, len(known.memory)) == known.memory
    )


def _registers(first: gdb.Frame) -> tuple[int, int]:
    """The newest frame has saved both, where an overflow of its buffers reaches them."""
    return first.pc(), int(first.read_register(_FRAME_POINTERS[first.architecture().name()]))


def _noted(first: gdb.Frame, described: list[Frame], more: bool) -> _Callers | None:
    last = first
    for _ in range(len(described) - 1 + more):
        last = scope.older(last) or last
    start, end = int(first.read_register("sp")), int(last.read_register("sp"))
    if not (0 < end - start <= _MOST_COMPARED_BYTES and last.unwind_stop_reason() in _SOUND_ENDS):
        return None
    return _Callers(first, _registers(first), start, _read(start, end - start), described, more)


def _read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


callers = Callers()
