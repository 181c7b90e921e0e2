"""An executable or a library as its functions and variables, in terms that hold across builds."""

from __future__ import annotations

import bisect
import collections
import functools
import re
import struct
from typing import Hashable, Iterable, Iterator, NamedTuple

from ..formats import x86
from ..formats.elf import FUNCTION_KINDS, Elf, Section

_OBJECT = 1
_ALLOCATED, _THREAD_LOCAL, _RELOCATIONS, _NO_BITS = 0x2, 0x400, 4, 8
_ABSOLUTE, _GLOBAL_DATA, _JUMP_SLOT, _RELATIVE = 1, 6, 7, 8
_TEXT = re.compile(rb"[\t\n\r\x1b -~\x80-\xff]{0,4096}\0")
# What a compiler adds to a name: a number, a version, or Rust's hash of the crate.
_RUST_HASH = re.compile(r"17h[0-9a-f]{16}E.*")
_SUFFIX = re.compile(rf"\.\d+|@.*|{_RUST_HASH.pattern}")
_LEA, _MOVE_CONSTANT = 0x8D, 0xB8
_MAX_LENGTH = 4096
_REFERRED_TO = (".rodata", ".data", ".got", ".plt", ".rela", ".dynstr")


class Key(NamedTuple):
    # The library's name, or nothing for the executable.
    module: str
    name: str
    # Which of that name it is.
    number: int


class Unit(NamedTuple):
    key: Key
    name: str
    address: int
    size: int
    is_code: bool

    @property
    def end(self) -> int:
        return self.address + self.size

    @property
    def is_cold(self) -> bool:
        """A part of another function, which jumps to it and back."""
        return ".cold" in self.key.name


