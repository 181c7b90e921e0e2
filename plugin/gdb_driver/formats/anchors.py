"""Finds a line again after its file has been edited, by digests of it and of its neighbours."""

from __future__ import annotations

import array
import bisect
import functools
import heapq
import io
import itertools
import os
import zlib
from typing import Iterable, Iterator, NamedTuple

from ..base import paths

_BLOCK_BYTES = 1 << 16
_AROUND = 8
_SIDES = (slice(_AROUND), slice(-_AROUND, None))
# Each digest is one character, so that a run of lines is found as a substring.
_DIGESTS = 0xD000
_BEYOND_FILE = chr(_DIGESTS)
# A line such as `}` is everywhere, and only the nearest of them are weighed.
_MOST_CANDIDATES = 500
# How alike the surroundings must be, out of 2. No place at all is better than a wrong one.
_ENOUGH = 0.8
_ENOUGH_IF_ALONE = 0.5
_ENOUGH_IF_EDITED = 1.0
_ENOUGH_EACH_SIDE = 0.25
_FOR_SAME_TEXT = 0.5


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
        def nearest(offset: int) -> list[int]:
            having = self._having(wanted, offset)
            return heapq.nsmallest(_MOST_CANDIDATES, having, key=lambda at: abs(at - start))

        # A line that is everywhere, such as `}`, says little of where we are.
        weights = {each: 1 / (self.digests.count(each) or 1) for each in set(wanted)}

        def sides(at: int) -> list[float]:
            return [_share(wanted[side], self._window(at)[side], weights) for side in _SIDES]

        same = nearest(0)
        likeness, enough = {at: sum(sides(at)) for at in same}, _ENOUGH
        if len(same) == 1:
            # A line that has moved a little has some neighbours on its other side.
            moved = _share(_neighbours(wanted), _neighbours(self._window(same[0])), weights)
            likeness, enough = {same[0]: max(likeness[same[0]], 2 * moved)}, _ENOUGH_IF_ALONE
        scores = {at: each + _FOR_SAME_TEXT for at, each in likeness.items() if each >= enough}
        # What is left of its old surroundings, which a lookalike elsewhere has to beat.
        to_beat = 0.0
        for at in {*nearest(-1), *nearest(1)}.difference(same):
            above, below = sides(at)
            # Where a line has been deleted, a neighbour is in its place.
            is_new = self._window(at)[_AROUND] not in wanted
            if (
                is_new
                and min(above, below) >= _ENOUGH_EACH_SIDE
                and above + below >= _ENOUGH_IF_EDITED
            ):
                scores[at] = above + below
            else:
                to_beat = max(to_beat, above + below)
        best = max(scores, key=lambda at: (scores[at], -abs(at - start)), default=None)
        return best if best is not None and scores[best] >= to_beat else None

    def _having(self, wanted: str, offset: int) -> Iterator[int]:
        """The lines whose neighbour at that offset is as wanted."""
        first = _AROUND + offset
        at = first - 1
        while (at := self.digests.find(wanted[first], at + 1, first + len(self.numbers))) >= 0:
            yield at - first

    def _window(self, index: int) -> str:
        return self.digests[index : index + 2 * _AROUND + 1]


def of_lines(lines: Iterable[bytes], start: int = 1) -> Source:
    return _of_blocks([b"\n".join(line.replace(b"\n", b"") for line in lines)], start)


def _of_blocks(blocks: Iterable[bytes], start: int = 1) -> Source:
    """Blocks of whole lines, since a loop over each line of a huge file is slow."""
    numbers, digests = array.array("I"), io.StringIO()
    for block in blocks:
        texts = block.translate(None, b" \t\r\f\v").split(b"\n")
        numbers.extend(itertools.compress(itertools.count(start), texts))
        digests.write("".join([chr(zlib.crc32(text) % _DIGESTS) for text in texts if text]))
        start += len(texts) - 1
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
        blocks = iter(lambda: file.read(_BLOCK_BYTES) + file.readline(), "")
        return _of_blocks(block.encode("latin-1") for block in blocks)


def _neighbours(window: str) -> str:
    return "".join(window[side] for side in _SIDES)


def _share(then: str, now: str, weights: dict[str, float]) -> float:
    """How much of those lines is still there, from 0 to 1."""
    import difflib

    blocks = difflib.SequenceMatcher(None, then, now).get_matching_blocks()
    kept = "".join(then[block.a : block.a + block.size] for block in blocks)
    return sum(weights[each] for each in kept) / sum(weights[each] for each in then)
