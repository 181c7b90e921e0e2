"""Keeps what it takes to repeat the present run: its launch, stops, edits and typed input.

It reads the process directly, since an event handler must not run gdb commands.
"""

from __future__ import annotations

import contextlib
import signal
import time
from typing import Any, Iterator, NamedTuple

import gdb

from ..base.patterns import pattern
from ..gdbapi import filenames
from ..native import marks, ptrace
from ..native.launch import Launch
from ..native.process import AT_BASE, Process
from ..tracking.non_stop import is_non_stop
from .edits import Edits, Unknowable
from .points import Point
from .typed_input import TypedInput

MAX_POINTS = 1000
_LARGE_MARKS_KEPT = 4
# A mark may take a small share of the time that the run to it took.
_MARK_BYTES_PER_SECOND = 20 << 20
C_LIBRARY = pattern(r"/(libc[.-]|ld-musl)[^/]*$")
# gdb keeps these from the program.
_NOT_DELIVERED = ("SIGINT", "SIGTRAP", "SIGSTOP", "0")


class Glance(NamedTuple):
    """What must be taken of a stop at once, since a hook can change it unseen."""

    event: Any
    tid: int
    state: ptrace.ThreadState
    alone: bool
    seconds: float


class Journey:
    """One run of the program, from its first instruction."""

    def __init__(self, process: Process, is_pinned: bool) -> None:
        self.process = process
        self.launch = Launch(process)
        self.is_pinned = is_pinned
        start = Point(marks.Mark(process, ptrace.state(process.pid), True, 0), process.pid)
        self.points = [start]
        self.typed = TypedInput(process, [])
        self.has_ended = False
        # Why nothing after the last point can be reached again.
        self.lost: str | None = None
        # It has run unseen since the last point, so a breakpoint's first hit may not be the first.
        self.has_leapt = False
        self._edits: Edits | None = None
        self._resumed_at: float | None = None
        self._hit_counts: dict[int, int] = {}
        # The writes that the kernel has not counted for this process, but for an earlier copy.
        self._earlier_writes = 0

    def on_resume(self) -> None:
        if self._resumed_at is None:
            self.collect_edits()
            self._edits, self._resumed_at = None, time.monotonic()
            self._hit_counts = {each.number: each.hit_count for each in gdb.breakpoints()}

    def glance_at(self, event: Any) -> Glance | None:
        """None for a stop that is no point of the run."""
        began, self._resumed_at = self._resumed_at, None
        if began is None or self.lost:
            return None
        self.lost = self._obstacle()
        if self.lost:
            return None
        tid, alone = gdb.selected_thread().ptid[1], len(gdb.selected_inferior().threads()) == 1
        return Glance(event, tid, ptrace.state(tid), alone, time.monotonic() - began)

    def note(self, glance: Glance) -> None:
        event, tid, state, alone, seconds = glance
        size = min(max(int(seconds * _MARK_BYTES_PER_SECOND), marks.SMALL), marks.LARGE)
        mark = marks.Mark(self.process, state, alone, size, self.points[-1].mark)
        point = Point(mark, self.process.pid)
        point.seconds, point.writes = seconds, self._writes()
        if isinstance(event, gdb.SignalEvent):
            if event.stop_signal not in _NOT_DELIVERED:
                point.signal = getattr(signal, event.stop_signal, 0) or int(event.stop_signal[3:])
        elif isinstance(event, gdb.BreakpointEvent) and not self.has_leapt:
            point.is_first = any(map(self._stops_at_once, event.breakpoints))
        self.has_leapt = False
        point.is_near = point.is_first or type(event) is gdb.StopEvent
        self.points.append(point)
        self._forget_old_points()
        self._edits = Edits(self.process, tid, state)
        self.typed.on_stop()

    def on_write(self, event: gdb.MemoryChangedEvent) -> None:
        if self._edits:
            self._edits.on_write(int(event.address), int(event.length))

    def before_call(self) -> None:
        """One in a breakpoint's condition is taken to change nothing."""
        if self._edits:
            with self._knowable():
                self._edits.before_call()

    def collect_edits(self) -> None:
        if self._edits:
            with self._knowable():
                self.points[-1].edits += self._edits.take()

    def go_on_from(self, point: Point, pid: int, tid: int, inputs_read: int, writes: int) -> None:
        """A re-run that stands at `point` has become the program, so what came later is no more."""
        self.end()
        self.cut_after(point)
        point.is_internal, self.has_ended, self.lost, self._resumed_at = False, False, None, None
        self.process = Process(pid)
        self._earlier_writes = writes
        self._edits = Edits(self.process, tid, ptrace.state(tid))
        self.typed = TypedInput(self.process, self.typed.chunks[:inputs_read])
        self.listen_for_input()

    def cut_after(self, point: Point) -> None:
        while self.points[-1] is not point:
            self.points.pop().drop_checkpoint()

    def listen_for_input(self) -> None:
        """A static program has its C library from the start, if it has `read` at all."""
        if self.launch.terminal and (
            any(C_LIBRARY.search(filenames.of(each)) for each in gdb.objfiles())
            if self.process.auxv.get(AT_BASE)
            else _is_defined("read")
        ):
            self.typed.listen()

    def end(self) -> None:
        if not self.has_ended:
            self.has_ended, self._edits = True, None
            self.typed.close()
            self.process.close()

    def discard(self) -> None:
        self.end()
        for point in self.points:
            point.drop_checkpoint()

    @contextlib.contextmanager
    def _knowable(self) -> Iterator[None]:
        try:
            yield
        except Unknowable as cause:
            self.lost, self._edits = str(cause), None

    def _obstacle(self) -> str | None:
        if gdb.selected_inferior().pid != self.process.pid:
            return "gdb has followed it into another process"
        if not self.process.memory.read(self.process.stack_start, 1):
            return "it has become another program"
        if is_non_stop():
            return "gdb is in non-stop mode"
        return "gdb has been recording it" if gdb.current_recording() else None

    def _stops_at_once(self, hit: gdb.Breakpoint) -> bool:
        return (
            type(hit) is gdb.Breakpoint
            and hit.is_valid()
            and hit.visible
            and hit.type == gdb.BP_BREAKPOINT
            and not (hit.condition or hit.thread)
            and hit.hit_count == self._hit_counts.get(hit.number, 0) + 1
        )

    def _writes(self) -> int | None:
        try:
            return self._earlier_writes + self.process.writes()
        except OSError:
            return None

    def _forget_old_points(self) -> None:
        if len(self.points) > _LARGE_MARKS_KEPT:
            self.points[-_LARGE_MARKS_KEPT - 1].mark.trim()
        if len(self.points) > MAX_POINTS:
            index = next((i for i, each in enumerate(self.points) if i and not each.edits), -1)
            if 0 < index < len(self.points) - 1:
                remove(self.points, index)


def remove(points: list[Point], index: int) -> None:
    gone, after = points.pop(index), points[index]
    gone.drop_checkpoint()
    after.waiting &= gone.waiting
    if not gone.is_internal:
        after.is_first = after.is_near = False
        after.seconds += gone.seconds


def _is_defined(function: str) -> bool:
    try:
        gdb.parse_and_eval(f"&{function}")
    except gdb.error:
        return False
    return True
