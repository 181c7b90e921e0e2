"""The children that a pretty-printer gives, a page at a time."""

from __future__ import annotations

import itertools
from typing import Any

import gdb

from ..base.patterns import pattern
from ..base.slices import Pace, Work
from ..gdbapi.debuggee import language
from . import naming, printers, subscripts, summary
from .library_objects import CONTAINED_CHILD, POINTER_CHILD
from .node import Cursor, Items, Node, Style, address_of, referent
from .refs import refs

_SKIP_BATCH = 500
# Where one key can name several elements.
_REPEATS_KEYS = pattern(r"std::(__\w+::)?(unordered_)?multimap<|std::bitset<")
# A number, a string, an enumerator, or a character after its code.
_PLAIN_KEY = pattern(r"""\[(?:-?\d+ (?='))?(-?\d+|"(?:\\.|[^"\\])*"|[A-Za-z_][\w:]*|'\w')\]""")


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
    owner = owner_of(parent)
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
            nodes.append(child(item, is_map, owner, locator))


def owner_of(parent: Node) -> str | None:
    """What to put before `[key]`, if that names one element."""
    tag = referent(parent.value)[1].tag or ""
    is_indexed = language() in subscripts.LANGUAGES and not _REPEATS_KEYS.match(tag)
    return naming.operand(parent.expression) if parent.expression and is_indexed else None


def child(item: tuple[Any, Any], is_map: bool, owner: str | None, locator: naming.Locator) -> Node:
    label, value = item
    name = f"[{summary.of_key(label, Style())}]" if is_map else str(label)
    if name.isdigit():
        name = f"[{name}]"
    try:
        if not isinstance(value, gdb.Value):
            return Node(name, value.value() if hasattr(value, "value") else gdb.Value(value))
        # An address would be wrong once the container has grown.
        path = owner and _path(owner, name)
        if path and (name == POINTER_CHILD or address_of(value) is not None):
            return Node(name, value, path)
        return Node(name, value, locator.expression(value))
    except (gdb.error, TypeError) as error:
        return Node.failed(name, error)


def _path(owner: str, name: str) -> str | None:
    if key := _PLAIN_KEY.fullmatch(name):
        return f"{owner}[{key[1]}]"
    return {POINTER_CHILD: f"{owner}.get()", CONTAINED_CHILD: f"*{owner}"}.get(name)


def _jump(parent: Node, printer: Any, start: int) -> Cursor | None:
    row = printers.side_by_side(printer, referent(parent.value)[0])
    if not row:
        return None
    base, length = row
    items = ((f"[{index}]", (base + index).dereference()) for index in range(start, length))
    return Cursor(start, Items(items), refs.revision)
