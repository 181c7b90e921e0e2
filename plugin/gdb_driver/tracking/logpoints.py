"""Breakpoints that report and go on, without ending a `next` that crosses them."""

from __future__ import annotations

import gdb

from ..base.errors import DriverError, text_of
from ..base.patterns import pattern
from ..inspection import expressions, values
from ..prompt.console import console
from ..protocol import LogEvent
from ..wire.events import events
from . import interrupts
from .stops import stops

_FIELD = pattern(r"\{\{|\}\}|\{([^{}]+)\}")

# gdb does not announce these hits.
_counted: set[int] = set()


class Probe(gdb.Breakpoint):
    """gdb allows no condition beside a `stop` method and counts no hits for it, so we do both."""

    def __init__(self, location: str, internal: bool = False) -> None:
        super().__init__(location, internal=internal)
        self.when: str | None = None
        self.hits = 0

    def on_hit(self) -> bool:
        """Returns whether to stop."""
        raise NotImplementedError

    def stop(self) -> bool:
        return bool(interrupts.forwarding(self._count_and_report)())

    def _count_and_report(self) -> bool:
        try:
            if self.when and not expressions.evaluate_pure(self.when):
                # gdb is about to take one from the hits to ignore, but this is no hit.
                if self.ignore_count:
                    self.ignore_count += 1
                return False
        except (gdb.error, DriverError) as error:
            # As gdb does for a condition of its own.
            message = f"Error in testing the condition {self.when}: {text_of(error)}"
            console.say(message)
            stops.warn(message)
            return True
        self.hits += 1
        _counted.add(self.number)
        return not self.ignore_count and self.on_hit()


class Logpoint(Probe):
    def __init__(self, location: str, message: str) -> None:
        super().__init__(location)
        self.message = message

    def on_hit(self) -> bool:
        text = _FIELD.sub(lambda field: show(field[1]) if field[1] else field[0][0], self.message)
        console.say(text)
        events.publish(LogEvent(event="log", breakpoint=self.number, text=text))
        return False


def take_counted() -> set[int]:
    """The numbers of those that were hit since the last call."""
    numbers = set(_counted)
    _counted.clear()
    return numbers


def on_new_process() -> None:
    """As gdb does for its own counts."""
    for each in gdb.breakpoints():
        if isinstance(each, Logpoint):
            each.hits = 0


def show(expression: str) -> str:
    try:
        return values.describe(expression, expressions.evaluate_pure(expression))["value"]
    except (gdb.error, DriverError) as error:
        return f"<error: {text_of(error)}>"
