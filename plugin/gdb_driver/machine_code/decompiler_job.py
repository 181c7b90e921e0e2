"""What the decompiler must be told, so that it need not analyse the whole binary."""

from __future__ import annotations

import json

from ..base import paths
from ..base.errors import DriverError
from ..base.slices import Work
from ..formats import machines
from ..symbols import decompilations
from ..symbols.function_table import Span
from ..symbols.view import View
from . import control_flow

_MOST_BYTES = 32 << 10


def describe(binary: View, function: Span) -> Work[str]:
    contents, bias = binary.image.contents, binary.bias
    machine, size = machines.of(contents.elf), function.end - function.start
    if machine is None:
        raise DriverError(
            "unsupported", "Only x86-64 and AArch64 code is decompiled.", "Disassemble it instead."
        )
    if size > _MOST_BYTES:
        raise DriverError(
            "limit",
            f"{binary.name(function)} has {size:,} bytes; the decompiler takes {_MOST_BYTES:,}.",
            "Disassemble it instead.",
        )
    blocks = yield from control_flow.blocks(binary, function)
    uses = list(machine.uses(contents, range(function.start, function.end)))
    reached = {each.target for each in uses if each.kind != "data" and not each.is_indirect}
    callees = {binary.function_at(each + bias) for each in reached} - {function}
    last = {block.instructions[-1].address - bias for block in blocks if block.exit.kind == "stop"}
    job = {
        "binary": paths.on_disk(contents.elf.path).hex(),
        "output": decompilations.path_of(binary, function),
        "version": decompilations.VERSION,
        "function": [function.start, function.end],
        "callees": sorted([each.start, each.end] for each in callees if each),
        "neverReturn": sorted(
            {each.target for each in uses if each.kind == "call" and each.address in last}
        ),
        "blocks": [
            {
                "instructions": [each.address - bias for each in block.instructions],
                "end": block.end - bias,
                "exit": block.exit.kind,
                "successors": [each - bias for each in block.exit.targets],
            }
            for block in blocks
        ],
    }
    return json.dumps(job)
