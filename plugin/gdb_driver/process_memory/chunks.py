"""Walks glibc's heaps from chunk to chunk, and its lists of free chunks, checking each step."""

from __future__ import annotations

import bisect
import struct
from typing import Iterator

from ..base.slices import Pace, Work
from ..inspection import memory
from ..inspection.strings import PAGE
from ..protocol import HeapChunkBin
from . import arenas
from .address_space import AddressSpace
from .arenas import Arena, word

HEADER = 16
_PREVIOUS_IN_USE, _MAPPED, _OTHER_ARENA = 1, 2, 4
_SMALLEST, _FIRST_LARGE_BIN = 32, 63
_CACHE_BINS = 64
# A thread's cache is itself a chunk, of counts and then lists. The counts grew in glibc 2.30.
_CACHE_LAYOUTS = {0x290: "<64H64Q", 0x250: "<64B64Q"}
_FREED_TWICE = "It is in the lists of free chunks twice, so it was freed twice."
_BLOCK = 1 << 18
_MOST_CHUNKS = 5_000_000
_MOST_MAPPED_PAGES = 1 << 16


class Chunk:
    __slots__ = ("arena", "bin", "header", "problem", "size")

    def __init__(self, header: int, size: int, arena: int | None) -> None:
        self.header = header
        self.size = size
        self.arena = arena
        self.bin: HeapChunkBin | None = None
        self.problem: str | None = None

    @property
    def address(self) -> int:
        return self.header + HEADER

    def blame(self, problem: str) -> None:
        self.problem = self.problem or problem


