"""Finding a key or a value among the elements of an array or a container."""

from __future__ import annotations

from typing import Callable, Iterator

import gdb

from ..base.slices import Pace, Work
from ..inspection import containers, printers, summary, values
from ..inspection.node import AGGREGATES, UNREADABLE, Node, Style, referent
from ..protocol import FindElementsResult, FindElementsResultMatchesItem
from ..wire.handler import Needs, read
from .sequences import Sequence, is_record, members_of, pointer_in, span_of
from .subject import Subject, number
from .text import characters_of, read_text

_BATCH = 100
_NUMBERS_BATCH = 20_000
# How much of one element is searched.
_MOST_PARTS = 1000
_MOST_DEPTH = 5
_MOST_CHARACTERS = 1 << 16
# Garbage may claim billions of elements, none of which can be read.
_MOST_UNREADABLE = 1000


@read("findElements", Needs.STILL)
def find_elements(
    expression: str,
    text: str,
    start: int,
    count: int,
    limit: int,
    exact: bool = False,
    only: str | None = None,
    length: str | None = None,
    within: str | None = None,
    frame: int | None = None,
    thread: int | None = None,
) -> Work[FindElementsResult]:
    subject = Subject(expression, within, frame, thread)
    with subject.scope():
        sequence = Sequence.of(subject.node(), number("length", length))
        if sequence is None and span_of(subject.node()):
            raise subject.refusal(
                "is a pointer, so its elements are not known",
                "Give a length, or `*pointer` if it points to a container.",
            )
        if sequence is None:
            raise subject.refusal(
                f"is of type `{subject.value.type}`, which has no elements",
                "Give an array or a container. To search a string, view it as text.",
            )
        if only == "keys" and not sequence.is_map:
            raise subject.refusal("has no keys", "Search its values.")
    folded = text.casefold()
    search = _Search(sequence, text.__eq__ if exact else lambda it: folded in it.casefold(), only)
    return (yield from subject.run(search.run(subject, start, count, start + limit)))


class _Search:
    def __init__(self, sequence: Sequence, fits: Callable[[str], bool], only: str | None) -> None:
        self._sequence = sequence
        self._fits = fits
        self._only = only
        self._parts_left = 0
        self._is_partial = False
        self._unreadable = 0

    def run(self, subject: Subject, index: int, count: int, end: int) -> Work[FindElementsResult]:
        sequence, span = self._sequence, self._sequence.span
        result: FindElementsResult = {"matches": [], "next": index, "partial": 0, "more": True}
        pace = Pace("Searching", sequence.length and min(end, sequence.length))
        keys = self._keys(subject, index) if sequence.is_map else None
        while result["more"] and index < end and self._unreadable < _MOST_UNREADABLE:
            indices = range(index, min(index + _NUMBERS_BATCH, end, sequence.length or 0))
            if span and (numbers := span.numbers(indices)):
                hits = [(at, span.at(at), "") for at, it in zip(indices, numbers) if self._fits(it)]
                index, more = indices.stop, indices.stop < (sequence.length or 0)
            else:
                nodes, more = yield from sequence.page(index, min(_BATCH, end - index))
                hits = []
                for at, node in enumerate(nodes, index):
                    path = self._match(node, next(keys, None) if keys else None)
                    hits += [] if path is None else [(at, node, path)]
                    result["partial"] += path is None and self._is_partial
                    yield from pace.tick(at)
                index += len(nodes)
            result["next"], result["more"] = index, more
            for at, node, path in hits:
                if len(result["matches"]) == count:
                    result["next"], result["more"] = at, True
                    return result
                element = values.describe_node(node, Style())
                match = FindElementsResultMatchesItem(index=at, element=element, path=path or None)
                result["matches"].append(match)
            yield from pace.tick(index)
        return result

    def _keys(self, subject: Subject, start: int) -> Iterator[object]:
        """An element's name has only the start of a long key."""
        items = printers.items(containers.printer_of(subject.node()))
        position = 0
        while True:
            try:
                with printers.contained():
                    item = next(items, None)
            except gdb.error:
                return
            if item is None:
                return
            if position >= start:
                yield item[0]
            position += 1

    def _match(self, node: Node, key: object) -> str | None:
        """The path to the part that matches."""
        self._parts_left, self._is_partial = _MOST_PARTS, False
        if key is not None and self._only != "values":
            is_value = isinstance(key, gdb.Value)
            texts = self._texts(Node("", key), "", 0) if is_value else [("", str(key))]
            if any(self._fits(text) for _, text in texts):
                return ""
        if self._only == "keys":
            return None
        return next((path for path, text in self._texts(node, "", 0) if self._fits(text)), None)

    def _texts(self, node: Node, path: str, depth: int) -> Iterator[tuple[str, str]]:
        self._parts_left -= 1
        if node.failure or self._parts_left < 0 or depth > _MOST_DEPTH:
            self._is_partial = True
            return
        try:
            value, plain = referent(node.value)
            parts: list[Node] = []
            if plain.code not in (*AGGREGATES, gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_PTR):
                yield from self._scalar(value, path)
            elif (found := characters_of(value)) and _is_string(value):
                page = read_text(*found, 0, _MOST_CHARACTERS)
                self._is_partial |= page["more"] or "error" in page
                yield path, page["text"]
            elif (pointer := pointer_in(value)) is not None:
                yield path, hex(int(pointer))
                # Only the element's own, or a linked one would match for its neighbours.
                if depth == 0 and summary.points_to_data(pointer, pointer.type.strip_typedefs()):
                    yield from self._texts(Node("", pointer.dereference()), path, 1)
            elif is_record(value):
                parts = list(members_of(Node("", value)))
            elif plain.code == gdb.TYPE_CODE_ARRAY or containers.printer_of(node):
                inner = Sequence.of(Node("", value)) or Sequence(Node("", value), None)
                indices = range(min(inner.length or 0, _NUMBERS_BATCH))
                if numbers := inner.span and inner.span.numbers(indices):
                    self._is_partial |= len(numbers) < (inner.length or 0)
                    yield from ((f"{path}[{at}]", it) for at, it in enumerate(numbers))
                    return
                parts, more = inner.first(max(1, self._parts_left))
                self._is_partial |= more
                yield from ((path + part.name, _key(part)) for part in parts if inner.is_map)
            else:
                yield from self._scalar(value, path)
            for part in parts:
                name = part.name if part.name.startswith("[") else f".{part.name}"
                yield from self._texts(part, path + name, depth + 1)
        except UNREADABLE:
            self._is_partial = True
            self._unreadable += 1

    def _scalar(self, value: gdb.Value, path: str) -> Iterator[tuple[str, str]]:
        shown = summary.of(value, Style(limit=_MOST_CHARACTERS))
        if shown.text.error:
            raise gdb.error(shown.text.error)
        text = shown.text.shown
        if shown.kind == "char":
            code, _, text = text.partition(" ")
            yield path, code
        yield path, text[1:-1] if shown.kind in ("char", "string") else text


def _is_string(value: gdb.Value) -> bool:
    return summary.of(value, Style(limit=1)).kind == "string"


def _key(element: Node) -> str:
    return element.name[1:-1].strip('"')
