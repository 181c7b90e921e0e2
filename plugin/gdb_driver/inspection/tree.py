"""Evaluating an expression, and browsing the tree below it."""

from __future__ import annotations

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.slices import Work
from ..protocol import ChildrenResult, Value
from ..wire.handler import Needs, NeedsPrompt, read
from ..wire.request import Request
from . import containers, members, naming, scope, values
from .expressions import SideEffect, evaluate_pure
from .node import Node, Style, referent
from .refs import refs


@read("evaluate", Needs.STILL)
def evaluate(
    request: Request,
    expression: str,
    max_length: int,
    frame: int | None = None,
    thread: int | None = None,
    format: str | None = None,
    length: int | None = None,
    pure: bool = False,
) -> Value:
    printed = _print(expression, frame, thread) if request.at_prompt else None
    with scope.selected(frame, thread):
        try:
            node = printed or Node(expression, evaluate_pure(expression), expression)
        except SideEffect:
            if pure:
                raise
            raise NeedsPrompt from None
        if length is not None:
            node = _as_array(node, length)
        return values.describe_node(node, Style(format, max_length, whole=length is not None))


@read("children", Needs.STILL)
def children(
    start: int,
    count: int,
    expression: str | None = None,
    ref: str | None = None,
    frame: int | None = None,
    thread: int | None = None,
    format: str | None = None,
) -> Work[ChildrenResult]:
    parent = find_node(expression, ref, frame, thread)
    nodes, more = yield from child_nodes(parent, start, count)
    style = Style(format)
    with scope.selected(parent.frame, parent.thread):
        return {"children": [values.describe_node(node, style) for node in nodes], "more": more}


def find_node(
    expression: str | None, ref: str | None, frame: int | None, thread: int | None
) -> Node:
    if ref is not None and expression is None:
        node = refs.get(ref)
        reload(node)
        return node
    if ref is not None or expression is None:
        raise DriverError(
            "invalid_params",
            "Exactly one of `expression` and `ref` is needed.",
            "A value that has children comes with a `ref`.",
        )
    with scope.selected(frame, thread):
        node = Node(expression, evaluate_pure(expression), expression)
    node.frame, node.thread = frame, thread
    return node


def child_nodes(parent: Node, start: int, count: int) -> Work[tuple[list[Node], bool]]:
    with scope.selected(parent.frame, parent.thread):
        printer = containers.printer_of(parent)
        if printer is None:
            return members.page(parent, start, count)
    cursor = yield from containers.seek(parent, printer, start)
    with scope.selected(parent.frame, parent.thread):
        return containers.page(parent, printer, cursor, count)


def reload(node: Node) -> None:
    """gdb keeps a value's bytes once it has read them, and they may have been written since."""
    with log.ignoring(gdb.error):
        value = referent(node.value)[0]
        if value.address is not None:
            node.value = value.address.dereference()
        elif node.expression:
            with scope.selected(node.frame, node.thread):
                node.value = evaluate_pure(node.expression)


def _print(expression: str, frame: int | None, thread: int | None) -> Node:
    """The result has no `expression`, since evaluating it again would repeat the effects."""
    before = gdb.history_count()
    # Parentheses keep a leading `-` or `/` from being read as an option of the command.
    operand = f"({expression})" if expression.lstrip()[0] in "-/" else expression
    scope.run(f"print {operand}", frame, thread)
    if gdb.history_count() == before:
        return Node(expression, gdb.parse_and_eval("$_driver_void"))  # Never set, and so void.
    return Node(expression, gdb.history(0))


def _as_array(node: Node, length: int) -> Node:
    value, plain = referent(node.value)
    if plain.code == gdb.TYPE_CODE_ARRAY:
        value = value[plain.range()[0]].address
    elif plain.code != gdb.TYPE_CODE_PTR:
        value = None
    element = None if value is None else value.type.strip_typedefs().target()
    if value is None or element is None or element.strip_typedefs().code == gdb.TYPE_CODE_VOID:
        raise DriverError(
            "invalid_params",
            f"`{node.name}` is not a pointer to a known type, so it has no elements.",
            "Cast it, as in `(int *)p`, or leave out `length`.",
        )
    array_pointer = element.array(length - 1).pointer()
    array = value.reinterpret_cast(array_pointer).dereference()
    owner = node.expression and naming.operand(node.expression)
    # `@` reads every element at once, which gdb refuses for a large array; a cast does not.
    spellings = (f"*{owner}@{length}", f"*({array_pointer}){owner}") if owner else ()
    return Node(node.name, array, naming.verified(array, *spellings))
