"""One bounded line for any value. It follows no pointer but a string's, so cycles cost nothing."""

from __future__ import annotations

import itertools
from typing import Any, Iterable, NamedTuple

import gdb

from ..base.errors import text_of
from ..protocol import ValueKind
from . import printers, scalars, strings
from .node import (
    AGGREGATES,
    TUPLE_FIELD,
    UNREADABLE,
    Style,
    address_of,
    bounds,
    is_static,
    referent,
    rust_variant,
    shown_fields,
    size_of,
)
from .strings import Text

OPTIMIZED_OUT = "<optimized out>"
# The debug information only names it, as with `std::istream`.
_INCOMPLETE = "<incomplete type>"

# A summary is a glance at a value: `children` has the rest.
_MAX_PARTS = 10
_MAX_DEPTH = 3
_NESTED_STRING_LIMIT = 40
# A hint of our own, for a printer that leaves out some indices and so must show the others.
_SPARSE = "sparse"


class Summary(NamedTuple):
    kind: ValueKind
    text: Text
    has_children: bool = False
    length: int | None = None


def of(value: gdb.Value, style: Style) -> Summary:
    return _Writer(style).summary(value, 0)


def of_key(key: object, style: Style) -> str:
    return _Writer(style).part(key, 0).shown


def failure(error: object) -> Summary:
    return Summary("other", Text(f"<error: {text_of(error)}>", False, text_of(error)))


def points_to_data(value: gdb.Value, plain: gdb.Type) -> bool:
    target = plain.target().strip_typedefs()
    if target.code in (gdb.TYPE_CODE_VOID, gdb.TYPE_CODE_FUNC) or int(value) == 0:
        return False
    return target.code not in AGGREGATES or bool(target.fields())


