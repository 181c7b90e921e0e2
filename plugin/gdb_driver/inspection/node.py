"""A value in the tree that clients browse, and questions about its type."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

import gdb

from ..base.errors import text_of
from ..base.patterns import pattern
from ..gdbapi import settings
from ..gdbapi.debuggee import language

_COPIED_IN = (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRING)
AGGREGATES = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
_REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)

# Rust calls a tuple's fields `__0` in its debug information and `0` in an expression.
TUPLE_FIELD = pattern(r"__(\d+)")

# What reading one value can raise, without its neighbours being any the worse.
UNREADABLE = (gdb.error, UnicodeError, OverflowError)


class Node:
    """`failure` stands in for a value that gdb could not even locate."""

    __slots__ = ("cursor", "expression", "failure", "frame", "name", "thread", "value")

    def __init__(
        self,
        name: str,
        value: gdb.Value,
        expression: str | None = None,
        failure: str | None = None,
    ) -> None:
        self.name = name
        self.value = value
        self.expression = expression
        self.failure = failure
        # Where `expression` holds; set when the node gets a ref.
        self.frame: int | None = None
        self.thread: int | None = None
        self.cursor: Cursor | None = None

    @staticmethod
    def failed(name: str, error: BaseException) -> Node:
        return Node(name, gdb.Value(0), failure=text_of(error) or type(error).__name__)


class Items:
    """A printer's children. Learning that more follow takes one, which must then be put back."""

    def __init__(self, source: Iterator[tuple[Any, Any]]) -> None:
        self._source = source
        self._returned: list[tuple[Any, Any]] = []

    def __iter__(self) -> Items:
        return self

    def __next__(self) -> tuple[Any, Any]:
        return self._returned.pop() if self._returned else next(self._source)

    def put_back(self, item: tuple[Any, Any]) -> None:
        self._returned.append(item)


class Cursor(NamedTuple):
    """Where a page of a pretty-printer's children ended, so that the next need not start over."""

    position: int
    items: Items
    revision: int


class Style(NamedTuple):
    """`limit` is the most characters of a string, and roughly of a summary."""

    format: str | None = None
    limit: int = 200
    # Whether an array of characters goes on past a NUL.
    whole: bool = False


def referent(value: gdb.Value) -> tuple[gdb.Value, gdb.Type]:
    """The value behind any C++ reference, and its type without typedefs."""
    plain = value.type.strip_typedefs()
    if plain.code in _REFERENCES:
        value = value.referenced_value()
        plain = value.type.strip_typedefs()
    return value, plain


def address_of(value: gdb.Value) -> int | None:
    # To give an array that is only in gdb an address, gdb would have the program allocate one.
    may_be_copied = not value.is_lazy and value.type.strip_typedefs().code in _COPIED_IN
    try:
        if may_be_copied:
            with settings.temporary({"may-call-functions": False}):
                address = value.address
        else:
            address = value.address
        return None if address is None else int(address)
    except gdb.error:
        return None


def bounds(array: gdb.Type) -> range:
    low, high = array.range()
    return range(low, high + 1)


def size_of(indices: range) -> int:
    """Unlike `len`, this takes the garbage bounds of an array that is not yet initialised."""
    return min(max(0, indices.stop - indices.start), 2**53 - 1)


def is_static(field: gdb.Field) -> bool:
    return not hasattr(field, "bitpos")


def rust_variant(enum: gdb.Type) -> gdb.Field | None:
    """gdb presents a Rust enum as a struct whose one field is the variant that it holds."""
    if language() != "rust":
        return None
    fields = shown_fields(enum)
    if len(fields) != 1 or fields[0].type is None:
        return None
    return fields[0] if fields[0].type.name == f"{enum.name}::{fields[0].name}" else None


def shown_fields(aggregate: gdb.Type) -> list[gdb.Field]:
    """Leaves out the compiler's own, such as vtable pointers and Rust's discriminants."""
    return [field for field in aggregate.fields() if not field.artificial]
