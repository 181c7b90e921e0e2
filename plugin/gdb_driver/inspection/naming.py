"""Expressions for the parts of a value. One that could mean something else is tried first."""

from __future__ import annotations

import re

import gdb

from ..base.errors import DriverError
from ..base.patterns import pattern
from ..gdbapi.debuggee import language
from .expressions import evaluate_pure
from .node import UNREADABLE, address_of

_POSTFIX = pattern(r"[\w$]+(?:(?:\.|->|::)\w+(?:\(\))?|\[-?[\w:']+\]|\[\"[^\"\\]*\"\])*")


def is_identifier(name: str) -> bool:
    return name.isidentifier() and name[0].isascii()


def operand(expression: str) -> str:
    """The expression, safe to put before `.`, `->` or `[`."""
    if _POSTFIX.fullmatch(expression):
        return expression
    if expression.startswith("("):
        rest = expression[_closing_parenthesis(expression) + 1 :]
        if _POSTFIX.fullmatch("x" + rest) and not re.search("[\"']", expression):
            return expression
    return f"({expression})"


def is_c_family() -> bool:
    return language() in ("c", "c++", "minimal", "asm")


def verified(value: gdb.Value, *candidates: str | None) -> str | None:
    """The first candidate that gdb evaluates to this very value, else a cast of its address."""
    for candidate in candidates:
        if candidate and _names(candidate, value):
            return candidate
    return Locator().expression(value)


class Locator:
    """Names values by their addresses, trying each type's spelling once."""

    def __init__(self) -> None:
        self._forms: dict[str, tuple[str, str] | None] = {}

    def expression(self, value: gdb.Value) -> str | None:
        address = address_of(value)
        if address is None:
            return None
        spelling = str(value.type)
        if spelling not in self._forms:
            forms = _casts(value.type)
            working = (form for form in forms if _names(hex(address).join(form), value))
            self._forms[spelling] = next(working, None)
        form = self._forms[spelling]
        return form and hex(address).join(form)


def _casts(declared: gdb.Type) -> list[tuple[str, str]]:
    """The text before and after an address. gdb's parser rejects some names that gdb prints."""
    plain = declared.strip_typedefs().unqualified()
    if language() == "rust":
        return [("*(", f" as *mut {declared})")]
    return [
        (f"*({declared.pointer()})", ""),
        (f"*({plain.pointer()})", ""),
        (f"*('{plain}' *)", ""),
    ]


def _names(expression: str, value: gdb.Value) -> bool:
    try:
        found = evaluate_pure(expression)
        return address_of(found) == address_of(value) and _spelling(found) == _spelling(value)
    except (DriverError, *UNREADABLE):
        return False


def _spelling(value: gdb.Value) -> str:
    return str(value.type.strip_typedefs().unqualified())


def _closing_parenthesis(expression: str) -> int:
    depth = 0
    for position, character in enumerate(expression):
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return position
    return 0
