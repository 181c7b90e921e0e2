"""The objects that a value leads to, and the pointers between them."""

from __future__ import annotations

import bisect
from collections import deque
from typing import Iterator, NamedTuple

import gdb

from ..base import log
from ..base.patterns import pattern
from ..base.slices import Pace, Work
from ..inspection import containers, members, naming, scope, strings, summary, variables
from ..inspection.library_objects import CONTAINED_CHILD, LibraryObject
from ..inspection.node import AGGREGATES, UNREADABLE, Node, Style, address_of, referent
from ..protocol import GraphEdge, GraphField, GraphNode, GraphResult
from ..wire.handler import Needs, read
from .freed import FreedBlocks
from .sequences import Sequence, is_opaque, is_record, members_of, pointer_in
from .subject import Subject

_STYLE = Style(limit=60)
# Plain values are a glance at a node. Pointers are its purpose, so they have a larger allowance.
_MOST_VALUES = 24
_MOST_ELEMENTS = 1000
_MOST_FIELDS_A_NODE = 40
_MOST_NESTING = 3
# These are followed last, so that a list or a tree is found in its own order and not from its end.
_BACKWARD = pattern(r"(?i)(prev(ious)?|parent|owner|last|tail)[^.\[]*$")


@read("graph", Needs.STILL)
def graph(
    expression: str,
    limit: int,
    follow: list[str] | None = None,
    within: str | None = None,
    frame: int | None = None,
    thread: int | None = None,
) -> Work[GraphResult]:
    subject = Subject(expression, within, frame, thread)
    walk = _Walk(limit, follow)
    result = yield from subject.run(walk.from_root(subject))
    with subject.scope():
        own = scope.current_frame()
        walk.note_locals(own, set())
    with scope.selected(frame, thread):
        if own is not None and scope.current_frame() != own:
            names = {symbol.name for symbol, _ in variables.symbols_of(own)}
            walk.note_locals(scope.current_frame(), names)
    return result


class _Found(NamedTuple):
    node: GraphNode
    value: gdb.Value
    # The first way here: from which node, and by which field.
    parent: _Found | None
    label: str


