"""Runs some code of ours before chosen instructions of a function, with no help from a tracer.

No snippet touches the flags or the stack's red zone.
"""

from __future__ import annotations

import struct
import zlib
from typing import Callable, Mapping, Sequence

from ..formats.x86 import JUMP, Instruction
from .build import Build, Unit

# Given its own address, gives its code.
Snippet = Callable[[int], bytes]

TALLY_SIZE = (1 << 16) + 8
_ENTER = b"\x48\x8d\x64\x24\x80\x51"  # lea rsp, [rsp - 128]; push rcx
_LEAVE = b"\x59\x48\x8d\xa4\x24\x80\0\0\0"  # pop rcx; lea rsp, [rsp + 128]
_LOAD, _STORE, _ADDRESS = b"\x48\x8b\x0d", b"\x48\x89\x0d", b"\x48\x8d\x0d"  # rcx and [rip + …]


def covered(build: Build, unit: Unit, index: int) -> list[Instruction]:
    """The instructions that a jump there would replace, or none if it has no room."""
    code, labels = build.instructions(unit), build.labels(unit)
    end = code[index].address + len(JUMP.code)
    found = [each for each in code[index : index + len(JUMP.code)] if each.address < end]
    is_safe = not any(each.address in labels for each in found[1:])
    # A call must come back to its own function, or the stack could not be unwound meanwhile.
    is_safe &= all(each.target and not each.is_absolute for each in found if each.is_call)
    return found if is_safe and end <= unit.end else []


def place_before(build: Build, unit: Unit, index: int, earliest: int = 0) -> int | None:
    """A place with room that is passed just when this instruction is, as near `earliest` as can be.

    `earliest` is an address.
    """
    code, labels, first = build.instructions(unit), build.labels(unit), index
    while first and code[first].address not in labels and code[first].address > earliest:
        if code[first - 1].is_branch or code[first - 1].is_call:
            break
        first -= 1
    return next((at for at in range(first, index + 1) if covered(build, unit, at)), None)


def assemble(
    build: Build, snippets: Mapping[int, Sequence[Snippet]], at: int
) -> tuple[bytes, list[tuple[int, bytes]]]:
    """The code to put at `at`, and the jumps to write. Each address must have room."""
    code, jumps, done = bytearray(), [], 0
    for address in sorted(snippets):
        unit = build.unit_at(address)
        if address < done or not unit:
            continue
        jumps.append((address, JUMP.moved(address, at + len(code))))
        for each in covered(build, unit, build.index_of(unit, address)):
            for snippet in snippets.get(each.address, ()):
                code += snippet(at + len(code))
            code += _moved(each, at + len(code))
            done = each.end
        code += JUMP.moved(at + len(code), done)
    return bytes(code), jumps


def _moved(each: Instruction, at: int) -> bytes:
    if not each.is_call:
        return each.moved(at, each.target or 0)
    # push rax; push rax; lea rax, [the call's end]; mov [rsp + 8], rax; pop rax
    code = b"\x50\x50" + _relative(b"\x48\x8d\x05", each.end, at + 2) + b"\x48\x89\x44\x24\x08\x58"
    if each.is_branch:
        return code + JUMP.moved(at + len(code), each.target or 0)
    return code + _relative(b"\xff\x25", each.target or 0, at + len(code))  # jmp [rip + …]


def jump(to: int) -> Snippet:
    return lambda at: JUMP.moved(at, to)


def gate(counter: int, to: int) -> Snippet:
    """Lets as many pass as the counter says, and sends all later ones to `to`."""

    def snippet(at: int) -> bytes:
        code = _ENTER + _relative(_LOAD, counter, at + len(_ENTER))
        away = _LEAVE + JUMP.moved(at + len(code) + 4 + len(_LEAVE), to)
        code += b"\xe3\x02\xeb" + bytes([len(away)]) + away  # jrcxz away; jmp past
        code += b"\x48\x8d\x49\xff"  # lea rcx, [rcx - 1]
        return code + _relative(_STORE, counter, at + len(code)) + _LEAVE

    return snippet


def tally(table: int, resets: bool) -> Snippet:
    """Counts for each frame apart, in the word of the table that the low half of rbp selects."""

    def snippet(at: int) -> bytes:
        code = _ENTER + _relative(_ADDRESS, table, at + len(_ENTER))
        code += b"\x50\x0f\xb7\xc5\x48\x8d\x04\x01"  # push rax; movzx eax, bp; lea rax, [rcx + rax]
        # mov ecx, 0; or mov rcx, [rax]; lea rcx, [rcx + 1]
        code += b"\xb9\0\0\0\0" if resets else b"\x48\x8b\x08\x48\x8d\x49\x01"
        return code + b"\x48\x89\x08\x58" + _LEAVE  # mov [rax], rcx; pop rax

    return snippet


def _relative(opcode: bytes, target: int, at: int) -> bytes:
    return opcode + struct.pack("<i", target - (at + len(opcode) + 4))


def spare_address(build: Build) -> int:
    """Where there is room for code of ours within a jump's reach, as an address of that file.

    It keeps clear of the heap, and of the room of each other library.
    """
    if not build.elf.is_relocatable:
        return 1 << 30
    return -(1 << 29) - (zlib.crc32(build.module.encode()) % 89 << 24)
