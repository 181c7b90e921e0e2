"""Assigning to variables, registers and memory."""

from __future__ import annotations

import gdb

from ..base.errors import DriverError
from ..base.slices import finish
from ..gdbapi import debuggee
from ..prompt.console import console
from ..protocol import Register, Value, WriteMemoryResult
from ..wire.handler import Needs, action
from . import memory, naming, registers, scope, tree, values
from .expressions import evaluate_address, evaluate_pure, for_gdb
from .library_objects import LibraryObject
from .node import Node, address_of

# A longer write is echoed as a comment, rather than filling the pane.
_ECHOED_BYTES = 32


@action("setValue", Needs.PAUSED)
def set_value(
    value: str,
    expression: str | None = None,
    ref: str | None = None,
    index: int | None = None,
    frame: int | None = None,
    thread: int | None = None,
) -> Value:
    _require_live()
    node = tree.find_node(expression, ref, frame, thread)
    frame, thread = node.frame, node.thread
    if index is not None:
        node = _child(node, index)
    if node.expression is None:
        raise DriverError(
            "unsupported",
            f"No expression names {node.name}, so it cannot be assigned to.",
            "If it has an `address`, use `writeMemory`.",
        )
    with scope.selected(frame, thread):
        # Afterwards the expression may name another place, as `a[a[0]]` does.
        unread = evaluate_pure(node.expression)
        is_in_memory = unread.is_lazy and unread.address is not None
        # gdb itself cannot index a container.
        is_plain = for_gdb(node.expression) == node.expression
        is_packed = not is_plain and address_of(unread) is None
        if is_packed or (values.is_object(unread) and LibraryObject.of(unread)):
            raise DriverError(
                "unsupported",
                f"Only the program's own code can change {node.name}, which its library manages.",
                "Assign to a number, a pointer or a character within it.",
            )
        target = node.expression if is_plain else naming.verified(unread) or node.expression
    scope.run(f"set variable {naming.operand(target)} = {value}", frame, thread)
    with scope.selected(frame, thread):
        written = unread if is_in_memory else evaluate_pure(node.expression)
        return values.describe(node.name, written, node.expression)


@action("setRegister", Needs.PAUSED)
def set_register(
    name: str, value: str, frame: int | None = None, thread: int | None = None
) -> Register:
    _require_live()
    name = name.lstrip("$")
    with scope.selected(frame, thread):
        try:
            # Otherwise a typo would quietly create a convenience variable.
            gdb.selected_frame().read_register(name)
        except ValueError:
            raise DriverError(
                "not_found", f"There is no register {name!r}.", "`registers` lists them."
            ) from None
    scope.run(f"set variable ${name} = {value}", frame, thread)
    with scope.selected(frame, thread):
        return registers.describe(gdb.selected_frame(), name, name)


@action("writeMemory", Needs.PAUSED)
def write_memory(address: str, hex: str) -> WriteMemoryResult:
    _require_live()
    with scope.selected():
        start, data = evaluate_address(address), bytes.fromhex(hex)
    if memory.try_read(start, start + len(data)) is None:
        raise DriverError(
            "debugger_error",
            f"Cannot access all of the {len(data)} bytes at {start:#x}, so none was written.",
            remedy="list_regions",
        )
    gdb.selected_inferior().write_memory(start, data)
    if len(data) <= _ECHOED_BYTES:
        listed = ", ".join(f"{byte:#04x}" for byte in data)
        console.echo(f"set variable {{unsigned char[{len(data)}]}}{start:#x} = {{{listed}}}")
    else:
        console.echo(f"# write {len(data)} bytes at {start:#x}")
    return {"address": f"{start:#x}", "length": len(data)}


def _require_live() -> None:
    if debuggee.connection() == "core":
        raise DriverError("unsupported", "A core file cannot be changed.", "Use a live process.")


def _child(parent: Node, index: int) -> Node:
    nodes, _ = finish(tree.child_nodes(parent, index, 1))
    if not nodes:
        raise DriverError(
            "not_found", f"{parent.name} has no child {index}.", "`children` lists them."
        )
    return nodes[0]
