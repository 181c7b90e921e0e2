"""The variables of a frame."""

from __future__ import annotations

from typing import Iterator

import gdb

from ..gdbapi import filenames
from ..protocol import LocalsResult, Value
from ..wire.handler import read
from . import naming, scope, values
from .node import AGGREGATES, UNREADABLE, Node, Style, address_of

_MOST_BYTES_AHEAD = 256


@read("locals")
def local_variables(
    start: int,
    count: int,
    frame: int | None = None,
    thread: int | None = None,
    format: str | None = None,
) -> LocalsResult:
    with scope.selected(frame, thread):
        return page(start, count, Style(format))


@read("arguments")
def arguments(
    frame: int | None = None, thread: int | None = None, format: str | None = None
) -> LocalsResult:
    with scope.selected(frame, thread):
        current = gdb.selected_frame()
        found = [entry for entry in symbols_of(current) if entry[0].is_argument]
        return {"variables": _describe_all(current, found, Style(format)), "more": False}


def page(start: int, count: int, style: Style) -> LocalsResult:
    """Of the selected frame."""
    frame = gdb.selected_frame()
    found = list(symbols_of(frame))
    variables = _describe_all(frame, found[start : start + count], style)
    return {"variables": variables, "more": start + count < len(found)}


def symbols_of(frame: gdb.Frame) -> Iterator[tuple[gdb.Symbol, bool]]:
    """Each variable, innermost block first, and whether an inner one hides its name."""
    try:
        block = frame.block()
    except RuntimeError:
        return  # No debug information.
    seen: set[str] = set()
    while block is not None and not block.is_static and not block.is_global:
        for symbol in block:
            if symbol.is_variable or symbol.is_argument or _is_constant(symbol):
                yield symbol, symbol.name in seen
                seen.add(symbol.name)
        if block.function is not None:
            return
        block = block.superblock


def _is_constant(symbol: gdb.Symbol) -> bool:
    """The optimiser turns variables into constants, but a local enum's names are not variables."""
    if not symbol.is_constant or symbol.type is None:
        return False
    is_enum = symbol.type.code == gdb.TYPE_CODE_ENUM
    return not is_enum or all(field.name != symbol.name for field in symbol.type.fields())


def _describe_all(
    frame: gdb.Frame, symbols: list[tuple[gdb.Symbol, bool]], style: Style
) -> list[Value]:
    line = frame.find_sal().line if symbols else 0
    described = []
    for symbol, hidden in symbols:
        result = _describe(frame, symbol, hidden, style)
        described.append(result)
        if symbol.is_argument:
            result["argument"] = True
        elif line <= symbol.line and symbol.needs_frame and is_declared_ahead(symbol, frame):
            result["uninitialized"] = True
    return described


def _describe(frame: gdb.Frame, symbol: gdb.Symbol, hidden: bool, style: Style) -> Value:
    name = symbol.name
    try:
        value = symbol.value(frame)
        expression = name if not hidden and naming.is_identifier(name) else naming.verified(value)
    except UNREADABLE as error:
        return values.describe_node(Node.failed(name, error), style)
    return values.describe_node(Node(name, value, expression), style)


def is_declared_ahead(symbol: gdb.Symbol, frame: gdb.Frame) -> bool:
    place = frame.find_sal()
    if not (place.symtab and 0 < place.line <= symbol.line):
        return False
    if filenames.of(place.symtab) != filenames.of(symbol.symtab):
        return False
    if place.line < symbol.line:
        return True
    # The line of an inlined call has no address.
    if not place.pc:
        return False
    # A `for` comes back to its line, but from below.
    if frame.pc() == place.pc and gdb.find_pc_line(place.pc - 1).line < place.line:
        return True
    start = place.pc
    while (above := gdb.find_pc_line(start - 1)).line == place.line and above.pc:
        start = above.pc
    return above.line < place.line and _is_untouched(symbol, frame, start)


def _is_untouched(symbol: gdb.Symbol, frame: gdb.Frame, line_start: int) -> bool:
    """Within its own line, as during the call in `int n = count()`. The instructions tell."""
    try:
        value = symbol.value(frame)
        address = address_of(value)
        offset = None if address is None else address - int(frame.read_register("rbp"))
        code = frame.architecture().disassemble(line_start, frame.pc() + _MOST_BYTES_AHEAD)
    except (*UNREADABLE, ValueError):
        return False
    if offset is None or offset >= 0:
        return False
    slot = (f"{offset:#x}(%rbp)", f"[rbp{offset:#x}]")
    uses = [each["addr"] for each in code if any(form in str(each["asm"]) for form in slot)]
    done = [each for each in code if each["addr"] < frame.pc()]
    if frame.level() and value.type.strip_typedefs().code in AGGREGATES:
        # An object is built in place, by the call that is under way.
        calls = [each["addr"] for each in done[:-1] if str(each["asm"]).startswith("call")]
        return bool(uses) and uses[0] > max(calls, default=0)
    return bool(uses) and uses[0] >= frame.pc()
