"""Indexes containers and compares strings by their pretty-printers, with no call into the program.

gdb could do `items[0]` or `name == "x"` only by calling an operator, which is often not even there.
"""

from __future__ import annotations

import itertools
import re
from typing import Any, Callable

import gdb

from ..base.errors import DriverError
from ..base.patterns import pattern
from . import printers, summary
from .node import AGGREGATES, Style, address_of, referent

Evaluate = Callable[[str], gdb.Value]

_LITERAL = r'"(?:\\.|[^"\\])*"'
_TOKEN = pattern(rf"{_LITERAL}|'(?:\\.|[^'\\])'|->|::|[=!]=|[\w$]+|\S")
_OPENERS = {")": "(", "]": "["}
_WHOLE = Style(limit=1 << 16)
_MAX_WALKED = 1_000_000


def rewritten(expression: str, evaluate: Evaluate) -> str:
    """The same in terms that gdb knows. An element is reached through a convenience variable."""
    done: list[str] = []
    slots = itertools.count()
    for token in _TOKEN.finditer(expression):
        spaced = token.start() > 0 and expression[token.start() - 1].isspace()
        done.append(" " * spaced + token[0])
        if token[0] == "]":
            opening = _group_start(done, len(done) - 1)
            start = _operand_start(done, opening)
            owner, key = "".join(done[start:opening]), "".join(done[opening + 1 : -1]).strip()
            element = _element(owner, key, evaluate)
            if element is not None:
                name = f"_driver_element{next(slots)}"
                gdb.set_convenience_variable(name, element.address)
                done[start:] = [" (", "*", f"${name}", ")"]
        elif (
            re.fullmatch(_LITERAL, token[0]) and len(done) > 2 and done[-2].strip() in ("==", "!=")
        ):
            start = _operand_start(done, len(done) - 2)
            shown = _string("".join(done[start:-2]), evaluate)
            if shown is not None:
                holds = (shown == token[0]) == (done[-2].strip() == "==")
                done[start:] = [" (", "1", "==" if holds else "!=", "1", ")"]
    return "".join(done).strip()


def _group_start(tokens: list[str], end: int) -> int:
    closer, depth = tokens[end].strip(), 0
    for index in range(end, -1, -1):
        depth += {closer: 1, _OPENERS[closer]: -1}.get(tokens[index].strip(), 0)
        if not depth:
            return index
    return 0


def _operand_start(tokens: list[str], end: int) -> int:
    """Of the chain of members and subscripts that ends before `end`."""
    at = end
    while at > 0:
        last = tokens[at - 1].strip()
        at = _group_start(tokens, at - 1) if last in _OPENERS else at - 1
        if last == "]":
            continue
        if at == 0 or tokens[at - 1].strip() not in (".", "->", "::"):
            break
        at -= 1
    return at


def _printed(expression: str, evaluate: Evaluate) -> tuple[gdb.Value, Any] | None:
    try:
        value, plain = referent(evaluate(expression))
    except (gdb.error, DriverError):
        return None
    printer = printers.find(value) if plain.code in AGGREGATES else None
    return None if printer is None else (value, printer)


def _string(expression: str, evaluate: Evaluate) -> str | None:
    found = _printed(expression, evaluate)
    shown = found and summary.of(found[0], _WHOLE)
    return shown.text.shown if shown and shown.kind == "string" else None


def _element(owner: str, key: str, evaluate: Evaluate) -> gdb.Value | None:
    found = _printed(owner, evaluate)
    if not (found and hasattr(found[1], "children")):
        return None
    value, printer = found
    with printers.neutral_printing():
        if printers.hint(printer) == "map":
            wanted = key if re.fullmatch(_LITERAL, key) else summary.of_key(evaluate(key), _WHOLE)
            items = itertools.islice(printers.items(printer), _MAX_WALKED)
            matches = (item for label, item in items if summary.of_key(label, _WHOLE) == wanted)
            element = next(matches, None)
        else:
            element = printers.item_at(printer, value, int(evaluate(key)))
    if element is None:
        raise gdb.error(f"{owner.strip()} has no element {key}.")
    return element if isinstance(element, gdb.Value) and address_of(element) is not None else None
