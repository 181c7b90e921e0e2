"""Keeps what it takes to repeat the present run: its launch, stops, edits and typed input.

It listens to gdb's events, so it does not matter who gave a command, or how. It reads the process
directly, since an event handler must not run gdb commands.
"""

from __future__ import annotations

import contextlib
import os
import signal
import time
from typing import Any, Callable, Iterator

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..gdbapi import debuggee, filenames
from ..native import marks, ptrace
from ..native.launch import Launch
from ..native.process import AT_BASE, Process
from ..protocol import Stop
from ..session.registry_file import registry_file
from ..tracking.interrupts import forwarding
from ..tracking.non_stop import is_non_stop
from ..tracking.stops import stops
from .edits import Edits, Unknowable
from .points import Point
from .typed_input import TypedInput

MAX_POINTS = 1000
_LARGE_MARKS_KEPT = 4
# A mark may take a small share of the time that the run to it took.
_MARK_BYTES_PER_SECOND = 20 << 20
_C_LIBRARY = pattern(r"/(libc[.-]|ld-musl)[^/]*$")
# gdb keeps these from the program.
_NOT_DELIVERED = ("SIGINT", "SIGTRAP", "SIGSTOP", "0")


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

    def on_stop(self, event: Any) -> None:
        began, self._resumed_at = self._resumed_at, None
        if began is None or self.lost:
            return
        self.lost = self._obstacle()
        if self.lost:
            return
        tid, seconds = gdb.selected_thread().ptid[1], time.monotonic() - began
        size = min(max(int(seconds * _MARK_BYTES_PER_SECOND), marks.SMALL), marks.LARGE)
        alone = len(gdb.selected_inferior().threads()) == 1
        state = ptrace.state(tid)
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
            any(_C_LIBRARY.search(filenames.of(each)) for each in gdb.objfiles())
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


class Recorder:
    """Starts a journey for each process that gdb launches."""

    def __init__(self) -> None:
        self.journey: Journey | None = None
        self._pins_next = False
        self._known_pid = 0
        self._muted = False

    def connect(self) -> None:
        """Before the other handlers, which announce what these must have noted."""
        if os.uname().machine != "x86_64":
            return
        events = gdb.events
        events.cont.connect(self._guarded(lambda _: self._on_resume()))
        events.stop.connect(self._guarded(self.on_stop))
        events.exited.connect(self._guarded(self._on_exit))
        events.new_objfile.connect(self._guarded(self._on_load))
        events.memory_changed.connect(self._guarded(self._on_write))
        events.inferior_call.connect(self._guarded(self._on_call))
        events.before_prompt.connect(lambda *_: self._guarded(self._on_prompt)(None))
        stops.on_announce = self._on_announce

    @contextlib.contextmanager
    def muted(self) -> Iterator[None]:
        """For stops and changes that are ours, and no part of the run."""
        was_muted, self._muted = self._muted, True
        try:
            yield
        finally:
            self._muted = was_muted
            self._known_pid = gdb.selected_inferior().pid

    def require(self) -> Journey:
        connection = debuggee.connection()
        if connection in ("attached", "core", "remote", "valgrind", "qemu"):
            what = {
                "attached": "An attached process",
                "core": "A core",
                "remote": "A remote program",
                "valgrind": "A program under valgrind",
                "qemu": "A program under qemu",
            }
            message = f"{what[connection]} cannot be run again from its start, which this needs."
            raise DriverError("unsupported", message, remedy="launch_instead")
        if not self.journey and not connection:
            message = "The program has not been started."
            raise DriverError("not_running", message, remedy="start_program")
        if not self.journey:
            raise DriverError(
                "unsupported",
                "This run cannot be repeated, since gdb-driver has not followed it from its start.",
                "Restart it. This works for x86-64 programs on Linux.",
            )
        self.journey.collect_edits()
        return self.journey

    def on_stop(self, event: Any) -> None:
        if self._live:
            self._live.on_stop(event)

    @contextlib.contextmanager
    def pinning(self) -> Iterator[None]:
        """A program that starts meanwhile is pinned, whatever the session's settings."""
        self._pins_next = True
        try:
            yield
        finally:
            self._pins_next = False

    def resume_unseen(self) -> None:
        """The program is about to run while we are muted."""
        if self._live:
            self._live.on_resume()
            self._live.has_leapt = True

    @property
    def _live(self) -> Journey | None:
        return self.journey if self.journey and not self.journey.has_ended else None

    def _guarded(self, handler: Callable[[Any], None]) -> Callable[[Any], None]:
        def guarded(event: Any) -> None:
            try:
                if not self._muted:
                    handler(event)
            except (OSError, ValueError, gdb.error) as error:
                log.swallowed(error)
                if self._live:
                    self._live.lost = f"its state could not be read ({error})"
            except KeyboardInterrupt:
                if self._live:
                    self._live.lost = "an interrupt came just as it was being noted"
                raise

        return forwarding(guarded)

    def _on_resume(self) -> None:
        inferior = gdb.selected_inferior()
        if inferior.pid != self._known_pid and inferior.num not in stops.forked:
            self._known_pid = inferior.pid
            self._begin(inferior)
        if self._live and not stops.calls:
            self._live.on_resume()

    def _begin(self, inferior: gdb.Inferior) -> None:
        if self.journey:
            self.journey.discard()
            self.journey = None
        wants_pins = self._pins_next or bool(registry_file.configured.get("repeatable"))
        if debuggee.connection() != "launched" or "x86-64" not in inferior.architecture().name():
            return
        process = Process(inferior.pid)
        if ptrace.registers(process.pid)[ptrace.RSP] != process.stack_start:
            process.close()
            return
        self.journey = Journey(process, wants_pins and _pin(process))
        self.journey.listen_for_input()

    def _on_exit(self, event: gdb.ExitedEvent) -> None:
        if self._live and event.inferior.num not in stops.forked:
            self._live.end()

    def _on_load(self, event: gdb.NewObjFileEvent) -> None:
        if self._live and _C_LIBRARY.search(filenames.of(event.new_objfile)):
            self._live.listen_for_input()

    def _on_write(self, event: gdb.MemoryChangedEvent) -> None:
        if self._live:
            self._live.on_write(event)

    def _on_call(self, event: Any) -> None:
        if self._live and isinstance(event, gdb.InferiorCallPreEvent):
            self._live.before_call()

    def _on_prompt(self, _: None) -> None:
        """So that each command's change is an edit of its own."""
        if self._live:
            self._live.collect_edits()

    def _on_announce(self, stop: Stop) -> None:
        if self._live and not self._live.lost and stop["target"] == "paused":
            self._live.points[-1].stops.append(stop)


def _pin(process: Process) -> bool:
    from ..native import pinning

    try:
        if not pinning.pin(process):
            stops.warn("The process id is not pinned, since that needs Linux 5.19.")
    except OSError as error:
        stops.warn(f"The clock and random bytes could not be pinned: {error.strerror or error}.")
        return False
    return True


recorder = Recorder()
