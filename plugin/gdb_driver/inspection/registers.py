"""Registers, in hex."""

from __future__ import annotations

import gdb

from ..base.errors import DriverError
from ..protocol import Register, RegistersResult
from ..wire.handler import read
from . import scalars, scope
from .node import AGGREGATES, bounds

# gdb's own bookkeeping, which means nothing to a user.
_INTERNAL_GROUPS = ("save", "restore")
_WORDS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_PTR)
# Each step reads a whole group, whose names and sizes are the architecture's.
_layouts: dict[tuple[gdb.Architecture, str], list[tuple[str, gdb.RegisterDescriptor, int]]] = {}


@read("registers")
def registers(group: str, frame: int | None = None, thread: int | None = None) -> RegistersResult:
    with scope.selected(frame, thread):
        current = gdb.selected_frame()
        names = (each.name for each in current.architecture().register_groups())
        groups = [name for name in names if name not in _INTERNAL_GROUPS]
        if group not in groups:
            raise DriverError(
                "not_found",
                f"There is no register group {group!r}.",
                f"The groups are {', '.join(groups)}.",
            )
        return {"registers": of_group(current, group), "groups": groups}


def of_group(frame: gdb.Frame, group: str) -> list[Register]:
    key, read_register = (frame.architecture(), group), frame.read_register
    if key not in _layouts:
        _layouts[key] = [
            (each.name, each, _word_mask(read_register(each).type))
            for each in frame.architecture().registers(group)
        ]
    try:
        return [
            {"name": name, "value": hex(int(read_register(register)) & mask)}
            if mask
            else describe(frame, name, register)
            for name, register, mask in _layouts[key]
        ]
    except gdb.error:
        # One is not saved in this frame.
        return [describe(frame, name, register) for name, register, _ in _layouts[key]]


def describe(frame: gdb.Frame, name: str, register: str | gdb.RegisterDescriptor) -> Register:
    value = frame.read_register(register)
    try:
        return {"name": name, "value": _in_hex(value)}
    except gdb.error:
        return {"name": name, "value": "<not saved>" if value.is_optimized_out else "<unavailable>"}


def _word_mask(declared: gdb.Type) -> int:
    """Zero for a register that is more than a plain word."""
    is_word = declared.code in _WORDS and declared.sizeof <= 8
    return (1 << 8 * declared.sizeof) - 1 if is_word else 0


def _in_hex(value: gdb.Value) -> str:
    declared = value.type
    code = declared.code
    if code == gdb.TYPE_CODE_FLT:
        value.fetch_lazy()
        return value.format_string()
    if code in AGGREGATES or code == gdb.TYPE_CODE_ARRAY:
        return hex(_vector_bits(value))
    return hex(scalars.integer(value) & ((1 << 8 * declared.sizeof) - 1))


def _vector_bits(value: gdb.Value) -> int:
    """A vector register as one number, with lane 0 lowest."""
    size = value.type.sizeof
    lanes = value.cast(gdb.selected_frame().architecture().integer_type(8, False).vector(size - 1))
    return sum(int(lanes[index]) << 8 * index for index in bounds(lanes.type))
