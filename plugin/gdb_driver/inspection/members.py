"""The children of a value that has no pretty-printer: members, elements, or what it points to."""

from __future__ import annotations

import re
from typing import Iterator

import gdb

from ..base.patterns import pattern
from ..gdbapi.debuggee import language
from . import naming, printers, summary
from .node import (
    AGGREGATES,
    TUPLE_FIELD,
    UNREADABLE,
    Node,
    bounds,
    referent,
    rust_variant,
    shown_fields,
    size_of,
)

# A base class as a child, or as the cast that names that child.
_AS_BASE = pattern(r"<|\*\([^()]+\*\)")


def page(parent: Node, start: int, count: int) -> tuple[list[Node], bool]:
    value, plain = referent(parent.value)
    if plain.code == gdb.TYPE_CODE_ARRAY:
        indices = bounds(plain)
        chosen = indices[start : start + count]
        elements = [_element(value, index, parent.expression) for index in chosen]
        return elements, start + count < size_of(indices)
    nodes: list[Node] = []
    if (real := real_object(parent)) is not None:
        nodes = _real_members(real, parent.expression and f"&{naming.operand(parent.expression)}")
    elif plain.code in AGGREGATES:
        nodes = list(_members(value, parent.expression, "."))
    elif plain.code == gdb.TYPE_CODE_PTR and summary.points_to_data(value, plain):
        nodes = _pointee(parent, value)
    return nodes[start : start + count], start + count < len(nodes)


def real_object(node: Node) -> gdb.Value | None:
    """An object that is of a more derived class than its declaration says, as that class."""
    value, plain = referent(node.value)
    # A base class is shown as itself, or it would hold its own derived class again.
    if plain.code not in AGGREGATES or _AS_BASE.match(node.name) or not _has_vtable(value):
        return None
    # gdb does not look through a typedef, such as a smart pointer's `element_type`.
    pointer = value.address
    pointer = None if pointer is None else pointer.cast(plain.pointer())
    if pointer is None or pointer.dynamic_type.target().strip_typedefs().tag == plain.tag:
        return None
    # gdb's `dynamic_cast` gets the address wrong.
    return pointer.cast(pointer.dynamic_type).dereference()


def _real_members(real: gdb.Value, pointer: str | None) -> list[Node]:
    spellings = (real.type.pointer(), f"'{real.type.unqualified()}' *")
    casts = (f"*({each}){pointer}" for each in spellings if pointer)
    return list(_members(real, naming.verified(real, *casts), "."))


def _element(array: gdb.Value, index: int, owner: str | None) -> Node:
    name = f"[{index}]"
    try:
        element = array[index]
        if language() != "fortran":
            return Node(name, element, owner and naming.operand(owner) + name)
        return Node(name, element, naming.verified(element, owner and f"{owner}({index})"))
    except UNREADABLE as error:
        return Node.failed(name, error)


def _pointee(parent: Node, pointer: gdb.Value) -> list[Node]:
    owner, target = parent.expression, pointer.dereference()
    is_aggregate = target.type.strip_typedefs().code in AGGREGATES
    if (real := real_object(Node("", target))) is not None:
        return _real_members(real, owner and naming.operand(owner))
    dereferenced = owner and f"*{naming.operand(owner)}"
    if not is_aggregate or printers.find(target) is not None:
        return [Node(f"*{parent.name}", target, dereferenced)]
    if naming.is_c_family():
        return list(_members(target, owner, "->"))
    return list(_members(target, dereferenced, "."))


def _has_vtable(instance: gdb.Value) -> bool:
    """Asked first, because gdb prints a warning when it seeks the dynamic type of garbage."""
    if language() != "c++" or not _is_polymorphic(instance.type) or instance.address is None:
        return False
    try:
        words = gdb.lookup_type("void").pointer().pointer()
        first_word = int(instance.address.reinterpret_cast(words).dereference())
        with printers.neutral_printing():
            return bool(re.search("<(vtable for |_ZTV)", gdb.format_address(first_word)))
    except UNREADABLE:
        return False


def _is_polymorphic(declared: gdb.Type) -> bool:
    """Else its first word could be the vtable pointer of its first member."""
    return any(
        field.artificial or (field.is_base_class and field.type and _is_polymorphic(field.type))
        for field in declared.strip_typedefs().fields()
    )


def _members(value: gdb.Value, owner: str | None, access: str) -> Iterator[Node]:
    variant = rust_variant(value.type.strip_typedefs())
    if variant is not None:
        value = value[variant]
    for field in shown_fields(value.type.strip_typedefs()):
        name = field.name or "<anonymous>"
        if language() == "rust" and TUPLE_FIELD.fullmatch(name):
            name = name.lstrip("_")
        try:
            member = value[field]
            if field.is_base_class:
                yield Node(f"<{name}>", member, _base_expression(member, name, owner, access))
            elif field.name:
                yield Node(name, member, _member_expression(member, name, owner, access))
            elif member.type.strip_typedefs().code in AGGREGATES:
                # The members of an anonymous struct or union belong to its owner.
                yield from _members(member, owner, access)
        except UNREADABLE as error:
            yield Node.failed(name, error)


def _base_expression(base: gdb.Value, name: str, owner: str | None, access: str) -> str | None:
    take_address = "&" if access == "." else ""
    return naming.verified(base, owner and f"*({name} *){take_address}{naming.operand(owner)}")


def _member_expression(member: gdb.Value, name: str, owner: str | None, access: str) -> str | None:
    if owner is None:
        return None
    prefix = naming.operand(owner) + access
    if naming.is_c_family():
        return prefix + name if naming.is_identifier(name) else None
    return naming.verified(member, prefix + name)
