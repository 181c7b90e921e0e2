"""Function bounds from `.eh_frame`, which stripping leaves in place."""

from __future__ import annotations

import struct
from typing import Iterator

from ..base import log
from .elf import Elf

# A pointer's encoding gives its form in the low four bits, and what it is relative to above them.
_FIXED_FORMS = {0x2: "H", 0x3: "I", 0x4: "Q", 0xA: "h", 0xB: "i", 0xC: "q"}
_NATIVE, _ULEB, _SLEB = 0x0, 0x1, 0x9
_PC_RELATIVE = 0x10
_LONG_ENTRY = 0xFFFFFFFF


class _Reader:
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


def function_bounds(elf: Elf) -> Iterator[tuple[int, int]]:
    """Each function's address and size. A damaged entry costs only itself."""
    section = elf.section(".eh_frame")
    if section is None:
        return
    reader = _Reader(elf, elf.contents(section))
    encodings: dict[int, int] = {}
    while reader.position + 12 <= len(reader.data):
        entry = reader.position
        length = reader.fixed("I")
        if length == _LONG_ENTRY:
            length = reader.fixed("Q")
        body = reader.position
        with log.ignoring(struct.error, KeyError, ValueError):
            distance_to_cie = reader.fixed("I")
            if length and distance_to_cie == 0:
                encodings[entry] = _address_encoding(reader)
            elif length:
                encoding = encodings[body - distance_to_cie]
                base = section.address + reader.position if encoding & _PC_RELATIVE else 0
                yield base + reader.encoded(encoding), reader.encoded(encoding)
        reader.position = body + length


def _address_encoding(reader: _Reader) -> int:
    """Reads a common information entry as far as the encoding of its functions' addresses."""
    version, augmentation = reader.fixed("B"), reader.string().decode("latin-1")
    if not augmentation.startswith("z"):
        return _NATIVE
    reader.leb()  # Code alignment.
    reader.leb()  # Data alignment.
    if version == 1:  # The return address's register.
        reader.fixed("B")
    else:
        reader.leb()
    reader.leb()  # The length of what follows.
    for letter in augmentation[1:]:
        if letter == "R":
            return reader.fixed("B")
        if letter == "P":
            reader.encoded(reader.fixed("B"))
        elif letter == "L":
            reader.fixed("B")
    return _NATIVE