class _Writer:
    """Shares one allowance of parts among all the levels of a value."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.parts_left = _MAX_PARTS

    def summary(self, value: gdb.Value, depth: int) -> Summary:
        try:
            value, plain = referent(value)
            if value.is_optimized_out and _is_wholly_optimized_out(value, plain):
                return Summary("other", Text(OPTIMIZED_OUT))
            printer = printers.find(value)
            if printer is None:
                return self._raw(value, plain, depth)
            return self._printed(printer, value, plain, depth)
        except UNREADABLE as error:
            return Summary("other", Text(OPTIMIZED_OUT)) if _lost(error) else failure(error)

    def part(self, item: object, depth: int) -> Text:
        """What a printer yields need not be a gdb value."""
        if isinstance(item, gdb.Value):
            return self.summary(item, depth + 1).text
        if isinstance(item, Text):
            return item
        if isinstance(item, bool):
            return Text("true" if item else "false")
        if is_lazy_string(item):
            return _lazy_string(item, self._limit(depth + 1))
        return _clipped(str(item), self._limit(depth + 1))

    def _limit(self, depth: int) -> int:
        return self.style.limit if depth == 0 else _NESTED_STRING_LIMIT

    def _raw(self, value: gdb.Value, plain: gdb.Type, depth: int) -> Summary:
        if plain.code == gdb.TYPE_CODE_ARRAY:
            return self._array(value, plain, depth)
        if plain.code in AGGREGATES:
            return self._struct(value, plain, depth)
        style = self.style if depth == 0 else Style(self.style.format, _NESTED_STRING_LIMIT)
        kind, text = scalars.show(value, plain, style)
        return Summary(kind, text, kind == "pointer" and _is_open_pointer(value, plain))

    def _struct(self, value: gdb.Value, plain: gdb.Type, depth: int) -> Summary:
        variant = rust_variant(plain)
        if variant is not None:
            value = value[variant]
            plain = value.type
        fields = shown_fields(plain)
        if fields:
            _require_readable(value)
        elif not plain.sizeof and _INCOMPLETE in value.format_string(raw=True, address=False):
            return Summary("struct", Text(_INCOMPLETE))
        members = (
            (_label(field), _member(value, field)) for field in fields if not is_static(field)
        )
        text = self._braces(members, depth)
        if variant is not None:
            text = text._replace(shown=f"{variant.name} {text.shown}" if fields else variant.name)
        return Summary("struct", text, bool(fields))

    def _array(self, value: gdb.Value, plain: gdb.Type, depth: int) -> Summary:
        indices = bounds(plain)
        length = size_of(indices)
        if strings.is_character(plain.target()) and not self.style.format:
            text = strings.in_array(
                value, plain, self._limit(depth), self.style.whole and not depth
            )
            return Summary("string", text, length > 0, length)
        if length:
            _require_readable(value[indices.start])
        elements = (("", value[index]) for index in indices)
        return Summary("array", self._braces(elements, depth), length > 0, length)

    def _printed(self, printer: Any, value: gdb.Value, plain: gdb.Type, depth: int) -> Summary:
        with printers.neutral_printing():
            with printers.contained():
                hint, title = printers.hint(printer), printers.headline(printer)
                is_container = hasattr(printer, "children")
                # One more than can be shown, to learn whether any are left out.
                wanted = self.parts_left + 1 if is_container else 0
                first = list(itertools.islice(printers.items(printer), wanted)) if wanted else []
            text = self._title(title, hint, depth)
            if not is_container:
                kind = "string" if hint == "string" else "other"
                return Summary(kind, text, _is_open_pointer(value, plain))
            if first:
                hint = _SPARSE if (plain.tag or "").startswith("std::bitset<") else hint
                labelled = ((self._child_label(name, hint, depth), item) for name, item in first)
                if isinstance(first[0][1], gdb.Value):
                    _require_readable(first[0][1])
                body = self._braces(labelled, depth)
                text = Text(f"{text.shown} {body.shown}".lstrip(), body.truncated, body.error)
            elif not text.shown:
                text = Text("{}")
            return Summary("container", text, bool(first), printers.stated_length(printer, title))

    def _title(self, title: object, hint: str | None, depth: int) -> Text:
        if title is None:
            return Text("")
        if is_lazy_string(title):
            return _lazy_string(title, self._limit(depth))
        if isinstance(title, gdb.Value):
            return self.part(title, depth) if depth < _MAX_DEPTH else Text("...", True)
        if hint == "string":
            return strings.quote_within(str(title), self._limit(depth))
        return _clipped(str(title), self.style.limit)

    def _child_label(self, name: object, hint: str | None, depth: int) -> str:
        if hint == "map":
            return f"[{self.part(name, depth).shown}] = "
        is_position = hint == "array" or (hint != _SPARSE and str(name).strip("[]").isdigit())
        return "" if is_position else f"{name} = "

    def _braces(self, items: Iterable[tuple[str, object]], depth: int) -> Text:
        parts: list[str] = []
        truncated = False
        for label, item in items:
            if self.parts_left <= 0 or depth >= _MAX_DEPTH:
                return Text("{" + ", ".join([*parts, "..."]) + "}", True)
            self.parts_left -= 1
            text = self.part(item, depth)
            parts.append(label + text.shown)
            truncated = truncated or text.truncated
        return Text("{" + ", ".join(parts) + "}", truncated)


def _member(owner: gdb.Value, field: gdb.Field) -> gdb.Value | Text:
    try:
        return owner[field]
    except UNREADABLE as error:
        return failure(error).text


def _require_readable(value: gdb.Value) -> None:
    """Raises if the value as a whole is out of reach, which one bad part of it does not show."""
    address = address_of(value) if value.is_lazy and value.type.sizeof else None
    if address is not None:
        gdb.selected_inferior().read_memory(address, 1)


def _label(field: gdb.Field) -> str:
    if not field.name or TUPLE_FIELD.fullmatch(field.name):
        return ""
    return f"<{field.name}> = " if field.is_base_class else f"{field.name} = "


def _is_open_pointer(value: gdb.Value, plain: gdb.Type) -> bool:
    return plain.code == gdb.TYPE_CODE_PTR and points_to_data(value, plain)


def _is_wholly_optimized_out(value: gdb.Value, plain: gdb.Type) -> bool:
    if plain.code != gdb.TYPE_CODE_ARRAY and plain.code not in AGGREGATES:
        return True
    return value.format_string(raw=True, max_elements=1, max_depth=1) == OPTIMIZED_OUT


def _lost(error: BaseException) -> bool:
    return "optimized out" in str(error)


def is_lazy_string(item: object) -> bool:
    return type(item).__name__ == "LazyString"  # gdb 13 does not export the class.


def _lazy_string(string: Any, limit: int) -> Text:
    element = string.type.strip_typedefs().target()
    length = None if string.length < 0 else string.length
    return strings.at(string.address, element.sizeof, limit, length)


def _clipped(text: str, limit: int) -> Text:
    text = text.encode("utf-8", "backslashreplace").decode()
    return Text(text) if len(text) <= limit else Text(text[:limit] + "...", True)
