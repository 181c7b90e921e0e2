"""Methods about the session itself: its state, its clients, control and the journal."""

from __future__ import annotations

import os
from typing import Any

import gdb

from ..base import threads
from ..base.clock import timestamp
from ..protocol import (
    Author,
    CancelResult,
    DebuggerStatus,
    Done,
    JournalResult,
    MethodsResult,
    MethodsResultMethodsItem,
    PingResult,
    SessionState,
    StateResult,
    Stop,
    SubscribeResult,
    TakeControlResult,
)
from ..server.scheduler import scheduler
from ..server.supervisor import supervisor
from ..session.control_lock import control_lock
from ..session.journal import journal
from ..session.state import session
from ..tracking.observer import observer
from ..tracking.stops import stops
from ..wire import schema
from ..wire.events import events
from ..wire.handler import Blocked, Needs, handlers, immediate, read
from ..wire.request import Request

PROTOCOL = 1


@immediate("ping")
def ping() -> PingResult:
    return {"ready": session.state != "starting", "protocol": PROTOCOL}


@immediate("hello")
def hello(*, request: Request, author: Author, read_only: bool = False) -> Done:
    assert request.client
    control_lock.join(request.client, author, read_only)
    return {}


@immediate("takeControl")
def take_control(*, request: Request, force: bool = False) -> TakeControlResult:
    control_lock.require_precedence(request.author, force)
    control_lock.hand_to(request.author)
    return {"holder": request.author}


@immediate("releaseControl")
def release_control(*, request: Request, force: bool = False) -> Done:
    control_lock.require_precedence(request.author, force)
    control_lock.hand_to(None)
    return {}


@immediate("journal")
def journal_page(*, start: int, count: int) -> JournalResult:
    return journal.page(start, count)


@immediate("methods")
def methods() -> MethodsResult:
    served = (name for name in schema.METHODS if handlers.find(name))
    return {
        "methods": [MethodsResultMethodsItem(name=name, **schema.METHODS[name]) for name in served]
    }


@immediate("cancel")
def cancel(*, request: Request, id: Any) -> CancelResult:
    return {
        "cancelled": supervisor.cancel(lambda each: each.client is request.client and each.id == id)
    }


@immediate("subscribe")
def subscribe(
    *, request: Request, since: int | None = None, snapshot: bool = False
) -> SubscribeResult:
    assert request.client
    return {"seq": events.subscribe(request.client, since, snapshot)}


@read("state", Needs.STILL, Blocked.ANSWER)
def state(*, snapshot: bool = False) -> StateResult:
    can_read = threads.on_gdb_thread() and session.state == "idle"
    return StateResult(**_stop(snapshot and can_read), state=_state(), question=session.question)


@read("info", Needs.STILL, Blocked.ANSWER)
def info() -> DebuggerStatus:
    stop, active, facts = _stop(False), scheduler.active, observer.facts
    acting = (
        active.author
        if active and active.at_prompt
        else stop["target"] == "running" and stops.author
    )
    return DebuggerStatus(
        state=_state(),
        question=session.question,
        programPid=facts.pid,
        program=facts.program,
        connection=facts.connection,
        recording=facts.recording,
        target=stop["target"],
        exitCode=stop.get("exitCode"),
        signal=stop.get("signal"),
        debuggerPid=os.getpid(),
        version=gdb.VERSION,
        lastActivity=timestamp(session.last_activity),
        lastError=session.last_error,
        holder=control_lock.holder,
        acting=acting or None,
        clients=control_lock.clients(),
    )


def _stop(snapshot: bool) -> Stop:
    return Stop(target="running", author=stops.author) if stops.resumed else stops.current(snapshot)


def _state() -> SessionState:
    # A long read keeps gdb busy too, but is not worth an event.
    busy = session.state == "idle" and not threads.on_gdb_thread()
    return "executing" if busy else session.state
