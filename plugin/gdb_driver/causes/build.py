"""An executable as its functions and variables, in terms that hold across builds."""

from __future__ import annotations

import bisect
import collections
import functools
import re
import struct
from typing import Hashable, NamedTuple, Tuple

from ..formats import x86
from ..formats.elf import FUNCTION_KINDS, Elf

_OBJECT = 1
_ALLOCATED, _THREAD_LOCAL, _RELOCATIONS = 0x2, 0x400, 4
_ABSOLUTE, _GLOBAL_DATA, _JUMP_SLOT, _RELATIVE = 1, 6, 7, 8
_TEXT = re.compile(rb"[\t\n\r\x1b -~\x80-\xff]{0,4096}\0")

# A name without the number that a compiler adds, and which of that name it is.
Key = Tuple[str, int]


class Unit(NamedTuple):
    key: Key
    name: str
    address: int
    size: int
    is_code: bool

    @property
    def end(self) -> int:
        return self.address + self.size


class Build:
    """Addresses are those in the file."""

    def __init__(self, path: str) -> None:
        self.elf = elf = Elf(path)
        loaded = [s for s in elf.sections if s.flags & _ALLOCATED and not s.flags & _THREAD_LOCAL]
        # Anything else has addresses in its code that cannot be told from numbers.
        self.is_movable = elf.is_relocatable and elf.is_x86 and elf.word_size == 8
        self.image = bytearray(max(each.end for each in loaded) if self.is_movable else 0)
        self.units: dict[Key, Unit] = {}
        # What the loader fills in: the address of a part of this file, or of an imported name.
        self.pointers: dict[int, int] = {}
        self.imports: dict[int, tuple[str, int]] = {}
        if self.is_movable:
            for section in loaded:
                data = elf.contents(section)
                self.image[section.address : section.address + len(data)] = data
            self._read_units()
            self._read_relocations()
        self._ordered = sorted(self.units.values(), key=lambda unit: unit.address)
        self._starts = [unit.address for unit in self._ordered]
        self._stubs = [each for each in loaded if each.name.startswith(".plt")]
        self.instructions = functools.lru_cache(maxsize=None)(self._decode)

    def unit_at(self, address: int) -> Unit | None:
        index = bisect.bisect(self._starts, address) - 1
        return self._ordered[index] if index >= 0 and address < self._ordered[index].end else None

    def rename(self, unit: Unit, key: Key) -> None:
        del self.units[unit.key]
        self.units[key] = unit._replace(key=key)
        self._ordered[bisect.bisect_left(self._starts, unit.address)] = self.units[key]

    def meaning(self, unit: Unit) -> list[Hashable]:
        """Equal for two builds of the same source: an item for each instruction, or each word."""
        if unit.is_code:
            return [(each.shape, self._referent(unit, each)) for each in self.instructions(unit)]
        return [
            self._name_of(self.pointers[at]) if at in self.pointers else self._word(unit, at)
            for at in range(unit.address, unit.end, 8)
        ]

    def jumps(self, unit: Unit) -> list[int]:
        """Which of its instructions each branch within a function leads to."""
        index = {each.address: i for i, each in enumerate(self.instructions(unit))}
        return [
            index.get(each.target or 0, -1) for each in self.instructions(unit) if each.is_branch
        ]

    def _word(self, unit: Unit, at: int) -> bytes:
        return bytes(self.image[at : min(at + 8, unit.end)])

    def _referent(self, unit: Unit, instruction: x86.Instruction) -> Hashable:
        target = instruction.target
        if target is None or (instruction.is_branch and unit.address < target < unit.end):
            return None
        is_load = not instruction.is_branch and instruction.code[instruction.at - 2] != 0x8D
        return self._name_of(target, is_load)

    def _name_of(self, address: int, is_load: bool = False) -> Hashable:
        if unit := self.unit_at(address):
            return unit.key if unit.is_code else (unit.key, address - unit.address, unit.size)
        if any(each.address <= address < each.end for each in self._stubs):
            stub = x86.decode(bytes(self.image[address : address + 11]), address)
            address = next((each.target for each in stub if each.target), address)
        if address in self.imports:
            return self.imports[address]
        if is_load:
            return bytes(self.image[address : address + 8])
        text = _TEXT.match(self.image, max(address, 0))
        return text and bytes(text[0])

    def _decode(self, unit: Unit) -> list[x86.Instruction]:
        return list(x86.decode(bytes(self.image[unit.address : unit.end]), unit.address))

    def _read_units(self) -> None:
        symbols = {
            each.address: each for each in self.elf.symbols((*FUNCTION_KINDS, _OBJECT)) if each.size
        }
        counts: collections.Counter[str] = collections.Counter()
        for address, symbol in sorted(symbols.items()):
            # Rust's names end in a hash, which changes with the crate.
            name = re.sub(r"\.\d+|@.*|17h[0-9a-f]{16}E.*", "", symbol.name)
            key, counts[name] = (name, counts[name]), counts[name] + 1
            self.units[key] = Unit(key, symbol.name, address, symbol.size, symbol.kind != _OBJECT)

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
                    (start,) = struct.unpack_from("<I", symbols, 24 * index)
                    self.imports[at] = (
                        names[start : names.index(0, start)].decode("latin-1"),
                        addend,
                    )
