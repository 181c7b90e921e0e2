"""Reads a decompiled function. The core runs the decompiler, so gdb never waits for it."""

from __future__ import annotations

from ..base.slices import Work
from ..protocol import DecompiledResult
from ..symbols import view
from ..wire.handler import Needs, read
from . import locations


@read("decompiled", Needs.STILL)
def decompiled(location: str | None = None) -> Work[DecompiledResult]:
    from ..symbols import decompilations
    from . import decompiler_job, pseudocode

    address = yield from locations.resolve_or_pc(location)
    binary, function = yield from view.function_at(address)
    found = decompilations.load(binary, function)
    return DecompiledResult(
        address=hex(address),
        function=binary.describe(function),
        decompilation=found and pseudocode.render(binary, function, found, address),
        job=None if found else (yield from decompiler_job.describe(binary, function)),
    )
