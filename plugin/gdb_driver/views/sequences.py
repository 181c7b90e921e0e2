"""Arrays, containers and pointers with a length, read alike."""

from __future__ import annotations

import struct
from typing import Iterator, NamedTuple

import gdb

from ..base.slices import Work, finish
from ..gdbapi.debuggee import language
from ..inspection import containers, members, naming, printers, strings
from ..inspection.library_objects import CONTAINED_CHILD, POINTER_CHILD
from ..inspection.node import (
    AGGREGATES,
    Node,
    address_of,
    bounds,
    is_static,
    referent,
    shown_fields,
    size_of,
)
from ..inspection.subscripts import LANGUAGES

VECTORS = ("std::vector<", "alloc::vec::Vec<")

_INTEGERS = {1: "b", 2: "h", 4: "i", 8: "q"}
# With the digits that gdb prints.
_FLOATS = {4: ("f", ".9g"), 8: ("d", ".17g")}


class Span(NamedTuple):
    """Elements that lie side by side. A pointer's have no `length`."""

    address: int
    element: gdb.Type
    length: int | None
    # What to put before `[index]`, to name an element.
    owner: str | None = None

    def at(self, index: int) -> Node:
        address = (self.address + index * self.element.sizeof) % 2**64
        value = gdb.Value(address).cast(self.element.pointer()).dereference()
        return Node(f"[{index}]", value, self.owner and f"{self.owner}[{index}]")

    def part(self, start: int, length: int) -> Span:
        return Span(self.address + start * self.element.sizeof, self.element, length)

    def numbers(self, indices: range) -> list[str] | None:
        """Plain numbers as text, a hundred times faster than gdb gives them. Else None."""
        plain, size = self.element.strip_typedefs(), self.element.sizeof
        if plain.code == gdb.TYPE_CODE_FLT and size in _FLOATS:
            code, digits = _FLOATS[size]
        elif plain.code == gdb.TYPE_CODE_INT and size in _INTEGERS and not _is_text(self.element):
            code, digits = _INTEGERS[size] if plain.is_signed else _INTEGERS[size].upper(), "d"
        else:
            return None
        if not indices:
            return []
        read = gdb.selected_inferior().read_memory
        first, step = self.address + indices.start * size, indices.step * size
        try:
            if step <= strings.PAGE // 8:
                data = bytes(read(first, (len(indices) - 1) * step + size))
            else:
                data = b"".join(bytes(read(first + n * step, size)) for n in range(len(indices)))
                step = size
        except (gdb.MemoryError, OverflowError):
            return None
        unpack = struct.Struct(byte_order() + code).unpack_from
        return [format(unpack(data, at)[0], digits) for at in range(0, len(data), step)]


def byte_order() -> str:
    """The program's, as `struct` spells it."""
    word = gdb.selected_inferior().architecture().integer_type(16, False)
    one = gdb.Value(b"\1\0", word)  # pyright: ignore[reportArgumentType]
    return "<" if int(one) == 1 else ">"


def _is_text(element: gdb.Type) -> bool:
    return strings.is_character(element) and element.name not in ("unsigned char", "signed char")


def pointer_in(value: gdb.Value) -> gdb.Value | None:
    """A raw pointer itself, or the one that a smart pointer holds."""
    value, plain = referent(value)
    if plain.code == gdb.TYPE_CODE_PTR:
        return value
    printer = printers.find(value) if plain.code in AGGREGATES else None
    if not hasattr(printer, "children"):
        return None
    with printers.neutral_printing(), printers.contained():
        name, first = next(printers.items(printer), (None, None))
    return first if isinstance(name, str) and name == POINTER_CHILD else None


def unwrapped(node: Node) -> Node:
    """The array inside a struct that is nothing else, as `std::array` is."""
    value, plain = referent(node.value)
    if plain.code != gdb.TYPE_CODE_STRUCT or printers.find(value) is not None:
        return node
    fields = [field for field in shown_fields(plain) if not is_static(field)]
    if len(fields) != 1 or not (plain.tag or "").startswith("std::"):
        return node
    inner = members.page(node, 0, 1)[0][0]
    return inner if inner.value.type.strip_typedefs().code == gdb.TYPE_CODE_ARRAY else node


