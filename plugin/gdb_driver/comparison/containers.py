"""Finds the elements of a container.

The common ones of libstdc++ are read straight from memory, which is some thirty times faster than
their pretty-printers. The rest go through their printers.
"""

from __future__ import annotations

import itertools
from typing import Any, Callable, Iterator, NamedTuple

import gdb

from ..base import log
from ..base.patterns import pattern
from ..inspection import printers
from ..protocol import BlockLinkShape
from .layouts import Layout, Layouts
from .memory import Memory

_MAX_NODES = 20_000
_MAX_PRINTED = 300
_ADDRESS = pattern(r"0x[0-9a-f]{5,}|, capacity \d+")


class Run(NamedTuple):
    """Elements that lie side by side."""

    address: int
    layout: Layout
    length: int


class Contents(NamedTuple):
    shape: BlockLinkShape
    length: int
    runs: list[Run]
    text: str | None = None


class Reader:
    def __init__(self, memory: Memory, layouts: Layouts) -> None:
        self._memory = memory
        self._layouts = layouts

    def contents(self, address: int, layout: Layout) -> Contents | None:
        """None for one that is not constructed, or is in the middle of a change."""
        family = layout.family
        try:
            if family == "basic_string" and "__cxx11" in (layout.type.name or ""):
                return self._string(address, layout)
            if family == "stream":
                return self._stream(address, layout)
            if family == "vector":
                is_packed = self._element(layout).kind == "bool"
                return self._bits(address, layout) if is_packed else self._vector(address, layout)
            if family in ("map", "multimap", "set", "multiset"):
                return self._linked(address, layout, self._tree, count_at=5, header=4)
            if family.startswith("unordered_"):
                return self._linked(address, layout, self._chain, count_at=3, header=1)
            if family == "list":
                return self._linked(address, layout, self._ring, count_at=2, header=2)
            return self._printed(address, layout)
        except (gdb.error, RuntimeError, UnicodeError) as error:
            log.swallowed(error)
            return None

    def _element(self, layout: Layout) -> Layout:
        """The allocator's argument is the element type, which for a map is a pair."""
        if layout.element is None:
            arguments = map(layout.type.template_argument, itertools.count())
            allocator = next(each for each in arguments if "allocator<" in str(each).split(",")[0])
            if layout.family.endswith("map"):
                name = str(allocator).partition("<")[2].rpartition(">")[0].strip()
                layout.element = self._layouts.of(gdb.lookup_type(name))
            else:
                layout.element = self._layouts.of(layout.type.template_argument(0))
        return layout.element

    def _words(self, address: int, *indices: int) -> list[int]:
        return [self._memory.pointer(address + index * self._memory.word) for index in indices]

    def _string(self, address: int, layout: Layout) -> Contents | None:
        start, length = self._words(address, 0, 1)
        return self._contiguous("string", Run(start, self._element(layout), length))

    def _stream(self, address: int, layout: Layout) -> Contents | None:
        """What has been written to it. Its buffer follows its bases, of one word or three."""
        buffer = 1 if "ostringstream" in (layout.type.name or "") else 3
        start, end = self._words(address, buffer + 4, buffer + 5)
        char = self._layouts.of(gdb.lookup_type("char"))
        return self._contiguous("string", Run(start, char, end - start)) if start <= end else None

    def _vector(self, address: int, layout: Layout) -> Contents | None:
        start, end, limit = self._words(address, 0, 1, 2)
        element = self._element(layout)
        length, remainder = divmod(end - start, element.size)
        if remainder or not start <= end <= limit:
            return None
        return self._contiguous("sequence", Run(start, element, length))

    def _bits(self, address: int, layout: Layout) -> Contents | None:
        """Each end is a word's address and a 32-bit place in that word."""
        start, end, place = self._words(address, 0, 2, 3)
        length = (end - start) * 8 + place % 2**32
        run = Run(start, self._element(layout), (length + 7) // 8)
        contents = self._contiguous("bits", run) if start <= end else None
        return contents and contents._replace(length=length)

    def _contiguous(self, shape: BlockLinkShape, run: Run) -> Contents | None:
        if not run.length:
            return Contents(shape, 0, [])
        last = run.address + run.length * run.layout.size - 1
        is_readable = self._memory.read(run.address, 1) and self._memory.read(last, 1)
        return Contents(shape, run.length, [run]) if is_readable else None

    def _linked(
        self,
        address: int,
        layout: Layout,
        nodes: Callable[[int], Iterator[int]],
        count_at: int,
        header: int,
    ) -> Contents | None:
        """`count_at` and `header`, the size of a node's links, are in words."""
        (length,) = self._words(address, count_at)
        found = list(itertools.islice(nodes(address), min(length, _MAX_NODES)))
        if len(found) < min(length, _MAX_NODES) or length > 1 << 40:
            return None
        element, offset = self._element(layout), header * self._memory.word
        shape = "map" if layout.family.endswith("map") else "sequence"
        return Contents(shape, length, [Run(node + offset, element, 1) for node in found])

    def _tree(self, address: int) -> Iterator[int]:
        above: list[int] = []
        (node,) = self._words(address, 2)
        while (node or above) and len(above) < 128:
            if node:
                above.append(node)
                (node,) = self._words(node, 2)
            else:
                yield above[-1]
                (node,) = self._words(above.pop(), 3)

    def _chain(self, address: int) -> Iterator[int]:
        (node,) = self._words(address, 2)
        while node:
            yield node
            node = self._memory.pointer(node)

    def _ring(self, address: int) -> Iterator[int]:
        node = self._memory.pointer(address)
        while node and node != address:
            yield node
            node = self._memory.pointer(node)

    def _printed(self, address: int, layout: Layout) -> Contents | None:
        value = gdb.Value(address).cast(layout.type.pointer()).dereference()
        printer = printers.find(value)
        with printers.neutral_printing(), printers.contained():
            if (layout.type.name or "").startswith("std::collections::hash"):
                return _unordered(printer) if hasattr(printer, "children") else None
            if printer is None or not hasattr(printer, "children"):
                shown: Any = printers.headline(printer) if printer else value
                shown = shown.value() if hasattr(shown, "value") else shown
                return Contents("sequence", 0, [], _ADDRESS.sub("", str(shown)))
            stated = printers.stated_length(printer, printers.headline(printer))
            runs, loose = [], []
            for _, child in itertools.islice(printer.children(), _MAX_PRINTED):
                if isinstance(child, gdb.Value) and child.address is not None:
                    runs.append(Run(int(child.address), self._layouts.of(child.type), 1))
                else:
                    loose.append(str(child))
        text = "{" + _ADDRESS.sub("", ", ".join(loose)) + "}" if loose else None
        return Contents("sequence", stated or len(runs) + len(loose), runs, text)


def _unordered(printer: Any) -> Contents:
    """Rust's hash tables have another order in every run, so their entries are sorted."""
    width = 2 if hasattr(printer, "display_hint") and printer.display_hint() == "map" else 1
    children = list(itertools.islice(printer.children(), _MAX_PRINTED * width + 1))
    if len(children) > _MAX_PRINTED * width:
        return Contents(
            "sequence", printers.stated_length(printer, printers.headline(printer)) or 0, []
        )
    texts = [_ADDRESS.sub("", str(child)) for _, child in children]
    entries = sorted(": ".join(texts[at : at + width]) for at in range(0, len(texts), width))
    return Contents("sequence", len(entries), [], "{" + ", ".join(entries) + "}")
