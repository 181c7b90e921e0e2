"""Which addresses are in blocks that have gone back to glibc's malloc."""

from __future__ import annotations

import bisect

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.slices import Work
from ..gdbapi import debuggee

# The heap is walked at each stop while a graph is open.
_MOST_HEAP_BYTES = 16 << 20


class FreedBlocks:
    def __init__(self) -> None:
        self._blocks: list[range] = []
        self._starts: list[int] = []
        self.is_too_large = False

    def find(self) -> Work[None]:
        """It finds none in a heap that is not glibc's, or that cannot be read."""
        from ..process_memory import arenas, heap_listing

        size = 0
        with log.ignoring(DriverError, gdb.error):
            found = arenas.find() if debuggee.is_paused() else []
            size = sum(len(heap) for arena in found for heap in arena.heaps)
        self.is_too_large = size > _MOST_HEAP_BYTES
        if size and not self.is_too_large:
            self._blocks = yield from heap_listing.free_blocks()
            self._starts = [block.start for block in self._blocks]

    def holds(self, address: int) -> bool:
        index = bisect.bisect_right(self._starts, address)
        return index > 0 and address in self._blocks[index - 1]