class _Walk:
    def __init__(self, limit: int, follow: list[str] | None) -> None:
        self._limit = limit
        self._wanted = follow
        self._found: list[_Found] = []
        self._by_identity: dict[tuple[int | None, str], _Found] = {}
        self._ids: set[str] = set()
        self._edges: list[GraphEdge] = []
        self._joined: set[tuple[str, str]] = set()
        self._put_off: deque[tuple[_Found, GraphField, gdb.Value]] = deque()
        self._more = False
        self._fields_left = _MOST_ELEMENTS + limit * _MOST_FIELDS_A_NODE
        self._locator = naming.Locator()
        self._freed = FreedBlocks()

    def from_root(self, subject: Subject) -> Work[GraphResult]:
        root, pointer = None, pointer_in(subject.value)
        if pointer is not None and is_opaque(pointer.type.strip_typedefs().target()):
            raise subject.refusal("points to no known type", "Cast it, as in `(struct node *)p`.")
        yield from self._freed.find()
        if pointer is not None:
            root = self._link(None, subject.expression, pointer)
        elif subject.value.type.strip_typedefs().code in (*AGGREGATES, gdb.TYPE_CODE_ARRAY):
            self._reach(None, "", subject.value)
        else:
            raise subject.refusal(
                f"is of type `{subject.value.type}`, which leads nowhere",
                "Give a pointer, a struct, an array or a container.",
            )
        pace, done = Pace("Following pointers", self._limit), 0
        while done < len(self._found) or self._put_off:
            if done == len(self._found):
                self._follow(*self._put_off.popleft())
                yield from pace.tick(done)
                continue
            for _ in self._describe(self._found[done]):
                yield from pace.tick(done)
            done += 1
        nodes = [found.node for found in self._found]
        return GraphResult(
            nodes=nodes,
            edges=self._edges,
            more=self._more,
            root=root,
            heapUnchecked=self._freed.is_too_large or None,
        )

    def note_locals(self, frame: gdb.Frame | None, taken: set[str]) -> None:
        """A name that is `taken` by the frame of the view is given with its function."""
        placed = [found for found in self._found if "address" in found.node]
        placed.sort(key=lambda found: (_start(found), -found.value.type.sizeof))
        starts = [_start(found) for found in placed]
        for name, address in _local_pointers(frame) if frame else ():
            nearest = bisect.bisect_right(starts, address)
            # Those just before it may be parts of the one that holds it.
            for found in reversed(placed[max(0, nearest - 8) : nearest]):
                if frame and address < _start(found) + max(1, found.value.type.sizeof):
                    found.node["variables"].append(
                        f"{frame.name()}::{name}" if name in taken else name
                    )
                    break

    def _describe(self, found: _Found) -> Iterator[None]:
        """Pauses at each field, as a pretty-printer can be slow on garbage."""
        node, values_left = found.node, _MOST_VALUES
        try:
            for part, target in self._parts(found):
                yield
                if self._fields_left <= 0:
                    node["moreFields"] = self._more = True
                    return
                if target is not None:
                    node["fields"].append(self._link(found, part.name, target))
                elif values_left > 0:
                    values_left -= 1
                    node["fields"].append({"name": part.name, "value": _text(part)})
                else:
                    node["moreFields"] = True
                    continue
                self._fields_left -= 1
        except UNREADABLE as error:
            node["fields"].append({"name": "", "value": summary.failure(error).text.shown})

    def _parts(self, found: _Found) -> Iterator[tuple[Node, gdb.Value | None]]:
        """Each field, and where it points if it is a link."""
        whole = Node("<>", found.value)  # Named as a base is, so that its type is not sought again.
        if is_record(found.value) and Sequence.of(whole) is None:
            for member in members_of(whole):
                yield from self._flattened(found, member, _MOST_NESTING)
            return
        whole.name = ""
        for part, target in self._flattened(found, whole, _MOST_NESTING, is_whole=True):
            part.name = part.name or ("value" if target is None else "*")
            yield part, target

    def _flattened(
        self, found: _Found, part: Node, depth: int, is_whole: bool = False
    ) -> Iterator[tuple[Node, gdb.Value | None]]:
        try:
            target = None if part.failure else _target(part.value)
            is_leaf = part.failure or target is not None or not depth
            elements, more = ([], False) if is_leaf else _elements(part, is_whole)
        except UNREADABLE as error:
            yield Node.failed(part.name, error), None
            return
        if not elements:
            yield part, target
        if more:
            found.node["moreFields"] = True
            self._more |= len(elements) == _MOST_ELEMENTS
        for element in elements:
            is_held = element.name == CONTAINED_CHILD
            joint = "." if part.name and not element.name.startswith("[") else ""
            element.name = part.name if is_held else part.name + joint + element.name
            if not element.failure and is_record(element.value) and element.value.address:
                yield element, element.value.address
            else:
                yield from self._flattened(found, element, depth - 1)

    def _link(self, source: _Found | None, name: str, pointer: gdb.Value) -> GraphField:
        address = int(pointer)
        field: GraphField = {"name": name, "value": hex(address), "pointer": "node"}
        if address == 0:
            field["pointer"] = "null"
        elif not _is_readable(address, pointer.type.strip_typedefs().target().sizeof):
            field["pointer"] = "dangling"
        elif self._freed.holds(address):
            field["pointer"] = "freed"
        elif source and _BACKWARD.search(name):
            self._put_off.append((source, field, pointer))
        else:
            self._follow(source, field, pointer)
        return field

    def _follow(self, source: _Found | None, field: GraphField, pointer: gdb.Value) -> None:
        name = field["name"]
        is_wanted = source is None or self._is_wanted(name)
        target = self._reach(source, name, pointer.dereference()) if is_wanted else None
        if target is None:
            field["pointer"] = "unfollowed"
        elif source:
            start, end = source.node["id"], target.node["id"]
            edge: GraphEdge = {"from": start, "to": end, "label": name}
            is_answer = (end, start) in self._joined and source.label != name and start != end
            if target.parent is not source or target.label != name:
                kind = "cycle" if _leads_to(target, source) else "shared"
                edge["kind"] = "back" if is_answer else kind
            self._joined.add((start, end))
            self._edges.append(edge)

    def _is_wanted(self, name: str) -> bool:
        if self._wanted is None or name.startswith("["):
            return True
        path = name.partition("[")[0]
        return any(each in self._wanted for each in (path, *path.split(".")))

    def _reach(self, parent: _Found | None, label: str, value: gdb.Value) -> _Found | None:
        """None for a new node that is past the limit."""
        real = members.real_object(Node("", value))
        value = value if real is None else real
        if value.type.strip_typedefs().tag and value.address is not None:
            value = value.address.cast(value.type.strip_typedefs().pointer()).dereference()
        address, spelling = address_of(value), str(value.type.strip_typedefs().unqualified())
        if known := self._by_identity.get((address, spelling)):
            return known
        if len(self._found) >= self._limit:
            self._more = True
            return None
        # A struct and its first member have one address.
        identity = "value" if address is None else hex(address)
        while identity in self._ids:
            identity += "'"
        self._ids.add(identity)
        node = GraphNode(
            id=identity,
            address=None if address is None else hex(address),
            type=str(value.type.unqualified()),
            expression=self._locator.expression(value),
            fields=[],
            variables=[],
        )
        found = self._by_identity[address, spelling] = _Found(node, value, parent, label)
        self._found.append(found)
        return found


