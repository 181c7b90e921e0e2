"""The program's memory as named regions, and what to call an address in it."""

from __future__ import annotations

import bisect
import os
from typing import Literal, NamedTuple

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.slices import finish
from ..formats.contents import leading_text
from ..gdbapi import debuggee, listings
from ..inspection import memory, scope
from ..inspection.strings import PAGE, quote_within
from ..symbols import images, view
from . import arenas

_PREVIEW_BYTES, _PREVIEW_CHARACTERS = 16, 60
_SHORTEST_TEXT = 3
# With no map, the stack is taken to end at the first page that cannot be read, or this far on.
_MOST_STACK = 8 << 20


class Region(NamedTuple):
    start: int
    end: int
    name: str
    permissions: str


class AddressSpace:
    """Good for one request."""

    def __init__(self) -> None:
        self.is_partial = False
        self.word_size = gdb.lookup_type("char").pointer().sizeof
        self.order: Literal["big", "little"] = (
            "big" if "big" in listings.of("show endian") else "little"
        )
        self.regions = sorted(self._regions())
        self._starts = [each.start for each in self.regions]

    def region_at(self, address: int) -> Region | None:
        index = bisect.bisect_right(self._starts, address) - 1
        return self.regions[index] if index >= 0 and address < self.regions[index].end else None

    def word(self, address: int) -> int | None:
        data = read(address, self.word_size)
        return int.from_bytes(data, self.order) if len(data) == self.word_size else None

    def _regions(self) -> list[Region]:
        try:
            mapped = memory.memory_map()["regions"]
        except DriverError:
            self.is_partial = True
            return _known_without_map()
        regions = [
            Region(
                int(each["start"], 16),
                int(each["end"], 16),
                each.get("section") or _name_of(each.get("path")),
                each.get("permissions") or "r",
            )
            for each in mapped
        ]
        if debuggee.connection() != "core":
            return regions
        # A core names neither.
        frame = scope.current_frame()
        landmarks = {each.top: "heap" for each in _arenas()}
        landmarks.update({stack_pointer(frame): "stack"} if frame else {})
        return [
            each._replace(
                name=next(
                    (name for at, name in landmarks.items() if each.start <= at < each.end),
                    each.name,
                )
            )
            for each in regions
        ]


def _name_of(path: str | None) -> str:
    return os.path.basename(path).strip("[]") if path else "mapped"


def _arenas() -> list[arenas.Arena]:
    with log.ignoring(DriverError):
        return arenas.find()
    return []


def _known_without_map() -> list[Region]:
    """qemu has no map to give."""
    regions = []
    for image in images.loaded():
        with log.ignoring(DriverError):
            regions += [
                Region(
                    each.address + image.bias,
                    each.end + image.bias,
                    _name_of(image.path),
                    "r" + "-w"[each.is_writable] + "-x"[each.is_code],
                )
                for each in image.contents.sections
            ]
    regions += [
        Region(heap.start, heap.stop, "heap", "rw-") for each in _arenas() for heap in each.heaps
    ]
    if frame := scope.current_frame():
        start = end = stack_pointer(frame) & -PAGE
        while (
            end - start < _MOST_STACK
            and read(end, 1)
            and not any(each.start <= end + PAGE and end < each.end for each in regions)
        ):
            end += PAGE
        regions.append(Region(start, end, "stack", "rw-"))
    return regions


def stack_pointer(frame: gdb.Frame) -> int:
    return int(frame.read_register("sp"))


def read(address: int, size: int) -> bytes:
    """As much as can be read from there."""
    data = (
        memory.read_pieces(address, min(address + size, 2**64))[0][2]
        if 0 <= address < 2**64
        else None
    )
    return bytes(data or b"")


def symbol_at(address: int) -> str | None:
    binary = finish(view.at(address))
    section = binary and binary.image.contents.section_at(address - binary.bias)
    if binary is None or section is None:
        return None
    return binary.label(address) if section.is_code else binary.data_label(address)


def text_at(address: int, most: int = 4 * _PREVIEW_CHARACTERS) -> str | None:
    """Quoted, if it is more likely text than a number."""
    text = leading_text(read(address, min(most, 4 * _PREVIEW_CHARACTERS)), _SHORTEST_TEXT)
    return text and quote_within(text, _PREVIEW_CHARACTERS).shown


def preview(address: int, most: int = PAGE) -> str:
    return text_at(address, most) or read(address, min(most, _PREVIEW_BYTES)).hex(" ")
