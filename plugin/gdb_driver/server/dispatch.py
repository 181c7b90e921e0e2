"""Takes each line from a client to its handler, or to the queue for gdb's thread."""

from __future__ import annotations

from typing import Any

from ..base import log
from ..base.errors import DriverError
from ..session.control_lock import control_lock, require_writable
from ..wire import framing, schema
from ..wire.client import Client, encode
from ..wire.events import events
from ..wire.handler import Place, handlers
from ..wire.request import Request
from .outcome import attempt
from .scheduler import scheduler
from .supervisor import supervisor

MAX_UNANSWERED = 1024


def receive(client: Client, line: bytes | None) -> None:
    id, method = None, ""
    try:
        message = framing.parse(line)
        id = message.get("id")
        method, params = framing.method_of(message), message.get("params")
        log.write("request", method, id, data=params)
        request = _admit(client, id, method, params)
    except DriverError as error:
        refuse(client, id, error, method)
        return
    request.wants_progress = message.get("progress") is True
    if request.handler.place is Place.SOCKET:
        attempt(request, request.call).deliver(request)
        events.catch_up(client)
    else:
        scheduler.submit(request)


def refuse(client: Client, id: Any, error: DriverError, method: str = "") -> None:
    log.refusal(method, id, error)
    client.send(encode({"id": id, "error": error.to_json()}))


def forget(client: Client) -> None:
    events.unsubscribe(client)
    control_lock.leave(client)
    supervisor.cancel(lambda request: request.client is client)


def _admit(client: Client, id: Any, method: str, params: Any) -> Request:
    handler = handlers.find(method)
    if not handler:
        raise _unknown(method)
    params = schema.validate(method, {} if params is None else params)
    if schema.METHODS[method]["effect"] != "read":
        require_writable(client, method)
    if handler.place is not Place.SOCKET:
        if schema.METHODS[method]["effect"] != "read":
            control_lock.require_control(client.author)
        if client.unanswered >= MAX_UNANSWERED:
            raise DriverError(
                "limit",
                f"{MAX_UNANSWERED} requests of this connection are already waiting.",
                "Read their answers before sending more.",
            )
    return Request(handler, method, params, client.author, client, id)


def _unknown(method: str) -> DriverError:
    import difflib

    method = method[:80]
    close = difflib.get_close_matches(method, list(handlers.all()), n=1)
    hint = (f"Did you mean {close[0]}? " if close else "") + "`methods` lists them all."
    return DriverError("unknown_method", f"There is no method named {method!r}.", hint)