class Build:
    """Addresses are those in the file."""

    def __init__(self, path: str, module: str = "") -> None:
        self.path, self.module = path, module
        self.elf = elf = Elf(path)
        loaded = [s for s in elf.sections if s.flags & _ALLOCATED and not s.flags & _THREAD_LOCAL]
        stored = [each for each in loaded if each.kind != _NO_BITS]
        self.extent = range(min(s.address for s in loaded), max(s.end for s in loaded))
        self.image = bytearray(max(each.end for each in stored))
        for section in stored:
            self.image[section.address : section.end] = elf.contents(section)
        # The words that hold the address of a part of this file, and those of an imported name.
        self.pointers: dict[int, int] = {}
        self.imports: dict[int, tuple[str, int]] = {}
        self._read_relocations()
        if not elf.is_relocatable:
            self._guess_pointers(stored)
        self._index(self._read_units())
        self._index([unit for unit in self._ordered if not self._holds_labels(unit)])
        self._stubs = [each for each in loaded if each.name.startswith(".plt")]
        self._decoded: dict[int, list[x86.Instruction]] = {}
        self.labels = functools.lru_cache(maxsize=None)(self._find_labels)

    def unit_at(self, address: int) -> Unit | None:
        index = bisect.bisect(self._starts, address) - 1
        return self._ordered[index] if index >= 0 and address < self._ordered[index].end else None

    def is_laid_out_like(self, other: Build) -> bool:
        """Equal bytes of a function then have the same meaning in both."""
        constants = [
            [each.elf.contents(s) for s in each.elf.sections if s.name.startswith(_REFERRED_TO)]
            for each in (self, other)
        ]
        return self._ordered == other._ordered and constants[0] == constants[1]

    def rekey(self, keys: dict[Unit, Key]) -> None:
        self._index(unit._replace(key=keys.get(unit, unit.key)) for unit in self._ordered)

    def instructions(self, unit: Unit) -> list[x86.Instruction]:
        if unit.address not in self._decoded:
            found = list(x86.decode(bytes(self.image[unit.address : unit.end]), unit.address))
            is_fixed = not self.elf.is_relocatable
            self._decoded[unit.address] = [*map(self._with_address, found)] if is_fixed else found
        return self._decoded[unit.address]

    def index_of(self, unit: Unit, address: int) -> int:
        """Which of the function's instructions holds the address."""
        return bisect.bisect(self.instructions(unit), (address + 1,)) - 1

    def resolved(self, address: int) -> int:
        """Where a call leads that goes by way of the loader's tables."""
        slot = self._slot_of(address)
        return address if self.unit_at(slot) else self.pointers.get(slot, slot)

    def meaning(self, unit: Unit) -> list[Hashable]:
        """Equal for two builds of the same source: an item for each instruction, or each word."""
        if not unit.is_code:
            return [
                self._name_of(self.pointers[at]) if at in self.pointers else self._word(unit, at)
                for at in range(unit.address, min(unit.end, len(self.image)), 8)
            ]
        code = self.instructions(unit)
        return [
            each.code if each.target is None else (each.shape, self._referent(unit, code, index))
            for index, each in enumerate(code)
        ]

    def outline(self, unit: Unit) -> list[Hashable]:
        """As `meaning`, and equal too if only the layout of data has changed."""
        return [
            self._name_of(each.target) if each.is_call and each.target else each.operation
            for each in self.instructions(unit)
        ]

    def jumps(self, unit: Unit) -> dict[int, int]:
        """For each branch within a function: which of its instructions that leads to."""
        return {
            index: self.index_of(unit, each.target)
            for index, each in enumerate(self.instructions(unit))
            if each.is_branch and each.target and unit.address < each.target < unit.end
        }

    def cases(self, unit: Unit) -> list[int]:
        """The addresses in a function's jump tables."""
        code = self.instructions(unit)
        if not any(each.is_indirect_jump for each in code):
            return []
        starts, found = {each.address for each in code[1:]}, []
        for table in sorted({each.target for each in code if each.target and not each.is_branch}):
            at = table
            while self.pointers.get(at) in starts:
                found.append(self.pointers[at])
                at += 8
            while (to := table + self._offset_at(at)) in starts:
                found.append(to)
                at += 4
        return found

    def _index(self, units: Iterable[Unit]) -> None:
        self._ordered = sorted(units, key=lambda unit: unit.address)
        self._starts = [unit.address for unit in self._ordered]
        self.units = {unit.key: unit for unit in self._ordered}

    def _holds_labels(self, unit: Unit) -> bool:
        """The table of a computed `goto` is part of its function, like that of a `switch`."""
        to = self.pointers.get(unit.address, 0)
        owner = None if unit.is_code else self.unit_at(to)
        return owner is not None and owner.is_code and owner.address != to

    def _find_labels(self, unit: Unit) -> set[int]:
        """Where control may come to a function other than from the instruction before."""
        code = self.instructions(unit)
        cold = self.units.get(unit.key._replace(name=f"{unit.key.name}.cold"))
        branches = [*code, *(self.instructions(cold) if cold else ())]
        return {
            unit.address,
            *self.cases(unit),
            *(each.target for each in branches if each.is_branch and each.target),
            # Exceptions land there.
            *(each.end for each in code if not each.falls_through),
        }

    def _offset_at(self, address: int) -> int:
        return int.from_bytes(self.image[address : address + 4], "little", signed=True)

    def _word(self, unit: Unit, at: int) -> bytes:
        return bytes(self.image[at : min(at + 8, unit.end)])

    def _referent(self, unit: Unit, code: list[x86.Instruction], index: int) -> Hashable:
        each = code[index]
        target = each.target or 0
        if each.is_branch and unit.address < target < unit.end:
            return None
        if each.is_branch or each.is_absolute or self.unit_at(target):
            return self._name_of(target)
        if each.code[each.at - 2] == _LEA:
            is_rust = _RUST_HASH.search(unit.name)
            return self._name_of(target, _length_in(code[index + 1 : index + 2]) if is_rust else 0)
        return self._name_of(target, 8)

    def _name_of(self, address: int, size: int = 0) -> Hashable:
        """`size` is that of a constant with no name, where it is known."""
        address = self._slot_of(address)
        if unit := self.unit_at(address):
            return unit.key if unit.is_code else (unit.key, address - unit.address, unit.size)
        if address in self.imports:
            return self.imports[address]
        if (to := self.pointers.get(address)) is not None and to not in self.pointers:
            # Rust's strings have a length beside their address, and no terminator.
            length = self._offset_at(address + 8)
            return self._name_of(to, length if 0 < length < _MAX_LENGTH else 1)
        if size:
            return bytes(self.image[address : address + size])
        text = _TEXT.match(self.image, max(address, 0))
        return text and bytes(text[0])

    def _slot_of(self, address: int) -> int:
        if not any(each.address <= address < each.end for each in self._stubs):
            return address
        stub = x86.decode(bytes(self.image[address : address + 11]), address)
        return next((each.target for each in stub if each.target), address)

    def _with_address(self, each: x86.Instruction) -> x86.Instruction:
        """In a file with fixed addresses, a number that points into the file is taken for one."""
        for at in range(len(each.code) - 4, 0, -1) if each.target is None else ():
            if (value := int.from_bytes(each.code[at : at + 4], "little")) in self.extent:
                return each._replace(target=value, at=at, is_absolute=True)
        return each

    def _guess_pointers(self, stored: list[Section]) -> None:
        for section in stored:
            if section.name.startswith((".data", ".rodata", ".got")):
                for at in range(section.address + 7 & -8, section.end - 7, 8):
                    (value,) = struct.unpack_from("<Q", self.image, at)
                    if value in self.extent and at not in self.imports:
                        self.pointers[at] = value

    def _read_units(self) -> Iterator[Unit]:
        symbols = {
            each.address: each for each in self.elf.symbols((*FUNCTION_KINDS, _OBJECT)) if each.size
        }
        counts: collections.Counter[str] = collections.Counter()
        for address, symbol in sorted(symbols.items()):
            name = _SUFFIX.sub("", symbol.name)
            key = Key(self.module, name, counts[name])
            counts[name] += 1
            yield Unit(key, symbol.name, address, symbol.size, symbol.kind != _OBJECT)

    def _read_relocations(self) -> None:
        elf = self.elf
        for table in elf.sections:
            if table.kind != _RELOCATIONS or not table.flags & _ALLOCATED:
                continue
            symbols = elf.contents(elf.sections[table.link])
            names = elf.contents(elf.sections[elf.sections[table.link].link])
            for at, kind, index, addend in struct.iter_unpack("<QIIq", elf.contents(table)):
                if kind == _RELATIVE:
                    self.pointers[at] = addend
                elif kind in (_ABSOLUTE, _GLOBAL_DATA, _JUMP_SLOT):
                    start, section, value = struct.unpack_from("<I2xHQ", symbols, 24 * index)
                    name = names[start : names.index(0, start)].decode("latin-1")
                    self.imports[at] = name, addend
                    if section:
                        # A library also reaches its own names through the loader.
                        self.pointers[at] = value + addend


def _length_in(following: list[x86.Instruction]) -> int:
    """The length that Rust passes along with a string's address."""
    if not following or following[0].opcode[0] & 0xF8 != _MOVE_CONSTANT:
        return 0
    length = int.from_bytes(following[0].opcode[1:], "little")
    return length if length < _MAX_LENGTH else 0
