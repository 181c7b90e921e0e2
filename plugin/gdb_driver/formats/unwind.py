"""The entries of `.eh_frame`, which stripping leaves in place. Each gives a function's bounds."""

from __future__ import annotations

import struct
from typing import Iterator, NamedTuple

from ..base import log
from .elf import Elf

# A pointer's encoding gives its form in the low four bits, and what it is relative to above them.
_FIXED_FORMS = {0x2: "H", 0x3: "I", 0x4: "Q", 0xA: "h", 0xB: "i", 0xC: "q"}
_NATIVE, _ULEB, _SLEB = 0x0, 0x1, 0x9
_PC_RELATIVE = 0x10
_LONG_ENTRY = 0xFFFFFFFF


class Reader:
    def __init__(self, elf: Elf, data: bytes) -> None:
        self.elf = elf
        self.data = data
        self.position = 0

    def fixed(self, code: str) -> int:
        layout = self.elf.order + code
        (number,) = struct.unpack_from(layout, self.data, self.position)
        self.position += struct.calcsize(layout)
        return number

    def leb(self, signed: bool = False) -> int:
        number = shift = 0
        while True:
            byte = self.fixed("B")
            number |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return number - (1 << shift) if signed and byte & 0x40 else number

    def encoded(self, encoding: int) -> int:
        form = encoding & 0xF
        if form == _NATIVE:
            return self.fixed("Q" if self.elf.word_size == 8 else "I")
        if form in (_ULEB, _SLEB):
            return self.leb(signed=form == _SLEB)
        return self.fixed(_FIXED_FORMS[form])

    def string(self) -> bytes:
        start, self.position = self.position, self.data.index(b"\0", self.position) + 1
        return self.data[start : self.position - 1]


class Common(NamedTuple):
    """What several functions' entries share."""

    encoding: int
    code_alignment: int
    data_alignment: int
    has_data: bool
    is_signal_frame: bool
    # Where the instructions that each entry starts with lie in the section.
    instructions: tuple[int, int]


class Entry(NamedTuple):
    start: int
    size: int
    common: Common
    # Where the rest of it lies in the section.
    rest: tuple[int, int]


def function_bounds(elf: Elf) -> Iterator[tuple[int, int]]:
    """Each function's address and size."""
    return ((entry.start, entry.size) for entry in entries(elf, section_reader(elf)))


def section_reader(elf: Elf) -> Reader:
    section = elf.section(".eh_frame")
    return Reader(elf, elf.contents(section) if section else b"")


def entries(elf: Elf, reader: Reader) -> Iterator[Entry]:
    """A damaged one costs only itself."""
    section = elf.section(".eh_frame")
    commons: dict[int, Common] = {}
    while section and reader.position + 12 <= len(reader.data):
        entry = reader.position
        length = reader.fixed("I")
        if length == _LONG_ENTRY:
            length = reader.fixed("Q")
        body = reader.position
        with log.ignoring(struct.error, KeyError, ValueError):
            distance_to_common = reader.fixed("I")
            if length and distance_to_common == 0:
                commons[entry] = _read_common(reader, body + length)
            elif length:
                common = commons[body - distance_to_common]
                base = section.address + reader.position if common.encoding & _PC_RELATIVE else 0
                start, size = (
                    base + reader.encoded(common.encoding),
                    reader.encoded(common.encoding),
                )
                yield Entry(start, size, common, (reader.position, body + length))
        reader.position = body + length


def _read_common(reader: Reader, end: int) -> Common:
    version, augmentation = reader.fixed("B"), reader.string().decode("latin-1")
    code_alignment, data_alignment = reader.leb(), reader.leb(signed=True)
    if version == 1:  # The return address's register.
        reader.fixed("B")
    else:
        reader.leb()
    has_data = augmentation.startswith("z")
    first = reader.leb() + reader.position if has_data else reader.position
    encoding = _NATIVE
    for letter in augmentation[1:] if has_data else "":
        if letter == "R":
            encoding = reader.fixed("B")
        elif letter == "P":
            reader.encoded(reader.fixed("B"))
        elif letter == "L":
            reader.fixed("B")
    is_signal_frame = "S" in augmentation
    return Common(encoding, code_alignment, data_alignment, has_data, is_signal_frame, (first, end))
