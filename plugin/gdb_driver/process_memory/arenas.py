"""Finds glibc's arenas by their shape, since a libc as it is shipped has no symbol for them.

An arena ends with its lists of free chunks. The last list is never used, so it points to itself.
"""

from __future__ import annotations

import os
import re
import struct
from typing import Iterator, NamedTuple

import gdb

from ..base.errors import DriverError
from ..inspection import memory
from ..inspection.strings import PAGE
from ..symbols import images

BINS = 127
# In a 64-bit `malloc_state`, from its member `top`: what comes before that has changed with time.
_BINS, _NEXT, _SYSTEM_MEMORY, _END = 16, 2064, 2088, 2104
_LAST_BIN = _BINS + 16 * (BINS - 1)
_LONGEST_HEAD, _FAST_BINS = 96, 10
_SCATTERED = 0x2
# The heaps of the other arenas are aligned to their greatest size.
_HEAP_ALIGNMENT = 64 << 20
_MOST_ARENAS = _MOST_HEAPS = 4096
_LIBC = r"libc[.-]"


class Arena(NamedTuple):
    top: int
    # Each from its first chunk's header to its end, oldest first.
    heaps: list[range]
    fast_bins: list[int]
    # Where a chunk's header would be, if the head of the first list were that chunk's links.
    first_bin: int
    is_scattered: bool = False


def word(address: int) -> int | None:
    data = memory.try_read(address, address + 8) if 0 <= address < 2**64 - 8 else None
    return int.from_bytes(data, "little") if data else None


def find() -> list[Arena]:
    """The main one first. There are none until something has been allocated."""
    if gdb.lookup_type("char").pointer().sizeof != 8:
        raise DriverError(
            "unsupported",
            "Only the heap of a 64-bit program can be read.",
            "Search its memory instead.",
        )
    loaded = images.loaded()
    libcs = [each for each in loaded if re.match(_LIBC, os.path.basename(each.path))]
    for image in libcs or loaded[:1]:
        for at_top in _candidates(image):
            if ring := _ring(at_top):
                return [
                    _arena(each, each + at_top - ring[0], index == 0)
                    for index, each in enumerate(ring)
                ]
    return []


def _candidates(image: images.Image) -> Iterator[int]:
    for section in image.sections:
        start = section.start + 7 & -8
        data = (
            memory.try_read(start, section.end & -8)
            if section.name == ".data" and section.end - start > _END
            else None
        )
        words = struct.unpack(f"<{len(data) // 8}Q", data) if data else ()
        for index in range(len(words) - 1):
            at = start + 8 * index
            if words[index] == words[index + 1] == at - 16:
                yield at - _LAST_BIN


def _ring(at_top: int) -> list[int]:
    """Each arena names the next, and the last names the first."""
    ring, at = [], at_top
    while len(ring) < _MOST_ARENAS and (following := word(at + _NEXT)):
        if 0 < at_top - following <= _LONGEST_HEAD:
            return [following, *ring] if word(at_top + _SYSTEM_MEMORY) else []
        ring.append(following)
        # How far in `top` lies is not yet known, but the last list shows it.
        tops = range(following + 8, following + _LONGEST_HEAD + 1, 8)
        found = [
            each
            for each in tops
            if word(each + _LAST_BIN) == word(each + _LAST_BIN + 8) == each + _LAST_BIN - 16
        ]
        if not found or following in ring[:-1]:
            break
        at = found[-1]
    return []


def _arena(address: int, at_top: int, is_main: bool) -> Arena:
    top = word(at_top) or 0
    fast = range(at_top - 8 * _FAST_BINS, at_top, 8) if at_top - address > 8 * _FAST_BINS else ()
    is_scattered = is_main and bool((word(address) or 0) >> 32 & _SCATTERED)
    if is_main:
        heaps = [] if is_scattered else [_main_heap(top, word(at_top + _SYSTEM_MEMORY) or 0)]
    else:
        heaps = _mapped_heaps(address, at_top + _END, top)
    return Arena(top, heaps, [word(each) or 0 for each in fast], at_top + _BINS - 16, is_scattered)


def _main_heap(top: int, size: int) -> range:
    end = top + ((word(top + 8) or 0) & -8)
    if end % PAGE or not top < end <= top + size or word(end - 8) is None or word(end) is not None:
        # The size of the top chunk may be what was overwritten.
        limit, found = top + size, top + PAGE & -PAGE
        while found < limit and word(found) is not None:
            found += PAGE
        if found < limit or end % PAGE or not top < end <= limit:
            end = found
    return range(end - size + 15 & -16, end)


def _mapped_heaps(arena: int, arena_end: int, top: int) -> list[range]:
    """Each begins with its arena, the heap before it and its size. The first holds the arena."""
    heaps: list[range] = []
    heap, header = top & -_HEAP_ALIGNMENT, arena % _HEAP_ALIGNMENT
    while heap and word(heap) == arena and len(heaps) < _MOST_HEAPS:
        first = arena_end if heap + header == arena else heap + header
        heaps.append(range(first + 15 & -16, heap + min(word(heap + 16) or 0, _HEAP_ALIGNMENT)))
        heap = word(heap + 8) or 0
    return heaps[::-1]
