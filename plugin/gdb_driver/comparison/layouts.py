"""Types reduced to offsets and sizes, so that values can be compared without gdb's help."""

from __future__ import annotations

import math
import struct
from typing import Hashable

import gdb

from ..base import log
from ..base.patterns import pattern
from ..gdbapi.debuggee import language
from ..protocol import TypeLayout, TypeLayoutFieldsItem, TypeLayoutKind

# These hold handles, saved registers or positions in other objects: nothing to compare.
_OPAQUE = pattern(
    r"_IO_FILE|FILE$|pthread_|__pthread|sem_t$|(sig)?jmp_buf$|__jmp_buf_tag|__va_list_tag|DIR$"
    r"|ucontext_t$|__gnu_cxx::__normal_iterator<|std::(__cxx11::|__detail::)?"
    r"(basic_\w*(stream|buf|ios)<|\w*[iI]terator<|function<|\w*mutex$|thread$|locale$|any$"
    r"|condition_variable|random_device$|exception_ptr)"
)
_STRING_STREAM = pattern(r"std::__cxx11::basic_o?stringstream<char,")
_STRING_STREAM_BYTES = 80
_CONTAINER = pattern(r"std::(?:__cxx11::)?(\w+)<")
_CONTAINERS = {
    *("basic_string", "vector", "list", "deque", "forward_list", "optional", "variant"),
    *("map", "multimap", "set", "multiset"),
    *("unordered_map", "unordered_multimap", "unordered_set", "unordered_multiset"),
}
_RUST_PRINTED = pattern(r"alloc::|std::collections::|&(mut )?(str|\[)")
_REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
_INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_ENUM)
MAX_LINKS = 4096


class Layout:
    def __init__(self, id: int, type: gdb.Type) -> None:
        self.id = id
        self.type = type
        self.size = type.sizeof
        self.kind: TypeLayoutKind = "opaque"
        # The template's name, for a container.
        self.family = ""
        # Where its pointers and containers are.
        self.links: list[tuple[int, Layout]] = []
        self.element: Layout | None = None
        self.target: Layout | None = None
        self.polymorphic = False
        # The offset and element of a flexible array member.
        self.tail: tuple[int, Layout] | None = None
        self.members: list[tuple[int, Layout]] = []
        self.names: dict[str, str] | None = None
        self.fields: list[TypeLayoutFieldsItem] | None = None

    def has_part(self, offset: int, part: Layout) -> bool:
        if not 0 <= offset < self.size or (offset == 0 and part is self):
            return offset == 0
        if self.kind == "array" and self.element:
            return self.element.has_part(offset % self.element.size, part)
        return any(member.has_part(offset - at, part) for at, member in self.members)


