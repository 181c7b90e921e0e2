"""The children that a pretty-printer gives, a page at a time."""

from __future__ import annotations

import itertools
from typing import Any

import gdb

from ..base.patterns import pattern
from ..base.slices import Pace, Work
from . import naming, printers, summary
from .node import Cursor, Items, Node, Style, referent
from .refs import refs

_SKIP_BATCH = 500
# Containers whose elements lie side by side, so that any page is found by arithmetic.
_CONTIGUOUS = pattern(r"std::(__\w+::)?(vector<(?!bool,)|span<)|alloc::vec::Vec<|&(mut )?\[")


def printer_of(node: Node) -> Any:
    printer = printers.find(referent(node.value)[0])
    return printer if hasattr(printer, "children") else None


def seek(parent: Node, printer: Any, start: int) -> Work[Cursor]:
    """Printers can only be walked, so this reports progress on a long way to `start`."""
    cursor = parent.cursor
    parent.cursor = None
    if cursor is None or cursor.position > start or cursor.revision != refs.revision:
        with printers.neutral_printing(), printers.contained():
            cursor = _jump(parent, printer, start) or Cursor(
                0, Items(printers.items(printer)), refs.revision
            )
    pace = Pace("Walking the container", start)
    while cursor.position < start:
        step = min(_SKIP_BATCH, start - cursor.position)
        with printers.neutral_printing(), printers.contained():
            skipped = sum(1 for _ in itertools.islice(cursor.items, step))
        cursor = cursor._replace(position=cursor.position + step if skipped == step else start)
        yield from pace.tick(cursor.position)
    return cursor


def page(parent: Node, printer: Any, cursor: Cursor, count: int) -> tuple[list[Node], bool]:
    locator, nodes = naming.Locator(), []
    with printers.neutral_printing():
        is_map = printers.hint(printer) == "map"
        while True:
            position = cursor.position + len(nodes)
            try:
                with printers.contained():
                    item = next(cursor.items, None)
            except gdb.error as error:
                if len(nodes) == count:
                    return nodes, True
                return [*nodes, Node.failed(f"[{position}]", error)], False
            if item is None:
                return nodes, False
            if len(nodes) == count:
                parent.cursor = cursor._replace(position=position)
                cursor.items.put_back(item)
                return nodes, True
            nodes.append(_child(item, is_map, locator))


def _child(item: tuple[Any, Any], is_map: bool, locator: naming.Locator) -> Node:
    label, value = item
    name = f"[{summary.of_key(label, Style())}]" if is_map else str(label)
    if name.isdigit():
        name = f"[{name}]"
    try:
        if not isinstance(value, gdb.Value):
            return Node(name, value.value() if hasattr(value, "value") else gdb.Value(value))
        return Node(name, value, locator.expression(value))
    except (gdb.error, TypeError) as error:
        return Node.failed(name, error)


def _jump(parent: Node, printer: Any, start: int) -> Cursor | None:
    value, container = referent(parent.value)
    if not _CONTIGUOUS.match(container.tag or ""):
        return None
    length = printers.stated_length(printer, printers.headline(printer))
    first = next(printers.items(printer), (None, None))[1]
    base = first.address if isinstance(first, gdb.Value) else None
    if length is None or base is None:
        return None
    # The first element's own type is that of the one variant that it holds.
    if (container.tag or "").startswith("&"):
        base = base.cast(value["data_ptr"].type)
    elif (container.tag or "").startswith("alloc::"):
        base = base.cast(container.template_argument(0).pointer())
    items = ((f"[{index}]", (base + index).dereference()) for index in range(start, length))
    return Cursor(start, Items(items), refs.revision)
