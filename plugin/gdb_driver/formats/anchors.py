"""Finds a line again after its file has been edited, by digests of it and of its neighbours."""

from __future__ import annotations

import array
import bisect
import difflib
import functools
import heapq
import io
import os
import zlib
from typing import Iterable, Iterator, NamedTuple

from ..base import paths

_AROUND = 8
# Each digest is one character, so that a run of lines is found as a substring.
_DIGESTS = 0xD000
_BEYOND_FILE = chr(_DIGESTS)
# A line such as `}` is everywhere, and only the nearest of them are weighed.
_MOST_CANDIDATES = 500


class Source(NamedTuple):
    """The numbers of the lines that are not blank, and their digests between two margins."""

    numbers: array.array[int]
    digests: str

    def anchor_at(self, line: int) -> str | None:
        """Of that line or, if it is blank, of the next that is not."""
        index = bisect.bisect_left(self.numbers, line)
        return self._window(index).encode("utf-16-be").hex() if index < len(self.numbers) else None

    def find(self, anchor: str, near: int) -> int | None:
        """The line with the same text and the most of its neighbours; if edited, with most."""
        wanted = bytes.fromhex(anchor).decode("utf-16-be")
        start = bisect.bisect_left(self.numbers, near)
        whole = (
            self.digests.find(wanted, start),
            self.digests.rfind(wanted, 0, start + 2 * _AROUND),
        )
        nearest = min((at for at in whole if at >= 0), key=lambda at: abs(at - start), default=None)
        index = self._most_alike(wanted, start) if nearest is None else nearest
        return None if index is None else self.numbers[index]

    def _most_alike(self, wanted: str, start: int) -> int | None:
        def nearest(indexes: Iterable[int]) -> list[int]:
            return heapq.nsmallest(_MOST_CANDIDATES, indexes, key=lambda at: abs(at - start))

        same = nearest(self._having(wanted, 0))
        edited = nearest(set(self._having(wanted, -1)).intersection(self._having(wanted, 1)))
        likeness = {at: _likeness(wanted, self._window(at)) for at in {*same, *edited}}
        # A lone `}` or `break;` with none of its neighbours is some other line.
        likely = (at for at, score in likeness.items() if score >= 2 or same == [at])
        return max(
            likely, key=lambda at: (likeness[at] + 4 * (at in same), -abs(at - start)), default=None
        )

    def _having(self, wanted: str, offset: int) -> Iterator[int]:
        """The lines whose neighbour at that offset is as wanted."""
        first = _AROUND + offset
        at = first - 1
        while (at := self.digests.find(wanted[first], at + 1, first + len(self.numbers))) >= 0:
            yield at - first

    def _window(self, index: int) -> str:
        return self.digests[index : index + 2 * _AROUND + 1]


def of_lines(lines: Iterable[bytes], start: int = 1) -> Source:
    numbers, digests = array.array("I"), io.StringIO()
    for number, line in enumerate(lines, start):
        if text := line.translate(None, b" \t\r\n\f\v"):
            numbers.append(number)
            digests.write(chr(zlib.crc32(text) % _DIGESTS))
    margin = _BEYOND_FILE * _AROUND
    return Source(numbers, margin + digests.getvalue() + margin)


def of_file(path: str) -> Source | None:
    try:
        return _read(path, os.stat(paths.on_disk(path)).st_mtime_ns)
    except OSError:
        return None


@functools.lru_cache(maxsize=16)
def _read(path: str, _version: int) -> Source:
    # As text, so that a lone CR ends a line, as it does for the compiler.
    with open(paths.on_disk(path), encoding="latin-1") as file:
        return of_lines(line.encode("latin-1") for line in file)


def _likeness(wanted: str, here: str) -> int:
    sides = (slice(0, _AROUND), slice(_AROUND + 1, None))
    matchers = (difflib.SequenceMatcher(None, wanted[each], here[each]) for each in sides)
    return sum(block.size for each in matchers for block in each.get_matching_blocks())
