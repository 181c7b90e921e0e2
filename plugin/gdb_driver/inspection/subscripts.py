"""Rewrites what an expression does with library objects, so that gdb need not call the program.

gdb could do `items[0]`, `owner->id` or `name == "x"` only by calling an operator, which is often
not even there. The rest of the expression is gdb's to read.
"""

from __future__ import annotations

import collections
import itertools
from typing import Callable, Iterator

import gdb

from ..base.errors import DriverError
from ..base.patterns import pattern
from .library_objects import LibraryObject
from .node import address_of

Evaluate = Callable[[str], gdb.Value]

LANGUAGES = ("c++", "rust")

_LITERAL = pattern(r'"(?:\\.|[^"\\])*"')
_TOKEN = pattern(
    r"""\s*(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|[\w$]+|->|::|[=!<>]=|&&|\|\||\S)"""
)
_PRIMARY = pattern(r"""\s*[\w$"'(]""")
_CONSTANT = pattern(r"""\s*(?:[\d"']|(?:true|false|nullptr|NULL)$)""")
_APPLIES = pattern(r"\[|->|\*\s*[\w(]|\(\s*\)|[=!]=\s*[^\d\s'-]")
_CLOSERS = {"(": ")", "[": "]"}
# For each short-circuiting operator, those that bind less tightly.
_LOOSER = {"&&": ("||", "?", ":", ","), "||": ("?", ":", ",")}


def may_apply(expression: str) -> bool:
    return bool(_APPLIES.search(expression))


def rewritten(expression: str, evaluate: Evaluate) -> str:
    """The same in terms that gdb knows. An element is reached through a convenience variable."""
    rewriter = _Rewriter(expression, evaluate)
    text = rewriter.whole()
    return text if rewriter.has_changed else expression


def operands(expression: str) -> Iterator[str]:
    """Each part that would be rewritten if it were a library object, innermost first."""
    asked: list[str] = []

    def note(text: str) -> gdb.Value:
        asked.append(text)
        raise gdb.error

    _Rewriter(expression, note, short_circuits=False).whole()
    return iter(asked)


class _Rewriter:
    def __init__(self, expression: str, evaluate: Evaluate, short_circuits: bool = True) -> None:
        self._tokens = collections.deque(_TOKEN.findall(expression))
        self._evaluate = evaluate
        self._short_circuits = short_circuits
        self._slots = itertools.count()
        self.has_changed = False

    def whole(self) -> str:
        return self._sequence("").strip()

    def _next(self, ahead: int = 0) -> str:
        return self._tokens[ahead].strip() if ahead < len(self._tokens) else ""

    def _take(self) -> str:
        return self._tokens.popleft() if self._tokens else ""

    def _sequence(self, closer: str) -> str:
        parts: list[str] = []
        after_operand = False
        while self._next() not in ("", closer):
            if _PRIMARY.match(self._tokens[0]) or (self._next() == "*" and not after_operand):
                parts.append(self._operand())
                after_operand = True
                self._compare(parts)
                continue
            operator = self._take()
            after_operand = False
            if operator.strip() in _LOOSER and self._is_decided(parts, operator.strip()):
                parts.append(f"{operator} {self._skip(operator.strip(), closer)}")
            else:
                parts.append(operator)
        return "".join(parts)

    def _operand(self) -> str:
        if self._next() == "*":
            star = self._take()
            is_followed = self._next() == "*" or _PRIMARY.match(self._next())
            return star + self._as_pointer(self._operand()) if is_followed else star
        text = self._group() if self._next() == "(" else self._take()
        while True:
            token = self._next()
            if token == "[":
                text = self._subscript(text)
            elif token == "(" and not text.endswith(")"):
                text += self._group()
            elif token == "." and (self._next(2), self._next(3)) == ("(", ")"):
                text = self._method(text)
            elif token in (".", "->", "::") and _PRIMARY.match(self._next(1)):
                owner = self._as_pointer(text) if token == "->" else text
                text = owner + self._take() + self._take()
            else:
                return text

    def _group(self) -> str:
        opener = self._take()
        return opener + self._sequence(_CLOSERS[opener.strip()]) + self._take()

    def _subscript(self, owner: str) -> str:
        found, brackets = self._object(owner), self._group()
        if found is None:
            return owner + brackets
        key = brackets.strip()[1:-1].strip()
        element = found.element(key if _LITERAL.fullmatch(key) else self._evaluate(key))
        if element is None:
            raise gdb.error(f"{owner.strip()} has no element {key}.")
        return self._named(element)

    def _method(self, owner: str) -> str:
        found, name = self._object(owner), self._next(1)
        call = "".join(self._take() for _ in range(4))
        result = found and found.call(name)
        return owner + call if result is None else self._named(result, is_copy=name == "get")

    def _as_pointer(self, text: str) -> str:
        found = self._object(text)
        pointer = found and found.pointer()
        return text if pointer is None else self._named(pointer, is_copy=True)

    def _compare(self, parts: list[str]) -> None:
        if len(parts) < 3 or parts[-2].strip() not in ("==", "!="):
            return
        sides = [parts[-3].strip(), parts[-1].strip()]
        is_literal = [bool(_LITERAL.fullmatch(each)) for each in sides]
        if all(is_literal) or any(_CONSTANT.match(each) and '"' not in each for each in sides):
            return
        left, right = (
            each if literal else self._text(each) for each, literal in zip(sides, is_literal)
        )
        if left is not None and right is not None:
            holds = (left == right) == (parts[-2].strip() == "==")
            parts[-3:] = [f" (1 {'==' if holds else '!='} 1)"]
            self.has_changed = True

    def _is_decided(self, parts: list[str], operator: str) -> bool:
        """So that `i < n && items[i] > 0` never asks for an element that is not there."""
        if not (self._short_circuits and may_apply("".join(self._tokens))):
            return False
        ends = (at + 1 for at, part in enumerate(parts) if part.strip() in _LOOSER[operator])
        try:
            return bool(self._evaluate("".join(parts[max(ends, default=0) :]))) == (
                operator == "||"
            )
        except gdb.error:
            return False

    def _skip(self, operator: str, closer: str) -> str:
        depth = 0
        while self._next() and (depth or self._next() not in (*_LOOSER[operator], closer)):
            token = self._take().strip()
            depth += (token in _CLOSERS) - (token in _CLOSERS.values())
        self.has_changed = True
        return "1 == 1"

    def _text(self, expression: str) -> str | None:
        found = self._object(expression)
        return found and found.text()

    def _object(self, expression: str) -> LibraryObject | None:
        try:
            return LibraryObject.of(self._evaluate(expression))
        except (gdb.error, DriverError):
            return None

    def _named(self, value: gdb.Value, is_copy: bool = False) -> str:
        name = f"_driver_element{next(self._slots)}"
        by_address = not is_copy and address_of(value) is not None
        gdb.set_convenience_variable(name, value.address if by_address else value)
        self.has_changed = True
        return f" (*${name})" if by_address else f" (${name})"
