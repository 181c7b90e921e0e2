"""Follows the program through gdb's events, and says where it settled.

The handlers only take notes. A stop may be a passing one, as under `commands ... continue`, and
an exit may be one process of several, so nothing is announced until `settle`.
"""

from __future__ import annotations

import contextlib
from typing import Any, Callable, Iterator

import gdb

from ..base import log, paths, processes
from ..base.errors import without_none
from ..gdbapi import debuggee
from ..gdbapi.gef import gef
from ..inspection import frames, scope, snapshot
from ..inspection.refs import refs
from ..prompt.intents import Intent, intent_of
from ..protocol import (
    Author,
    ChangedEvent,
    ChangedEventWhat,
    ExitedEvent,
    Frame,
    RunningEvent,
    SelectedEvent,
    Snapshot,
    Stop,
    StopReason,
)
from ..session.journal import journal
from ..session.registry_file import registry_file
from ..session.state import session
from ..symbols.own_code import is_own_frame, is_own_path
from ..wire.events import events
from . import conditions
from .breakpoint_hits import BreakpointHits
from .non_stop import ThreadInView, is_non_stop
from .returns import ReturnValues
from .reverse_execution import RecordingLimits
from .watched_values import WatchedValues

_FAULTS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL")
# The reason for a stop at which gdb reports no signal and no breakpoint of the person's.
_REASONS: dict[Intent, StopReason | None] = {
    "run": "step",
    "step": "step",
    "finish": "finish",
    "trace": "breakpoint",
    "open": None,
}


