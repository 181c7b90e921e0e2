"""Listing functions, and looking up symbols and addresses."""

from __future__ import annotations

import gdb

from ..base.slices import Work
from ..inspection import frames
from ..protocol import FunctionsResult, LookupResult
from ..symbols import images, symbol_names, view
from ..wire.handler import Needs, read
from . import locations


@read("functions", Needs.STILL)
def functions(
    start: int, count: int, filter: str | None = None, library: str | None = None
) -> Work[FunctionsResult]:
    binary = yield from view.of(images.library(library) if library else images.executable())
    found = binary.table.functions
    if filter:
        wanted = filter.lower()
        found = [
            function
            for function in found
            if wanted in binary.name(function).lower() or wanted in (function.name or "").lower()
        ]
    return FunctionsResult(
        functions=[binary.describe(function) for function in found[start : start + count]],
        more=start + count < len(found),
        total=len(found),
        warning=binary.notes.warning,
    )


@read("lookup", Needs.STILL)
def lookup(location: str) -> Work[LookupResult]:
    address = yield from locations.resolve(location)
    binary = yield from view.at(address)
    image = images.containing(address)
    result = LookupResult(
        address=hex(address),
        kind="unknown",
        binary=image and image.path,
        comment=binary and binary.comment(address),
    )
    function = binary and binary.function_at(address)
    if binary and function:
        offset = address - binary.addresses(function).start
        result.update(kind="function", name=binary.name(function), offset=offset)
    elif symbol := symbol_names.at(address):
        kind = "function" if _is_code(image, address) else "data"
        result.update(kind=kind, name=symbol[0], offset=symbol[1])
    if result["kind"] == "function":
        file, line = frames.source_position(gdb.find_pc_line(address))
        if line:
            result.update(file=file, line=line)
    return result


def _is_code(image: images.Image | None, address: int) -> bool:
    sections = image.sections if image else []
    return any(each.name == ".text" and each.start <= address < each.end for each in sections)
