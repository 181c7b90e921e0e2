"""Runs queued requests on gdb's thread, in order, whenever the person leaves room for them."""

from __future__ import annotations

import contextlib
import threading
import time
import types
from typing import Any

import gdb

from ..base import threads
from ..base.errors import DriverError
from ..gdbapi import debuggee, settings
from ..inspection.callers import callers
from ..prompt import pane
from ..prompt.console import console
from ..prompt.keyboard import DRIVEN_COMMAND, keyboard
from ..protocol import Stop
from ..session.control_lock import TERMINAL, control_lock, require_writable
from ..session.journal import journal
from ..session.state import session
from ..tracking import interrupts
from ..tracking.breakpoint_table import breakpoint_table
from ..tracking.observer import observer
from ..tracking.stops import stops
from ..wire.events import events
from ..wire.handler import Blocked, Handler, Needs, Place
from ..wire.request import Request
from .outcome import Outcome, attempt, from_bug, not_running

# A run that is this young is probably a step: wait for it, rather than act beside it.
BRIEF_RUN_S = 0.1
# Typing a command costs as much as a step or a breakpoint, so a burst of those shares one. Each
# must come this soon after the last, and the person gets their prompt back this often.
NEXT_WITHIN_S = 0.002
SHARED_FOR_S = 0.05
_STEPS = ("next", "step", "nexti", "stepi")


class Scheduler:
    def __init__(self) -> None:
        # Guards `queue`, `active` and `typed`, which the supervisor shares.
        self.lock = threading.RLock()
        self.queue: list[Request] = []
        # The request whose handler is running, and since when.
        self.active: Request | None = None
        self.active_since = 0.0
        # The action whose keys readline is reading.
        self.typed: Request | None = None
        # When the oldest call of `pump` that gdb has not made yet was asked for.
        self.unheard_since: float | None = None
        self._in_tui = False
        self._arrival = threading.Condition(self.lock)
        self._is_awaiting = False
        self._served_at = 0.0

    def submit(self, request: Request) -> None:
        request.insists = request.handler.blocked is Blocked.INSIST
        with self.lock:
            self.queue.append(request)
            self._arrival.notify()
            if self._is_awaiting:
                return
        self.wake()

    def wake(self) -> None:
        """Safe from any thread."""
        # Nothing would run it, and an event that is still posted can crash gdb as it exits.
        if session.state == "ended":
            return
        self.unheard_since = self.unheard_since or time.monotonic()
        gdb.post_event(self.pump)

    def withdraw(self, request: Request) -> bool:
        """Whoever takes a request out of the queue must answer it."""
        with self.lock:
            if request not in self.queue:
                return False
            self.queue.remove(request)
            return True

    @interrupts.shielded
    def pump(self) -> None:
        self.unheard_since = None
        try:
            self._take_turn()
        except Exception as error:
            # Or whatever is queued would wait for ever.
            for request in list(self.queue):
                if self.withdraw(request):
                    request.fail(from_bug(request, error))
            raise

    def _take_turn(self) -> None:
        if keyboard.is_typing():
            if keyboard.feed():
                # If our command never starts, the supervisor has us look again.
                if not self.typed or keyboard.has_unsent():
                    self.wake()
                return
            self._give_up_typing()
        if session.state in ("starting", "ended") or debuggee.is_dying():
            return
        at_prompt = observer.look_around(serving=self.active is not None)
        if not self.queue:
            return
        if at_prompt:
            self._serve_next()
        elif session.state == "waiting":
            for request in list(self.queue):
                self.turn_away(request)
        elif debuggee.is_running() and time.monotonic() - session.busy_since > BRIEF_RUN_S:
            self._serve_beside_program()

    def turn_away(self, request: Request) -> None:
        """Answers a queued request that cannot run in the present state."""
        if not self.withdraw(request):
            return
        if request.handler.blocked is Blocked.ANSWER:
            attempt(request, request.call).deliver(request)
        else:
            request.fail(session.refusal(request.method))

    def _serve_next(self) -> None:
        if keyboard.person_is_typing():
            self.wake()
            return
        with self.lock:
            if not self.queue:
                return
            request = self.queue.pop(0)
            if request.needs_prompt:
                self.typed = request
        if request.needs_prompt:
            self._in_tui = pane.in_tui()
            keyboard.type_command(request.method, self._in_tui)
            return
        stops.forget_snapshot()
        self._conclude(request, self._run(request))
        if self.queue:
            self.wake()

    def _serve_beside_program(self) -> None:
        for request in list(self.queue):
            if (
                request.handler.needs is not Needs.NOTHING
                or request.insists
                or (stops.is_patched and request.needs_prompt)
                or not self.withdraw(request)
            ):
                continue
            first_entry = journal.size()
            outcome = self._run(request)
            breakpoint_table.announce()
            journal.finish(first_entry, outcome.error)
            if outcome.needs_prompt:
                self._pause_for(request)
            else:
                self._conclude(request, outcome)

    def _pause_for(self, request: Request) -> None:
        """Only a plain run can be taken up again; a step or a run to a line would lose its end."""
        is_plain = not self.active or self.active.method in ("run", "continue")
        if not (is_plain and stops.intent == "run"):
            request.fail(session.refusal(request.method))
            return
        request.insists = request.needs_prompt = True
        with self.lock:
            if self.active:
                self.active.suspended = True
                resume = self.active
            else:
                resume = Request(_RESUME, "continue", {}, stops.author or TERMINAL)
            self.queue[:0] = [request] if resume in self.queue else [request, resume]

    @interrupts.shielded
    def run_typed(self, argument: str) -> None:
        """The body of the `driven` command."""
        if not self.typed or self.active:
            gdb.write("gdb-driver types this command to run its clients' requests.\n")
        elif keyboard.is_typing():
            is_brief = bool(_burst_of(self.typed)) and not self._in_tui
            console.begin(keyboard.command_began(argument, holds_keys=is_brief), self._in_tui)
            # Only beneath another `gdb.execute` does one also wait for a `continue` that it meets
            # among a breakpoint's commands.
            try:
                with contextlib.nullcontext() if self._in_tui else threads.resizes_held():
                    gdb.execute(DRIVEN_COMMAND)
            finally:
                keyboard.command_ended()
        elif _burst_of(self.typed):
            self._serve_burst(self.typed)
        else:
            self._serve_at_prompt(self.typed)

    def _serve_burst(self, first: Request) -> None:
        """A lone request needs the settings too, but waits for no successor."""
        until, shared = time.monotonic() + SHARED_FOR_S, _burst_of(first)
        is_lone = first.arrived >= self._served_at + NEXT_WITHIN_S
        with settings.temporary(shared):
            self._serve_at_prompt(first)
            while not is_lone and session.state == "idle" and time.monotonic() < until:
                if not (request := self._take_next_of(shared)):
                    break
                self._serve_at_prompt(request)

    def _take_next_of(self, burst: dict[str, bool]) -> Request | None:
        with self._arrival:
            self._is_awaiting = True
            self._arrival.wait_for(lambda: self.queue, NEXT_WITHIN_S)
            self._is_awaiting = False
            if self.queue and _burst_of(self.queue[0]) == burst:
                self.typed = self.queue.pop(0)
            return self.typed

    @events.deferring()
    def _serve_at_prompt(self, request: Request) -> None:
        observer.begin_action()
        request.at_prompt = True
        outcome = self._run(request)
        self.typed = None
        # A handler that failed has not announced its stop, as when a call meets a breakpoint.
        try:
            with journal.serving(request.author):
                observer.end_action(outcome.error)
        except Exception as error:
            # Or the request would never be answered.
            outcome = Outcome(error=from_bug(request, error))
        console.end()
        self._served_at = time.monotonic()
        if request.suspended:
            request.suspended, request.handler = False, _RESUME
        elif debuggee.is_running() and not outcome.error and "target" in outcome.result:
            # gdb can return to the prompt just before a stop, as it does at an exec.
            request.handler, request.needs_prompt = _AWAIT_STOP, False
            with self.lock:
                self.queue.insert(0, request)
        else:
            outcome.deliver(request)
        if request.after_reply:
            request.after_reply()

    @interrupts.shielded
    def before_prompt(self) -> None:
        keyboard.before_prompt()
        self._give_up_typing()
        observer.before_prompt()
        self.wake()

    def _give_up_typing(self) -> None:
        """The keys were read, or dropped by a Ctrl-C, and did not start the command."""
        request, self.typed = self.typed, None
        if request:
            message = f"gdb's prompt did not accept {request.method}."
            request.fail(DriverError("busy", message, "Press Enter in the pane, then try again."))

    def _run(self, request: Request) -> Outcome:
        with self.lock:
            outer = self.active, self.active_since
            self.active, self.active_since = request, time.monotonic()
        session.note_activity()
        if request.needs_prompt and request.method not in _STEPS:
            callers.forget()
        try:
            with journal.serving(request.author):
                return attempt(request, lambda: _step(request))
        finally:
            with self.lock:
                self.active, self.active_since = outer

    def _conclude(self, request: Request, outcome: Outcome) -> None:
        if outcome.needs_prompt:
            request.needs_prompt = True
            request.interrupt_on_abort()
            with self.lock:
                self.queue.insert(0, request)
        elif outcome.result is None and not outcome.error:
            with self.lock:
                self.queue.append(request)
        else:
            outcome.deliver(request)


