"""Notes what the program reads from its terminal, with a breakpoint in the C library's `read`."""

from __future__ import annotations

import gdb

from ..base import log
from ..native import ptrace
from ..native.launch import is_terminal
from ..native.process import Process

# Each read of anything else costs a stop, so we stop listening until the user's next stop.
_OTHER_READS_AT_FIRST, _OTHER_READS_AFTER_STOP = 300, 30


class TypedInput:
    def __init__(self, process: Process, chunks: list[bytes]) -> None:
        # What each read gave.
        self.chunks = chunks
        self._process = process
        self._patience = _OTHER_READS_AT_FIRST
        self._breakpoint: gdb.Breakpoint | None = None

    def listen(self) -> None:
        """Once the C library is there."""
        if not self._breakpoint:
            self._breakpoint = _Read(self)

    def on_stop(self) -> None:
        self._patience = max(self._patience, _OTHER_READS_AFTER_STOP)
        self._enable(True)

    def close(self) -> None:
        if self._breakpoint and self._breakpoint.is_valid():
            self._breakpoint.delete()

    def on_read(self) -> None:
        thread = gdb.selected_thread()
        if thread.inferior.pid != self._process.pid:
            return
        registers = ptrace.registers(thread.ptid[1])
        if is_terminal(self._process.link(f"fd/{registers[ptrace.RDI] & 0xFFFFFFFF}")):
            _Result(self, registers[ptrace.RSI])
            return
        self._patience -= 1
        if not self._patience:
            gdb.post_event(lambda: self._enable(self._patience > 0))

    def on_result(self, buffer: int) -> None:
        size = ptrace.signed(ptrace.registers(gdb.selected_thread().ptid[1])[ptrace.RAX])
        if size >= 0:
            self.chunks.append(self._process.memory.read(buffer, size))

    def _enable(self, enabled: bool) -> None:
        if self._breakpoint and self._breakpoint.is_valid() and self._breakpoint.enabled != enabled:
            self._breakpoint.enabled = enabled


class _Read(gdb.Breakpoint):
    def __init__(self, owner: TypedInput) -> None:
        super().__init__(function="read", qualified=True, internal=True)
        self._owner = owner

    def stop(self) -> bool:
        with log.ignoring(OSError, gdb.error, ValueError):
            self._owner.on_read()
        return False


class _Result(gdb.FinishBreakpoint):
    def __init__(self, owner: TypedInput, buffer: int) -> None:
        frame = gdb.newest_frame()
        while frame.type() == gdb.INLINE_FRAME:
            frame = frame.older() or frame
        super().__init__(frame, internal=True)
        self._owner: TypedInput | None = owner
        self._buffer = buffer

    def stop(self) -> bool:
        owner, self._owner = self._owner, None
        if owner:
            with log.ignoring(OSError):
                owner.on_result(self._buffer)
            # gdb would keep it until the next real stop, and slow each later read.
            gdb.post_event(lambda: self.delete() if self.is_valid() else None)
        return False
