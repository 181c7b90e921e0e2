"""Long work, cut into slices so that the person and other clients get their turn."""

from __future__ import annotations

import time
from typing import Generator, Iterator, TypeVar

from ..protocol import Progress

Result = TypeVar("Result")
Work = Generator["Progress", None, Result]

_SLICE_SECONDS = 0.04


class Pace:
    """`yield from pace.tick(done)` in a loop reports progress whenever a slice is used up."""

    def __init__(self, message: str, total: int | None = None) -> None:
        self._message = message
        self._total = total
        self._deadline = time.monotonic() + _SLICE_SECONDS

    def tick(self, done: int) -> Iterator[Progress]:
        if time.monotonic() >= self._deadline:
            yield Progress(message=self._message, done=done, total=self._total)
            self._deadline = time.monotonic() + _SLICE_SECONDS


def finish(work: Work[Result]) -> Result:
    """Does all of the work at once, for a caller that cannot yield."""
    while True:
        try:
            next(work)
        except StopIteration as finished:
            return finished.value
