"""Conditions that index a container or compare a string, which gdb cannot test by itself."""

from __future__ import annotations

import gdb

from ..base.errors import DriverError, text_of
from ..base.patterns import pattern
from ..inspection import expressions

_WRAPPED = pattern(r"\$_driver_holds\((\d+)\)")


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


def for_gdb(condition: str) -> str:
    if not expressions.needs_printers(condition):
        return condition
    _holds.texts.append(condition)
    return f"$_driver_holds({len(_holds.texts) - 1})"


def as_given(condition: str | None) -> str | None:
    wrapped = _WRAPPED.fullmatch(condition or "")
    return _holds.texts[int(wrapped[1])] if wrapped else condition


def failures(numbers: list[int]) -> list[str]:
    """gdb stops at a breakpoint whose condition it cannot test, and says so only in the pane."""
    found = []
    for each in gdb.breakpoints():
        condition = each.number in numbers and as_given(each.condition)
        try:
            if condition:
                bool(expressions.evaluate_pure(condition))
        except gdb.error as error:
            found.append(f"The condition of breakpoint {each.number} failed: {text_of(error)}")
        except expressions.SideEffect:
            continue
    return found
