"""Machine instructions, as gdb's disassembler prints them, and where they branch."""

from __future__ import annotations

from typing import Literal, NamedTuple

import gdb

from ..base.patterns import pattern
from ..base.slices import Pace, Work
from ..gdbapi import settings
from ..inspection import scope
from ..symbols.view import View

_BATCH = 500
_NEUTRAL = {"print address": True, "print asm-demangle": True, "print symbol-filename": False}

_PREFIX = r"(?:(?:bnd|notrack|addr32|data16|rex\.?\w*|[cd]s)\s+)*"
_CALL = r"call[lqw]?|bl|blx|blr\w*|jalr?"
_ALWAYS = r"jmp[lqw]?|jr?|b|br(?:a[ab]z?)?"
_JUMP = r"j\w+|loop\w*|b\.\w+|b(?:eq|ne|lt|le|gt|ge|hi|ls|cc|cs|mi|pl)[uz]?(?:\.[nw])?|[ct]bn?z"
_BRANCH = pattern(
    rf"{_PREFIX}(?:(?P<call>{_CALL})|(?P<always>{_ALWAYS})|{_JUMP})\s+(?P<operands>.*)"
)
_RETURN = pattern(rf"{_PREFIX}(?:repz? +)?(?:ret[lqw]?|reta[ab]|bx\s+lr)\b")
_TRAP = pattern(r"(?:hlt|ud2|brk|udf)\b")
_DIRECT = pattern(r"(?:[\w#]+,\s*)*(0x[0-9a-f]+)(?: <.*>)?(?:\s+//.*)?")
_REFERENCE = pattern(r"# (0x[0-9a-f]+)")
_THROUGH_SLOT = pattern(r"[^#]*rip[^#]*# (0x[0-9a-f]+)")


class Instruction(NamedTuple):
    address: int
    length: int
    text: str


class Branch(NamedTuple):
    """`slot` holds the address to go to, as in the global offset table."""

    is_call: bool
    target: int | None = None
    slot: int | None = None
    is_conditional: bool = False


def decode(start: int, end: int, count: int, flavor: str | None = None) -> list[Instruction]:
    """At most `count` instructions that start before `end`, stopping where memory does."""
    frame = scope.current_frame()
    architecture = frame.architecture() if frame else gdb.selected_inferior().architecture()
    chosen = {"disassembly-flavor": flavor} if flavor and "86" in architecture.name() else {}
    with settings.temporary({**_NEUTRAL, **chosen}):
        while True:
            try:
                decoded = architecture.disassemble(start, end - 1, count)
                break
            except gdb.MemoryError:
                if count == 1:
                    raise
                count //= 2
    return [Instruction(each["addr"], each["length"], each["asm"].strip()) for each in decoded]


def decode_all(
    addresses: range, pace: Pace, done: int = 0, flavor: str | None = None
) -> Work[list[Instruction]]:
    instructions: list[Instruction] = []
    position = addresses.start
    while position < addresses.stop:
        try:
            instructions += decode(position, addresses.stop, _BATCH, flavor)
        except gdb.MemoryError:
            if instructions:
                break
            raise
        position = instructions[-1].address + instructions[-1].length
        yield from pace.tick(done + position - addresses.start)
    return instructions


def branch_of(instruction: Instruction) -> Branch | None:
    match = _BRANCH.fullmatch(instruction.text)
    if match is None:
        return None
    is_call = bool(match["call"])
    if direct := _DIRECT.fullmatch(match["operands"]):
        return Branch(is_call, int(direct[1], 16), None, not (is_call or match["always"]))
    slot = _THROUGH_SLOT.match(match["operands"])
    return Branch(is_call, slot=int(slot[1], 16) if slot else None)


def ending_of(instruction: Instruction) -> Literal["return", "stop"] | None:
    if _RETURN.match(instruction.text):
        return "return"
    return "stop" if _TRAP.match(instruction.text) else None


def labelled(instruction: Instruction, target: int | None, binary: View | None) -> str:
    """The instruction's text, with any code that it refers to named as the function list has it."""
    if target is None and (reference := _REFERENCE.search(instruction.text)):
        target = int(reference[1], 16)
    label = binary.label(target) if binary and target is not None else None
    before, address, _ = instruction.text.rpartition(hex(target or 0))
    return f"{before}{address} <{label}>" if label and address else instruction.text


def text_at(address: int, binary: View | None) -> str:
    (instruction,) = decode(address, address + 1, 1)
    branch = branch_of(instruction)
    return labelled(instruction, branch and branch.target, binary)
