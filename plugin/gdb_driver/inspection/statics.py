"""Global and static variables."""

from __future__ import annotations

import os

import gdb

from ..base.slices import Pace, Work
from ..gdbapi import filenames
from ..protocol import LocalsResult
from ..symbols import images, symbol_names
from ..wire.handler import Needs, read
from . import files, naming, scope, values
from .node import UNREADABLE, Node, Style

_STORED = (gdb.SYMBOL_LOC_STATIC, gdb.SYMBOL_LOC_COMPUTED)


@read("globals", Needs.STILL)
def global_variables(
    start: int,
    count: int,
    frame: int | None = None,
    thread: int | None = None,
    format: str | None = None,
    filter: str | None = None,
    all: bool = False,
) -> Work[LocalsResult]:
    wanted = (filter or "").lower()
    found = (yield from _of_executable(wanted, start + count + 1)) if all else None
    with scope.selected(frame, thread):
        if found is None:
            found = _of_source_file(wanted)
        nodes = map(_node, found[start : start + count])
        variables = [values.describe_node(node, Style(format)) for node in nodes]
    return {"variables": variables, "more": start + count < len(found)}


def _of_source_file(wanted: str) -> list[gdb.Symbol]:
    frame = scope.current_frame()
    place = frame.find_sal() if frame else files.main_symbol()
    if place is None or place.symtab is None:
        return []
    blocks = (place.symtab.global_block(), place.symtab.static_block())
    found = {
        symbol.name: symbol
        for block in blocks
        for symbol in block
        if is_stored(symbol) and wanted in symbol.name.lower()
    }
    return [found[name] for name in sorted(found)]


def _of_executable(wanted: str, enough: int) -> Work[list[gdb.Symbol]]:
    """Goes by the symbol table, so that only the debug information of this page is read."""
    from ..formats import elf
    from ..symbols import function_table

    image = images.executable()
    owners = (image.objfile, *image.debug_objfiles())
    pace = Pace("Finding variables")
    names: set[str] = set()
    for symbol in function_table.all_symbols(image, elf.DATA_KINDS):
        names.add(symbol_names.demangle(symbol.name))
        yield from pace.tick(0)
    found: list[gdb.Symbol] = []
    for name in sorted(name for name in names if wanted in name.lower()):
        if len(found) >= enough:
            break
        exported = (owner.lookup_global_symbol(name) for owner in owners)
        for symbol in (*exported, *gdb.lookup_static_symbols(name)):
            if symbol and is_stored(symbol) and symbol.symtab.objfile in owners:
                found.append(symbol)
        yield from pace.tick(len(found))
    return found


def is_stored(symbol: gdb.Symbol) -> bool:
    """Thread-local variables included, whose places are computed."""
    return symbol.is_variable and symbol.addr_class in _STORED


def _node(symbol: gdb.Symbol) -> Node:
    name, frame = symbol.name, scope.current_frame()
    try:
        value = symbol.value(frame) if frame and symbol.needs_frame else symbol.value()
        qualified = f"'{os.path.basename(filenames.of(symbol.symtab))}'::{name}"
        return Node(name, value, naming.verified(value, name, qualified))
    except UNREADABLE as error:
        return Node.failed(name, error)
