"""What the program has printed up to this very stop, flushed or not.

While it is walked, the program writes to a terminal of ours. That keeps repeated runs out of its
pane, and lets output be tied to the line that made it.
"""

from __future__ import annotations

import contextlib
import os
import select
import threading

import gdb

from ..base import log, threads
from ..gdbapi import settings
from .memory import Memory

_MAX_KEPT = 1 << 16
# In glibc's FILE and libstdc++'s streambuf, in words: where the unflushed bytes start and end.
_WRITE_BASE, _WRITE_POINTER = 4, 5
# In a 64-bit std::cout: the pointer to its streambuf.
_STREAMBUF = 240


def _address_of(symbol: str) -> int:
    with contextlib.suppress(gdb.error), settings.temporary({"language": "c"}):
        return int(gdb.parse_and_eval(f"&{symbol}"))
    return 0


def _unflushed(stream: int, memory: Memory) -> bytes:
    start = memory.pointer(stream + _WRITE_BASE * memory.word)
    end = memory.pointer(stream + _WRITE_POINTER * memory.word)
    return (start < end < start + (1 << 24) and memory.read(start, end - start)) or b""


class Output:
    def __init__(self) -> None:
        import tty

        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        self.path = os.ttyname(self._slave)
        self._lock = threading.Lock()
        self._written = bytearray()
        # Bytes already reported from the stdio buffer, which have yet to reach the terminal.
        self._early = b""
        self._streams: tuple[int, int] | None = None
        threads.start_thread(self._keep_draining)

    def restart(self) -> None:
        self._streams = None
        self.take(None)

    def take(self, memory: Memory | None) -> str:
        """What is new since the last call. `memory` is None once the program has gone."""
        self._drain()
        with self._lock:
            written, self._written = bytes(self._written), bytearray()
        pending = self._pending(memory) if memory else b""
        if pending.startswith(self._early) and self._early not in written:
            new = written + pending[len(self._early) :]
        else:
            new = written.replace(self._early, b"", 1) + pending
        self._early = pending
        text = new[:_MAX_KEPT].decode(errors="backslashreplace")
        if len(new) > _MAX_KEPT:
            import hashlib

            text += f"… ({len(new)} bytes, SHA-1 {hashlib.sha1(new).hexdigest()})"
        return text

    def _pending(self, memory: Memory) -> bytes:
        """std::cout has a buffer of its own after `sync_with_stdio(false)`."""
        self._streams = self._streams or (_address_of("_IO_2_1_stdout_"), _address_of("_ZSt4cout"))
        stdout, cout = self._streams
        streambuf = cout and memory.word == 8 and memory.pointer(cout + _STREAMBUF)
        return _unflushed(stdout, memory) + _unflushed(streambuf, memory)

    def _keep_draining(self) -> None:
        """Or a program that prints much would block."""
        while True:
            select.select([self._master], [], [])
            self._drain()

    def _drain(self) -> None:
        with self._lock, log.ignoring(OSError), contextlib.suppress(BlockingIOError):
            while True:
                self._written += os.read(self._master, 1 << 16)
                # A program that prints without end must not fill our memory.
                del self._written[1 << 26 :]
