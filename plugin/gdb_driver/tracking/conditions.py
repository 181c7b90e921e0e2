"""Conditions that index a container or compare a string, which gdb cannot test by itself."""

from __future__ import annotations

import gdb

from ..base.errors import DriverError, text_of
from ..base.patterns import pattern
from ..gdbapi import filenames
from ..gdbapi.debuggee import language
from ..inspection import expressions, lexical, subscripts

_WRAPPED = pattern(r"\$_driver_holds\((\d+)\)")
_PLAIN = (
    gdb.TYPE_CODE_PTR,
    gdb.TYPE_CODE_ARRAY,
    gdb.TYPE_CODE_INT,
    gdb.TYPE_CODE_CHAR,
    gdb.TYPE_CODE_BOOL,
    gdb.TYPE_CODE_ENUM,
    gdb.TYPE_CODE_FLT,
)


class _Holds(gdb.Function):
    """Tests a condition that gdb-driver keeps under this number."""

    def __init__(self) -> None:
        super().__init__("_driver_holds")
        self.texts: list[str] = []

    def invoke(self, *arguments: gdb.Value) -> bool:
        text = self.texts[int(arguments[0])]
        try:
            return bool(gdb.parse_and_eval(expressions.for_gdb(text)))
        except (gdb.error, DriverError) as error:
            raise gdb.GdbError(f"{text}: {text_of(error)}") from None


_holds = _Holds()


def assign(breakpoint: gdb.Breakpoint, condition: str) -> None:
    """gdb reads it first, and so refuses a name that is not in scope."""
    breakpoint.condition = condition or None
    if condition and _needs_printers(breakpoint, condition):
        _holds.texts.append(condition)
        breakpoint.condition = f"$_driver_holds({len(_holds.texts) - 1})"


def _needs_printers(breakpoint: gdb.Breakpoint, condition: str) -> bool:
    """gdb's own test is many times quicker, so it keeps those that are on arrays and pointers."""
    if not subscripts.may_apply(condition):
        return False
    places = [] if breakpoint.expression else breakpoint.locations
    blocks = [gdb.block_for_pc(each.address) for each in places]
    if not blocks:
        return language() in subscripts.LANGUAGES
    return any(block and _is_on_objects(condition, block) for block in blocks)


def _is_on_objects(condition: str, block: gdb.Block) -> bool:
    function = next((each.function for each in lexical.outwards(block) if each.function), None)
    if function and filenames.of(function.symtab).endswith(".rs"):
        return any(subscripts.operands(condition))
    try:
        types = (lexical.type_of(each, block) for each in subscripts.operands(condition))
        return any(each.strip_typedefs().code not in _PLAIN for each in types)
    except gdb.error:
        return True


def as_given(condition: str | None) -> str | None:
    wrapped = _WRAPPED.fullmatch(condition or "")
    return _holds.texts[int(wrapped[1])] if wrapped else condition


def failures(numbers: list[int]) -> list[str]:
    """gdb stops at a breakpoint whose condition it cannot test, and says so only in the pane."""
    found = []
    for each in gdb.breakpoints():
        condition = each.number in numbers and as_given(each.condition)
        try:
            if condition and not expressions.evaluate_pure(condition) and _take_over(each):
                found.append(
                    f"The condition of breakpoint {each.number} failed in gdb, and is false here. "
                    "From now on it is tested through the pretty-printers."
                )
        except gdb.error as error:
            found.append(f"The condition of breakpoint {each.number} failed: {text_of(error)}")
        except expressions.SideEffect:
            continue
    return found


def _take_over(breakpoint: gdb.Breakpoint) -> bool:
    """One that was typed at the prompt is gdb's to test, until that has failed."""
    before = breakpoint.condition or ""
    if not _WRAPPED.fullmatch(before):
        assign(breakpoint, before)
    return breakpoint.condition != before
