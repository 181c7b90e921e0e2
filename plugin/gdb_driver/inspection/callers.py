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


class _Callers(NamedTuple):
    first: gdb.Frame
    pc: int
    # The stack from the first to the last, which holds all that unwinding them has read.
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
        top = selected if selected and selected["level"] == 0 else frames.describe(newest)
        with log.ignoring(gdb.error):
            known = self._known
            if known and known.first == first and known.pc == first.pc() and _is_intact(known):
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
        and not annotation_file.exists()
    )


def _is_intact(known: _Callers) -> bool:
    return _read(known.address, len(known.memory)) == known.memory


def _noted(first: gdb.Frame, described: list[Frame], more: bool) -> _Callers | None:
    last = first
    for _ in described[1:]:
        last = scope.older(last) or last
    start, end = int(first.read_register("sp")), int(last.read_register("sp"))
    if not 0 < end - start <= _MOST_COMPARED_BYTES:
        return None
    return _Callers(first, first.pc(), start, _read(start, end - start), described, more)


def _read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


callers = Callers()