class Survey:
    def __init__(self, found: list[Arena]) -> None:
        self.chunks: list[Chunk] = []
        self.warnings: list[str] = []
        self._arenas = found
        self._by_header: dict[int, Chunk] = {}
        # Where no walk got to, so that a link to there can be judged only by what it finds.
        self._unwalked: list[range] = []
        self._pace = Pace("Walking the heap")

    def run(self) -> Work[None]:
        for index, arena in enumerate(self._arenas):
            if arena.is_scattered:
                self.warnings.append(
                    "The main heap is in pieces, since `brk` failed, and is left out."
                )
                self._unwalked.append(range(2**63))
            for heap in arena.heaps:
                yield from self._walk(heap, arena, index)
        yield from self._read_caches()
        for arena in self._arenas:
            for index, first in enumerate(arena.fast_bins):
                yield from self._follow_single(first, _SMALLEST + 16 * index, "fast")
            yield from self._follow_bins(arena)
        yield from self._find_mapped()

    def _walk(self, heap: range, arena: Arena, index: int) -> Work[None]:
        at, data, data_start, previous = heap.start, b"", 0, None
        while at + HEADER <= heap.stop:
            if at + HEADER > data_start + len(data):
                data, data_start = (
                    memory.read_pieces(at, min(at + _BLOCK, heap.stop))[0][2] or b"",
                    at,
                )
                yield from self._pace.tick(len(self.chunks))
                if len(data) < HEADER or len(self.chunks) > _MOST_CHUNKS:
                    reason = "it cannot be read" if len(data) < HEADER else "there are too many"
                    return self._give_up(range(at, heap.stop), reason)
            before, field = struct.unpack_from("<QQ", data, at - data_start)
            chunk = Chunk(at, field & -8, index)
            if _is_fence(chunk, heap, arena):
                self._check_previous(previous, chunk, before, field)
                if arena.top in heap:
                    self._give_up(range(at, heap.stop), "something else has moved the break")
                return None
            self.chunks.append(chunk)
            self._by_header[at] = chunk
            if fault := _size_fault(chunk, field, heap, arena):
                blamed = (
                    f" The chunk before it, {previous.address:#x}, may have overflowed."
                    if previous
                    else ""
                )
                chunk.size, chunk.problem = 0, f"Its size is {field:#x}, {fault}.{blamed}"
                if at != arena.top:
                    self._give_up(range(at, heap.stop), "the chunk there is corrupt")
                return None
            self._check_previous(previous, chunk, before, field)
            if at == arena.top:
                chunk.bin = "top"
            at, previous = at + chunk.size, chunk
        return None

    def _give_up(self, rest: range, reason: str) -> None:
        self._unwalked.append(rest)
        self.warnings.append(f"The chunks past {rest.start + HEADER:#x} are left out: {reason}.")

    def _check_previous(
        self, previous: Chunk | None, chunk: Chunk, before: int, field: int
    ) -> None:
        if previous is None or field & _PREVIOUS_IN_USE:
            return
        if before == previous.size:
            # Its list says which kind it is, unless it is in none.
            previous.bin = "unsorted"
        else:
            chunk.blame(
                f"It says that the chunk before it, {previous.address:#x}, is free and has "
                f"{before:#x} bytes, but that has {previous.size:#x}. That one may have overflowed."
            )

    def _read_caches(self) -> Work[None]:
        candidates = [each for each in self.chunks if each.size in _CACHE_LAYOUTS and not each.bin]
        for chunk in candidates:
            layout = _CACHE_LAYOUTS[chunk.size]
            data = memory.try_read(chunk.address, chunk.address + struct.calcsize(layout))
            fields = struct.unpack(layout, data) if data else ()
            lists = [
                (count, first, _SMALLEST + 16 * index)
                for index, (count, first) in enumerate(zip(fields, fields[_CACHE_BINS:]))
                if count or first
            ]
            fits = [
                count > 0 and self._linked(first - HEADER, size) for count, first, size in lists
            ]
            # The main thread's is known by its place, so damage to it can be told.
            if all(fits) or chunk is self.chunks[0]:
                for (count, first, size), is_sound in zip(lists, fits):
                    if is_sound:
                        yield from self._follow_single(first - HEADER, size, "tcache", count)
                    else:
                        chunk.blame(
                            f"This is the cache of freed chunks, and its list for size {size:#x} "
                            f"leads to {first:#x}. A chunk may have been written to once freed."
                        )
            yield from self._pace.tick(len(self.chunks))
        if self.chunks and self.chunks[0].size not in _CACHE_LAYOUTS:
            self.warnings.append(
                "Found no cache like those of glibc 2.26 to 2.41, so cached chunks count as used."
            )

    def _linked(self, header: int, size: int | None) -> Chunk | None:
        """The chunk that a link leads to, if it is one, and of the size that its list is for."""
        chunk = self._by_header.get(header)
        if chunk is None and header % 16 == 0 and any(header in each for each in self._unwalked):
            chunk = Chunk(header, (word(header + 8) or 0) & -8, None)
            self._by_header[header] = chunk
        return chunk if chunk and (chunk.problem or size in (None, chunk.size)) else None

    def _follow_single(
        self, first: int, size: int, kind: HeapChunkBin, count: int | None = None
    ) -> Work[None]:
        chunk, length = self._linked(first, size), 0
        while chunk:
            if chunk.bin:
                return chunk.blame(_FREED_TWICE)
            chunk.bin, length = kind, length + 1
            stored = word(chunk.address) or 0
            # Since glibc 2.32 a link is mixed with its own address.
            links = [stored ^ chunk.address >> 12, stored]
            if 0 in links and length >= (count or 0):
                return None
            following = (self._linked(each - HEADER * (kind == "tcache"), size) for each in links)
            last, chunk = chunk, next(filter(None, following), None)
            if chunk is None:
                self._blame_link(last.header, stored)
            yield from self._pace.tick(len(self.chunks))
        return None

    def _follow_bins(self, arena: Arena) -> Work[None]:
        for index in range(arenas.BINS - 1):
            kind = "unsorted" if index == 0 else "small" if index < _FIRST_LARGE_BIN else "large"
            head = before = arena.first_bin + 16 * index
            at, seen = word(head + HEADER) or 0, set()
            while at != head:
                chunk = self._linked(at, None)
                if chunk is None or at in seen:
                    self._blame_link(before, at)
                    break
                seen.add(at)
                if chunk.bin in ("tcache", "fast"):
                    chunk.blame(_FREED_TWICE)
                elif (back := word(at + HEADER + 8) or 0) != before:
                    self._blame_link(at, back)
                chunk.bin = kind
                before, at = at, word(at + HEADER) or 0
                yield from self._pace.tick(len(self.chunks))

    def _blame_link(self, header: int, link: int) -> None:
        if chunk := self._by_header.get(header):
            chunk.blame(
                f"It is free, and its link is {link:#x}, which leads to no free chunk. "
                "It may have been written to after it was freed."
            )
            if chunk.bin in ("tcache", "fast"):
                self.warnings.append(
                    f"The chunks in the list after {chunk.address:#x} count as used."
                )
        else:
            self.warnings.append(f"A list of free chunks leads to {link:#x}, which is no chunk.")

    def _find_mapped(self) -> Work[None]:
        """A large block has a mapping of its own, which no list names and the kernel may merge."""
        space, left = AddressSpace(), _MOST_MAPPED_PAGES
        if space.is_partial:
            self.warnings.append(
                "This target has no memory map, so blocks with their own mapping are left out."
            )
        for region in _anonymous(space, self._arenas):
            at = region.start
            while at < region.stop and left:
                before, field = struct.unpack(
                    "<QQ", memory.try_read(at, at + HEADER) or bytes(HEADER)
                )
                size = field - _MAPPED
                if before == 0 and size % PAGE == 0 and 0 < size <= region.stop - at:
                    self.chunks.append(Chunk(at, size, None))
                    at += size
                else:
                    at, left = at + PAGE, left - 1
                yield from self._pace.tick(len(self.chunks))
        if not left:
            self.warnings.append("Not all mappings were searched for large blocks.")


def _is_fence(chunk: Chunk, heap: range, arena: Arena) -> bool:
    """Headers with no room after them close a heap that cannot grow."""
    if arena.top in heap:
        return chunk.size == HEADER and word(chunk.address + 8) == HEADER | _PREVIOUS_IN_USE
    return chunk.size <= HEADER and chunk.header + 2 * HEADER >= heap.stop


def _size_fault(chunk: Chunk, field: int, heap: range, arena: Arena) -> str | None:
    end = chunk.header + chunk.size
    if chunk.header == arena.top:
        return (
            None
            if end == heap.stop
            else f"but {heap.stop - chunk.header:#x} bytes are left of the heap"
        )
    if end > (arena.top if arena.top in heap else heap.stop):
        return "which runs past the end of the heap"
    if chunk.size < _SMALLEST or chunk.size % 16:
        return "which no chunk can have"
    if field & _MAPPED or (field & _OTHER_ARENA and chunk.arena == 0):
        return "whose flags are for another kind of chunk"
    return None


def _anonymous(space: AddressSpace, found: list[Arena]) -> Iterator[range]:
    heaps = sorted(heap.start for each in found for heap in each.heaps)
    for region in space.regions:
        has_heap = bisect.bisect(heaps, region.start) != bisect.bisect(heaps, region.end)
        if region.name == "mapped" and region.permissions.startswith("rw") and not has_heap:
            yield range(region.start, region.end)
