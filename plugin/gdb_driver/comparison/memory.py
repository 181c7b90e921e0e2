"""The program's memory at one stop, read a page at a time."""

from __future__ import annotations

import bisect
import functools
from typing import NamedTuple

import gdb

from ..base import log
from ..gdbapi import debuggee

PAGE = 4096
MAX_STRING = 1 << 16
# Under `SCRUBBING`, glibc fills freed memory with this byte and new memory with its complement.
FREED = 0xE9
SCRUBBING = f"glibc.malloc.perturb={FREED}:glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0"


class Region(NamedTuple):
    start: int
    end: int
    writable: bool
    name: str


class Memory:
    def __init__(self) -> None:
        self._inferior = gdb.selected_inferior()
        self._pages: dict[int, bytes | None] = {}
        self.word = self._inferior.architecture().integer_type(8, True).pointer().sizeof
        self.regions = _regions(_read_maps())
        self._starts = [region.start for region in self.regions]

    def read(self, address: int, length: int) -> bytes | None:
        offset = address % PAGE
        if offset + length > PAGE:
            return self._fetch(address, length)
        start = address - offset
        if start not in self._pages:
            self._pages[start] = self._fetch(start, PAGE)
        page = self._pages[start]
        return page and page[offset : offset + length]

    def pointer(self, address: int) -> int:
        """0 where unreadable."""
        return int.from_bytes(self.read(address, self.word) or b"", "little")

    def region(self, address: int) -> Region | None:
        index = bisect.bisect(self._starts, address) - 1
        return self.regions[index] if index >= 0 and address < self.regions[index].end else None

    def string_size(self, address: int) -> int:
        """With its terminator."""
        size = 0
        while size < MAX_STRING:
            piece = self.read(address + size, PAGE - (address + size) % PAGE)
            if not piece or 0 in piece:
                return size + (piece.index(0) + 1 if piece else 0)
            size += len(piece)
        return size

    def allocation_size(self, address: int) -> int:
        """The usable size of the glibc allocation that starts at `address`, else 0.

        A C pointer does not say how many elements it leads to; the allocator's header does.
        """
        word = self.word
        region = self.region(address)
        if address % (2 * word) or not region or region.name not in ("[heap]", ""):
            return 0
        header = self.pointer(address - word)
        size = header & ~7
        if size < 4 * word or size % (2 * word) or address + size - 2 * word > region.end:
            return 0
        is_mapped_alone = header & 2
        if is_mapped_alone:
            return size - 2 * word if address % PAGE == 2 * word and size % PAGE == 0 else 0
        following = self.pointer(address + size - word)
        is_in_use = following & 1 and 4 * word <= following < 1 << 40 and not following & 8
        return size - word if is_in_use else 0

    def _fetch(self, address: int, length: int) -> bytes | None:
        if not PAGE <= address < 1 << 56:
            return None
        try:
            return bytes(self._inferior.read_memory(address, length))
        except gdb.error:
            return None


def _read_maps() -> str:
    pid = debuggee.local_pid()
    try:
        with open(f"/proc/{pid}/maps", errors="replace") as maps:
            return maps.read()
    except OSError as error:
        log.swallowed(error)
        return ""


@functools.lru_cache(maxsize=1)
def _regions(maps: str) -> list[Region]:
    regions = []
    for line in maps.splitlines():
        span, permissions, *rest = line.split(None, 5)
        start, end = (int(edge, 16) for edge in span.split("-"))
        regions.append(Region(start, end, "w" in permissions, rest[3] if len(rest) > 3 else ""))
    return regions
