"""The objects that some variables lead to, reported as changes since the last look.

A block is a stretch of memory with a layout. Its links say where its pointers and containers lead.
Addresses only name blocks; the client walks two graphs in step and never compares them.
"""

from __future__ import annotations

import collections
from typing import Iterator, NamedTuple

import gdb

from ..base import log
from ..protocol import BlockLink, Capture, CaptureBlocksItem
from . import containers
from .layouts import MAX_LINKS, Layout, Layouts
from .memory import FREED, PAGE, Memory

MAX_BLOCK_BYTES = 1 << 20
# What x86-64 lets a leaf function use below its stack pointer.
RED_ZONE = 128


class Spot(NamedTuple):
    address: int
    layout: Layout
    # How many elements; 0 behind a pointer, where that has to be worked out.
    length: int

    @property
    def id(self) -> str:
        return f"{self.address:x}.{self.layout.id}.{self.length}"


class Root(NamedTuple):
    id: str
    spot: Spot
    # The bytes of a value that is not in memory.
    held: bytes | None = None
    # What it held before it was initialised. A pointer that still has those bytes is garbage.
    garbage: bytes | None = None


class _Block(NamedTuple):
    raw: bytes
    links: dict[str, BlockLink]
    leads: list[tuple[str, Spot]]
    # Its links depend on its own bytes alone.
    settled: bool


class Graph:
    def __init__(self, limit: int, untyped: bool = False) -> None:
        self.layouts = Layouts(untyped)
        self._limit = limit
        self._blocks: dict[str, _Block] = {}
        self._dynamic_layouts: dict[tuple[int, int], tuple[Layout, int]] = {}
        self._regions: object = None

    def capture(self, memory: Memory, stack_pointer: int, *tiers: list[Root]) -> Capture:
        """Each tier of roots is explored breadth first, with an allowance of its own.

        The caller adds the variables.
        """
        look = _Look(self, memory, stack_pointer, [root for tier in tiers for root in tier])
        for tier in tiers:
            look.explore(tier, self._limit)
        previous, self._blocks = self._blocks, look.blocks
        remapped, self._regions = self._regions is not memory.regions, memory.regions
        return Capture(
            layouts=self.layouts.take_new(),
            scopes=[],
            blocks=look.changes,
            dropped=[id for id in previous if id not in look.blocks],
            mapped=[[hex(each.start), hex(each.end)] for each in memory.regions]
            if remapped
            else None,
            truncated=look.truncated or None,
        )

    def known(self, id: str) -> _Block | None:
        return self._blocks.get(id)

    def most_derived(self, address: int, layout: Layout, memory: Memory) -> Spot:
        vtable = memory.pointer(address)
        key = (layout.id, vtable)
        if key not in self._dynamic_layouts:
            self._dynamic_layouts[key] = (layout, 0)
            with log.ignoring(gdb.error):
                # Asked first, because gdb prints a warning when it seeks the type of garbage.
                if vtable and gdb.execute(f"info symbol {vtable:#x}", to_string=True).startswith(
                    "vtable for"
                ):
                    pointer = gdb.Value(address).cast(layout.type.pointer())
                    offset = memory.read(vtable - 2 * memory.word, memory.word) or b""
                    self._dynamic_layouts[key] = (
                        self.layouts.of(pointer.dereference().dynamic_type),
                        int.from_bytes(offset, "little", signed=True),
                    )
        derived, to_top = self._dynamic_layouts[key]
        return Spot(address + to_top, derived, 1)


