"""The calls to and from a function."""

from __future__ import annotations

import sys
from typing import Iterator

import gdb

from ..base import log
from ..base.slices import Pace, Work
from ..protocol import Call, CalleesResult, CallersResult, FunctionInfo
from ..symbols import images, view
from ..symbols.view import View
from ..wire.handler import Needs, read
from . import decoding, locations, references
from .decoding import Branch, Instruction


@read("callees", Needs.STILL)
def callees(location: str, start: int, count: int) -> Work[CalleesResult]:
    binary, function = yield from view.function_at((yield from locations.resolve(location)))
    addresses = binary.addresses(function)
    instructions = yield from decoding.decode_all(addresses, Pace("Disassembling", len(addresses)))
    found = []
    for instruction, branch, target in _branches(instructions):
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
    owner, function = yield from view.function_at((yield from locations.resolve(location)))
    entry = function.start + owner.bias
    found = yield from references.find(owner, range(entry, entry + 1))
    branches = [
        each
        for each in found
        # A jump back to the function's own start is a loop.
        if each.kind == "call"
        or (each.kind == "jump" and each.address not in owner.addresses(function))
    ]
    calls = []
    for each in branches[start : start + count]:
        caller = each.binary.function_at(each.address)
        calls.append(
            Call(
                address=hex(each.address),
                function=caller and each.binary.describe(caller),
                text=decoding.text_at(each.address, each.binary),
                tail=each.kind == "jump" or None,
            )
        )
    return {"calls": calls, "more": start + count < len(branches), "total": len(branches)}


def _branches(instructions: list[Instruction]) -> Iterator[tuple[Instruction, Branch, int | None]]:
    for instruction in instructions:
        branch = decoding.branch_of(instruction)
        if branch is not None:
            yield (
                instruction,
                branch,
                branch.target if branch.slot is None else _read_slot(branch.slot),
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
