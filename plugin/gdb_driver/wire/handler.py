"""How a handler is registered, and where it runs.

A handler takes its method's parameters as keyword arguments in snake_case, already validated
against methods.json and with defaults filled in. It gets the `request` too if it names one, and
`timeout` only if it names it. It returns the result, or raises `DriverError` or `gdb.error`.
"""

from __future__ import annotations

import enum
from typing import Any, Callable, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Place(enum.Enum):
    SOCKET = "on the socket thread, at once; it must not call gdb"
    POSTED = "on gdb's thread, between commands, unseen"
    PROMPT = "on gdb's thread, as a foreground command at the person's prompt"


class Needs(enum.Enum):
    """Checked before the handler runs; a request that the state forbids fails, naming it."""

    NOTHING = "also while the program runs, when a failing `gdb.execute` would crash gdb 13"
    STILL = "the program is not running, and may not exist"
    PAUSED = "a live process or a core, not running"


class Blocked(enum.Enum):
    """What becomes of a request while gdb stays busy or the program keeps running."""

    FAIL = "it fails, naming the state"
    WAIT = "it waits, until its timeout"
    INSIST = "it interrupts whatever is in its way"
    ANSWER = "its handler is called on the socket thread, to answer from what is known"


class Handler(NamedTuple):
    function: Callable[..., Any]
    place: Place
    needs: Needs
    blocked: Blocked = Blocked.FAIL


class NeedsPrompt(Exception):
    """Raised by a read that turns out to have side effects.

    The handler is called again as an action, with `request.at_prompt` true, unless its client is
    read-only or someone else holds control.
    """


class Handlers:
    """Most are registered only when one of them is first wanted, which speeds the start."""

    def __init__(self) -> None:
        self.registered: dict[str, Handler] = {}
        self.register_rest: Callable[[], None] = lambda: None

    def find(self, name: str) -> Handler | None:
        return self.registered.get(name) or self.all().get(name)

    def all(self) -> dict[str, Handler]:
        self.register_rest()
        self.register_rest = lambda: None
        return self.registered


handlers = Handlers()


def _register(
    name: str, place: Place, needs: Needs, blocked: Blocked
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        handlers.registered[name] = Handler(function, place, needs, blocked)
        return function

    return register


def immediate(name: str) -> Callable[[Function], Function]:
    return _register(name, Place.SOCKET, Needs.NOTHING, Blocked.FAIL)


def read(
    name: str, needs: Needs = Needs.PAUSED, blocked: Blocked = Blocked.FAIL
) -> Callable[[Function], Function]:
    """A read must leave the person's frame, thread, settings and value history as they were.

    A long one is a generator: it yields a dict of progress (`message`, `done`, `total`) every few
    tens of milliseconds and returns its result. The person and other clients get their turn at
    each yield, and a cancel or a timeout ends it there.
    """
    return _register(name, Place.POSTED, needs, blocked)


def action(
    name: str, needs: Needs = Needs.STILL, blocked: Blocked = Blocked.FAIL
) -> Callable[[Function], Function]:
    """An action does its work through `console.run`, which echoes and journals it.

    With `Needs.NOTHING` it is posted instead while the program runs, and must then use only
    gdb's Python API and `console.echo`; `request.at_prompt` tells which. If that will not do, it
    raises `NeedsPrompt`, and the program is paused for it and then resumed.
    """
    return _register(name, Place.PROMPT, needs, blocked)
