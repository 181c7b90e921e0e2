"""A value as the protocol gives it."""

from __future__ import annotations

import gdb

from ..base import log
from ..gdbapi import debuggee
from ..protocol import Value
from . import scope, summary
from .node import UNREADABLE, Node, Style, address_of, referent
from .refs import refs

_DEFAULT_STYLE = Style()


def describe(name: str, value: gdb.Value, expression: str | None = None) -> Value:
    return describe_node(Node(name, value, expression), _DEFAULT_STYLE)


def describe_node(node: Node, style: Style) -> Value:
    """Never fails: what cannot be read becomes an `error` on this value alone."""
    shown = summary.failure(node.failure) if node.failure else summary.of(node.value, style)
    result: Value = {
        "name": node.name,
        "type": "" if node.failure else _type_name(node.value),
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
    _add_addresses(result, node.value)
    return result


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
