"""Watches waiting requests from the socket thread, so that none hangs with gdb."""

from __future__ import annotations

import time
from typing import Callable

from ..base import processes
from ..base.errors import DriverError
from ..prompt import pane
from ..session.state import session
from ..tracking import interrupts
from ..tracking.stops import stops
from ..wire.handler import Blocked, Needs
from ..wire.request import Request
from .scheduler import scheduler

# A request waits this long behind one command, which lets steps from several clients queue up.
PATIENCE_S = 1.0
# A question about the state waits only this long.
STATE_PATIENCE_S = 0.2
# A command gets this long to finish by itself before an interrupt aborts it.
ABORT_AFTER_S = 0.25
# A read gets longer: it is probably loading symbols, which gdb would only have to do again.
ABORT_READ_AFTER_S = 3.0
# If an interrupt has had no effect for this long, it is repeated with more force.
ESCALATE_AFTER_S = 1.0
# By then gdb is in one of the loops in which it does not look for an interrupt.
GIVE_UP_AFTER_S = 4.0
TICK_S = 0.02


class Supervisor:
    def __init__(self) -> None:
        self._last_interrupt: tuple[object, float] = (None, 0.0)
        self._first_interrupt = 0.0

    def check(self) -> float | None:
        """Returns how soon to call again. With nothing to watch, that is never."""
        with scheduler.lock:
            serving = scheduler.active or scheduler.typed
            waiting = [request for request in scheduler.queue if request is not serving]
        now = time.monotonic()
        requests = [serving, *waiting] if serving else waiting
        if session.state != "running" and any(
            each.needs_prompt and now - each.arrived >= TICK_S for each in requests
        ):
            # A Ctrl-S may be what holds it up.
            pane.resume_output()
        if serving:
            self._check_serving(serving, now)
        if waiting:
            _notice_unresponsive(now)
        for request in waiting:
            self._check_waiting(request, serving, now)
        if session.state == "running" and any(
            each.handler.needs is Needs.NOTHING for each in waiting
        ):
            scheduler.wake()
        return min(
            (_next_check(request, now) for request in requests),
            default=None,
            key=_soonest,
        )

    def cancel(self, matches: Callable[[Request], bool]) -> bool:
        with scheduler.lock:
            candidates = {*scheduler.queue, scheduler.active, scheduler.typed}
        found = [request for request in candidates if request and matches(request)]
        for request in found:
            request.aborted = "cancelled"
            started = request.steps or request.at_prompt or request.insists
            if (started and not request.interruptible) or scheduler.withdraw(request):
                request.fail(request.abort_error())
        return bool(found)

    def _check_serving(self, request: Request, now: float) -> None:
        if scheduler.active is None:
            if now - request.arrived > PATIENCE_S:
                scheduler.wake()
            return
        overdue = request.deadline is not None and now >= request.deadline
        if request.interruptible or not request.at_prompt:
            if overdue and not request.aborted:
                request.aborted = "timeout"
            if request.aborted and not request.steps:
                self._interrupt(now)
                self._fail_if_ignored(request, now)
        elif overdue and session.state == "running":
            request.reply(stops.still_running())

    def _check_waiting(self, request: Request, serving: Request | None, now: float) -> None:
        blocked = request.handler.blocked
        overdue = request.deadline is not None and now >= request.deadline
        if request.steps:
            request.aborted = request.aborted or ("timeout" if overdue else None)
        if session.state == "waiting" and now - request.arrived > STATE_PATIENCE_S:
            scheduler.turn_away(request)
        elif request.insists or blocked is Blocked.WAIT:
            if request.insists:
                self._interrupt(now)
            if request.method == "interrupt":
                self._fail_if_ignored(request, now)
            if overdue and session.state not in ("idle", "starting"):
                _time_out(request)
        elif blocked is Blocked.ANSWER:
            if _held_up_for(request, now) > STATE_PATIENCE_S:
                scheduler.turn_away(request)
        elif session.state not in ("idle", "starting") and _held_up_for(request, now) > PATIENCE_S:
            # Its turn comes soon enough behind a read, and beside a running program.
            behind_read = serving and not serving.needs_prompt
            fits_beside = (
                request.handler.needs is Needs.NOTHING
                and session.state == "running"
                and not (stops.is_patched and request.needs_prompt)
            )
            if not (behind_read or fits_beside):
                scheduler.turn_away(request)

    def _fail_if_ignored(self, request: Request, now: float) -> None:
        is_stuck = session.state == "interrupting" and not (stops.resumed or stops.calls)
        if is_stuck and now - self._first_interrupt > GIVE_UP_AFTER_S and not request.answered:
            scheduler.withdraw(request)
            message = "gdb was interrupted, but goes on with its command."
            request.fail(DriverError("timeout", message, remedy="replace_debugger"))

    def _interrupt(self, now: float) -> None:
        with scheduler.lock:
            active = scheduler.active
            running = stops.resumed or stops.calls > 0
            if not (running or active or session.state in ("executing", "interrupting")):
                return
            since = scheduler.active_since if active else session.busy_since
            subject = stops.runs if stops.resumed else since
            again = self._last_interrupt[0] == subject
            if again and now - self._last_interrupt[1] < ESCALATE_AFTER_S:
                return
            is_read = active is not None and not active.at_prompt
            if not running and now - since < (ABORT_READ_AFTER_S if is_read else ABORT_AFTER_S):
                return
            self._last_interrupt = (subject, now)
            self._first_interrupt = self._first_interrupt if again else now
            if active and not active.suspended:
                active.aborted = active.aborted or "interrupted"
            session.enter("interrupting")
            if running:
                interrupts.pause_program(forcefully=again)
            # A script that has resumed the program may be busy on its own account by now.
            if not running or (again and scheduler.unheard_since is not None):
                interrupts.abort_command(forcefully=again and active is not None)
        scheduler.wake()


def _held_up_for(request: Request, now: float) -> float:
    if session.state in ("idle", "starting", "waiting"):
        return now - request.arrived if session.state != "idle" or scheduler.active else 0
    return now - session.busy_since


def _time_out(request: Request) -> None:
    # One that has already begun must stay, to resume the program that was paused on its way.
    if request.at_prompt or scheduler.withdraw(request):
        request.aborted = "timeout"
        if stops.resumed or stops.calls:
            request.reply(stops.still_running())
        else:
            request.fail(request.abort_error())


def _notice_unresponsive(now: float) -> None:
    """A command of the person's announces itself only by keeping gdb from its event loop."""
    since = scheduler.unheard_since
    if (
        since is None
        or now - since < STATE_PATIENCE_S
        or scheduler.active
        or session.state != "idle"
    ):
        return
    if processes.shell_children():
        session.enter("waiting", {"cause": "shell"}, only_from="idle")
    elif question := pane.completion_question():
        session.enter("waiting", question, only_from="idle")
    else:
        session.enter("executing", only_from="idle")
    # gdb may have come back just now, and only its own thread can say that it is idle.
    scheduler.wake()


def _next_check(request: Request, now: float) -> float | None:
    is_settled_in = request is scheduler.active and request.at_prompt
    is_patient = request.handler.blocked is Blocked.WAIT and session.state == "running"
    if request.insists or (request.aborted and request.interruptible):
        return TICK_S
    if not (is_settled_in or is_patient):
        return TICK_S
    if request.deadline is None or request.answered:
        return None
    return max(request.deadline - now, TICK_S)


def _soonest(delay: float | None) -> float:
    return float("inf") if delay is None else delay


supervisor = Supervisor()
