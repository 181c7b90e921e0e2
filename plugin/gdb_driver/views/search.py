"""Finding a key or a value among the elements of an array or a container."""

from __future__ import annotations

import itertools
from typing import Any, Callable, Iterator

import gdb

from ..base.slices import Pace, Work
from ..inspection import containers, members, naming, printers, strings, summary, values
from ..inspection.node import AGGREGATES, UNREADABLE, Node, Style, referent
from ..protocol import FindElementsResult, FindElementsResultMatchesItem
from ..wire.handler import Needs, read
from .sequences import Sequence, Span, is_record, members_of, pointer_in, span_of
from .subject import Subject, number
from .text import characters_of, read_text, string_span

_BATCH = 25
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
    return (yield from subject.run(search.run(start, count, start + limit)))


class _Search:
    def __init__(self, sequence: Sequence, fits: Callable[[str], bool], only: str | None) -> None:
        self._sequence = sequence
        self._fits = fits
        self._only = only
        self._parts_left = 0
        self._is_partial = False
        self._unreadable = 0

    def run(self, start: int, count: int, end: int) -> Work[FindElementsResult]:
        result: FindElementsResult = {"matches": [], "next": start, "partial": 0, "more": True}
        pace = Pace("Searching", self._sequence.length and min(end, self._sequence.length))
        for index, node, path in self._look(start):
            if index >= end or (node and len(result["matches"]) == count):
                result["next"] = min(index, end)
                return result
            if node:
                element = values.describe_node(node, Style())
                match = FindElementsResultMatchesItem(
                    index=index, element=element, path=path or None
                )
                result["matches"].append(match)
            result["partial"] += not node and self._is_partial
            result["next"] = max(start, index + 1)
            if self._unreadable >= _MOST_UNREADABLE:
                return result
            yield from pace.tick(index)
        result["more"] = False
        return result

    def _look(self, start: int) -> Iterator[tuple[int, Node | None, str | None]]:
        """Each index that it has got to; with the element and the path, where that matches."""
        sequence, span = self._sequence, self._sequence.span
        if span is None and (printer := containers.printer_of(sequence.node)):
            yield from self._walk(printer, start)
            return
        for first in range(start, sequence.length or 0, _NUMBERS_BATCH):
            indices = range(first, min(first + _NUMBERS_BATCH, sequence.length or 0))
            if span and (numbers := span.numbers(indices)):
                self._is_partial = False
                hits = [at for at, number in zip(indices, numbers) if self._fits(number)]
                yield from ((at, span.at(at), "") for at in hits)
                yield indices[-1], None, None
                continue
            for at in indices:
                node = span.at(at) if span else members.page(sequence.node, at, 1)[0][0]
                path = self._match(node, None)
                yield at, None if path is None else node, path

    def _walk(self, printer: Any, start: int) -> Iterator[tuple[int, Node | None, str | None]]:
        """Only a match is given a name, as that costs more than comparing does."""
        is_map, owner = self._sequence.is_map, containers.owner_of(self._sequence.node)
        items, index = printers.items(printer), 0
        while True:
            with printers.neutral_printing():
                with printers.contained():
                    batch = list(itertools.islice(items, _BATCH))
                found = []
                for at, (key, value) in enumerate(batch, index):
                    node, self._is_partial = None, False
                    value = value.value() if summary.is_lazy_string(value) else value
                    element = Node("", value if isinstance(value, gdb.Value) else gdb.Value(value))
                    path = None if at < start else self._match(element, key if is_map else None)
                    if path is not None:
                        node = containers.child((key, value), is_map, owner, naming.Locator())
                    found.append((at, node, path, self._is_partial))
            for at, node, path, is_partial in found:
                self._is_partial = is_partial
                yield at, node, path
            index += len(batch)
            if len(batch) < _BATCH:
                return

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
            elif found := _string_in(value, plain):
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


def _string_in(value: gdb.Value, plain: gdb.Type) -> tuple[Span, bool] | None:
    if plain.code in AGGREGATES:
        span = string_span(value)
        return (span, span.length is None) if span else None
    is_null = plain.code == gdb.TYPE_CODE_PTR and int(value) == 0
    return characters_of(value) if strings.is_character(plain.target()) and not is_null else None


def _key(element: Node) -> str:
    return element.name[1:-1].strip('"')
