"""Collects what the user changes in a paused program, so that a re-run can do the same."""

from __future__ import annotations

import re

from ..native import ptrace
from ..native.process import Mapping, Process
from ..native.ptrace import PAGE, RDI, RIP, RSP
from .points import Edit

# A call may change any memory, which we compare as a whole if there is no more than this.
MAX_COMPARED = 256 << 20


class Unknowable(Exception):
    """The text says what the user did."""


class Edits:
    """For one stop."""

    def __init__(self, process: Process, tid: int, state: ptrace.ThreadState) -> None:
        self._process = process
        self._tid = tid
        self._registers, self._floats = state
        self._written: list[tuple[int, int]] = []
        self._before_call: dict[Mapping, bytes] | None = None

    def on_write(self, address: int, size: int) -> None:
        self._written.append((address, size))

    def before_call(self) -> None:
        if self._before_call is None:
            writable = self._writable()
            if sum(each.end - each.start for each in writable) > MAX_COMPARED:
                raise Unknowable(
                    "a function was called from gdb, in a process too large to compare"
                )
            read = self._process.memory.read
            self._before_call = {each: read(each.start, each.end - each.start) for each in writable}

    def take(self) -> list[Edit]:
        """What has changed since the last time. A jump comes last, as an edit of its own."""
        registers, floats = state = ptrace.state(self._tid)
        if state == (self._registers, self._floats) and not (self._written or self._before_call):
            return []
        memory = [(at, self._process.memory.read(at, size)) for at, size in self._written]
        heap_end = None
        if self._before_call is not None:
            heap_end = self._compare(self._before_call, memory)
        changed = {
            number: registers[number]
            for number in (*range(RDI + 1), RIP, RSP)
            if registers[number] != self._registers[number]
        }
        jumped = RIP in changed
        new_floats = floats if floats[160:416] != self._floats[160:416] else None
        edits = [Edit(memory, {} if jumped else changed, new_floats, heap_end)]
        edits += [Edit([], changed)] * jumped
        self._registers, self._floats = registers, floats
        self._written, self._before_call = [], None
        return [each for each in edits if any(each)]

    def _writable(self) -> list[Mapping]:
        return [each for each in self._process.mappings() if each.permissions[1::2] == "wp"]

    def _compare(self, before: dict[Mapping, bytes], memory: list[tuple[int, bytes]]) -> int | None:
        """Adds what differs to `memory`, and returns where the heap ends if that has moved."""
        heap_end = None
        for now in self._writable():
            old = before.get(now)
            if old is None and now.path in ("[heap]", "[stack]"):
                size = now.end - now.start
                old = next((data for each, data in before.items() if each.path == now.path), b"")
                old = old.ljust(size, b"\0") if now.path == "[heap]" else old.rjust(size, b"\0")
                heap_end = now.end if now.path == "[heap]" else heap_end
            if old is None:
                raise Unknowable("a function that was called from gdb has mapped memory")
            new = self._process.memory.read(now.start, now.end - now.start)
            for at in range(0, len(new), PAGE):
                if new[at : at + PAGE] != old[at : at + PAGE]:
                    flipped = bytes(a ^ b for a, b in zip(new[at : at + PAGE], old[at : at + PAGE]))
                    memory += [
                        (now.start + at + run.start(), new[at + run.start() : at + run.end()])
                        for run in re.finditer(rb"[^\0]+", flipped)
                    ]
        return heap_end