def span_of(node: Node) -> Span | None:
    node = unwrapped(node)
    value, plain = referent(node.value)
    is_indexed = node.expression and (naming.is_c_family() or language() in LANGUAGES)
    owner = naming.operand(node.expression or "") if is_indexed else None
    if plain.code == gdb.TYPE_CODE_ARRAY:
        address, indices = address_of(value), bounds(plain)
        # Fortran's arrays have bounds and strides of their own.
        if address is None or indices.start != 0 or language() == "fortran":
            return None
        return Span(address, plain.target(), size_of(indices), owner)
    if (pointer := pointer_in(value)) is not None:
        owner = owner if plain.code == gdb.TYPE_CODE_PTR else owner and f"{owner}.get()"
        return Span(int(pointer), pointer.type.strip_typedefs().target(), None, owner)
    if (printer := containers.printer_of(node)) is None:
        return None
    with printers.neutral_printing(), printers.contained():
        row = printers.side_by_side(printer, value)
        is_empty = not row and printers.stated_length(printer, printers.headline(printer)) == 0
    if is_empty and (plain.tag or "").startswith(VECTORS):
        return Span(0, plain.template_argument(0), 0)  # pyright: ignore[reportArgumentType]
    return Span(int(row[0]), row[0].type.strip_typedefs().target(), row[1], owner) if row else None


class Sequence:
    """`span` is there if any element can be had by arithmetic; the others must be walked."""

    def __init__(self, node: Node, span: Span | None) -> None:
        self.node = node
        self.span = span
        self.length = span.length if span else None
        self.is_map = False
        plain = referent(node.value)[1]
        if span is None and plain.code == gdb.TYPE_CODE_ARRAY:
            self.length = size_of(bounds(plain))
        elif span is None and (printer := containers.printer_of(node)):
            with printers.neutral_printing(), printers.contained():
                self.length = printers.stated_length(printer, printers.headline(printer))
                self.is_map = printers.hint(printer) == "map"

    @staticmethod
    def of(node: Node, length: int | None = None) -> Sequence | None:
        """A pointer is one only with a `length`, which also cuts an array short."""
        node = unwrapped(node)
        span = span_of(node)
        if span is None:
            is_array = referent(node.value)[1].code == gdb.TYPE_CODE_ARRAY
            return Sequence(node, None) if is_array or _is_container(node) else None
        if length is not None:
            # A flexible array member has no length of its own.
            is_open = span.length is None or (not span.length and not containers.printer_of(node))
            span = span._replace(length=length if is_open else min(span.length or 0, length))
        return None if span.length is None or is_opaque(span.element) else Sequence(node, span)

    def page(self, start: int, count: int) -> Work[tuple[list[Node], bool]]:
        if self.span:
            length = self.length or 0
            indices = range(start, min(start + count, length))
            return [self.span.at(index) for index in indices], start + count < length
        printer = containers.printer_of(self.node)
        if printer is None:
            return members.page(self.node, start, count)
        cursor = yield from containers.seek(self.node, printer, start)
        return containers.page(self.node, printer, cursor, count)

    def first(self, count: int) -> tuple[list[Node], bool]:
        return finish(self.page(0, count))


def _is_container(node: Node) -> bool:
    printer = containers.printer_of(node)
    if printer is None:
        return False
    with printers.neutral_printing(), printers.contained():
        name = next(printers.items(printer), (None, None))[0]
    return not (isinstance(name, str) and name == CONTAINED_CHILD)


def is_opaque(declared: gdb.Type) -> bool:
    """Nothing can be read through a pointer to it."""
    plain = declared.strip_typedefs()
    if plain.code in (gdb.TYPE_CODE_VOID, gdb.TYPE_CODE_FUNC, gdb.TYPE_CODE_METHOD):
        return True
    return plain.code in AGGREGATES and not plain.fields()


def is_record(value: gdb.Value) -> bool:
    """A struct that is best seen as its members, for want of a pretty-printer."""
    value, plain = referent(value)
    return plain.code in AGGREGATES and printers.find(value) is None


def members_of(node: Node, depth: int = 3, prefix: str = "") -> Iterator[Node]:
    """A struct's members, with those of its bases and, as in `at.x`, of the structs in it."""
    plain = referent(node.value)[1]
    statics = {field.name for field in plain.fields() if is_static(field)}
    for member in members.page(node, 0, 1000)[0]:
        if member.name in statics:
            continue
        is_base = member.name.startswith("<")
        if not member.failure and (depth or is_base) and _opens(member):
            inner = prefix if is_base else f"{prefix}{member.name}."
            found = list(members_of(member, depth - (not is_base), inner))
            if found or is_base:
                yield from found
                continue
        member.name = prefix + member.name
        yield member


def _opens(member: Node) -> bool:
    is_own = member.value.type.strip_typedefs().code in AGGREGATES
    return is_own and is_record(member.value) and unwrapped(member) is member
