"""A value as the protocol gives it."""

from __future__ import annotations

import gdb

from ..base import log
from ..gdbapi import debuggee
from ..protocol import Value
from . import members, printers, scalars, scope, summary
from .node import AGGREGATES, UNREADABLE, Node, Style, address_of, referent
from .refs import refs

_DEFAULT_STYLE = Style()


def describe(name: str, value: gdb.Value, expression: str | None = None) -> Value:
    return describe_node(Node(name, value, expression), _DEFAULT_STYLE)


def describe_node(node: Node, style: Style) -> Value:
    """Never fails: what cannot be read becomes an `error` on this value alone."""
    if not node.failure and (number := _describe_number(node, style)):
        return number
    real = _real(node)
    shown = summary.failure(node.failure) if node.failure else summary.of(real, style)
    result: Value = {
        "name": node.name,
        "type": "" if node.failure else _type_name(real),
        "value": shown.text.shown,
        "hasChildren": shown.has_children,
        "kind": shown.kind,
    }
    if shown.has_children:
        result["ref"] = _remember(node)
    if node.expression:
        result["expression"] = node.expression
    if shown.length is not None:
        result["length"] = shown.length
    if shown.text.truncated:
        result["truncated"] = True
    if shown.text.error:
        result["error"] = shown.text.error
    if shown.kind in ("string", "other") and is_object(node.value):
        result["readOnly"] = True
    _add_addresses(result, node.value)
    return result


def _describe_number(node: Node, style: Style) -> Value | None:
    """A short cut for most of what a step shows: no printer, no children and no other class."""
    value = node.value
    declared = value.type
    if declared.code not in printers.BUILT_IN:
        return None
    try:
        if value.is_optimized_out:
            return None
        address = value.address
        kind, text = scalars.number(value, declared, style)
        result: Value = {
            "name": node.name,
            "type": str(declared),
            "value": text,
            "hasChildren": False,
            "kind": kind,
        }
        if node.expression:
            result["expression"] = node.expression
        if address is not None:
            result["address"] = hex(int(address))
        return result
    except UNREADABLE:
        return None  # The long way says why.


def is_object(value: gdb.Value) -> bool:
    """Only the program's own code knows how to assign to a `std::string` and its like."""
    try:
        return referent(value)[1].code in AGGREGATES
    except UNREADABLE:
        return False


def _real(node: Node) -> gdb.Value:
    try:
        real = members.real_object(node)
    except UNREADABLE:
        real = None
    if real is None:
        return node.value
    is_reference = node.value.type.strip_typedefs().code not in AGGREGATES
    return real.reference_value() if is_reference else real


def _type_name(value: gdb.Value) -> str:
    try:
        return str(value.type)
    except UNREADABLE as error:
        log.swallowed(error)
        return "?"


def _remember(node: Node) -> str:
    frame, thread = scope.current_frame(), debuggee.selected_thread()
    if frame is not None and thread is not None:
        node.frame, node.thread = frame.level(), thread.global_num
    return refs.add(node)


def _add_addresses(result: Value, value: gdb.Value) -> None:
    try:
        value, plain = referent(value)
        address = address_of(value)
        if address is not None:
            result["address"] = hex(address)
        if plain.code == gdb.TYPE_CODE_PTR:
            result["pointsTo"] = hex(int(value))
    except UNREADABLE:
        pass  # The summary already says why.
