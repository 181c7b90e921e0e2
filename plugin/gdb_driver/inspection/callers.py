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
_WORD_BYTES = 8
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
        frame: gdb.Frame | None = gdb.newest_frame()
        if not _is_comparable(frame):
            return frames.page_from(frame, _FRAMES)
        top: list[Frame] = []
        first, last, is_calling = None, frame, False
        while frame and len(top) < _FRAMES:
            kind = frame.type()
            # Inlined and tail calls follow from the pc of a newer frame, so they start nothing.
            if is_calling and kind == gdb.NORMAL_FRAME:
                if reused := self._reused(top, frame):
                    return reused
                first = first or frame
            is_selected = selected and selected["level"] == len(top)
            top.append(selected if selected and is_selected else frames.describe(frame, False))
            if kind != gdb.INLINE_FRAME:
                is_calling = kind in (gdb.NORMAL_FRAME, gdb.TAILCALL_FRAME)
            last, frame = frame, scope.older(frame)
        self._known = None
        with log.ignoring(gdb.error):
            self._known = first and _noted(first, frame or last, top[first.level() :], bool(frame))
        return top, bool(frame)

    def _reused(self, newer: list[Frame], frame: gdb.Frame) -> tuple[list[Frame], bool] | None:
        """The whole answer, if the stack from `frame` on is as it was."""
        known, room = self._known, _FRAMES - len(newer)
        if not known or (known.more and len(known.described) < room):
            return None
        with log.ignoring(gdb.error):
            if known.first == frame and _is_intact(known, frame):
                older = enumerate(known.described[:room], len(newer))
                more = known.more or len(known.described) > room
                return [*newer, *({**each, "level": level} for level, each in older)], more


def _is_comparable(newest: gdb.Frame) -> bool:
    """Any session can rename a function, by an annotation."""
    return (
        debuggee.local_pid() is not None
        and newest.architecture().name() in _FRAME_POINTERS
        and not annotation_file.exists()
    )


def _is_intact(known: _Callers, first: gdb.Frame) -> bool:
    return (
        _registers(first) == known.registers
        and _read(known.address, len(known.memory)) == known.memory
    )


def _registers(first: gdb.Frame) -> tuple[int, int]:
    """A newer frame has saved both, where an overflow of its buffers reaches them."""
    return first.pc(), int(first.read_register(_FRAME_POINTERS[first.architecture().name()]))


def _noted(
    first: gdb.Frame, last: gdb.Frame, described: list[Frame], more: bool
) -> _Callers | None:
    # A tail call's frame ends where it points at the return address.
    start, end = int(first.read_register("sp")), int(last.read_register("sp")) + _WORD_BYTES
    if not (0 < end - start <= _MOST_COMPARED_BYTES and last.unwind_stop_reason() in _SOUND_ENDS):
        return None
    return _Callers(first, _registers(first), start, _read(start, end - start), described, more)


def _read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


callers = Callers()