def _burst_of(request: Request) -> dict[str, bool]:
    """The settings that a burst of such requests keeps. Empty, if they make no burst."""
    if request.needs_prompt and request.handler.needs is Needs.NOTHING:
        return {"pagination": False, "breakpoint pending": True}
    return {"pagination": False} if request.needs_prompt and request.method in _STEPS else {}


def _resume(*, snapshot: bool = False, **_: Any) -> Stop:
    if stops.latest.get("reason") == "interrupt":
        console.run("continue")
        observer.settle_action()
    return stops.current(snapshot)


_RESUME = Handler(_resume, Place.PROMPT, Needs.STILL, Blocked.WAIT)


def _await_stop(*, snapshot: bool = False, **_: Any) -> Stop:
    return stops.current(snapshot)


_AWAIT_STOP = Handler(_await_stop, Place.POSTED, Needs.STILL, Blocked.WAIT)


def _step(request: Request) -> Any:
    """Runs a handler, or one turn of a long read. Returns None if it has more to do."""
    if request.aborted == "cancelled" and not request.answered:
        raise request.abort_error()
    if request.needs_prompt and request.handler is not _RESUME:
        require_writable(request.client, request.method)
        control_lock.require_control(request.author)
    if request.handler.needs is Needs.PAUSED and not debuggee.is_paused():
        raise not_running()
    if not request.needs_prompt and request.handler.blocked in (Blocked.WAIT, Blocked.INSIST):
        # These ask how the interrupt ended, and must not fall victim to it.
        threads.discard_held_sigint()
    with threads.sigint_allowed():
        if not request.steps:
            result = request.call()
            if not isinstance(result, types.GeneratorType):
                return result
            request.steps = result
        try:
            if request.aborted:
                request.steps.throw(request.abort_error())
            progress = next(request.steps)
        except StopIteration as finished:
            return finished.value
    if progress:
        request.progress(progress["message"], progress.get("done"), progress.get("total"))
    return None


scheduler = Scheduler()
