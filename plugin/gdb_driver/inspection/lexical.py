"""What the names in an expression mean at a place in the source, wherever the program is."""

from __future__ import annotations

import itertools
import re
from typing import Callable, Iterator

import gdb

from ..base.patterns import pattern
from ..gdbapi import settings

# A name that is not a member of something, after any text that is not code.
_NAME = pattern(
    r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:\.|->|::|\$|\d)\s*\w+|([A-Za-z_]\w*)(?!\w|::)"""
)


def outwards(block: gdb.Block | None) -> Iterator[gdb.Block]:
    """A block and those around it, as far as its function's."""
    while block is not None and not block.is_static and not block.is_global:
        yield block
        block = None if block.function else block.superblock


def substituted(expression: str, replace: Callable[[str], str]) -> str:
    def each(match: re.Match[str]) -> str:
        return replace(match[1]) if match[1] else match[0]

    return _NAME.sub(each, expression)


def type_of(expression: str, block: gdb.Block) -> gdb.Type:
    """For C and C++. Nothing is read, so there need be no process."""
    slots = itertools.count()

    def stand_in(name: str) -> str:
        symbol, is_member = gdb.lookup_symbol(name, block)
        if is_member:
            return f"{stand_in('this')}->{name}"
        if not (symbol and symbol.type and (symbol.is_variable or symbol.is_argument)):
            return name
        declared, slot = symbol.type.strip_typedefs(), f"_driver_type{next(slots)}"
        if declared.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            declared = declared.target()
        gdb.set_convenience_variable(slot, gdb.Value(0).cast(declared.pointer()))
        return f"(*${slot})"

    with settings.temporary(settings.NO_EFFECTS):
        return gdb.parse_and_eval(f"{{typeof({substituted(expression, stand_in)})}} 0").type
