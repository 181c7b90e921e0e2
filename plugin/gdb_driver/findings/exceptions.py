"""Reads an uncaught C++ exception from memory, as libstdc++ lays it out on x86-64."""

from __future__ import annotations

import re

import gdb

from ..base import log
from ..symbols import symbol_names
from . import peek
from .stack import Stack

# The unwinder's header starts with one of these, and the thrown object follows it.
_THROWN, _RETHROWN = b"\0++CCUNG", b"\1++CCUNG"
_HEADER_SIZE, _TYPE_BEFORE_HEADER, _HANDLERS_BEFORE_HEADER = 32, 80, 40
_WHAT_IN_VTABLE = 16
_KEPT_REGISTERS = ("rbx", "rbp", "r12", "r13", "r14", "r15")


def uncaught(stack: Stack) -> tuple[str, str | None] | None:
    """Its type and, if that needs no call, its `what()`."""
    header = _header(stack) if peek.is_x86_64() else None
    if not header:
        return None
    mangled = peek.text(peek.number(peek.number(header - _TYPE_BEFORE_HEADER) + 8)).lstrip("*")
    name = symbol_names.demangle(f"_ZTS{mangled}").rpartition("typeinfo name for ")[2]
    thrown = header + _HEADER_SIZE
    method, _ = symbol_names.at(peek.number(peek.number(thrown) + _WHAT_IN_VTABLE)) or ("", 0)
    is_standard = re.match(r"std::(logic|runtime)_error::what\b", method)
    return name, peek.text(peek.number(thrown + 8)) if is_standard else None


def _header(stack: Stack) -> int | None:
    """The frames that threw it keep its address in a register."""
    for frame in reversed(stack.library_frames):
        for name in _KEPT_REGISTERS:
            with log.ignoring(gdb.error):
                held = peek.register(frame, name)
                for at in (held, held + _TYPE_BEFORE_HEADER, held - _HEADER_SIZE):
                    mark = peek.data(at, 8)
                    if mark == _RETHROWN:
                        return peek.number(at - _TYPE_BEFORE_HEADER) - _HEADER_SIZE
                    # One that has been dealt with has no handler left.
                    if mark == _THROWN and peek.number(at - _HANDLERS_BEFORE_HEADER, 4):
                        return at
    return None
