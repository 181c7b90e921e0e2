"""The calls to and from a function."""

from __future__ import annotations

import functools
import re
import sys
from typing import TYPE_CHECKING, Callable, Iterator

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..base.slices import Pace, Work
from ..protocol import Call, CalleesResult, CallersResult, FunctionInfo
from ..symbols import images, view
from ..symbols.view import View
from ..wire.handler import Needs, read
from . import decoding, locations
from .decoding import Branch, Instruction

if TYPE_CHECKING:
    from ..symbols.function_table import Span

# x86 opcodes that a 32-bit displacement follows: direct branches, then those through a slot.
_X86_BRANCH = pattern(rb"(?=(?:[\xe8\xe9]|\x0f[\x80-\x8f]|(\xff[\x15\x25]))(....))", re.DOTALL)
_X86_SHORT_REACH = 130
_STUB_SUFFIX = "@plt"


@read("callees", Needs.STILL)
def callees(location: str, start: int, count: int) -> Work[CalleesResult]:
    binary, function = yield from view.function_at((yield from locations.resolve(location)))
    addresses = binary.addresses(function)
    instructions = yield from decoding.decode_all(addresses, Pace("Disassembling", len(addresses)))
    found = []
    for instruction, branch, target in _branches(instructions, _read_slot):
        if branch.is_call or (target is not None and target not in addresses):
            found.append((instruction, branch, target))
    calls = []
    for instruction, branch, target in found[start : start + count]:
        owner = None if target is None else (yield from view.at(target))
        callee = owner.function_at(target) if owner and target is not None else None
        calls.append(
            _call(instruction, branch, binary, owner.describe(callee) if owner and callee else None)
        )
    return {"calls": calls, "more": start + count < len(found), "total": len(found)}


@read("callers", Needs.STILL)
def callers(location: str, start: int, count: int) -> Work[CallersResult]:
    """Searches the function's own binary and the executable."""
    owner, function = yield from view.function_at((yield from locations.resolve(location)))
    binaries = [owner]
    if not owner.image.is_main:
        with log.ignoring(DriverError):  # A process can be debugged without its executable.
            binaries.insert(0, (yield from view.of(images.executable())))
    calls: list[Call] = []
    for binary in binaries:
        targets = {function.start + owner.bias}
        stub = binary.table.named(f"{function.name}{_STUB_SUFFIX}")
        if stub is not None:
            targets.add(stub.start + binary.bias)
        calls += yield from _calls_to(targets, binary)
    more = start + count < len(calls)
    return {"calls": calls[start : start + count], "more": more, "total": len(calls)}


def _calls_to(targets: set[int], binary: View) -> Work[list[Call]]:
    read_slot = functools.lru_cache(maxsize=None)(_read_slot)
    suspects = yield from _suspects(targets, binary, read_slot)
    pace = Pace("Finding calls", sum(end - span.start for span, end in suspects))
    calls, done = [], 0
    for span, end in suspects:
        addresses = binary.addresses(span)
        instructions = yield from decoding.decode_all(addresses[: end - span.start], pace, done)
        done += end - span.start
        if (span.name or "").endswith(_STUB_SUFFIX):
            continue
        caller = binary.describe(span) if span.is_function else None
        for instruction, branch, target in _branches(instructions, read_slot):
            # A jump back to the function's own start is a loop.
            if target in targets and (branch.is_call or target not in addresses):
                calls.append(_call(instruction, branch, binary, caller))
    return calls


def _suspects(
    targets: set[int], binary: View, read_slot: Callable[[int], int | None]
) -> Work[list[tuple[Span, int]]]:
    """The code worth disassembling, and how far. On x86 its bytes rule out nearly all of it."""
    table, elf = binary.table, binary.image.elf
    if not elf.is_x86:
        return [(span, span.end) for span in table.spans(0, 2**64)]
    found: dict[Span, int] = {}
    for target in targets:
        offset = target - binary.bias
        for span in table.spans(offset - _X86_SHORT_REACH, offset + _X86_SHORT_REACH):
            found[span] = span.end
    for section in table.code:
        pace = Pace("Searching the code", section.size)
        for index, match in enumerate(_X86_BRANCH.finditer(elf.contents(section))):
            after = section.address + match.end(2)
            target = after + binary.bias + int.from_bytes(match[2], "little", signed=True)
            if (read_slot(target) if match[1] else target) in targets:
                for span in table.spans(after - 1, after):
                    found[span] = max(after, found.get(span, 0))
            if index % 1024 == 0:
                yield from pace.tick(match.start())
    return sorted(found.items(), key=lambda suspect: suspect[0].start)


def _branches(
    instructions: list[Instruction], read_slot: Callable[[int], int | None]
) -> Iterator[tuple[Instruction, Branch, int | None]]:
    for instruction in instructions:
        branch = decoding.branch_of(instruction)
        if branch is not None:
            yield (
                instruction,
                branch,
                branch.target if branch.slot is None else read_slot(branch.slot),
            )


def _read_slot(address: int) -> int | None:
    """Rust and `-fno-plt` call through the global offset table, which is filled in at start-up."""
    image = images.containing(address)
    sections = image.sections if image else []
    if not any(
        each.name.startswith(".got") and each.start <= address < each.end for each in sections
    ):
        return None
    try:
        pointer = bytes(gdb.selected_inferior().read_memory(address, 8))
    except gdb.error as error:
        log.swallowed(error)
        return None
    return int.from_bytes(pointer, sys.byteorder) or None


def _call(
    instruction: Instruction, branch: Branch, binary: View, other: FunctionInfo | None
) -> Call:
    return Call(
        address=hex(instruction.address),
        function=other,
        text=decoding.labelled(instruction, branch.target, binary),
        tail=None if branch.is_call else True,
    )
