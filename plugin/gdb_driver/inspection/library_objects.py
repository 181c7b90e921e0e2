"""What containers, strings and smart pointers hold, as their pretty-printers tell it."""

from __future__ import annotations

import itertools
from typing import Any

import gdb

from ..gdbapi.debuggee import language
from . import printers, summary
from .node import AGGREGATES, Style, referent

_WHOLE = Style(limit=1 << 16)
_MAX_WALKED = 1_000_000
# The children by which libstdc++'s printers show what a smart pointer or an optional holds.
POINTER_CHILD, CONTAINED_CHILD = "get()", "[contained value]"


class LibraryObject:
    def __init__(self, value: gdb.Value, printer: Any) -> None:
        self._value = value
        self._printer = printer

    @staticmethod
    def of(value: gdb.Value) -> LibraryObject | None:
        value, plain = referent(value)
        # Rust sees through its references too.
        while plain.code == gdb.TYPE_CODE_PTR and (plain.name or "").startswith("&"):
            value, plain = referent(value.dereference())
        printer = printers.find(value) if plain.code in AGGREGATES else None
        return None if printer is None else LibraryObject(value, printer)

    def text(self) -> str | None:
        """Of a string, as a literal."""
        shown = summary.of(self._value, _WHOLE)
        return shown.text.shown if shown.kind == "string" else None

    def pointer(self) -> gdb.Value | None:
        """What `*` and `->` go through."""
        if (self._value.type.strip_typedefs().tag or "").startswith(
            "__gnu_cxx::__normal_iterator<"
        ):
            return self._value["_M_current"]
        name, first = next(self._items(), (None, None))
        if isinstance(first, gdb.Value) and isinstance(name, str):
            return {POINTER_CHILD: first, CONTAINED_CHILD: first.address}.get(name)
        return None

    def element(self, key: str | gdb.Value) -> gdb.Value | None:
        """`key` is a value, or a string literal. None if there is no such element."""
        with printers.neutral_printing():
            if printers.hint(self._printer) == "map":
                wanted = key if isinstance(key, str) else summary.of_key(key, _WHOLE)
                pairs = self._items()
                found = (item for label, item in pairs if summary.of_key(label, _WHOLE) == wanted)
                return _as_value(next(found, None))
            if isinstance(key, str):
                return None
            index = int(referent(key)[0])
            if hasattr(self._printer, "children"):
                return _as_value(printers.item_at(self._printer, self._value, index))
            return self._character(index)

    def call(self, method: str) -> gdb.Value | None:
        """The result of a method that only looks, if we know it."""
        if method == "get":
            return self.pointer()
        size = self._size()
        if size is None:
            return None
        if method in ("front", "back") and size:
            return self.element(gdb.Value(0 if method == "front" else size - 1))
        if method in ("empty", "is_empty"):
            return gdb.parse_and_eval(f"{size} == 0")
        if method not in ("size", "length", "len"):
            return None
        return (
            gdb.Value(size).cast(gdb.lookup_type("usize"))
            if language() == "rust"
            else gdb.Value(size)
        )

    def _size(self) -> int | None:
        with printers.neutral_printing(), printers.contained():
            title = printers.headline(self._printer)
        if summary.is_lazy_string(title):
            return title.length if title.length >= 0 else None
        return printers.stated_length(self._printer, title)

    def _character(self, index: int) -> gdb.Value | None:
        string = printers.headline(self._printer)
        if not (summary.is_lazy_string(string) and 0 <= index <= string.length):
            return None
        element = string.type.strip_typedefs().target()
        return (gdb.Value(string.address).cast(element.pointer()) + index).dereference()

    def _items(self) -> itertools.islice[tuple[Any, Any]]:
        has_any = hasattr(self._printer, "children")
        return itertools.islice(printers.items(self._printer) if has_any else (), _MAX_WALKED)


def _as_value(item: Any) -> gdb.Value | None:
    if isinstance(item, bool):
        return gdb.parse_and_eval(f"{item:d} == 1")
    return item if item is None or isinstance(item, gdb.Value) else gdb.Value(item)
