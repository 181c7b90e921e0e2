"""Each loads its code when it is first asked for."""

from __future__ import annotations

from ..base.slices import Work
from ..inspection import scope
from ..protocol import HeapResult, PointersResult, SearchMemoryResult
from ..wire.handler import Needs, read


@read("heap")
def heap(
    start: int, count: int, state: str | None = None, holding: str | None = None
) -> Work[HeapResult]:
    from . import heap_listing

    return heap_listing.page(start, count, state, holding)


@read("pointers")
def pointers(
    start: int,
    count: int,
    address: str | None = None,
    registers: bool = False,
    frame: int | None = None,
    thread: int | None = None,
) -> PointersResult:
    from . import chains

    with scope.selected(frame, thread):
        return (
            chains.of_registers(start, count)
            if registers
            else chains.of_words(address, start, count)
        )


@read("searchMemory", Needs.STILL)
def search_memory(
    pattern: str, kind: str, start: int, count: int, region: str = ""
) -> Work[SearchMemoryResult]:
    from . import searching

    return searching.search(pattern, kind, region, start, count)
