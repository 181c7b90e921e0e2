"""Just enough of ELF to list symbols, which gdb offers only as unpaged text without sizes."""

from __future__ import annotations

import os
import struct
from typing import Iterator, NamedTuple

from ..base import paths

FUNCTION_KINDS = (2, 10)  # STT_FUNC and STT_GNU_IFUNC
DATA_KINDS = (1, 6)  # STT_OBJECT and STT_TLS
UNTYPED = 0

_SYMBOL_TABLES = (2, 11)  # SHT_SYMTAB and SHT_DYNSYM
_NO_BITS = 8
_WRITABLE, _ALLOCATED, _EXECUTABLE = 0x1, 0x2, 0x4
_EXTENDED_INDEX = 0xFFFF
_SHARED_OBJECT = 3  # Position-independent executables are too.
_ARM = 40
_X86 = (3, 62)


class ElfError(Exception):
    pass


class Section(NamedTuple):
    name: str
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int

    @property
    def is_code(self) -> bool:
        return bool(self.flags & _EXECUTABLE)

    @property
    def is_loaded(self) -> bool:
        return bool(self.flags & _ALLOCATED)

    @property
    def is_writable(self) -> bool:
        return bool(self.flags & _WRITABLE)

    @property
    def is_stored(self) -> bool:
        return self.kind != _NO_BITS

    @property
    def end(self) -> int:
        return self.address + self.size


class Symbol(NamedTuple):
    name: str
    address: int
    size: int
    kind: int
    is_global: bool


class Elf:
    """Reads on demand instead of mapping, since a rebuild would turn a mapping into a SIGBUS."""

    def __init__(self, path: str) -> None:
        self.path = path
        header = self._read(0, 64)
        if header[:4] != b"\x7fELF":
            raise ElfError("it is not an ELF file")
        self.word_size = 8 if header[4] == 2 else 4
        self.order = "<" if header[5] == 1 else ">"
        word = "Q" if self.word_size == 8 else "I"
        fields = struct.unpack_from(f"{self.order}HHI3{word}I6H", header, 16)
        self.is_relocatable = fields[0] == _SHARED_OBJECT
        self.machine = fields[1]
        self.entry = fields[3]
        self._program_headers = fields[4], *fields[8:10]
        self.sections = self._sections(f"{self.order}II4{word}II2{word}", fields[5], *fields[11:])

    @property
    def is_x86(self) -> bool:
        return self.machine in _X86

    def section(self, name: str) -> Section | None:
        return next((section for section in self.sections if section.name == name), None)

    def contents(self, section: Section) -> bytes:
        return b"" if section.kind == _NO_BITS else self._read(section.offset, section.size)

    def segment_flags(self) -> dict[int, int]:
        """The permissions of a segment of each type."""
        offset, size, count = self._program_headers
        data = self._read(offset, size * count)
        layout = self.order + ("II" if self.word_size == 8 else "I20xI")
        return dict(struct.unpack_from(layout, data, index * size) for index in range(count))

    def symbol_table(self, table: Section) -> list[Symbol]:
        """Every entry, by its index. One that is imported has the address 0."""
        names = self.contents(self.sections[table.link])
        return [
            Symbol(_string_at(names, name), address if index else 0, size, info & 0xF, info > 0xF)
            for name, info, index, address, size in self._entries(table)
        ]

    def build_id(self) -> str | None:
        section = self.section(".note.gnu.build-id")
        note = self.contents(section) if section else b""
        if len(note) < 16:
            return None
        return note[16 : 16 + struct.unpack_from(self.order + "I", note, 4)[0]].hex()

    def symbols(self, kinds: tuple[int, ...]) -> Iterator[Symbol]:
        """The defined symbols of those kinds, from the full table and the dynamic one."""
        for table in self.sections:
            if table.kind not in _SYMBOL_TABLES or table.link >= len(self.sections):
                continue
            names = self.contents(self.sections[table.link])
            for name, info, index, address, size in self._entries(table):
                if index and name and info & 0xF in kinds:
                    if self.machine == _ARM and info & 0xF in FUNCTION_KINDS:
                        address &= ~1  # The low bit marks Thumb code.
                    yield Symbol(_string_at(names, name), address, size, info & 0xF, info > 0xF)

    def _entries(self, table: Section) -> Iterator[tuple[int, int, int, int, int]]:
        layout = struct.Struct(self.order + ("IBxHQQ" if self.word_size == 8 else "IIIBxH"))
        data = self.contents(table)
        entries = layout.iter_unpack(data[: len(data) - len(data) % layout.size])
        if self.word_size == 8:
            return entries
        return ((name, info, index, address, size) for name, address, size, info, index in entries)

    def _sections(self, layout: str, offset: int, count: int, names_index: int) -> list[Section]:
        if not offset:
            raise ElfError("it has no section headers")
        size = struct.calcsize(layout)
        # With very many sections, the first header holds the numbers that no longer fit.
        first = struct.unpack(layout, self._read(offset, size))
        headers = list(struct.iter_unpack(layout, self._read(offset, (count or first[5]) * size)))
        names_index = first[6] if names_index == _EXTENDED_INDEX else names_index
        if names_index >= len(headers):
            raise ElfError("its section headers are damaged")
        names = self._read(*headers[names_index][4:6])
        return [Section(_string_at(names, header[0]), *header[1:7]) for header in headers]

    def _read(self, offset: int, size: int) -> bytes:
        try:
            with open(paths.on_disk(self.path), "rb") as file:
                if offset + size > os.fstat(file.fileno()).st_size:
                    raise ElfError("it is cut short")
                file.seek(offset)
                return file.read(size)
        except OSError as error:
            raise ElfError(error.strerror) from None


def _string_at(table: bytes, offset: int) -> str:
    return table[offset : table.find(b"\0", offset)].decode("utf-8", "backslashreplace")