def _start(found: _Found) -> int:
    return int(found.node.get("address") or "0", 16)


def _leads_to(ancestor: _Found, found: _Found | None) -> bool:
    while found is not None and found is not ancestor:
        found = found.parent
    return found is not None


def _text(part: Node) -> str:
    shown = summary.failure(part.failure) if part.failure else summary.of(part.value, _STYLE)
    return shown.text.shown


def _target(value: gdb.Value) -> gdb.Value | None:
    """The pointer, if this is a link. One to text, a number or code is a plain value."""
    plain = value.type.strip_typedefs()
    is_reference = plain.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    pointer = value.referenced_value().address if is_reference else pointer_in(value)
    if pointer is None:
        return None
    target = pointer.type.strip_typedefs().target()
    is_linked = target.strip_typedefs().code in (*AGGREGATES, gdb.TYPE_CODE_PTR)
    if is_opaque(target) or not (is_linked or plain.code in AGGREGATES):
        return None
    pointer.fetch_lazy()
    return pointer


def _elements(part: Node, is_whole: bool) -> tuple[list[Node], bool]:
    """Of an array or a container, if they are worth a field each; and whether more follow."""
    plain = referent(part.value)[1]
    if plain.code == gdb.TYPE_CODE_ARRAY and strings.is_character(plain.target()):
        return [], False
    sequence = Sequence.of(part)
    if sequence is None:
        if containers.printer_of(part) is None:
            return [], False
        sequence = Sequence(part, None)
    first = sequence.first(1)[0]
    if first and not first[0].failure and _may_lead_on(first[0].value.type, _MOST_NESTING):
        return sequence.first(_MOST_ELEMENTS)
    return sequence.first(_MOST_VALUES) if is_whole else ([], False)


def _may_lead_on(declared: gdb.Type, depth: int) -> bool:
    plain = declared.strip_typedefs()
    if plain.code == gdb.TYPE_CODE_PTR:
        return plain.target().strip_typedefs().code in AGGREGATES
    if plain.code == gdb.TYPE_CODE_ARRAY:
        return _may_lead_on(plain.target(), depth)
    if plain.code not in AGGREGATES or "basic_string<" in (plain.tag or "").partition(",")[0][:30]:
        return False
    # What lies deeper is taken to, as a library hides its pointers well.
    fields = [field.type for field in plain.fields() if field.type is not None]
    return not depth or any(_may_lead_on(field, depth - 1) for field in fields)


def _is_readable(address: int, size: int) -> bool:
    try:
        gdb.selected_inferior().read_memory(address, max(1, min(size, 8)))
    except (gdb.MemoryError, OverflowError):
        return False
    return True


def _local_pointers(frame: gdb.Frame) -> Iterator[tuple[str, int]]:
    for symbol, hidden in variables.symbols_of(frame):
        with log.ignoring(*UNREADABLE):
            if hidden or (not symbol.is_argument and variables.is_declared_ahead(symbol, frame)):
                continue
            value = symbol.value(frame)
            pointer = _target(value)
            if pointer is None and value.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
                pointer = value
            elif pointer is None and (held := LibraryObject.of(value)):
                pointer = held.pointer()
            if pointer is not None:
                yield symbol.name, int(pointer)
