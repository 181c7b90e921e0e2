"""One re-run, from a checkpoint on. It is traced by us rather than by gdb, which never sees it."""

from __future__ import annotations

import contextlib
import signal
from typing import Callable

from ..native import checkpoint, files, ptrace, watch
from ..native.checkpoint import Checkpoint
from ..native.process import AT_ENTRY
from ..native.ptrace import RAX, RDI, RIP, RSI, Memory
from ..native.sites import Site, Sites
from ..native.surroundings import Astray, Surroundings
from ..native.tracee import Event, Thread
from ..native.trampoline import Decoder
from .journey import Journey
from .points import Edit, Point

_SYS_MMAP, _SYS_MUNMAP, _SYS_BRK = 9, 11, 12
# gdb keeps these from the program.
_NOT_DELIVERED = (signal.SIGINT, signal.SIGTRAP, signal.SIGSTOP)


class Watcher:
    """Is told of what may have changed some bytes."""

    address: int
    size: int

    def on_write(self, thread: Thread) -> None:
        """The thread's last instruction wrote there."""

    def on_return(self, thread: Thread, call: int) -> None:
        """The thread has made a system call."""

    def on_edit(self, thread: Thread, edit: Edit) -> None:
        """The user's edit has been made again."""


class Run:
    def __init__(self, journey: Journey, start: Point, decoder: Decoder) -> None:
        assert start.checkpoint
        self.decoder = decoder
        self.terminal = files.Terminal(journey.launch.terminal)
        try:
            self.tracee = start.checkpoint.thaw(self.terminal)
        except BaseException:
            self.terminal.close()
            raise
        self.sites = Sites(self.tracee, decoder)
        progress = start.checkpoint.progress.copy()
        self.surroundings = Surroundings(
            self.tracee, journey.launch, self.terminal, journey.typed.chunks, progress
        )
        # The last point that it has passed, and the thread that did.
        self.point = start
        self.thread = self.tracee.threads[self.tracee.pid]
        self.on_signal: Callable[[Thread], None] | None = None
        self._watcher: Watcher | None = None
        self._stepping: Thread | None = None
        if not progress.has_left_loader:
            self.once_at(self.tracee.auxv[AT_ENTRY], self.thread, self._on_entry)
        self.apply(start.edits[start.checkpoint.edits :])

    def watch(self, watcher: Watcher | None) -> None:
        self._watcher = watcher
        self.tracee.freeze()
        for thread in self.tracee.threads.values():
            self._arm(thread.tid)

    def turn(self) -> bool:
        """Runs to the next event and handles it. Returns false if none came for a moment."""
        if not self._stepping:
            stopped = [
                each
                for each in self.tracee.threads.values()
                if not each.is_running and each.pending is None
            ]
            for thread in sorted(stopped, key=lambda each: each.arrived is None):
                if self.sites.resume(thread):
                    self._stepping = thread
                    break
        found = self.tracee.next_event(self._stepping)
        if not found:
            if self._stepping and self._stepping.tid not in self.tracee.threads:
                self._stepping = None
            self.terminal.drain()
            return False
        thread, event = found
        was_stepping, self._stepping = self._stepping is thread, None
        self.sites.on_stop(thread)
        if event in (Event.THREAD, Event.FORK, Event.SPAWN):
            self.surroundings.progress.noise.values.add(self.tracee.newest)
        if event is Event.SIGNAL:
            self._on_signal(thread, was_stepping)
        elif event is Event.CALL:
            self.surroundings.on_call(thread)
        elif event is Event.RETURN:
            self._on_return(thread)
        elif event is Event.THREAD:
            # Those that a lone thread has used are not fit for two.
            self.sites.unpatch_all()
            self._arm(self.tracee.newest)
        elif event in (Event.FORK, Event.SPAWN):
            self._release_child(shares_memory=event is Event.SPAWN)
        elif event is Event.EXEC:
            raise Astray("became another program")
        return True

    def once_at(self, address: int, thread: Thread, fire: Callable[[Thread], None]) -> Site:
        def once(arriving: Thread) -> None:
            if arriving is thread:
                self.sites.remove(site)
                fire(thread)

        site = Site(address, once)
        return self.sites.add(site)

    def apply(self, edits: list[Edit]) -> None:
        tid = self.thread.tid
        for edit in edits:
            if edit.heap_end:
                self.tracee.call(tid, _SYS_BRK, edit.heap_end)
            for address, data in edit.memory:
                self.tracee.memory.write(address, data)
            if edit.floats:
                ptrace.set_floats(tid, edit.floats)
            registers = ptrace.registers(tid)
            for number, value in edit.registers.items():
                registers[number] = value
            ptrace.set_registers(tid, registers)
            if RIP in edit.registers:
                self.thread.arrived = None
            if self._watcher:
                self._watcher.on_edit(self.thread, edit)

    def has_written(self, thread: Thread) -> bool:
        """Whether a thread has a write to the watched bytes still to report."""
        return (thread.pending or 0) >> 8 == signal.SIGTRAP and watch.was_hit(thread.tid)

    def can_fork(self) -> bool:
        return (
            self.surroundings.progress.can_fork
            and list(self.tracee.threads) == [self.tracee.pid]
            and not self.thread.signal
            and files.can_be_copied(self.tracee, files.listed(self.tracee))
        )

    def checkpoint(self, edits: int) -> Checkpoint:
        frozen = self.tracee.fork()
        self.sites.clean(frozen.memory)
        progress = self.surroundings.progress.copy()
        return Checkpoint(frozen, files.listed(self.tracee), progress, edits)

    def discard(self) -> None:
        checkpoint.end(self.tracee)
        self.terminal.close()

    def _on_entry(self, _: Thread) -> None:
        self.surroundings.progress.has_left_loader = True

    def _arm(self, tid: int) -> None:
        if self._watcher:
            watch.arm(tid, self._watcher.address, self._watcher.size)
        else:
            watch.disarm(tid)

    def _on_signal(self, thread: Thread, was_stepping: bool) -> None:
        is_trap = thread.signal == signal.SIGTRAP
        wrote = is_trap and watch.take_hit(thread.tid)
        if wrote or (is_trap and was_stepping):
            thread.signal = 0
        self.sites.on_signal(thread, stepped=wrote or was_stepping)
        if wrote and self._watcher:
            self._watcher.on_write(thread)
        if thread.signal and self.on_signal:
            self.on_signal(thread)
        if thread.signal in _NOT_DELIVERED:
            thread.signal = 0

    def _on_return(self, thread: Thread) -> None:
        call = thread.call or 0
        registers = self.surroundings.on_return(thread)
        if call in (_SYS_MMAP, _SYS_MUNMAP):
            start = registers[RAX if call == _SYS_MMAP else RDI]
            self.sites.on_mapping_change(start, start + registers[RSI])
        if self._watcher:
            self._watcher.on_return(thread, call)

    def _release_child(self, shares_memory: bool) -> None:
        """A copy of the process would not be its parent, so there can be no more checkpoints."""
        self.surroundings.progress.can_fork = False
        if not shares_memory:
            with contextlib.closing(Memory(self.tracee.newest)) as memory:
                self.sites.clean(memory)
        ptrace.request(ptrace.DETACH, self.tracee.newest)
