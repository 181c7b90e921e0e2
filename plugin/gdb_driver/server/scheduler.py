"""Runs queued requests on gdb's thread, in order, whenever the person leaves room for them."""

from __future__ import annotations

import contextlib
import threading
import time
import types
from typing import Any

import gdb

from ..base import threads
from ..base.errors import DriverError, Json
from ..base.patterns import pattern
from ..gdbapi import debuggee
from ..prompt import console, keyboard, pane
from ..session import control_lock, journal
from ..session.state import session
from ..tracking import breakpoint_table, interrupts, observer, stops
from ..wire.handler import Blocked, Handler, Needs, Place
from ..wire.request import Request
from .outcome import Outcome, attempt, from_bug, not_running

# A run that is this young is probably a step: wait for it, rather than act beside it.
BRIEF_RUN_S = 0.1

_OPEN_ENDED_RUN = pattern(r"(c|cont|continue|r|run)\b")

# Guards `queue`, `active` and `typed`, which the supervisor shares.
lock = threading.RLock()
queue: list[Request] = []
# The request whose handler is running, and since when.
active: Request | None = None
active_since = 0.0
# The action whose keys readline is reading.
typed: Request | None = None
# When the oldest call of `pump` that gdb has not made yet was asked for.
unheard_since: float | None = None

_in_tui = False


def submit(request: Request) -> None:
    request.insists = request.handler.blocked is Blocked.INSIST
    if request.needs_prompt and session.state != "running":
        pane.resume_output()
    with lock:
        queue.append(request)
    wake()


def wake() -> None:
    """Safe from any thread."""
    global unheard_since
    # Nothing would run it, and an event that is still posted can crash gdb as it exits.
    if session.state == "ended":
        return
    unheard_since = unheard_since or time.monotonic()
    gdb.post_event(pump)


def withdraw(request: Request) -> bool:
    """Whoever takes a request out of the queue must answer it."""
    with lock:
        if request not in queue:
            return False
        queue.remove(request)
        return True


@interrupts.shielded
def pump() -> None:
    global unheard_since
    unheard_since = None
    try:
        _take_turn()
    except Exception as error:
        # Or whatever is queued would wait for ever.
        for request in list(queue):
            if withdraw(request):
                request.fail(from_bug(request, error))
        raise


def _take_turn() -> None:
    if keyboard.is_typing():
        if keyboard.feed():
            wake()
            return
        _give_up_typing()
    if session.state in ("starting", "ended"):
        return
    at_prompt = observer.look_around(serving=active is not None)
    if not queue:
        return
    if at_prompt:
        _serve_next()
    elif session.state == "waiting":
        for request in list(queue):
            turn_away(request)
    elif debuggee.is_running() and time.monotonic() - session.busy_since > BRIEF_RUN_S:
        _serve_beside_program()


def turn_away(request: Request) -> None:
    """Answers a queued request that cannot run in the present state."""
    if not withdraw(request):
        return
    if request.handler.blocked is Blocked.ANSWER:
        attempt(request, request.call).deliver(request)
    else:
        request.fail(session.refusal(request.method))


def _serve_next() -> None:
    global typed, _in_tui
    if keyboard.person_is_typing():
        wake()
        return
    with lock:
        if not queue:
            return
        request = queue.pop(0)
        if request.needs_prompt:
            typed = request
    if request.needs_prompt:
        _in_tui = pane.in_tui()
        keyboard.type_command(request.method, _in_tui)
        return
    stops.forget_snapshot()
    _conclude(request, _run(request))
    if queue:
        wake()


def _serve_beside_program() -> None:
    for request in list(queue):
        if request.handler.needs is not Needs.NOTHING or request.insists or not withdraw(request):
            continue
        first_entry = journal.size()
        outcome = _run(request)
        breakpoint_table.announce()
        journal.finish(first_entry, outcome.error)
        if outcome.needs_prompt:
            _pause_for(request)
        else:
            _conclude(request, outcome)