class _Look:
    """One pass over the memory of one stop."""

    def __init__(self, graph: Graph, memory: Memory, stack_pointer: int, roots: list[Root]) -> None:
        self.blocks: dict[str, _Block] = {}
        self.changes: dict[str, CaptureBlocksItem] = {}
        self.truncated = False
        self._graph = graph
        self._memory = memory
        self._containers = containers.Reader(memory, graph.layouts)
        stack = memory.region(stack_pointer)
        self._stack = range(stack.start, stack.end) if stack else range(0)
        self._live_from = stack_pointer - RED_ZONE
        self._on_stack = [root.spot for root in roots if root.spot.address in self._stack]
        self._arrays: dict[Layout | None, list[Spot]] = collections.defaultdict(list)
        for root in roots:
            if root.spot.layout.kind == "array":
                self._arrays[root.spot.layout.element].append(root.spot)

    def explore(self, roots: list[Root], allowance: int) -> None:
        queue: collections.deque[tuple[str, Spot]] = collections.deque()
        for root in roots:
            if root.id not in self.blocks:
                raw = root.held if root.held is not None else self._read(root.spot)
                leads = self._add(root.id, root.spot, raw, root)
                is_local = root.held is not None or root.spot.address in self._stack
                queue += leads if is_local else self._not_dangling(leads)
        while queue:
            id, spot = queue.popleft()
            if id in self.blocks:
                continue
            if allowance <= 0:
                self.truncated = True
                return
            raw = self._read(spot)
            allowance -= 1 + len(raw or b"") // PAGE
            queue += self._not_dangling(self._add(id, spot, raw))

    def _not_dangling(self, leads: list[tuple[str, Spot]]) -> Iterator[tuple[str, Spot]]:
        """An object may outlive the call whose variable it points to, and point at another's."""
        for lead in leads:
            address, layout, length = lead[1]
            if (
                length
                or address not in self._stack
                or any(own.layout.has_part(address - own.address, layout) for own in self._on_stack)
            ):
                yield lead

    def _add(
        self, id: str, spot: Spot, raw: bytes | None, root: Root | None = None
    ) -> list[tuple[str, Spot]]:
        if not raw:
            return []
        garbage = root and root.garbage
        old = self._graph.known(id)
        if old and old.settled and old.raw == raw and not garbage:
            self.blocks[id] = old
            return old.leads
        block = self.blocks[id] = self._link(spot, raw, garbage)
        if not old or old.raw != raw or old.links != block.links:
            at, changed = _patch(old.raw if old else b"", raw)
            self.changes[id] = CaptureBlocksItem(
                address=hex(spot.address),
                layout=spot.layout.id,
                links=block.links or None,
                hex=changed.hex(),
                patchAt=at,
            )
        return block.leads

    def _link(self, spot: Spot, raw: bytes, garbage: bytes | None) -> _Block:
        links: dict[str, BlockLink] = {}
        leads: list[Spot] = []
        settled = not garbage
        for start, layout in _linking_parts(spot, len(raw)):
            for offset, holder in layout.links:
                at = start + offset
                held = raw[at : at + holder.size]
                if garbage and garbage[at : at + holder.size] == held:
                    continue
                if holder.kind == "container":
                    settled = False
                    link = self._open(spot.address and spot.address + at, holder, leads)
                elif any(held):
                    settled = settled and not self._graph.layouts.target(holder).polymorphic
                    link = self._follow(int.from_bytes(held, "little"), holder, leads)
                else:
                    continue
                if link:
                    links[str(at)] = link
            if len(links) > MAX_LINKS:
                self.truncated = True
                break
        return _Block(raw, links, [(lead.id, lead) for lead in leads], settled)

    def _open(self, address: int, holder: Layout, leads: list[Spot]) -> BlockLink | None:
        contents = address and self._containers.contents(address, holder)
        if not contents:
            return None
        spots = [Spot(*run) for run in contents.runs]
        leads += spots
        return BlockLink(
            shape=contents.shape,
            length=contents.length,
            blocks=[spot.id for spot in spots],
            text=contents.text,
        )

    def _follow(self, address: int, holder: Layout, leads: list[Spot]) -> BlockLink | None:
        layout = self._graph.layouts.target(holder)
        if layout.type.code == gdb.TYPE_CODE_FUNC:
            block = gdb.block_for_pc(address) if self._memory.read(address, 1) else None
            return {"text": block.function.print_name} if block and block.function else None
        if layout.kind == "opaque" or not layout.size:
            return None
        if layout.kind == "untyped" and not self._memory.allocation_size(address):
            return None
        if layout.polymorphic:
            spot = self._graph.most_derived(address, layout, self._memory)
        else:
            spot = Spot(address, layout, int(holder.kind == "reference"))
        leads.append(spot)
        return {"blocks": [spot.id]}

    def _read(self, spot: Spot) -> bytes | None:
        address, size = spot.address, spot.layout.size
        if not size or (address in self._stack and address < self._live_from):
            return None
        allocated = 0 if spot.length else self._memory.allocation_size(address)
        whole = allocated if spot.layout.tail else allocated - allocated % size
        wanted = spot.length * size or whole or self._extent(spot)
        if wanted > MAX_BLOCK_BYTES:
            self.truncated = True
            wanted = MAX_BLOCK_BYTES - MAX_BLOCK_BYTES % size or MAX_BLOCK_BYTES
        raw = self._memory.read(address, wanted)
        word = self._memory.word
        # The allocator leaves a chunk's size in its last word, which the program may never use.
        if raw and wanted == allocated and raw[-word:] == (wanted + word).to_bytes(word, "little"):
            return raw[:-word] + bytes([FREED]) * word
        return raw

    def _extent(self, spot: Spot) -> int:
        """How many bytes a pointer into the middle of something leads to."""
        address, size = spot.address, spot.layout.size
        if spot.layout.kind == "char":
            return self._memory.string_size(address)
        is_past_an_end = False
        for array in self._arrays.get(spot.layout, ()):
            left = array.address + array.layout.size - address
            if 0 <= left <= array.layout.size:
                if left:
                    return max(size, min(left, PAGE - PAGE % size))
                is_past_an_end = True
        return 0 if is_past_an_end else size


def _linking_parts(spot: Spot, size: int) -> Iterator[tuple[int, Layout]]:
    """The offset of each element that has pointers or containers."""
    start, layout = 0, spot.layout
    if layout.tail and not spot.length:
        yield 0, layout
        start, layout = layout.tail
    if layout.links:
        yield from ((at, layout) for at in range(start, size - layout.size + 1, layout.size))


def _patch(old: bytes, new: bytes) -> tuple[int | None, bytes]:
    """What to send, and its offset if it is a part: the pages from the first change to the last."""
    if len(old) != len(new) or len(new) <= PAGE:
        return None, new
    starts = range(0, len(new), PAGE)
    changed = [at for at in starts if old[at : at + PAGE] != new[at : at + PAGE]] or [0]
    return changed[0], new[changed[0] : changed[-1] + PAGE]
