"""`heap`: a page of the survey of the heap, which holds until the program's memory changes."""

from __future__ import annotations

import gdb

from ..base.errors import DriverError
from ..base.slices import Work
from ..inspection import scope
from ..inspection.expressions import evaluate_address
from ..protocol import ChunkState, HeapChunk, HeapResult, HeapResultUsed
from . import address_space, arenas
from .chunks import HEADER, Chunk, Survey

_PLAIN_SIZE = 8


class _Listing:
    def __init__(self, survey: Survey) -> None:
        self.warnings = survey.warnings
        self.chunks: dict[str | None, list[Chunk]] = {
            None: survey.chunks,
            "used": [],
            "free": [],
            "corrupt": [],
        }
        for chunk in survey.chunks:
            self.chunks[_state_of(chunk)].append(chunk)
        self.used, self.free = (
            HeapResultUsed(
                chunks=len(self.chunks[state]), bytes=sum(each.size for each in self.chunks[state])
            )
            for state in ("used", "free")
        )


# By process. None stands for one that is under way.
_listings: dict[tuple[int, int], _Listing | None] = {}
for _registry in (
    gdb.events.cont,
    gdb.events.inferior_call,
    gdb.events.memory_changed,
    gdb.events.exited,
    gdb.events.new_objfile,
):
    _registry.connect(lambda _event: _listings.clear())


def page(start: int, count: int, state: str | None, holding: str | None) -> Work[HeapResult]:
    with scope.selected():
        address = None if holding is None else evaluate_address(holding)
    listing = yield from _listing()
    chunks = listing.chunks[state]
    if address is not None:
        chunks = [
            each
            for each in chunks
            if 0 <= address - each.header - _PLAIN_SIZE < max(each.size, HEADER)
        ]
    return HeapResult(
        chunks=[_describe(each) for each in chunks[start : start + count]],
        more=start + count < len(chunks),
        total=len(chunks),
        used=listing.used,
        free=listing.free,
        corrupt=next(map(_describe, listing.chunks["corrupt"]), None),
        warnings=listing.warnings,
    )


def free_blocks() -> Work[list[range]]:
    """In order. The corrupt among them too, as a write after `free` makes one so."""
    chunks = (yield from _listing()).chunks[None]
    blocks = (range(each.address, each.header + each.size) for each in chunks if each.bin)
    return sorted(blocks, key=lambda block: block.start)


def _listing() -> Work[_Listing]:
    inferior = gdb.selected_inferior()
    key = inferior.num, inferior.pid
    if listing := _listings.setdefault(key, None):
        return listing
    found = arenas.find()
    survey = Survey(found)
    if not found:
        survey.warnings.append(
            "glibc's malloc has no heap yet. The program may not have used it, or may use another."
        )
    for progress in survey.run():
        yield progress
        if key not in _listings:
            raise DriverError(
                "cancelled", "The program moved on while its heap was read.", "Ask again."
            )
    listing = _listings[key] = _Listing(survey)
    return listing


def _state_of(chunk: Chunk) -> ChunkState:
    return "corrupt" if chunk.problem else "free" if chunk.bin else "used"


def _describe(chunk: Chunk) -> HeapChunk:
    state = _state_of(chunk)
    return HeapChunk(
        address=hex(chunk.address),
        size=chunk.size,
        state=state,
        bin=chunk.bin,
        arena=chunk.arena,
        problem=chunk.problem,
        preview=address_space.preview(chunk.address, chunk.size - _PLAIN_SIZE)
        if state == "used"
        else None,
    )
