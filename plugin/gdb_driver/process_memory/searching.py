"""Finds text, bytes or a pointer in every readable region."""

from __future__ import annotations

import re
from typing import Iterator

from ..base.errors import DriverError
from ..base.slices import Pace, Work
from ..inspection import memory, scope
from ..inspection.expressions import evaluate_address
from ..protocol import MemoryMatch, SearchMemoryResult
from . import address_space
from .address_space import AddressSpace, Region

_BLOCK = 1 << 18
# A larger one is a reservation, such as a sanitizer's shadow, which would take hours.
_LARGEST_REGION = 4 << 30
_KERNELS_OWN = ("vvar", "vvar_vclock", "vsyscall")


def search(pattern: str, kind: str, part: str, start: int, count: int) -> Work[SearchMemoryResult]:
    space = AddressSpace()
    pieces = _pieces(pattern, kind, space)
    needle = re.compile(
        b"".join(b"." if each is None else re.escape(bytes([each])) for each in pieces), re.DOTALL
    )
    regions, warnings = _regions(space, part)
    pace = Pace("Searching memory", sum(each.end - each.start for each in regions))
    matches: list[MemoryMatch] = []
    done = seen = 0
    for index, region in enumerate(regions):
        following = regions[index + 1 : index + 2]
        # A match may run on into the next block, and into the next region if that adjoins.
        limit = following[0].end if following and following[0].start == region.end else region.end
        for first in range(region.start, region.end, _BLOCK):
            last = min(first + _BLOCK, region.end)
            for address in _find(needle, first, last, min(last + len(pieces) - 1, limit)):
                if len(matches) == count:
                    return {"matches": matches, "more": True, "warnings": warnings}
                if seen >= start:
                    matches.append(_describe(address, region, kind))
                seen += 1
                yield from pace.tick(done)
            done += last - first
            yield from pace.tick(done)
    return {"matches": matches, "more": False, "warnings": warnings}


def _pieces(pattern: str, kind: str, space: AddressSpace) -> list[int | None]:
    if kind == "text":
        return list(pattern.encode(errors="replace"))
    if kind == "pointer":
        with scope.selected():
            value = evaluate_address(pattern) % 256**space.word_size
        return list(value.to_bytes(space.word_size, space.order))
    if not re.fullmatch(r"\s*(?:(?:[0-9a-fA-F]{2}|\?\?)\s*)+", pattern) or not pattern.strip(
        "? \t"
    ):
        raise DriverError(
            "invalid_params",
            f"{pattern!r} is not a run of bytes.",
            "Give pairs of hex digits in the order of memory, such as `de ad ?? ef`.",
        )
    return [None if each == "??" else int(each, 16) for each in re.findall(r"\S\S", pattern)]


def _regions(space: AddressSpace, part: str) -> tuple[list[Region], list[str]]:
    named = [each for each in space.regions if part.lower() in each.name.lower()]
    if not named:
        names = ", ".join(dict.fromkeys(each.name for each in space.regions))
        raise DriverError(
            "not_found", f"No region's name contains {part!r}.", f"There are: {names}."
        )
    readable = [each for each in named if "r" in each.permissions and each.name not in _KERNELS_OWN]
    warnings = [
        f"Left out {each.start:#x}-{each.end:#x}, which is over {_LARGEST_REGION >> 30} GiB."
        for each in readable
        if each.end - each.start > _LARGEST_REGION
    ]
    if space.is_partial:
        warnings.append(
            "This target has no memory map, so only its files, heap and stack are searched."
        )
    return [each for each in readable if each.end - each.start <= _LARGEST_REGION], warnings


def _find(needle: re.Pattern[bytes], first: int, last: int, limit: int) -> Iterator[int]:
    """Those that start before `last`, overlapping ones too."""
    for start, _, data in memory.read_pieces(first, limit):
        at = 0
        while data and (match := needle.search(data, at)) and start + match.start() < last:
            yield start + match.start()
            at = match.start() + 1


def _describe(address: int, region: Region, kind: str) -> MemoryMatch:
    return MemoryMatch(
        address=hex(address),
        region=region.name,
        symbol=address_space.symbol_at(address),
        preview=address_space.preview(address)
        if kind == "text"
        else address_space.read(address, 16).hex(" "),
    )
