"""A function's instructions, a page at a time."""

from __future__ import annotations

import bisect
from typing import Sequence

import gdb

from ..base.slices import Pace, Work
from ..inspection import frames
from ..protocol import DisassembleResult, Instruction
from ..symbols import images, symbol_names, view
from ..symbols.view import View
from ..wire.handler import Needs, read
from . import decoding, locations, operands, source_lines

# How much to show of code whose end is not known.
_WINDOW_BYTES = 2048
_CACHED_FUNCTIONS = 16

# Instructions vary in length, so a page can be found only by decoding all that comes before it.
_starts: dict[tuple[images.Image, range], Sequence[int]] = {}
gdb.events.memory_changed.connect(lambda _event: _starts.clear())


@read("disassemble", Needs.STILL)
def disassemble(
    count: int,
    location: str | None = None,
    start: int | None = None,
    around: bool = False,
    flavor: str | None = None,
) -> Work[DisassembleResult]:
    address = yield from locations.resolve_or_pc(location)
    binary = yield from view.at(address)
    span = binary and binary.span_at(address)
    if binary and span:
        starts = yield from _cached_starts(binary.image, binary.addresses(span))
    else:
        symbol = symbol_names.at(address)
        first = address - min(symbol[1] if symbol else 0, _WINDOW_BYTES)
        starts = yield from _find_starts(range(first, address + _WINDOW_BYTES))
    index = bisect.bisect_right(starts, address) - 1
    if starts[index] != address and (
        address == locations.selected_pc() or not (span and span.is_function)
    ):
        # Data among the code has put the decoding out of step with what is really executed.
        starts = yield from _find_starts(range(address, address + _WINDOW_BYTES))
        index, span = 0, None
    if start is None:
        start = max(0, min(index - count // 2, len(starts) - count)) if around else 0
    return DisassembleResult(
        function=binary.describe(span) if binary and span and span.is_function else None,
        instructions=page(starts[start : start + count], binary, flavor),
        start=start,
        more=start + count < len(starts),
        total=len(starts),
        index=index,
    )


def _cached_starts(image: images.Image, addresses: range) -> Work[Sequence[int]]:
    starts = _starts.pop((image, addresses), None) or (yield from _find_starts(addresses))
    _starts[image, addresses] = starts
    if len(_starts) > _CACHED_FUNCTIONS:
        del _starts[next(iter(_starts))]
    return starts


def _find_starts(addresses: range) -> Work[Sequence[int]]:
    addresses = range(addresses.start, min(addresses.stop, 2**64))
    instructions = yield from decoding.decode_all(addresses, Pace("Disassembling", len(addresses)))
    return [instruction.address for instruction in instructions]


def page(starts: Sequence[int], binary: View | None, flavor: str | None) -> list[Instruction]:
    if not starts:
        return []
    instructions = decoding.decode(starts[0], starts[-1] + 1, len(starts), flavor)
    size = instructions[-1].address + instructions[-1].length - starts[0]
    code = bytes(gdb.selected_inferior().read_memory(starts[0], size))
    notes = operands.Notes(binary, starts[0])
    listed, previous = [], None
    for instruction in instructions:
        offset = instruction.address - starts[0]
        branch = decoding.branch_of(instruction)
        target = branch.target if branch else None
        position = file, line = frames.source_position(gdb.find_pc_line(instruction.address))
        source = (
            source_lines.text_of(file, line) if line and file and position != previous else None
        )
        previous = position
        listed.append(
            Instruction(
                address=hex(instruction.address),
                bytes=code[offset : offset + instruction.length].hex(),
                text=decoding.labelled(instruction, target, binary),
                file=file,
                line=line,
                source=source,
                target=None if target is None else hex(target),
                refers=notes.referent(instruction.address),
                variables=notes.variables(instruction.address),
                comment=binary and binary.comment(instruction.address),
            )
        )
    return listed
