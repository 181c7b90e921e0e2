"""The moments of a run that can be reached again, and what the user changed at each."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Tuple

from ..native.marks import Mark
from ..protocol import Stop

if TYPE_CHECKING:
    from ..native.checkpoint import Checkpoint

# A function's entry, and the address of its frame.
CallId = Tuple[int, int]


class Edit(NamedTuple):
    """What the user did to the paused program, by an assignment or a call."""

    memory: list[tuple[int, bytes]]
    registers: dict[int, int]
    floats: bytes | None = None
    heap_end: int | None = None


class Pause(NamedTuple):
    """One address can be several stops, each a number of inlined functions deep."""

    stop: Stop
    depth: int


class Point:
    """The first moment after the point before at which the program's state is as in `mark`."""

    def __init__(self, mark: Mark, pid: int) -> None:
        self.mark = mark
        # The id that the process had on its way here.
        self.pid = pid
        # The signal that it got here, if that is what stopped it.
        self.signal = 0
        # It is known to be the thread's first arrival at that place in that frame.
        self.is_first = False
        # So nearly that, as after a step, that a looser match will do.
        self.is_near = False
        # Bounds for a re-run on its way here, lest it run on beyond where the user has been.
        self.seconds = 0.0
        self.writes: int | None = None
        self.edits: list[Edit] = []
        # What was announced here. A passing stop has none, nor has a point of the search's own.
        self.pauses: list[Pause] = []
        self.is_internal = False
        # Calls that are known not to have run since the point before.
        self.waiting: set[CallId] = set()
        self.checkpoint: Checkpoint | None = None
        # How many checkpoints' worth of the run lie between the one before and its own.
        self.reach = 1

    def drop_checkpoint(self) -> None:
        if self.checkpoint:
            self.checkpoint.discard()
            self.checkpoint = None
