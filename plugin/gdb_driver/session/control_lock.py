"""Who is connected, and who may act."""

from __future__ import annotations

from ..base.errors import DriverError, Json, compact
from ..wire import events
from ..wire.client import Client
from ..wire.handler import immediate
from ..wire.request import Request
from . import registry_file

TERMINAL: Json = {"kind": "terminal", "name": "terminal"}

holder: Json | None = None
_named: list[Client] = []


def clients() -> list[Json]:
    """A client may have several connections, and is listed once."""
    authors = {(client.author["kind"], client.author["name"]): client.author for client in _named}
    return list(authors.values())


def require_writable(client: Client | None, method: str) -> None:
    if client and client.read_only:
        raise DriverError(
            "read_only",
            f"This {method} would change the program or the debugger, and the client is read-only.",
            "Inspect instead, or ask the person to do it.",
        )


def require_control(author: Json) -> None:
    if holder and holder != author:
        raise DriverError(
            "controlled",
            f"{holder['name']} ({holder['kind']}) has taken control of this session.",
            "Reads still work. Act again once control is released.",
            holder=holder,
        )


def hand_to(author: Json | None) -> None:
    global holder
    if holder != author:
        holder = author
        registry_file.update(holder=author)
        events.publish("control", **compact(holder=author))


def leave(client: Client) -> None:
    if client in _named:
        before = clients()
        _named.remove(client)
        _announce(before)


@immediate("hello")
def hello(*, request: Request, author: Json, read_only: bool = False) -> Json:
    client = request.client
    assert client
    before = clients()
    client.author = {"kind": author["kind"], "name": author["name"]}
    client.read_only = client.read_only or read_only
    if client not in _named:
        _named.append(client)
    _announce(before)
    return {}


@immediate("takeControl")
def take_control(*, request: Request, force: bool = False) -> Json:
    _require_precedence(request.author, force)
    hand_to(request.author)
    return {"holder": request.author}


@immediate("releaseControl")
def release_control(*, request: Request, force: bool = False) -> Json:
    _require_precedence(request.author, force)
    hand_to(None)
    return {}


def _require_precedence(author: Json, force: bool) -> None:
    """A person can always override the holder, a script on request, and an agent never."""
    if author["kind"] == "agent" or (author["kind"] == "script" and not force):
        require_control(author)


def _announce(before: list[Json]) -> None:
    if clients() != before:
        events.publish("clients", clients=clients())
