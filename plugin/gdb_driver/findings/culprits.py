"""Finds the expression on the user's line that holds the bad pointer or the zero divisor."""

from __future__ import annotations

import re
from typing import Callable, Iterator, Sequence, Tuple

import gdb

from ..base.errors import DriverError
from ..inspection.expressions import evaluate_pure
from . import peek
from .stack import Stack, code_up_to

_CHAIN = r"(?<![\w.])(?<!->)[A-Za-z_]\w*(?:\s*(?:->|\.)\s*\w+|\[[^][()]*\])*"
_SMART_POINTER = r"(const )?std::(unique|shared)_ptr<"
# What stands before and after an expression that is used so.
DEREFERENCED = (("", r"\s*(->|\[|\()"), (r"\*\s*\(?$", r"(?!\s*(->|\.|\[))"))
PASSED = ((r"[(,]\s*(\([\w\s*]+\)\s*)?$", r"\s*[,)]"),)
_DIVISOR = ((r"[/%]=?\s*\(?\s*$", r"(?!\s*(->|\.|\[))"),)

Uses = Sequence[Tuple[str, str]]


def pointer(stack: Stack, uses: Uses, is_bad: Callable[[int], bool]) -> str | None:
    if not stack.own:
        return None
    stack.own.select()
    this = _address("this")
    if this is not None and is_bad(this):
        return "this"
    return _only(stack, uses, _address, is_bad)


def divisor(stack: Stack) -> str | None:
    return _only(stack, _DIVISOR, _integer, lambda value: value == 0)


def _only(
    stack: Stack, uses: Uses, value_of: Callable[[str], int | None], is_bad: Callable[[int], bool]
) -> str | None:
    if not stack.own:
        return None
    stack.own.select()
    found = set()
    for parts in _candidates("".join(code_up_to(stack.own)[-1:]), uses):
        values = ((part, value_of(part)) for part in parts)
        found.add(next((p for p, value in values if value is not None and is_bad(value)), None))
    found.discard(None)
    return found.pop() if len(found) == 1 else None


def _candidates(line: str, uses: Uses) -> Iterator[list[str]]:
    """For each chain such as `a->b[i].c`, those of its beginnings that are used so."""
    for chain in re.finditer(_CHAIN, line):
        before = line[: chain.start()]
        steps = re.finditer(r"\s*(->|\.|\[[^]]*\])|$", chain[0])
        yield [
            chain[0][: step.start()]
            for step in steps
            if any(
                re.search(left, before) and re.match(right, line[chain.start() + step.start() :])
                for left, right in uses
            )
        ]
        for index in re.findall(r"\[([^]]*)\]", chain[0]):
            yield from _candidates(index, uses)


def _address(expression: str) -> int | None:
    try:
        value = evaluate_pure(expression)
        if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            value = value.referenced_value()
        kind = value.type.strip_typedefs()
        if re.match(_SMART_POINTER, str(kind)) and value.address and kind.sizeof <= 16:
            # With a deleter that has state, the pointer is not the first word.
            is_first = kind.sizeof == 8 or "shared_ptr" in str(kind)[:24]
            return peek.number(int(value.address)) if is_first else None
        return int(value) if kind.code == gdb.TYPE_CODE_PTR else None
    except (gdb.error, DriverError):
        return None


def _integer(expression: str) -> int | None:
    try:
        value = evaluate_pure(expression)
        return int(value) if value.type.strip_typedefs().code == gdb.TYPE_CODE_INT else None
    except (gdb.error, DriverError):
        return None
