"""How to find an x86-64 function's caller from any of its instructions, by `.eh_frame`."""

from __future__ import annotations

import bisect
import struct
from typing import Callable, Dict, NamedTuple, Union

from . import unwind
from .elf import Elf

# DWARF's numbers.
STACK_POINTER, RETURN_ADDRESS = 7, 16
Values = Dict[int, int]
# A register is saved at an offset from the frame's address, or where an expression says.
Saved = Union[int, bytes]


class Rule(NamedTuple):
    """The frame's address is the stack pointer before the call that made it."""

    register: int
    offset: int
    expression: bytes | None
    saved: dict[int, Saved]

    def frame_address(self, values: Values, word: Callable[[int], int]) -> int:
        if self.expression is not None:
            return _evaluate(self.expression, values, word)
        return values[self.register] + self.offset

    def caller(self, values: Values, word: Callable[[int], int]) -> Values:
        """Raises KeyError if the rule needs what is not known."""
        address = self.frame_address(values, word)
        older = {**values, STACK_POINTER: address, RETURN_ADDRESS: 0}
        for register, where in self.saved.items():
            at = address + where if isinstance(where, int) else _evaluate(where, values, word)
            older[register] = word(at)
        return older


class Function(NamedTuple):
    start: int
    end: int
    is_signal_frame: bool
    addresses: list[int]
    rules: list[Rule]

    def rule_at(self, address: int) -> Rule:
        return self.rules[bisect.bisect(self.addresses, address) - 1]


class CallFrames:
    """Addresses are those in memory, where the file lies `bias` further on."""

    def __init__(self, elf: Elf, bias: int) -> None:
        self._bias = bias
        self._reader = unwind.section_reader(elf)
        self._entries = sorted(unwind.entries(elf, self._reader), key=lambda entry: entry.start)
        self._starts = [entry.start + bias for entry in self._entries]
        self._functions: dict[int, Function] = {}

    def function_at(self, address: int) -> Function | None:
        index = bisect.bisect(self._starts, address) - 1
        if index < 0 or address >= self._starts[index] + self._entries[index].size:
            return None
        if index not in self._functions:
            try:
                self._functions[index] = self._read(self._entries[index])
            except (struct.error, KeyError, IndexError):
                return None
        return self._functions[index]

    def _read(self, entry: unwind.Entry) -> Function:
        start, reader = entry.start + self._bias, self._reader
        table = _Table(reader, entry.common, start)
        table.run(*entry.common.instructions)
        table.initial = table.rules[-1]
        reader.position = entry.rest[0]
        table.run(
            reader.leb() + reader.position if entry.common.has_data else entry.rest[0],
            entry.rest[1],
        )
        is_signal_frame = entry.common.is_signal_frame
        return Function(start, start + entry.size, is_signal_frame, table.addresses, table.rules)


class _Table:
    """Runs the instructions of DWARF 5, section 6.4.2."""

    def __init__(self, reader: unwind.Reader, common: unwind.Common, start: int) -> None:
        self.initial = Rule(STACK_POINTER, 8, None, {})
        self.addresses, self.rules = [start], [self.initial]
        self._reader = reader
        self._common = common
        self._remembered: list[Rule] = []

    def run(self, start: int, end: int) -> None:
        self._reader.position = start
        while self._reader.position < end:
            code = self._reader.fixed("B")
            if code >> 6 == 1 or code in (2, 3, 4):
                delta = code & 0x3F if code >> 6 else self._reader.fixed("BHI"[code - 2])
                self.addresses.append(self.addresses[-1] + delta * self._common.code_alignment)
                self.rules.append(self.rules[-1])
            elif code:
                self.rules[-1] = self._changed(self.rules[-1], code)

    def _changed(self, rule: Rule, code: int) -> Rule:
        leb, scale = self._reader.leb, self._common.data_alignment
        if code >> 6 == 2 or code in (0x05, 0x11):  # offset
            register = code & 0x3F if code >> 6 else leb()
            return _saving(rule, register, leb(signed=code == 0x11) * scale)
        if code >> 6 == 3 or code == 0x06:  # restore
            register = code & 0x3F if code >> 6 else leb()
            return _saving(rule, register, self.initial.saved.get(register))
        if code in (0x07, 0x08, 0x09):  # undefined, same_value and register
            register, _ = leb(), code == 0x09 and leb()
            return _saving(rule, register, None)
        if code == 0x0A:
            self._remembered.append(rule)
            return rule
        if code == 0x0B:
            return self._remembered.pop()
        if code in (0x0C, 0x12):  # def_cfa
            return Rule(leb(), leb() if code == 0x0C else leb(True) * scale, None, rule.saved)
        if code == 0x0D:
            return rule._replace(register=leb(), expression=None)
        if code in (0x0E, 0x13):
            return rule._replace(offset=leb() if code == 0x0E else leb(True) * scale)
        if code == 0x0F:
            return rule._replace(expression=self._block())
        if code == 0x10:
            return _saving(rule, leb(), self._block())
        if code == 0x2E:  # The size of the arguments.
            leb()
            return rule
        raise KeyError(code)

    def _block(self) -> bytes:
        size, reader = self._reader.leb(), self._reader
        reader.position += size
        return reader.data[reader.position - size : reader.position]


def _saving(rule: Rule, register: int, where: Saved | None) -> Rule:
    saved = {number: each for number, each in rule.saved.items() if number != register}
    return rule._replace(saved=saved if where is None else {**saved, register: where})


def _evaluate(expression: bytes, values: Values, word: Callable[[int], int]) -> int:
    """A register plus an offset, perhaps read through, as in signal frames and realigned stacks."""
    is_read = expression[-1] == 0x06 and len(expression) > 2 and expression[-2] < 0x80
    digits = expression[1 : len(expression) - is_read]
    if any(byte < 0x80 for byte in digits[:-1]):
        raise KeyError(expression)
    offset = sum((byte & 0x7F) << 7 * index for index, byte in enumerate(digits))
    address = (
        values[expression[0] - 0x70] + offset - (digits[-1] & 0x40) * 2 ** (7 * len(digits) - 6)
    )
    return word(address) if is_read else address
