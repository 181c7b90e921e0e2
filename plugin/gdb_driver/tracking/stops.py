"""Follows the program through gdb's events, and says where it settled.

The handlers only take notes. A stop may be a passing one, as under `commands ... continue`, and
an exit may be one process of several, so nothing is announced until `settle`.
"""

from __future__ import annotations

import contextlib
import signal
from typing import Any

import gdb

from ..base.errors import Json, compact
from ..base.patterns import pattern
from ..gdbapi import debuggee, gef
from ..inspection import frames, refs, snapshot
from ..session import journal
from ..session.state import session
from ..wire import events
from . import breakpoint_hits, non_stop, returns, reverse_execution

_FINISH = pattern(r"(reverse-)?fin(i|is|ish)?\s*$")
_OPENS_TARGET = pattern(r"(attach|tar(get)?)\b")
_FAULTS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL")

# The latest Stop. It is replaced whole, so the socket thread may read it.
latest: Json = {"target": "none"}
# Whether the program has been resumed since it last settled; by whom, how often and with what.
resumed = False
author: Json | None = None
runs = 0
command = ""
# We have sent this signal to pause the program, and have not seen it arrive.
sent_signal: str | None = None
# The numbers of the inferiors that the program made, rather than the person.
forked: set[int] = set()
# Calls into the program that are in progress, during which gdb may not count it as running.
calls = 0

_notes: Json | None = None
_stop_event: Any = None
_stop_id = 0
_changed: set[str] = set()
_warnings: list[str] = []
_snapshot: Json | None = None


def on_resume(_: Any) -> None:
    global resumed, author, command, runs, _notes
    if calls:
        return
    _notes = None
    breakpoint_hits.recount()
    returns.on_resume()
    refs.invalidate()
    if not resumed:
        resumed, author, runs = True, journal.author, runs + 1
        command = journal.last_command
        session.enter("running")
        events.publish("running", author=author)


def on_stop(event: Any) -> None:
    global _notes, _stop_event, sent_signal
    _stop_event = event
    non_stop.note_stop(event)
    # A temporary breakpoint will be gone by the time that the stop settles.
    hit = breakpoint_hits.take()
    at_hit = {"reason": _reason_for(hit[0]), "breakpoints": [b.number for b in hit]} if hit else {}
    if isinstance(event, gdb.SignalEvent):
        ours = event.stop_signal == sent_signal
        if ours:
            sent_signal = None
        paused = ours or event.stop_signal in ("SIGINT", "0")
        _notes = {"reason": "interrupt" if paused else "signal", "signal": event.stop_signal}
        if not paused:
            _notes.update(at_hit)
    else:
        _notes = at_hit
        for each in hit:
            if each.temporary and each.expression:
                warn(f"Watchpoint {each.number} is deleted: its variable is out of scope.")
        if sent_signal == "SIGINT" and non_stop.is_on():
            # In that mode gdb's `interrupt` needs no signal.
            sent_signal, _notes = None, _notes or {"reason": "interrupt", "signal": "0"}


def on_event_beside_view(event: Any) -> None:
    breakpoint_hits.take()
    note_change("values")
    if isinstance(event, gdb.SignalEvent) and event.stop_signal != "0" and event.inferior_thread:
        warn(f"Meanwhile, thread {event.inferior_thread.global_num} got {event.stop_signal}.")


def follow_threads() -> None:
    """In non-stop mode, selecting a thread that runs is as good as resuming."""
    non_stop.select_stopped()
    if not resumed and non_stop.is_on() and debuggee.is_running():
        on_resume(None)


def on_new_inferior(event: gdb.NewInferiorEvent) -> None:
    if resumed:
        forked.add(event.inferior.num)


def on_exit(event: Any) -> None:
    global _notes, sent_signal
    sent_signal = None
    code = getattr(event, "exit_code", None)
    # A paused process was killed or detached, unless in non-stop mode another thread ended it.
    _notes = compact(reason="exit", exitCode=code) if resumed or code is not None else None
    note_change("values")


def on_call(event: Any) -> None:
    global calls
    calls = calls + 1 if isinstance(event, gdb.InferiorCallPreEvent) else max(calls - 1, 0)
    note_change("values")


def note_change(what: str) -> None:
    _changed.add(what)


def warn(message: str) -> None:
    """For the next stop."""
    if message not in _warnings:
        _warnings.append(message)


def has_news() -> bool:
    return resumed or bool(_changed)