class Layouts:
    """The layouts of one run. Each is described to the client once."""

    def __init__(self, untyped: bool) -> None:
        self._known: dict[Hashable, Layout] = {}
        self._unsent: dict[str, TypeLayout] = {}
        self._count = 0
        # Stands for heap memory of unknown type, any word of which may be a pointer.
        self.untyped: Layout | None = None
        if untyped:
            word = gdb.selected_inferior().architecture().integer_type(8, True).pointer()
            layout = self.untyped = Layout(0, word)
            layout.kind, layout.target, layout.links = "untyped", layout, [(0, layout)]
            self._unsent["0"] = {"kind": layout.kind, "name": "void", "size": layout.size}

    def of(self, declared: gdb.Type) -> Layout:
        type = declared.strip_typedefs().unqualified()
        name = str(type)
        anonymous = "{...}" in name
        key = (name, type.sizeof, str(declared) if anonymous else "", anonymous and _members(type))
        if key not in self._known:
            self._count += 1
            layout = Layout(self._count, type)
            name = str(declared.unqualified()) if anonymous else name
            if _STRING_STREAM.match(type.name or ""):
                # Its members are seldom in the debug information, and nor then is its size.
                layout.size = layout.size or _STRING_STREAM_BYTES
                layout.kind, layout.family, layout.links = "container", "stream", [(0, layout)]
            elif not _OPAQUE.match(type.name or declared.name or ""):
                self._fill(layout)
            self._known[key] = layout
            self._unsent[str(layout.id)] = TypeLayout(
                kind=layout.kind,
                name=name,
                size=layout.size,
                polymorphic=layout.polymorphic or None,
                element=layout.element.id if layout.element else None,
                names=layout.names,
                fields=layout.fields,
            )
        return self._known[key]

    def target(self, pointer: Layout) -> Layout:
        """Worked out on demand, or one pointer would bring in every type of the program."""
        if pointer.target is None:
            target = self.of(pointer.type.target())
            is_unknown = target.type.code == gdb.TYPE_CODE_VOID or not target.size
            pointer.target = self.untyped if is_unknown and self.untyped else target
        return pointer.target

    def take_new(self) -> dict[str, TypeLayout]:
        new, self._unsent = self._unsent, {}
        return new

    def _fill(self, layout: Layout) -> None:
        type, code = layout.type, layout.type.code
        if code in _INTEGERS:
            layout.kind = "char" if type.name == "char" else _signedness(type)
            if code == gdb.TYPE_CODE_ENUM:
                layout.names = {str(each.enumval): each.name or "" for each in type.fields()}
        elif code == gdb.TYPE_CODE_BOOL:
            layout.kind = "bool"
        elif code == gdb.TYPE_CODE_FLT:
            layout.kind = "float"
        elif code == gdb.TYPE_CODE_PTR or code in _REFERENCES:
            layout.kind = "pointer" if code == gdb.TYPE_CODE_PTR else "reference"
            layout.links = [(0, layout)]
        elif code == gdb.TYPE_CODE_ARRAY:
            self._fill_array(layout)
        elif code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
            self._fill_aggregate(layout)

    def _fill_array(self, layout: Layout) -> None:
        element = layout.element = self.of(layout.type.target())
        layout.kind = "array"
        if element.links and element.size:
            reach = min(layout.size, element.size * (MAX_LINKS // len(element.links) + 1))
            starts = range(0, reach, element.size)
            layout.links = [(start + at, link) for start in starts for at, link in element.links]

    def _fill_aggregate(self, layout: Layout) -> None:
        type = layout.type
        template = _CONTAINER.match(type.name or "")
        if template and template[1] in _CONTAINERS and (type.name or "").endswith(">"):
            layout.family = template[1]
        elif _RUST_PRINTED.match(type.name or "") or _is_rust_enum(type):
            layout.family = "printed"
        if layout.family:
            layout.kind = "container"
            layout.links = [(0, layout)]
            return
        layout.kind = "union" if type.code == gdb.TYPE_CODE_UNION else "struct"
        fields = layout.fields = []
        for field in type.fields():
            # Static members and virtual bases have no fixed place.
            position = getattr(field, "bitpos", None)
            if field.artificial:
                layout.polymorphic = True
            if position is None or position < 0 or field.artificial or field.type is None:
                continue
            member = self.of(field.type)
            layout.members.append((position // 8, member))
            layout.polymorphic |= field.is_base_class and member.polymorphic
            fields.append(
                TypeLayoutFieldsItem(
                    name="" if field.is_base_class else field.name or "",
                    offset=position // 8,
                    layout=member.id,
                    bits=[position % 8, field.bitsize] if field.bitsize else None,
                )
            )
            # Nothing says which member of a union is in use, nor so what its pointers lead to.
            if layout.kind == "struct":
                layout.links += [(position // 8 + at, link) for at, link in member.links]
                is_flexible = member.kind == "array" and not member.size and member.element
                layout.tail = (position // 8, is_flexible) if is_flexible else None
            elif self.untyped:
                layout.links += [(at, self.untyped) for at, _ in member.links]


def _members(type: gdb.Type) -> tuple[str | None, ...]:
    while type.code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_ARRAY, *_REFERENCES):
        type = type.target().strip_typedefs()
    return tuple(field.name for field in type.fields())


def _is_rust_enum(type: gdb.Type) -> bool:
    return type.dynamic and language() == "rust"


def _signedness(type: gdb.Type) -> TypeLayoutKind:
    return "signed" if type.is_signed else "unsigned"


def _x87(number: float, size: int) -> bytes:
    """To a double's precision, which is all that gdb gives."""
    if not number or not math.isfinite(number):
        return bytes(size)
    fraction, exponent = math.frexp(abs(number))
    top = exponent + 16382 + (0x8000 if number < 0 else 0)
    return struct.pack("<QH", int(fraction * 2**64), top).ljust(size, b"\0")


def pack(value: gdb.Value) -> bytes:
    """The bytes of a value that is not in memory. Raises gdb.error if it is optimised out."""
    type = value.type.strip_typedefs()
    size = type.sizeof
    if type.code == gdb.TYPE_CODE_FLT:
        return (
            struct.pack("<f" if size == 4 else "<d", float(value))
            if size <= 8
            else _x87(float(value), size)
        )
    if type.code in _REFERENCES:
        return int(value.referenced_value().address or 0).to_bytes(size, "little")
    if type.code == gdb.TYPE_CODE_ARRAY:
        return b"".join(pack(value[index]) for index in range(type.range()[1] + 1))
    if type.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        bits = 0
        for field in type.fields():
            with log.ignoring(AttributeError, TypeError):
                member = int.from_bytes(pack(value[field]), "little")
                bits |= (member % (1 << field.bitsize) if field.bitsize else member) << (
                    field.bitpos or 0
                )
        return bits.to_bytes(size, "little")
    return (int(value) % (1 << 8 * size)).to_bytes(size, "little")
