"""The value that a view shows, and the frame in which its expressions mean something."""

from __future__ import annotations

from typing import ContextManager, TypeVar

import gdb

from ..base.errors import DriverError
from ..base.slices import Work
from ..inspection import scope
from ..inspection.expressions import evaluate_pure
from ..inspection.node import Node, referent

Result = TypeVar("Result")

_MOST_FRAMES = 500


class Subject:
    def __init__(
        self, expression: str, within: str | None, frame: int | None, thread: int | None
    ) -> None:
        self.expression = expression
        self.thread = thread
        self.frame = frame
        if within is not None:
            with self.scope():
                self.frame = _level_of(within, frame)
        with self.scope():
            self.value = referent(evaluate_pure(expression))[0]
            if self.value.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
                self.value.fetch_lazy()  # Fails here, and plainly, if it is optimized out.

    def scope(self) -> ContextManager[None]:
        return scope.selected(self.frame, self.thread)

    def node(self) -> Node:
        return Node(self.expression, self.value, self.expression)

    def run(self, work: Work[Result]) -> Work[Result]:
        """Selects the frame for each slice of the work, and gives the person's back in between."""
        while True:
            with self.scope():
                try:
                    progress = next(work)
                except StopIteration as finished:
                    return finished.value
            yield progress

    def refusal(self, problem: str, hint: str) -> DriverError:
        return DriverError("invalid_params", f"`{self.expression}` {problem}.", hint)


def number(name: str, expression: str | None, least: int = 0, most: int = 2**48) -> int | None:
    """A size that is given as an expression."""
    if expression is None:
        return None
    value, plain = referent(evaluate_pure(expression))
    if plain.code not in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_ENUM):
        raise DriverError(
            "invalid_params",
            f"The {name} `{expression}` is of type `{value.type}`, and not an integer.",
            "Give a number, or an expression for one.",
        )
    if not least <= int(value) <= most:
        raise DriverError(
            "invalid_params",
            f"The {name} `{expression}` is {int(value)}, but must be from {least} to {most}.",
            "It may not have been set yet.",
        )
    return int(value)


def _level_of(function: str, otherwise: int | None) -> int | None:
    frame = scope.current_frame()
    for _ in range(_MOST_FRAMES):
        if frame is None:
            break
        if frame.name() == function:
            return frame.level()
        frame = scope.older(frame)
    return otherwise