def last_signal() -> str | None:
    """What the program has just stopped at, before that is announced."""
    return (_notes or {}).get("signal")


def settle() -> Json | None:
    """Announces what has changed, if nothing runs. Returns the stop, if there is a new one."""
    global latest, _snapshot
    if debuggee.is_running():
        return None
    _snapshot = None
    position = _position()
    appeared_or_left = bool(position) != (latest["target"] == "paused")
    stop = None
    if resumed or _notes is not None or appeared_or_left:
        stop = _announce_stop(position)
    elif any(latest.get(name) != value for name, value in position.items()):
        latest = {**latest, **position}
        events.publish("selected", **position)
    for what in sorted(_changed - {"values"} if stop else _changed):
        events.publish("changed", what=what)
    _changed.clear()
    return stop


def current(with_snapshot: bool = False) -> Json:
    if with_snapshot and latest["target"] == "paused":
        return {**latest, "snapshot": _take_snapshot()}
    return latest


def still_running() -> Json:
    return compact(target="running", reason="timeout", author=author)


def draw_context() -> None:
    """Lets GEF show the latest stop, once."""
    global _stop_event
    event, _stop_event = _stop_event, None
    if event and debuggee.is_paused():
        gef.draw_context(event)


def forget_snapshot() -> None:
    global _snapshot
    _snapshot = None


def _take_snapshot() -> Json:
    """One serves both the `stopped` event and the reply."""
    global _snapshot
    _snapshot = _snapshot or snapshot.take()
    return _snapshot


def _announce_stop(position: Json) -> Json:
    global latest, resumed, _notes, _stop_id
    notes = _notes or {}
    refs.invalidate()
    if position:
        stop = {"target": "paused", **_explain_pause(notes), **position}
        if stop.get("reason") in ("finish", "breakpoint"):
            stop.update(compact(returnValue=returns.value(stop["reason"] == "finish")))
        obstacle = reverse_execution.obstacle()
        if obstacle and stop.get("reason") in ("step", "finish"):
            warn(obstacle)
    elif notes.get("reason") == "exit":
        died_of = None if "exitCode" in notes else signal_name("$_exitsignal")
        stop = compact(target="exited", **notes, signal=died_of)
    else:
        stop = {"target": "none"}
    warnings = _warnings[:] or None
    _warnings.clear()
    _stop_id += 1
    by = author if resumed else journal.author
    latest = compact(**stop, warnings=warnings, stopId=_stop_id, author=by)
    resumed, _notes = False, None
    if position:
        events.publish_stop(latest, _take_snapshot)
    else:
        events.publish("exited", **latest)
    return latest


def _explain_pause(notes: Json) -> Json:
    if debuggee.connection() == "core":
        notes = compact(reason="signal", signal=signal_name("$_siginfo.si_signo"))
    reason = notes.get("reason")
    if reason == "interrupt":
        if notes["signal"] == "SIGSTOP":
            # Or the next resume would deliver it, and stop at once.
            gdb.execute("queue-signal 0", to_string=True)
        return {"reason": reason}
    if reason == "signal" and notes.get("signal") in _FAULTS:
        address = _integer("$_siginfo._sifields._sigfault.si_addr")
        return compact(**notes, faultAddress=None if address is None else hex(address))
    if reason not in (None, "exit"):
        return notes
    if not resumed or _OPENS_TARGET.match(command):
        return {}
    if command.startswith("drive trace "):
        return {"reason": "breakpoint"}
    return {"reason": "finish" if _FINISH.match(command) else "step"}


def _position() -> Json:
    thread = debuggee.selected_thread()
    if not (thread and debuggee.is_paused()):
        return {}
    non_stop.view(thread)
    position: Json = {"thread": thread.global_num}
    with contextlib.suppress(gdb.error):
        position["frame"] = frames.describe(gdb.selected_frame())
    return position


def _reason_for(breakpoint: gdb.Breakpoint) -> str:
    if breakpoint.type in (gdb.BP_BREAKPOINT, gdb.BP_HARDWARE_BREAKPOINT):
        return "breakpoint"
    return "watchpoint" if breakpoint.expression else "catchpoint"


def signal_name(expression: str) -> str | None:
    number = _integer(expression)
    try:
        return signal.Signals(number).name if number else None
    except ValueError:
        return f"SIG{number}"


def _integer(expression: str) -> int | None:
    try:
        return int(gdb.parse_and_eval(expression))
    except gdb.error:
        return None