def _pause_for(request: Request) -> None:
    """Only a plain run can be taken up again; a step or a run to a line would lose its end."""
    is_plain = not active or active.method in ("run", "continue")
    if not (is_plain and _OPEN_ENDED_RUN.match(stops.command)):
        request.fail(session.refusal(request.method))
        return
    request.insists = request.needs_prompt = True
    with lock:
        if active:
            active.suspended = True
            resume = active
        else:
            resume = Request(_RESUME, "continue", {}, stops.author or control_lock.TERMINAL)
        queue[:0] = [request] if resume in queue else [request, resume]


def _resume(*, snapshot: bool = False, **_: Any) -> Json:
    if stops.latest.get("reason") == "interrupt":
        console.run("continue")
        observer.settle_action()
    return stops.current(snapshot)


_RESUME = Handler(_resume, Place.PROMPT, Needs.STILL, Blocked.WAIT)


@interrupts.shielded
def run_typed(argument: str) -> None:
    """The body of the `driven` command."""
    if not typed or active:
        gdb.write("gdb-driver types this command to run its clients' requests.\n")
    elif keyboard.is_typing():
        console.begin(keyboard.command_began(argument), _in_tui)
        # Only beneath another `gdb.execute` does one also wait for a `continue` that it meets
        # among a breakpoint's commands.
        with contextlib.nullcontext() if _in_tui else threads.resizes_held():
            gdb.execute(keyboard.COMMAND)
        keyboard.command_ended()
    else:
        _serve_at_prompt(typed)


def _serve_at_prompt(request: Request) -> None:
    global typed
    observer.begin_action()
    request.at_prompt = True
    outcome = _run(request)
    typed = None
    # A handler that failed has not announced its stop, as when a call meets a breakpoint.
    outer, journal.author = journal.author, request.author
    observer.end_action(outcome.error)
    journal.author = outer
    console.end()
    if request.suspended:
        request.suspended, request.handler = False, _RESUME
    elif debuggee.is_running() and not outcome.error and "target" in outcome.result:
        # gdb can return to the prompt just before a stop, as it does at an exec.
        request.handler, request.needs_prompt = _AWAIT_STOP, False
        with lock:
            queue.insert(0, request)
    else:
        outcome.deliver(request)


def _await_stop(*, snapshot: bool = False, **_: Any) -> Json:
    return stops.current(snapshot)


_AWAIT_STOP = Handler(_await_stop, Place.POSTED, Needs.STILL, Blocked.WAIT)


@interrupts.shielded
def before_prompt() -> None:
    keyboard.before_prompt()
    _give_up_typing()
    observer.before_prompt()
    wake()


def _give_up_typing() -> None:
    """The keys were read, or dropped by a Ctrl-C, and did not start the command."""
    global typed
    request, typed = typed, None
    if request:
        message = f"gdb's prompt did not accept {request.method}."
        request.fail(DriverError("busy", message, "Press Enter in the pane, then try again."))


def _run(request: Request) -> Outcome:
    global active, active_since
    with lock:
        outer = active, active_since, journal.author
        active, active_since, journal.author = request, time.monotonic(), request.author
    session.last_activity = time.time()
    try:
        return attempt(request, lambda: _step(request))
    finally:
        with lock:
            active, active_since, journal.author = outer


def _step(request: Request) -> Any:
    """Runs a handler, or one turn of a long read. Returns None if it has more to do."""
    if request.aborted == "cancelled" and not request.answered:
        raise request.abort_error()
    if request.needs_prompt and request.handler is not _RESUME:
        control_lock.require_writable(request.client, request.method)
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
        request.progress(**progress)
    return None


def _conclude(request: Request, outcome: Outcome) -> None:
    if outcome.needs_prompt:
        request.needs_prompt = True
        request.interrupt_on_abort()
        with lock:
            queue.insert(0, request)
    elif outcome.result is None and not outcome.error:
        with lock:
            queue.append(request)
    else:
        outcome.deliver(request)