class Stops:
    def __init__(self) -> None:
        # The latest Stop. It is replaced whole, so the socket thread may read it.
        self.latest: Stop = {"target": "none"}
        # Whether the program was resumed since it last settled; by whom, how often and what for.
        self.resumed = False
        self.author: Author | None = None
        self.runs = 0
        self.intent: Intent = "step"
        # We have sent this signal to pause the program, and have not seen it arrive.
        self.sent_signal: str | None = None
        # The numbers of the inferiors that the program made, rather than the person.
        self.forked: set[int] = set()
        # Calls into the program that are in progress, during which gdb may not count it as running.
        self.calls = 0
        # The running program has a jump of ours in its code, which a new breakpoint could spoil.
        self.is_patched = False
        # A hook of ours has stopped the program, where its runtime reports an error.
        self.is_at_error = False
        self.has_new_error: Callable[[], bool] = lambda: False
        self.hits = BreakpointHits()
        self.returns = ReturnValues()
        self.thread_in_view = ThreadInView()
        self.on_announce: Callable[[Stop], None] = lambda _: None
        self._recording = RecordingLimits()
        self._watched = WatchedValues()
        self._declared: Intent | None = None
        # What the events have said of the stop that has yet to settle.
        self._notes: Stop | None = None
        self._stop_event: Any = None
        self._stop_id = 0
        self._pid: int | None = None
        self._changed: set[ChangedEventWhat] = set()
        self._warnings: list[str] = []
        self._snapshot: Snapshot | None = None
        # The selected frame, for as long as a snapshot would stay true.
        self._frame: Frame | None = None

    def on_resume(self, _: Any) -> None:
        if self.calls:
            return
        self._notes = None
        self.hits.recount()
        self.returns.on_resume()
        refs.invalidate()
        if not self.resumed:
            self.resumed, self.author, self.runs = True, journal.author, self.runs + 1
            self.intent = self._declared or intent_of(journal.last_command)
            session.enter("running")
            events.publish(RunningEvent(event="running", author=self.author))

    @contextlib.contextmanager
    def intending(self, declared: Intent) -> Iterator[None]:
        """Says what a run that begins in this block is for, which names the reason for its stop."""
        self._declared = declared
        try:
            yield
        finally:
            self._declared = None

    def resumed_by(self, command: str) -> None:
        """Names the person's command, which gdb's history tells only once the run has begun."""
        self.intent = intent_of(command)

    def expect_signal(self, name: str) -> None:
        """Notes a signal that we send to pause the program, so that it counts as an interrupt."""
        self.sent_signal = name

    def on_stop(self, event: Any) -> None:
        debuggee.note_heard_from()
        self._stop_event = event
        self.thread_in_view.note_stop(event)
        notes = self._notes = Stop(target="paused")
        # A temporary breakpoint will be gone by the time that the stop settles.
        hit = self.hits.take()
        if isinstance(event, gdb.SignalEvent):
            ours = event.stop_signal == self.sent_signal
            if ours:
                self.sent_signal = None
            paused = ours or event.stop_signal in ("SIGINT", "0")
            notes.update(reason="interrupt" if paused else "signal", signal=event.stop_signal)
            hit = [] if paused else hit
        else:
            for each in hit:
                if each.temporary and each.expression:
                    self.warn(f"Watchpoint {each.number} is deleted: its variable is out of scope.")
            if self.sent_signal == "SIGINT" and (is_non_stop() or debuggee.stub == "valgrind"):
                # There, gdb's `interrupt` needs no signal.
                self.sent_signal = None
                if not hit:
                    notes.update(reason="interrupt", signal="0")
        if hit:
            notes.update(reason=_reason_for(hit[0]), breakpoints=[each.number for each in hit])

    def explain(self, notes: Stop) -> None:
        """Gives the reason for a stop that we have made by other means than gdb's."""
        self.on_resume(None)
        self._notes = notes

    def on_event_beside_view(self, event: Any) -> None:
        self.hits.take()
        self.note_change("values")
        thread = event.inferior_thread
        if isinstance(event, gdb.SignalEvent) and event.stop_signal != "0" and thread:
            self.warn(f"Meanwhile, thread {thread.global_num} got {event.stop_signal}.")

    def follow_threads(self) -> None:
        """In non-stop mode, selecting a thread that runs is as good as resuming."""
        self.thread_in_view.select_stopped()
        if not self.resumed and is_non_stop() and debuggee.is_running():
            self.on_resume(None)

    def on_new_inferior(self, event: gdb.NewInferiorEvent) -> None:
        if self.resumed:
            self.forked.add(event.inferior.num)

    def on_exit(self, event: Any) -> None:
        debuggee.note_heard_from()
        self.sent_signal = None
        code = getattr(event, "exit_code", None)
        # A paused process was killed or detached, unless in non-stop mode another thread ended it.
        self._notes = (
            Stop(target="exited", reason="exit", exitCode=code)
            if self.resumed or code is not None
            else None
        )
        self.note_change("values")

    def exit_follows(self, error: Exception) -> bool:
        """One thread can end the process while gdb is resuming the others.

        Until gdb hears of that, each of its commands does its work and then fails so.
        """
        if self.resumed and "No such process" in str(error):
            debuggee.note_dying()
        return debuggee.is_dying()

    def on_call(self, event: Any) -> None:
        began = isinstance(event, gdb.InferiorCallPreEvent)
        self.calls = self.calls + 1 if began else max(self.calls - 1, 0)
        self.note_change("values")

    def note_change(self, what: ChangedEventWhat) -> None:
        self._changed.add(what)

    def warn(self, message: str) -> None:
        """Adds a warning to the next stop."""
        if message not in self._warnings:
            self._warnings.append(message)

    def has_news(self) -> bool:
        return self.resumed or bool(self._changed)

    def has_reason(self) -> bool:
        """Whether a signal or a breakpoint of the person's caused the unsettled stop."""
        return "reason" in (self._notes or {})

    def last_signal(self) -> str | None:
        """What the program has just stopped at, before that is announced."""
        return (self._notes or {}).get("signal")

    def settle(self) -> Stop | None:
        """Announces what has changed, if nothing runs. Returns the stop, if there is a new one."""
        if debuggee.is_running():
            return None
        self.forget_snapshot()
        if self.is_at_error or (self.resumed and self.has_new_error()):
            self.is_at_error, self._notes = False, Stop(target="paused", reason="error")
            _select_own_frame()
        position = self._position()
        appeared_or_left = bool(position) != (self.latest["target"] == "paused")
        stop = None
        if position:
            change = self._watched.refresh((self._notes or {}).get("breakpoints") or [])
            if change and self._notes:
                self._notes.setdefault("watch", change)
        if self.resumed or self._notes is not None or appeared_or_left:
            stop = self._announce_stop(position)
        elif position and any(self.latest.get(name) != value for name, value in position.items()):
            self.latest = {**self.latest, **position}
            thread, frame = position.get("thread"), position.get("frame")
            events.publish(SelectedEvent(event="selected", thread=thread, frame=frame))
        if position:
            self.returns.note_frame()
        for what in sorted(self._changed):
            if not (stop and what == "values"):
                events.publish(ChangedEvent(event="changed", what=what))
        self._changed.clear()
        return stop

    def current(self, with_snapshot: bool = False) -> Stop:
        if with_snapshot and self.latest["target"] == "paused":
            return {**self.latest, "snapshot": self._take_snapshot()}
        return self.latest

    def still_running(self) -> Stop:
        return Stop(target="running", reason="timeout", author=self.author)

    def draw_context(self) -> None:
        """Lets GEF show the latest stop, once."""
        event, self._stop_event = self._stop_event, None
        if event and debuggee.is_paused():
            gef.draw_context(event)

    def forget_snapshot(self) -> None:
        self._snapshot = self._frame = None

    def _take_snapshot(self) -> Snapshot:
        """One serves both the `stopped` event and the reply."""
        self._snapshot = self._snapshot or snapshot.take(self._frame)
        return self._snapshot

    def _announce_stop(self, position: Stop | None) -> Stop:
        notes = self._notes or Stop(target="paused")
        refs.invalidate()
        if position:
            stop: Stop = {**self._explain_pause(notes), **position}
            reason = stop.get("reason")
            if reason in ("finish", "breakpoint"):
                stop["returnValue"] = self.returns.value(reason == "finish")
            if reason == "finish" and self.returns.has_false_value():
                self.warn("That call never returned: a throw or a longjmp left it.")
            if reason == "breakpoint":
                self._warnings += conditions.failures(stop.get("breakpoints") or [])
            stop["staleSource"] = _has_stale_source(stop.get("frame")) or None
            obstacle = self._recording.obstacle()
            if obstacle and reason in ("step", "finish"):
                self.warn(obstacle)
        elif notes["target"] == "exited":
            stop = (
                notes if "exitCode" in notes else {**notes, "signal": signal_name("$_exitsignal")}
            )
        else:
            pid, self._pid = self._pid, None
            stop = Stop(target="none", detachedFrom=pid if pid and processes.is_free(pid) else None)
        warnings, self._warnings = self._warnings or None, []
        self._stop_id += 1
        by = self.author if self.resumed else journal.author
        stop.update(warnings=warnings, stopId=self._stop_id, author=by)
        self.latest = without_none(stop)
        self.resumed, self._notes = False, None
        self.on_announce(self.latest)
        session.note_stop()
        if position:
            events.publish_stop(self.latest, self._take_snapshot)
        else:
            events.publish(ExitedEvent(event="exited", **self.latest))
        return self.latest

    def _explain_pause(self, notes: Stop) -> Stop:
        if debuggee.connection() == "core":
            notes = Stop(target="paused", reason="signal", signal=signal_name("$_siginfo.si_signo"))
        reason = notes.get("reason")
        if reason == "interrupt":
            if notes.get("signal") == "SIGSTOP":
                # Or the next resume would deliver it, and stop at once.
                gdb.execute("queue-signal 0", to_string=True)
            return Stop(target="paused", reason=reason)
        if reason == "signal" and notes.get("signal") in _FAULTS:
            address = _integer("$_siginfo._sifields._sigfault.si_addr")
            return notes if address is None else {**notes, "faultAddress": hex(address)}
        if reason not in (None, "exit"):
            return notes
        return Stop(target="paused", reason=_REASONS[self.intent] if self.resumed else None)

    def _position(self) -> Stop | None:
        """The selected thread and frame, if the program is paused."""
        thread = debuggee.selected_thread()
        if not (thread and debuggee.is_paused()):
            return None
        self.thread_in_view.view(thread)
        self._pid = debuggee.local_pid()
        position = Stop(target="paused", thread=thread.global_num)
        with log.ignoring(gdb.error):
            position["frame"] = self._frame = frames.describe(gdb.selected_frame())
        return position


def _select_own_frame() -> None:
    frame = gdb.newest_frame() if debuggee.is_paused() else None
    while frame and not is_own_frame(frame):
        frame = scope.older(frame)
    if frame:
        frame.select()


def _has_stale_source(frame: Frame | None) -> bool:
    file = frame and frame.get("file")
    if not (frame and file and is_own_path(file)):
        return False
    library = frame.get("library")
    built = paths.changed_at(library) if library else (registry_file.program_time or 0) * 1e6
    return 0 < built < paths.changed_at(file) - 1e6


def _reason_for(breakpoint: gdb.Breakpoint) -> StopReason:
    if breakpoint.type in (gdb.BP_BREAKPOINT, gdb.BP_HARDWARE_BREAKPOINT):
        return "breakpoint"
    return "watchpoint" if breakpoint.expression else "catchpoint"


def signal_name(expression: str) -> str | None:
    number = _integer(expression)
    return processes.name_of_signal(number) if number else None


def _integer(expression: str) -> int | None:
    try:
        return int(gdb.parse_and_eval(expression))
    except gdb.error:
        return None


stops = Stops()
