"""Methods about the session itself."""

from __future__ import annotations

import os
from typing import Any

import gdb

from ..base import threads
from ..base.errors import Json, compact
from ..server import scheduler, supervisor
from ..session import control_lock, registry_file
from ..session.state import session
from ..tracking import observer, stops
from ..wire import events, schema
from ..wire.handler import Blocked, Needs, handlers, immediate, read
from ..wire.request import Request

PROTOCOL = 1


@immediate("ping")
def ping() -> Json:
    return {"ready": session.state != "starting", "protocol": PROTOCOL}


@immediate("methods")
def methods() -> Json:
    served = (name for name in schema.METHODS if name in handlers)
    return {"methods": [{"name": name, **schema.METHODS[name]} for name in served]}


@immediate("cancel")
def cancel(*, request: Request, id: Any) -> Json:
    return {
        "cancelled": supervisor.cancel(lambda each: each.client is request.client and each.id == id)
    }


@immediate("subscribe")
def subscribe(*, request: Request, since: int | None = None, snapshot: bool = False) -> Json:
    assert request.client
    return {"seq": events.subscribe(request.client, since, snapshot)}


@read("state", Needs.STILL, Blocked.ANSWER)
def state(*, snapshot: bool = False) -> Json:
    can_read = threads.on_gdb_thread() and session.state == "idle"
    return {**_stop(snapshot and can_read), **_state()}


@read("info", Needs.STILL, Blocked.ANSWER)
def info() -> Json:
    stop, active = _stop(False), scheduler.active
    acting = (
        active.author
        if active and active.at_prompt
        else stop["target"] == "running" and stops.author
    )
    return compact(
        **_state(),
        **observer.facts,
        target=stop["target"],
        exitCode=stop.get("exitCode"),
        signal=stop.get("signal"),
        debuggerPid=os.getpid(),
        version=gdb.VERSION,
        lastActivity=registry_file.timestamp(session.last_activity),
        lastError=session.last_error,
        holder=control_lock.holder,
        acting=acting or None,
        clients=control_lock.clients(),
    )


def _stop(snapshot: bool) -> Json:
    return (
        compact(target="running", author=stops.author) if stops.resumed else stops.current(snapshot)
    )


def _state() -> Json:
    # A long read keeps gdb busy too, but is not worth an event.
    busy = session.state == "idle" and not threads.on_gdb_thread()
    return compact(state="executing" if busy else session.state, question=session.question)
