"""Finds the last writes to some bytes."""

from __future__ import annotations

from typing import Iterator, NamedTuple

import gdb

from ..native import ptrace
from ..native.marks import Condition
from ..native.process import AT_BASE
from ..native.ptrace import RSP
from ..native.sites import Site
from ..native.tracee import Thread
from ..protocol import WhyResultOrigin, WriteBy
from ..symbols import images
from ..symbols.own_code import is_in_system_library
from . import source
from .code import Code, NativeFrame
from .points import Edit, Point
from .run import Run, Watcher
from .search import Happening, Report, Search, arrivals
from .subject import Subject

STACK_FRAMES = 40
_FRAMES_SEARCHED = 100_000
_SYS_MREMAP = 25


class Store(NamedTuple):
    """One instruction's write, one system call's or one of the user's."""

    by: WriteBy
    old: bytes
    new: bytes
    thread: int
    is_alone: bool
    stack: list[NativeFrame]
    # The same call of a library function made the one before.
    continues: bool = False


class Birth(NamedTuple):
    """From here on the bytes are what was asked about. Before, they were something else."""

    cause: WhyResultOrigin


class Write(NamedTuple):
    store: Store
    # The first store of it.
    happening: Happening


class History:
    def __init__(self, search: Search, subject: Subject, end: Point) -> None:
        # Known once `writes` has ended.
        self.origin: WhyResultOrigin = "start"
        self._search = search
        self._code = search.engine.code
        self._subject = subject
        self._end = end

    def writes(self) -> Iterator[Write]:
        """Newest first. What one call of a function such as `memcpy` did counts as one."""
        call = self._call_that_owns()

        def watched(run: Run, report: Report) -> None:
            run.watch(_Stores(run, self._code, self._subject, report))
            for entry, conditions in call.items():
                born = Site(entry, lambda thread: report(thread, Birth("call")), list(conditions))
                run.sites.add(born)

        later: Write | None = None
        for happening in self._search.backwards(watched, self._end):
            if isinstance(happening.details, Birth):
                self.origin = happening.details.cause
                break
            store: Store = happening.details
            if later:
                store = later.store._replace(old=store.old, continues=store.continues)
            later = Write(store, happening) if store.continues else None
            if not later and self._is_about_subject(store):
                yield Write(store, happening)

    def point_before(self, write: Write) -> Point:
        """Where the writing instruction is about to run."""
        after = self._search.reach(write.happening)
        if write.store.by == "debugger":
            return after
        pc, sp = write.happening.pc, write.happening.registers[RSP]
        writers = [self._code.before(pc), self._code.at(pc)]
        sites = {each.address: [] for each in writers if each and (each.end == pc or each.repeats)}
        earlier = self._search.backwards(arrivals(sites), after)
        found = next((each for each in earlier if abs(each.registers[RSP] - sp) <= 8), None)
        return self._search.reach(found) if found else after

    def _is_about_subject(self, store: Store) -> bool:
        """A write to a bit-field's neighbour stores the same bits again."""
        subject = self._subject
        return not subject.bits or subject.show(store.old) != subject.show(store.new)

    def _call_that_owns(self) -> dict[int, list[Condition]]:
        """If the bytes are in a frame, the site that tells when that frame was made."""
        address, memory = self._subject.address, self._search.engine.journey.process.memory
        for registers in _paused_threads():
            if not registers[RSP] - 128 <= address < registers[RSP] + (1 << 30):
                continue
            for frame in self._code.unwind(registers, memory, _FRAMES_SEARCHED):
                if frame.address and address < frame.address:
                    entry = source.entry_of(self._code, frame.doing)
                    return {entry: [Condition("register", RSP, frame.address - 8)]} if entry else {}
        return {}


def _paused_threads() -> list[ptrace.Registers]:
    return [ptrace.registers(each.ptid[1]) for each in gdb.selected_inferior().threads()]


class _Stores(Watcher):
    def __init__(self, run: Run, code: Code, subject: Subject, report: Report) -> None:
        self.address, self.size = subject.address, subject.size
        self._run = run
        self._code = code
        self._report = report
        self._bytes = self._read()
        loader = run.tracee.auxv.get(AT_BASE, 0)
        self._loader = [each for each in images.loaded() if 0 <= each.start - loader < ptrace.PAGE]
        # The threads that have written from within a library function, and have yet to leave it.
        self._within: set[Thread] = set()

    def on_write(self, thread: Thread) -> None:
        stack = self._stack(thread)
        pc = stack[0].pc
        if any(each.start <= pc < each.end for each in self._loader):
            # It is only giving the variable its first value.
            self._bytes = self._read()
            return
        function, instruction = self._code.function_at(pc), self._code.at(pc)
        if function and function.start == pc:
            # It was the call that wrote, with its return address.
            stack = stack[1:] or stack
        elif not (instruction and instruction.repeats):
            stack[0] = stack[0]._replace(is_after=True)
        continues = thread in self._within
        if not continues:
            self._follow_call(thread, stack)
        self._tell(thread, "program", stack, continues)

    def on_return(self, thread: Thread, call: int) -> None:
        if self._read() == self._bytes:
            return
        self._run.tracee.freeze()
        # Another thread may have written, and have yet to say so.
        if any(map(self._run.has_written, self._run.tracee.threads.values())):
            return
        if len(self._bytes) < self.size and call != _SYS_MREMAP:
            self._bytes = self._read()
            self._report(thread, Birth("mapping"))
        elif len(self._read()) == self.size:
            stack = self._stack(thread)
            stack[0] = stack[0]._replace(is_after=True)
            self._tell(thread, "system", stack)
        else:
            self._bytes = b""

    def on_edit(self, thread: Thread, edit: Edit) -> None:
        if any(-self.size < self.address - at < len(data) for at, data in edit.memory):
            self._tell(thread, "debugger", self._stack(thread))

    def _follow_call(self, thread: Thread, stack: list[NativeFrame]) -> None:
        """A string function may store the same bytes twice, or one at a time."""
        instruction = self._code.at(stack[0].pc)
        if len(stack) > 1 and is_in_system_library(stack[0].pc):
            end = stack[1].pc
        elif instruction and instruction.repeats:
            end = instruction.end
        else:
            return
        self._within.add(thread)
        self._run.once_at(end, thread, self._within.discard)

    def _tell(
        self, thread: Thread, by: WriteBy, stack: list[NativeFrame], continues: bool = False
    ) -> None:
        old, self._bytes = self._bytes.ljust(self.size, b"\0"), self._read()
        is_alone = len(self._run.tracee.threads) == 1
        self._report(thread, Store(by, old, self._bytes, thread.number, is_alone, stack, continues))

    def _stack(self, thread: Thread) -> list[NativeFrame]:
        registers = ptrace.registers(thread.tid)
        return self._code.unwind(registers, self._run.tracee.memory, STACK_FRAMES)

    def _read(self) -> bytes:
        return self._run.tracee.memory.read(self.address, self.size)
