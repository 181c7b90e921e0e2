"""Splits x86-64 code into instructions, and finds the addresses in them.

gdb decodes only the one program that it has loaded, and is too slow for all of that.
"""

from __future__ import annotations

from typing import Iterator, NamedTuple


def _codes(*spans: int | tuple[int, int]) -> frozenset[int]:
    ranges = (each if isinstance(each, tuple) else (each, each) for each in spans)
    return frozenset(code for first, last in ranges for code in range(first, last + 1))


_PREFIXES = _codes(0x26, 0x2E, 0x36, 0x3E, (0x64, 0x67), 0xF0, 0xF2, 0xF3, (0x40, 0x4F))
_PREFIX_BYTES = bytes(_PREFIXES)
_ARITHMETIC = range(0, 0x40, 8)
# Opcodes that an operand byte follows, and those that a constant of each size ends.
_OPERAND = _codes(
    *((row, row + 3) for row in _ARITHMETIC),
    *(0x63, 0x69, 0x6B, (0x80, 0x8F), 0xC0, 0xC1, 0xC6, 0xC7),
    *((0xD0, 0xD3), (0xD8, 0xDF), 0xF6, 0xF7, 0xFE, 0xFF),
)
_BYTE = _codes(
    *(row + 4 for row in _ARITHMETIC),
    *(0x6A, 0x6B, (0x70, 0x7F), 0x80, 0x83, 0xA8, (0xB0, 0xB7), 0xC0, 0xC1, 0xC6, 0xCD),
    *((0xE0, 0xE7), 0xEB),
)
_WORD = _codes(*(row + 5 for row in _ARITHMETIC), 0x68, 0x69, 0x81, 0xA9, (0xB8, 0xBF), 0xC7)
_OTHER_SIZES = {0xC2: 2, 0xCA: 2, 0xC8: 3, 0xE8: 4, 0xE9: 4, 0xA0: 8, 0xA1: 8, 0xA2: 8, 0xA3: 8}
# The same for those after 0F.
_NO_OPERAND_2 = _codes(
    (0x05, 0x0B), (0x30, 0x37), 0x77, (0x80, 0x8F), (0xA0, 0xA2), (0xA8, 0xAA), (0xC8, 0xCF)
)
_BYTE_2 = _codes((0x70, 0x73), 0xA4, 0xAC, 0xBA, 0xC2, (0xC4, 0xC6))
_VECTOR_PREFIX_SIZES = {0xC5: 2, 0xC4: 3, 0x62: 4}


class Instruction(NamedTuple):
    address: int
    code: bytes
    # What it refers to, and where in `code` that offset from the pc or that address lies.
    target: int | None = None
    at: int = 0
    width: int = 4
    is_branch: bool = False
    is_absolute: bool = False

    @property
    def end(self) -> int:
        return self.address + len(self.code)

    @property
    def shape(self) -> bytes:
        """Without the offset, and the same for a short branch as for a long one."""
        if self.is_branch:
            return self.widened()
        return self.code[: self.at] + self.code[self.at + 4 :] if self.at else self.code

    @property
    def opcode(self) -> bytes:
        return self.code.lstrip(_PREFIX_BYTES).ljust(2, b"\0")

    @property
    def operation(self) -> bytes:
        """Without its operands and their sizes, except for a small number that it compares with."""
        first, second = self.opcode[:2]
        if self.is_branch:
            return self.widened()
        if first == 0x3C or (first in (0x80, 0x83) and second >> 3 & 7 == 7):
            return b"\x3c" + self.code[-1:]
        return self.opcode[:2] if first == 0x0F else bytes([{0x83: 0x81}.get(first, first)])

    @property
    def is_call(self) -> bool:
        first, second = self.opcode[:2]
        return first == 0xE8 or (first == 0xFF and second >> 3 & 7 == 2)

    @property
    def is_indirect_jump(self) -> bool:
        return self.opcode[0] == 0xFF and self.opcode[1] >> 3 & 7 == 4

    @property
    def condition(self) -> int | None:
        """The number of what a conditional jump tests."""
        return self.widened()[1] & 0xF if self.is_branch and len(self.widened()) == 2 else None

    @property
    def falls_through(self) -> bool:
        return not (self.opcode[0] in (0xE9, 0xEB, 0xC3) or self.is_indirect_jump)

    def widened(self) -> bytes:
        """A branch's opcode, for an offset of four bytes."""
        last = self.code[self.at - 1]
        if last in (0xE8, 0xE9, 0xEB):
            return bytes([min(last, 0xE9)])
        return bytes([0x0F, 0x80 | last & 0xF])

    def moved(self, to: int, target: int) -> bytes:
        if self.target is None:
            return self.code
        head = self.widened() if self.is_branch else self.code[: self.at]
        tail = self.code[self.at + self.width :]
        offset = target - (0 if self.is_absolute else to + len(head) + 4 + len(tail))
        return head + offset.to_bytes(4, "little", signed=True) + tail


