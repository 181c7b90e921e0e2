"""Tests a breakpoint's condition in a re-run, which gdb cannot see.

gdb compiles the condition to the bytecode that it would send to a remote target, and we run that.
"""

from __future__ import annotations

import operator
import re
from typing import Callable

import gdb

from ..base.errors import DriverError, text_of
from ..gdbapi import listings
from ..inspection import frames
from ..native.ptrace import MASK, REGISTER_NAMES, Memory, Registers, signed
from ..symbols import linespecs

# In the order of gdb's numbers.
_REGISTERS = [
    REGISTER_NAMES.index(name)
    for name in "rax rbx rcx rdx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip".split()  # noqa: SIM905
]


def _quotient(left: int, right: int) -> int:
    left, right = signed(left), signed(right)
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_BINARY: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div_signed": _quotient,
    "div_unsigned": operator.floordiv,
    "rem_signed": lambda left, right: left - _quotient(left, right) * right,
    "rem_unsigned": operator.mod,
    "lsh": lambda left, right: left << (right & 63),
    "rsh_signed": lambda left, right: signed(left) >> (right & 63),
    "rsh_unsigned": lambda left, right: left >> (right & 63),
    "bit_and": operator.and_,
    "bit_or": operator.or_,
    "bit_xor": operator.xor,
    "equal": operator.eq,
    "less_signed": lambda left, right: signed(left) < signed(right),
    "less_unsigned": operator.lt,
}
_UNARY: dict[str, Callable[[int, int], int]] = {
    "log_not": lambda value, _: not value,
    "bit_not": lambda value, _: ~value,
    "zero_ext": lambda value, bits: value & (1 << bits) - 1,
    "ext": lambda value, bits: (value & (1 << bits) - 1) - ((value >> bits - 1 & 1) << bits),
}
_OTHERS = r"(const|ref)(8|16|32|64)|reg|goto|if_goto|dup|pop|swap|end"


class Condition:
    def __init__(self, number: int, text: str, address: int) -> None:
        # This takes a line, and gives a listing for each of the line's addresses.
        file, line = frames.source_position(gdb.find_pc_line(address))
        place = linespecs.for_gdb(f"{file}:{line}")
        try:
            every = listings.of(f"maint agent-eval -at {place}, {text}")
        except gdb.error as error:
            raise _unsupported(number, text_of(error)) from None
        listing = every.partition(f"Scope: {address:#x}\n")[2].partition("Scope: ")[0]
        if not listing:
            raise _unsupported(number, "It is not at the start of a line.")
        found = re.findall(r"^ *(\d+) +([a-z]\w+)(?: (-?\d+))?", listing, re.MULTILINE)
        self._steps = [(name, int(operand or 0)) for _, name, operand in found]
        self._index = {int(offset): index for index, (offset, _, _) in enumerate(found)}
        for name, operand in self._steps:
            is_known = name in _BINARY or name in _UNARY or re.fullmatch(_OTHERS, name)
            if not is_known or (name == "reg" and operand >= len(_REGISTERS)):
                raise _unsupported(number, f"It needs `{name}`.")

    def holds(self, registers: Registers, memory: Memory) -> bool:
        """As in gdb, one that fails stops the program."""
        stack: list[int] = []
        index = 0
        while True:
            name, operand = self._steps[index]
            index += 1
            if name == "end":
                return bool(stack[-1])
            if name in _BINARY:
                right = stack.pop()
                if not right and name.startswith(("div", "rem")):
                    return True
                stack[-1] = _BINARY[name](stack[-1], right) & MASK
            elif name in _UNARY:
                stack[-1] = _UNARY[name](stack[-1], operand) & MASK
            elif name.startswith("ref"):
                data = memory.read(stack[-1], int(name[3:]) // 8)
                if not data:
                    return True
                stack[-1] = int.from_bytes(data, "little")
            elif name.startswith("const") or name == "reg":
                stack.append(registers[_REGISTERS[operand]] if name == "reg" else operand & MASK)
            elif name.endswith("goto"):
                index = self._index[operand] if name == "goto" or stack.pop() else index
            else:
                stack[-2:] = {"dup": stack[-2:] + stack[-1:], "pop": stack[-2:-1]}.get(
                    name, stack[-2:][::-1]
                )


def _unsupported(number: int, cause: str) -> DriverError:
    return DriverError(
        "unsupported",
        f"The condition of breakpoint {number} cannot be tested on the way back. {cause}",
        "Use only integers and pointers in it, or disable that breakpoint.",
    )
