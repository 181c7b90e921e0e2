"""What a binary's file holds at each address: bytes, text, pointers and imports."""

from __future__ import annotations

import functools
import struct
from typing import Iterator, NamedTuple

from ..base.patterns import pattern
from .elf import Elf, Section, Symbol

_RELA, _REL, _RELR, _DYNAMIC_SYMBOLS = 4, 9, 19, 11
# PROGBITS, and the arrays of constructors and destructors.
_PROGRAM_DATA = (1, 14, 15, 16)
_UNWINDING = (".eh_frame", ".gcc_except_table")
# By machine: RELATIVE and IRELATIVE, whose addend is an address; and COPY, which is no pointer.
_RELATIVE = {62: (8, 37), 183: (1027, 1032)}
_COPY = {62: 5, 183: 1024}
_TEXT_BYTES = bytes([0x9, 0xA, 0xD, 0x1B, *range(0x20, 0x7F), *range(0x80, 0xF5)])
_NOT_TEXT = pattern(rb"[\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f\xf5-\xff]")
_LONGEST_TEXT = 1 << 16


class Relocations(NamedTuple):
    # Both by the address of the word that the loader fills in.
    pointers: dict[int, int]
    names: dict[int, str]


class Contents:
    """Addresses are those in the file."""

    def __init__(self, elf: Elf) -> None:
        self.elf = elf
        # Thread-local zeros take no room, and so overlap what follows them.
        self.sections = [each for each in elf.sections if each.is_loaded and each.name != ".tbss"]
        self.data = [
            each
            for each in self.sections
            if each.kind in _PROGRAM_DATA and not (each.is_code or each.name.startswith(_UNWINDING))
        ]
        self.extent = range(
            min((each.address for each in self.sections), default=0),
            max((each.end for each in self.sections), default=0),
        )
        self._bytes: dict[Section, bytes] = {}

    def of(self, section: Section) -> bytes:
        if section not in self._bytes:
            self._bytes[section] = self.elf.contents(section)
        return self._bytes[section]

    def section_at(self, address: int) -> Section | None:
        return next((each for each in self.sections if each.address <= address < each.end), None)

    def read(self, address: int, size: int) -> bytes:
        """Fewer bytes where the section ends."""
        section = self.section_at(address)
        start = address - section.address if section else 0
        return self.of(section)[start : start + size] if section else b""

    def number(self, address: int, size: int, signed: bool = False) -> int | None:
        data = self.read(address, size)
        order = "little" if self.elf.order == "<" else "big"
        return int.from_bytes(data, order, signed=signed) if len(data) == size else None

    def pointer(self, address: int) -> int | None:
        if address in self.relocations.pointers or self.elf.is_relocatable:
            return self.relocations.pointers.get(address)
        value = self.number(address, self.elf.word_size)
        return value if value and value in self.extent else None

    def pointers_into(self, targets: range) -> Iterator[tuple[int, int]]:
        """Each word of data that points there, and its value."""
        if self.elf.is_relocatable:
            yield from (each for each in self.relocations.pointers.items() if each[1] in targets)
            return
        size, is_little = self.elf.word_size, self.elf.order == "<"
        # `find` looks for all but the lowest byte, or two.
        low = 1 if len(targets) < 4096 else 2
        for upper in range(targets.start >> 8 * low, (targets[-1] >> 8 * low) + 1):
            needle = upper.to_bytes(size - low, "little" if is_little else "big")
            for section in self.data:
                data, at = self.of(section), -1
                while (at := data.find(needle, at + 1)) >= 0:
                    address = section.address + at - low * is_little
                    if address % size == 0 and (value := self.pointer(address) or 0) in targets:
                        yield address, value

    def is_slot(self, address: int) -> bool:
        """Whether it is in the global offset table, by way of which code reaches other things."""
        section = self.section_at(address)
        return section is not None and section.name.startswith(".got")

    def text_at(self, address: int) -> str | None:
        """The C string that starts there."""
        section = self.section_at(address)
        if section not in self.data or address in self.relocations.pointers:
            return None
        return leading_text(self.read(address, 4096))

    def text_around(self, address: int) -> range | None:
        """The extent of the C string that holds an address."""
        section = self.section_at(address)
        if section is None or section not in self.data:
            return None
        data, at = self.of(section), address - section.address
        before = data[max(0, at - _LONGEST_TEXT) : at]
        end = _NOT_TEXT.search(data, at, at + _LONGEST_TEXT)
        if end is None or end[0] != b"\0" or end.start() == at:
            return None
        return range(
            address - len(before) + len(before.rstrip(_TEXT_BYTES)), section.address + end.start()
        )

    @functools.cached_property
    def dynamic_symbols(self) -> list[Symbol]:
        table = next((each for each in self.sections if each.kind == _DYNAMIC_SYMBOLS), None)
        return self.elf.symbol_table(table) if table else []

    @functools.cached_property
    def relocations(self) -> Relocations:
        found, symbols, machine = Relocations({}, {}), self.dynamic_symbols, self.elf.machine
        for at, kind, index, addend in self._relocation_entries():
            if kind in _RELATIVE.get(machine, ()):
                found.pointers[at] = addend
            elif 0 < index < len(symbols) and kind != _COPY.get(machine):
                found.names[at] = symbols[index].name
                if symbols[index].address:
                    found.pointers[at] = symbols[index].address + addend
        for section in self.sections:
            for at in self._packed(section) if section.kind == _RELR else ():
                found.pointers[at] = self.number(at, self.elf.word_size) or 0
        return found

    def _relocation_entries(self) -> Iterator[tuple[int, int, int, int]]:
        word, shift = ("Qq", 32) if self.elf.word_size == 8 else ("Ii", 8)
        for section in self.sections:
            if section.kind in (_RELA, _REL):
                fields = word[0] * 2 + word[1] * (section.kind == _RELA)
                for at, info, *addend in self._records(section, fields):
                    yield at, info & (1 << shift) - 1, info >> shift, sum(addend)

    def _packed(self, section: Section) -> Iterator[int]:
        """An even entry is an address, and an odd one a bitmap of the words that follow."""
        size, at = self.elf.word_size, 0
        for (entry,) in self._records(section, "Q" if size == 8 else "I"):
            if entry & 1:
                yield from (at + bit * size for bit in range(8 * size - 1) if entry >> bit & 2)
                at += (8 * size - 1) * size
            else:
                yield entry
                at = entry + size

    def dynamic_tags(self) -> dict[int, int]:
        section = self.elf.section(".dynamic")
        records = (
            self._records(section, "QQ" if self.elf.word_size == 8 else "II") if section else ()
        )
        return {record[0]: record[1] for record in records}

    def _records(self, section: Section, fields: str) -> Iterator[tuple[int, ...]]:
        layout, data = struct.Struct(self.elf.order + fields), self.elf.contents(section)
        return layout.iter_unpack(data[: len(data) - len(data) % layout.size])


def leading_text(data: bytes, shortest: int = 1) -> str | None:
    """The UTF-8 that the bytes begin with, if a NUL or their end ends it."""
    end = _NOT_TEXT.search(data)
    if end and end[0] != b"\0":
        return None
    try:
        text = data[: end.start()].decode() if end else data.decode(errors="ignore")
    except UnicodeDecodeError:
        return None
    return text if len(text) >= shortest else None
