"""Starts a journey for each process that gdb launches, and tells it of gdb's events.

So it does not matter who gave a command, or how.
"""

from __future__ import annotations

import contextlib
import os
from typing import Any, Callable, Iterator

import gdb

from ..base import log
from ..base.errors import DriverError
from ..gdbapi import debuggee, filenames
from ..inspection.scope import inline_depth
from ..native import ptrace
from ..native.process import Process
from ..protocol import Stop
from ..session.registry_file import registry_file
from ..tracking.interrupts import forwarding
from ..tracking.stops import stops
from ..wire.request import Request
from .journey import C_LIBRARY, Glance, Journey
from .points import Pause


class Recorder:
    def __init__(self) -> None:
        self.journey: Journey | None = None
        self._pins_next = False
        self._known_pid = 0
        self._muted = False
        self._notes_later = False
        # A stop that has yet to be noted, and what was announced of it.
        self._unnoted: tuple[Glance, list[Pause]] | None = None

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
        if self._live and (glance := self._live.glance_at(event)):
            if self._notes_later and type(event) is gdb.StopEvent:
                self._unnoted = glance, []
            else:
                self._live.note(glance)

    @contextlib.contextmanager
    def noting_after(self, request: Request) -> Iterator[None]:
        """Around a step, whose stop is noted after the reply, or else before gdb's next event."""
        self._notes_later, request.after_reply = True, self._after_reply
        try:
            yield
        finally:
            self._notes_later = False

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
                    self._catch_up(event)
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

    def _after_reply(self) -> None:
        """The guard catches up, and there is nothing else to do."""
        self._guarded(lambda _: None)(None)

    def _catch_up(self, cause: Any) -> None:
        unnoted, self._unnoted = self._unnoted, None
        if unnoted and self._live:
            glance, announced = unnoted
            self._live.note(glance)
            point = self._live.points[-1]
            point.pauses += announced
            if isinstance(cause, gdb.MemoryChangedEvent):
                # gdb tells of a hook's assignment only afterwards.
                point.mark.leave_out(int(cause.address), int(cause.length))

    def _on_exit(self, event: gdb.ExitedEvent) -> None:
        if self._live and event.inferior.num not in stops.forked:
            self._live.end()

    def _on_load(self, event: gdb.NewObjFileEvent) -> None:
        if self._live and C_LIBRARY.search(filenames.of(event.new_objfile)):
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
            announced = self._unnoted[1] if self._unnoted else self._live.points[-1].pauses
            depth = inline_depth(gdb.newest_frame()) if "frame" in stop else 0
            announced.append(Pause(stop, depth))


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
