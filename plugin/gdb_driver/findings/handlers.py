"""The work is imported on first use, so that it adds nothing to gdb's start."""

from __future__ import annotations

from ..gdbapi import debuggee, settings
from ..inspection import scope
from ..protocol import CRASH_SIGNALS, ExamineResult, Finding, WaitsResult
from ..tracking.stops import stops
from ..wire.handler import Needs, read
from .hooks import has_leak_checker, hooks


@read("waits")
def list_waits() -> WaitsResult:
    from . import waits

    return {"waits": waits.all_waits()}


@read("examine", Needs.STILL)
def examine(*, hung: bool = False) -> ExamineResult:
    result = ExamineResult(checksLeaks=has_leak_checker())
    is_at_error = stops.latest.get("reason") == "error"
    if is_at_error and hooks.report:
        result["report"] = hooks.report
    elif debuggee.stub == "valgrind":
        from .valgrind import memcheck

        if is_at_error:
            result["report"] = memcheck.last_error()
        elif stops.latest["target"] == "exited":
            memcheck.await_exit()
    if debuggee.is_paused():
        # An overwritten frame shows in its caller's, and main has one too.
        with scope.preserved(), settings.temporary({"backtrace past-main": True}):
            if finding := _finding(hung):
                result["finding"] = finding
    return result


def _finding(hung: bool) -> Finding | None:
    from . import crashes, hangs, waits
    from .stack import Stack

    stop, stack = stops.latest, Stack()
    if stop.get("reason") == "error":
        if stack.find("rust_panic"):
            return stack.finding("panic", "The program panicked.")
        # The core puts the runtime's own report in place of this.
        return stack.finding("signal", "The program's runtime has reported an error.")
    # `kill -ABRT` is how people get a core of a program that hangs.
    is_snapshot = debuggee.connection() == "core" and (
        crashes.is_from_outside() or stop.get("signal") not in CRASH_SIGNALS
    )
    if stop.get("signal") in (*CRASH_SIGNALS, "SIGPIPE") and not is_snapshot:
        return crashes.of_signal(stop, stack)
    blocked = waits.all_waits()
    return hangs.deadlock(blocked) or (hangs.hang(blocked) if hung or is_snapshot else None)