JUMP = Instruction(0, b"\xe9\0\0\0\0", 0, 1, 4, True)


def holds(condition: int, flags: int) -> bool:
    """Whether a conditional jump is taken."""
    carry, parity, zero, sign, overflow = (flags >> bit & 1 for bit in (0, 2, 6, 7, 11))
    less = sign ^ overflow
    tests = (overflow, carry, zero, carry | zero, sign, parity, less, less | zero)
    return bool(tests[condition >> 1] ^ condition & 1)


def decode(data: bytes, address: int) -> Iterator[Instruction]:
    padded, start = data + bytes(16), 0
    while start < len(data):
        end, at, width, is_branch = _measure(padded, start)
        code = padded[start:end]
        if at:
            offset = int.from_bytes(padded[at : at + width], "little", signed=True)
            yield Instruction(
                address + start, code, address + end + offset, at - start, width, is_branch
            )
        else:
            yield Instruction(address + start, code)
        start = end


def _measure(data: bytes, start: int) -> tuple[int, int, int, bool]:
    """Its end; where its offset is, if it has one, and that one's width; whether it branches."""
    at = start
    while data[at] in _PREFIXES and at < start + 14:
        at += 1
    prefixes, code, table = data[start:at], data[at], 0
    if code in _VECTOR_PREFIX_SIZES:
        table = 1 if code == 0xC5 else data[at + 1] & 7
        at += _VECTOR_PREFIX_SIZES[code]
    elif code == 0x0F:
        table = {0x38: 2, 0x3A: 3}.get(data[at + 1], 1)
        at += 1 if table == 1 else 2
    code = data[at]
    at += 1
    if table == 0:
        has_operand, size = code in _OPERAND, _OTHER_SIZES.get(code, 0)
        is_test = code in (0xF6, 0xF7) and not data[at] & 0x30
        is_wide = prefixes and prefixes[-1] & 0xF8 == 0x48
        if code in _BYTE or (is_test and code == 0xF6):
            size = 1
        elif code in _WORD or is_test:
            size = (
                8 if is_wide and code >> 3 == 0x17 else 2 if 0x66 in prefixes and not is_wide else 4
            )
        if code in (0xE8, 0xE9, 0xEB) or code >> 4 == 7:
            return at + size, at, size, True
    elif table == 1 and code >> 4 == 8:
        return at + 4, at, 4, True
    else:
        has_operand = table > 1 or code not in _NO_OPERAND_2
        size = int(table == 3 or (table == 1 and code in _BYTE_2))
    if not has_operand:
        return at + size, 0, 0, False
    mode, register = data[at] >> 6, data[at] & 7
    at += 1
    if (mode, register) == (0, 5):
        return at + 4 + size, at, 4, False
    if mode < 3 and register == 4:
        at += 5 if mode == 0 and data[at] & 7 == 5 else 1
    return at + (0, 1, 4, 0)[mode] + size, 0, 0, False


def constant_fields(code: bytes) -> Iterator[int]:
    """Where an instruction has a displacement or a constant that is wide enough for an address."""
    at = len(code) - len(code.lstrip(_PREFIX_BYTES))
    first, second = code[at : at + 2].ljust(2, b"\0")
    if first == 0x0F:
        has_operand, at = second not in _NO_OPERAND_2, at + 2 + (second in (0x38, 0x3A))
    else:
        has_operand = first in _OPERAND or first in _VECTOR_PREFIX_SIZES
        at += 1 + _VECTOR_PREFIX_SIZES.get(first, 0)
    if has_operand and at + 1 < len(code):
        mode, base = code[at] >> 6, code[at] & 7
        has_index = mode < 3 and base == 4
        at += 1 + has_index
        if mode == 2 or (mode == 0 and has_index and code[at - 1] & 7 == 5):
            yield at
            at += 4
        else:
            at += 4 if (mode, base) == (0, 5) else int(mode == 1)
    if len(code) - at == 4 or code[at + 4 :] == bytes(4):
        yield at
