"""Reading memory, and its map."""

from __future__ import annotations

import re

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..gdbapi import debuggee, listings
from ..protocol import MemoryMapResult, ReadMemoryResult, ReadMemoryResultChunksItem, Region
from ..symbols import images
from ..wire.handler import Needs, read
from . import scope
from .expressions import evaluate_address
from .strings import PAGE

_MAPPING = pattern(
    r"^\s*(0x\w+) +(0x\w+) +0x\w+ +(0x\w+)(?: +([r-][w-][x-][ps]))? *(.*?) *$", re.MULTILINE
)
_SECTION = pattern(r"(0x\w+)->(0x\w+) at (0x\w+): (\S+) (ALLOC.*)")


@read("readMemory", Needs.STILL)
def read_memory(
    address: str, length: int, frame: int | None = None, thread: int | None = None
) -> ReadMemoryResult:
    with scope.selected(frame, thread):
        start = evaluate_address(address)
        end = min(start + length, 2**64)
        pieces = read_pieces(start, end)
    chunks = [
        ReadMemoryResultChunksItem(
            address=hex(first), length=last - first, hex=data.hex() if data else None
        )
        for first, last, data in pieces
    ]
    return {"address": hex(start), "chunks": chunks}


def try_read(start: int, end: int) -> bytearray | None:
    try:
        return bytearray(gdb.selected_inferior().read_memory(start, end - start))
    except gdb.MemoryError:
        return None


def read_pieces(start: int, end: int) -> list[tuple[int, int, bytearray | None]]:
    """Readable and unreadable runs. A process is readable by pages, and a file by sections."""
    if (whole := try_read(start, end)) is not None:
        return [(start, end, whole)]
    edges = set(range(start - start % PAGE, end, PAGE))
    if not gdb.selected_inferior().pid:
        for image in images.loaded():
            edges.update(edge for each in image.sections for edge in (each.start, each.end))
    cuts = [start, *sorted(edge for edge in edges if start < edge < end), end]
    pieces: list[tuple[int, int, bytearray | None]] = []
    for first, last in zip(cuts, cuts[1:]):
        data = try_read(first, last)
        if pieces and (pieces[-1][2] is None) == (data is None):
            first, _, earlier = pieces.pop()
            data = earlier + data if earlier and data else None
        pieces.append((first, last, data))
    return pieces


@read("memoryMap", Needs.STILL)
def memory_map() -> MemoryMapResult:
    inferior = gdb.selected_inferior()
    if not inferior.pid:
        return {"regions": _sections("Exec file:", debuggee.program())}
    regions = _mappings()
    if inferior.connection is not None and inferior.connection.type == "core":
        # A core lists the mapped files in one place, and the memory that it holds in another.
        by_start = {region["start"]: region for region in regions}
        for segment in _sections("Core file:", None):
            segment.update(by_start.get(segment["start"], segment))
            by_start[segment["start"]] = segment
        regions = sorted(by_start.values(), key=lambda region: int(region["start"], 16))
    if not regions:
        raise DriverError("unsupported", "This target has no memory map.", remedy="list_sections")
    return {"regions": regions}


def _mappings() -> list[Region]:
    # A process whose main thread has exited shows its map only through the others.
    thread = debuggee.selected_thread() if debuggee.local_pid() else None
    try:
        listing = listings.of(f"info proc mappings {thread.ptid[1] if thread else ''}")
    except gdb.error as error:
        log.swallowed(error)
        return []
    return [
        Region(
            start=hex(int(start, 16)),
            end=hex(int(end, 16)),
            permissions=permissions or None,
            offset=hex(int(offset, 16)),
            path=path or None,
        )
        for start, end, offset, permissions, path in _MAPPING.findall(listing)
    ]


def _sections(heading: str, path: str | None) -> list[Region]:
    listing = listings.of("maint info sections").partition(heading)[2]
    return [
        Region(
            start=hex(int(start, 16)),
            end=hex(int(end, 16)),
            permissions="r" + "w-"["READONLY" in flags] + "-x"["CODE" in flags],
            path=path,
            section=path and name,
        )
        for start, end, _offset, name, flags in _SECTION.findall(listing)
    ]
