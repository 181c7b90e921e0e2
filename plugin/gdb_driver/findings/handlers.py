"""The work is imported on first use, so that it adds nothing to gdb's start."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..gdbapi import debuggee
from ..inspection import scope
from ..protocol import CRASH_SIGNALS, ExamineResult, Finding, WaitsResult
from ..tracking.stops import stops
from ..wire.handler import Needs, read
from .hooks import has_leak_checker

if TYPE_CHECKING:
    from .stack import Stack


@read("waits")
def list_waits() -> WaitsResult:
    from . import waits

    return {"waits": waits.all_waits()}


@read("examine", Needs.STILL)
def examine(*, hung: bool = False) -> ExamineResult:
    finding = None
    if debuggee.is_paused():
        with scope.preserved():
            finding = _finding(hung)
    return ExamineResult(finding=finding, checksLeaks=has_leak_checker())


def _finding(hung: bool) -> Finding | None:
    from . import crashes, waits
    from .stack import Stack

    stop, stack = stops.latest, Stack()
    if stop.get("reason") == "error":
        return _of_hook(stack)
    if stop.get("signal") in CRASH_SIGNALS and not _is_core_of_live_process(stack):
        return crashes.of_signal(stop, stack)
    blocked = waits.all_waits()
    return waits.deadlock(blocked) or (waits.hang(blocked) if hung else None)


def _is_core_of_live_process(stack: Stack) -> bool:
    """`kill -ABRT` is how people get a core of a program that hangs."""
    is_sent = stops.latest.get("signal") == "SIGABRT" and not stack.find("abort|raise")
    return is_sent and debuggee.connection() == "core"


def _of_hook(stack: Stack) -> Finding:
    """The core puts the runtime's own report in place of this, where it can read that."""
    if stack.find("rust_panic"):
        return Finding(kind="panic", summary="The program panicked.", frame=stack.place, related=[])
    if handler := stack.find(r"__ubsan_handle_(\w+?)(_v1)?(_abort)?$"):
        summary = f"Undefined behaviour: {handler[1].replace('_', ' ')}."
        return Finding(kind="undefined-behavior", summary=summary, frame=stack.place, related=[])
    kind = "data-race" if stack.find("__tsan") else "invalid-access"
    return Finding(
        kind=kind, summary="A sanitizer has reported an error.", frame=stack.place, related=[]
    )
