"""Finds a line again after its file has been edited, by digests of it and of its neighbours."""

from __future__ import annotations

import difflib
import functools
import os
import zlib

from ..base import paths

_AROUND = 8
_DIGITS = 4
_BEYOND_FILE = "-" * _DIGITS


def of(path: str, line: int) -> str | None:
    """None if that line is blank, or the file cannot be read."""
    numbers, digests = _lines(path)
    if line not in numbers:
        return None
    index = numbers.index(line)
    return "".join(digests[index : index + 2 * _AROUND + 1])


def find(anchor: str, path: str, near: int) -> int | None:
    """The line with the same text and the most of its neighbours; if it was edited, with most."""
    numbers, digests = _lines(path)
    wanted = [anchor[at : at + _DIGITS] for at in range(0, len(anchor), _DIGITS)]
    if len(wanted) != 2 * _AROUND + 1:
        return None

    def likeness(index: int) -> int:
        here = digests[index : index + len(wanted)]
        sides = (slice(0, _AROUND), slice(_AROUND + 1, None))
        matchers = (difflib.SequenceMatcher(None, wanted[each], here[each]) for each in sides)
        return sum(block.size for each in matchers for block in each.get_matching_blocks())

    def has(index: int, *offsets: int) -> bool:
        return all(digests[index + _AROUND + each] == wanted[_AROUND + each] for each in offsets)

    same = [index for index in range(len(numbers)) if has(index, 0)]
    edited = [index for index in range(len(numbers)) if has(index, -1, 1)]
    # A lone `}` or `break;` with none of its neighbours is some other line.
    likely = [i for i in {*same, *edited} if likeness(i) >= 2 or same == [i]]
    best = max(
        likely, key=lambda i: (likeness(i) + 4 * (i in same), -abs(numbers[i] - near)), default=None
    )
    return None if best is None else numbers[best]


def _lines(path: str) -> tuple[list[int], list[str]]:
    try:
        return _read(path, os.stat(paths.on_disk(path)).st_mtime_ns)
    except OSError:
        return [], []


@functools.lru_cache(maxsize=4)
def _read(path: str, _version: int) -> tuple[list[int], list[str]]:
    """The numbers of the lines that are not blank, and their digests between two margins."""
    with open(paths.on_disk(path), "rb") as file:
        texts = [b"".join(line.split()) for line in file.read().splitlines()]
    numbers = [number for number, text in enumerate(texts, 1) if text]
    margin = [_BEYOND_FILE] * _AROUND
    return numbers, margin + [f"{zlib.crc32(text) & 0xFFFF:04x}" for text in texts if text] + margin
