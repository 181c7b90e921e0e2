"""Evaluating expressions without side effects."""

from __future__ import annotations

import re

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..gdbapi import listings, settings
from ..gdbapi.debuggee import language
from . import subscripts
from .node import address_of

_REFUSALS = ("may-call-functions is off", "Writing to memory is not allowed")

# Assignments to registers and convenience variables pass gdb's guards, so the text is checked too.
_TOKEN = pattern(
    r"""
    \br(?P<hashes>\#*)".*?"(?P=hashes) | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
    | (?P<effect> <<= | >>= | \+\+ | -- )
    | [=!<>]= | \.\.=
    | (?P<assignment> = )
    | \$(?P<variable> \w+ )
    """,
    re.VERBOSE,
)
# gdb's own convenience functions, less `$_shell`. A user's could do anything.
_PURE_FUNCTION = pattern(
    r"_(str(len|eq)|memeq|regex|isvoid|as_string|c(real|imag)|(any_)?caller_(is|matches)"
    r"|gdb_(maint_)?setting(_str)?|driver_address)"
)
_EXPANSION = "expands to: "


class SideEffect(DriverError):
    def __init__(self, expression: str) -> None:
        super().__init__(
            "invalid_params",
            f"`{expression}` would assign to something or call a function.",
            remedy="evaluate_as_command",
        )


def evaluate_pure(expression: str) -> gdb.Value:
    """Raises `SideEffect` before anything has changed."""
    if _writes(_expand_macros(expression)):
        raise SideEffect(expression)
    with settings.temporary(settings.NO_EFFECTS):
        try:
            return gdb.parse_and_eval(for_gdb(expression))
        except gdb.error as error:
            if any(refusal in str(error) for refusal in _REFUSALS):
                raise SideEffect(expression) from None
            raise


def for_gdb(expression: str) -> str:
    """It holds only until the next expression is evaluated."""
    if not (subscripts.may_apply(expression) and language() in subscripts.LANGUAGES):
        return expression
    with settings.temporary(settings.NO_EFFECTS):
        return subscripts.rewritten(expression, gdb.parse_and_eval)


def evaluate_address(expression: str) -> int:
    """A number or a pointer gives its value; an array, a struct or a function, where it lives."""
    if re.fullmatch(r"0x[0-9a-fA-F]{1,16}", expression):
        return int(expression, 16)
    value = evaluate_pure(expression)
    code = value.type.strip_typedefs().code
    if code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
        code = value.type.strip_typedefs().code
    if code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_PTR):
        return int(value) & (2**64 - 1)
    address = address_of(value)
    if address is None:
        raise DriverError(
            "invalid_params",
            f"`{expression}` is not an address, and does not live in memory.",
            "Give a number, a pointer, or `&variable`.",
        )
    return address


def _expand_macros(expression: str) -> str:
    if "\n" in expression or not expression.strip():
        return expression
    try:
        output = listings.of(f"macro expand {expression}")
    except (gdb.error, UnicodeError) as error:
        log.swallowed(error)
        return expression
    return output[len(_EXPANSION) :] if output.startswith(_EXPANSION) else expression


def _writes(expression: str) -> bool:
    return any(
        token["effect"] or token["assignment"] or _is_impure_function(token["variable"])
        for token in _TOKEN.finditer(expression)
    )


def _is_impure_function(name: str | None) -> bool:
    if name is None or _PURE_FUNCTION.fullmatch(name):
        return False
    value = gdb.convenience_variable(name)
    return value is not None and value.type.code == gdb.TYPE_CODE_INTERNAL_FUNCTION
