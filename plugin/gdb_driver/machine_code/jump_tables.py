"""Where an indirect jump may go, by the table that the code before it reads."""

from __future__ import annotations

from typing import Iterable, Iterator, NamedTuple

from ..base.patterns import pattern
from ..formats import machines
from ..symbols.function_table import Span
from ..symbols.view import View
from . import operands, places
from .decoding import Instruction

_MOST_CASES = 4096
# How many instructions may lie between a table's address and the jump, and between the test of
# the index and the jump.
_DEPTH, _TEST_REACH = 4, 12

_ARM_ENTRY = pattern(r"ldr(s?)([bhw]?)\s+([wx])\d+, \[x(\d+), [wx]")
_ARM_SUM = pattern(r"add\s+x\d+, x\d+, [wx]\d+(?:, (\w+)(?: #(\d))?)?")
_ARM_TEST = pattern(r"cmp\s+[wx]\d+, #(\w+)")


class Table(NamedTuple):
    """A case is at `base + (entry << shift)`. With no base, the entries are pointers."""

    address: int
    width: int
    base: int | None = None
    shift: int = 0
    is_signed: bool = True
    most: int = _MOST_CASES


class Tables:
    """It works in the file's addresses, and speaks in those of memory."""

    def __init__(self, binary: View, function: Span, code: list[Instruction]) -> None:
        self._binary = binary
        self._function = function
        self._contents = binary.image.contents
        self._is_arm = binary.image.elf.machine == machines.ARM64
        self._code = code
        self._indices = {each.address: index for index, each in enumerate(code)}
        self._before: dict[int, list[int]] = {}
        self._targets = operands.data_targets(self._contents, range(function.start, function.end))

    def connect(self, address: int, successors: Iterable[int]) -> None:
        for each in successors:
            if each in self._indices:
                self._before.setdefault(self._indices[each], []).append(self._indices[address])

    def cases(self, jump: int) -> list[int]:
        for table in self._arm_tables(jump) if self._is_arm else self._x86_tables(jump):
            if found := self._read(table):
                return [each + self._binary.bias for each in dict.fromkeys(found)]
        return []

    def _x86_tables(self, jump: int) -> Iterator[Table]:
        for index in self._sources(jump):
            if (address := self._target_of(index)) is not None:
                yield Table(address, 8)
                yield Table(address, 4, address)

    def _arm_tables(self, jump: int) -> Iterator[Table]:
        sources = self._sources(jump)
        load = next((each for each in sources if _ARM_ENTRY.match(self._code[each].text)), None)
        entry = _ARM_ENTRY.match(self._code[load or 0].text)
        if load is None or entry is None:
            return
        total = next((each for each in sources if _ARM_SUM.fullmatch(self._code[each].text)), None)
        for address in self._addresses(load, [entry[4]]):
            if entry[3] == "x" and not entry[2]:
                yield Table(address, 8)
            elif total is not None and (added := _ARM_SUM.fullmatch(self._code[total].text)):
                is_signed = bool(entry[1]) or (added[1] or "").startswith("s")
                width = {"b": 1, "h": 2}.get(entry[2], 4)
                for base in self._addresses(total, self._effect(total).read):
                    yield Table(
                        address, width, base, int(added[2] or 0), is_signed, self._count(jump)
                    )

    def _count(self, jump: int) -> int:
        """Nothing else shows where a table of bytes ends and the padding after it begins."""
        index, is_tested = jump, False
        for _ in range(_TEST_REACH):
            if len(self._before.get(index, ())) != 1:
                break
            (index,) = self._before[index]
            text = self._code[index].text
            if is_tested and (test := _ARM_TEST.match(text)):
                return int(test[1], 0) + 1
            if text.startswith(("b.", "cb", "tb")):
                is_tested = text.startswith(("b.hi", "b.ls"))
        return _MOST_CASES

    def _addresses(self, index: int, registers: list[str], depth: int = 2) -> Iterator[int]:
        for register in registers:
            for writer in self._writers(index, register):
                if (address := self._target_of(writer)) is not None:
                    yield address
                elif depth and self._effect(writer).is_copy:
                    yield from self._addresses(writer, self._effect(writer).read, depth - 1)

    def _target_of(self, index: int) -> int | None:
        return self._targets.get(self._code[index].address - self._binary.bias)

    def _sources(self, jump: int) -> list[int]:
        """The instructions that the jump's address is computed by, nearest first."""
        found, latest = [jump], [jump]
        for _ in range(_DEPTH):
            latest = [
                writer
                for index in latest
                if self._target_of(index) is None
                for register in self._effect(index).read
                for writer in self._writers(index, register)
                if writer not in found
            ]
            found += latest
        return found

    def _writers(self, index: int, register: str) -> Iterator[int]:
        """The last instruction that sets a register or a slot, on each way to another."""
        pending, seen = [index], {index}
        for each in pending:
            for earlier in self._before.get(each, ()):
                if earlier not in seen:
                    seen.add(earlier)
                    if self._effect(earlier).written == register:
                        yield earlier
                    else:
                        pending.append(earlier)

    def _effect(self, index: int) -> places.Effect:
        return places.effect_of(self._code[index].text, self._is_arm)

    def _read(self, table: Table) -> list[int]:
        found: list[int] = []
        while len(found) < table.most:
            at = table.address + len(found) * table.width
            if table.base is None:
                case = self._contents.pointer(at)
            else:
                entry = self._contents.number(at, table.width, table.is_signed)
                case = None if entry is None else table.base + (entry << table.shift)
            if case is None or not self._is_case(case, table):
                break
            found.append(case)
        if len(found) > 1:
            entries = range(table.address + table.width, table.address + len(found) * table.width)
            found = found[: (self._first_used(entries) - table.address) // table.width]
        return found if any(self._is_own(each) for each in found) else []

    def _is_own(self, case: int) -> bool:
        return case + self._binary.bias in self._indices

    def _is_case(self, case: int, table: Table) -> bool:
        """A rare case may have been moved out to a cold part, and an impossible one to the end."""
        function = self._function
        if function.start <= case <= function.end:
            return case != function.start and (self._is_own(case) or case == function.end)
        other = self._binary.table.span_at(case)
        return table.width > 2 and other is not None and (other.name or ".cold").count(".cold") > 0

    def _first_used(self, entries: range) -> int:
        """The next table starts at the next address that any code names."""
        contents, machine = self._contents, machines.of(self._contents.elf)
        assert machine is not None
        suspects = (
            address
            for section in self._binary.table.code
            for address in machine.suspects(contents, section, entries)
        )
        spans = {self._binary.table.span_at(address) for address in suspects}
        used = (
            target
            for span in spans
            if span
            for target in operands.data_targets(contents, range(span.start, span.end)).values()
        )
        return min((each for each in used if each in entries), default=entries.stop)
