"""The addresses that x86-64 code names."""

from __future__ import annotations

from typing import Iterator

from . import x86
from .contents import Contents
from .elf import Section
from .uses import Use

_SHORT_REACH = 130
# An offset counts from the instruction's end, and a constant of up to four bytes may follow it.
_LONGEST_TAIL = 4
_START_BYTES = 96
_RETURNS, _TRAPS = (0xC2, 0xC3), (b"\x0f\x0b", b"\xf4")
# `lea X(%rip),%rdi`, `mov X(%rip),%rdi`, `mov $X,%rdi` and `mov $X,%edi`.
_LOADS_RDI = (b"\x48\x8d\x3d", b"\x48\x8b\x3d", b"\x48\xc7\xc7", b"\xbf")


def uses(contents: Contents, code: range) -> Iterator[Use]:
    is_fixed = not contents.elf.is_relocatable
    for each in x86.decode(contents.read(code.start, len(code)), code.start):
        if each.target is not None:
            is_jump = each.is_branch or each.is_indirect_jump
            kind = "call" if each.is_call else "jump" if is_jump else "data"
            yield Use(each.address, each.target, kind, kind != "data" and not each.is_branch)
        if is_fixed and not each.is_branch:
            for value in _constants(each):
                if value in contents.extent and contents.section_at(value):
                    yield Use(each.address, value, "data")


def _constants(instruction: x86.Instruction) -> Iterator[int]:
    """In a file with fixed addresses, a number that points into the file is taken for one."""
    for at in x86.constant_fields(instruction.code):
        yield int.from_bytes(instruction.code[at : at + 4], "little")


def suspects(contents: Contents, section: Section, targets: range) -> Iterator[int]:
    data, base = contents.of(section), section.address
    near = range(max(targets.start - _SHORT_REACH, base), targets.stop + _SHORT_REACH)
    yield from (each for each in near if each < section.end)
    # The offset to a target falls by one with each byte of code, so its upper bytes change rarely,
    # and `find` can look for those.
    nearest, furthest = targets.start - base - 4 - _LONGEST_TAIL, targets[-1] - base - 4
    shift = 8 if len(targets) < 256 else 16
    for upper in range(nearest - len(data) >> shift, (furthest >> shift) + 1):
        first, last = nearest - (upper + 1 << shift), furthest - (upper << shift)
        for at, offset in _fields(data, upper, shift, first, last):
            if nearest <= at + offset <= furthest:
                yield base + at
    if not contents.elf.is_relocatable:
        for upper in range(targets.start >> shift, (targets[-1] >> shift) + 1):
            found = _fields(data, upper, shift, 0, len(data))
            yield from (base + at for at, value in found if value in targets)


def _fields(
    data: bytes, upper: int, shift: int, first: int, last: int
) -> Iterator[tuple[int, int]]:
    """Where four bytes that start in a range have these upper bits, and their value."""
    low = shift // 8
    needle = (upper << shift & 0xFFFFFFFF).to_bytes(4, "little")[low:]
    at, end = max(first, 0) + low - 1, max(last + 4, 0)
    while (at := data.find(needle, at + 1, end)) >= 0:
        yield at - low, int.from_bytes(data[at - low : at - low + 4], "little", signed=True)


def may_return(contents: Contents, code: range) -> bool:
    last = None
    for last in x86.decode(contents.read(code.start, len(code)), code.start):
        leaves = last.is_branch and not last.is_call and last.target not in code
        if leaves or last.is_indirect_jump or last.opcode[0] in _RETURNS:
            return True
    return last is None or (last.falls_through and not (last.is_call or last.code in _TRAPS))


def first_argument(contents: Contents, start: int) -> int | None:
    value = None
    for each in x86.decode(contents.read(start, _START_BYTES), start):
        if each.is_call:
            return value
        if each.code[:-4] == _LOADS_RDI[1]:
            value = contents.pointer(each.target or 0)
        elif each.code[:-4] in _LOADS_RDI:
            value = each.target or int.from_bytes(each.code[-4:], "little")
    return None
