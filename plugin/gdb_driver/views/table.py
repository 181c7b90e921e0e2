"""Rows and columns of a matrix, of nested containers, or of an array of structs."""

from __future__ import annotations

from typing import NamedTuple

import gdb

from ..base.errors import DriverError
from ..base.slices import Pace, Work
from ..inspection import strings, summary
from ..inspection.node import UNREADABLE, Node, Style, referent
from ..protocol import TableResult, TableResultRowsItem
from ..wire.handler import Needs, read
from .sequences import Sequence, Span, is_opaque, is_record, members_of, pointer_in, span_of
from .subject import Subject, number

_MOST_CELLS = 1 << 18
_STYLE = Style(limit=80)
# A garbage container can claim any length, and a walk through it need not end.
_MOST_WALKED = 1_000_000


class _Row(NamedTuple):
    """`cells` has a struct's by name; else they are those of the window, out of `width`."""

    name: str
    cells: dict[str, Node] | list[str]
    width: int = 0


@read("table", Needs.STILL)
def table(
    expression: str,
    start: int,
    count: int,
    start_column: int,
    column_count: int,
    rows: str | None = None,
    columns: str | None = None,
    stride: str | None = None,
    sample: bool = False,
    within: str | None = None,
    frame: int | None = None,
    thread: int | None = None,
) -> Work[TableResult]:
    if count * column_count > _MOST_CELLS:
        raise DriverError(
            "limit",
            f"{count} rows of {column_count} columns are more than {_MOST_CELLS} cells.",
            "Ask for fewer rows or columns at a time.",
        )
    subject = Subject(expression, within, frame, thread)
    with subject.scope():
        shape = number("row count", rows), number("column count", columns, 1)
        source = _Table(subject, *shape, number("stride", stride, 1))
    return (yield from subject.run(source.read(start, count, start_column, column_count, sample)))


class _Table:
    def __init__(
        self, subject: Subject, rows: int | None, columns: int | None, stride: int | None
    ) -> None:
        node = subject.node()
        span = span_of(node)
        self._columns = columns
        self._flat: Span | None = None
        self._outer: Sequence | None = None
        if span and is_opaque(span.element):
            raise subject.refusal("points to no known type", "Cast it, as in `(double *)p`.")
        if span and span.length is None and rows is None:
            raise subject.refusal(
                "is a pointer, so its size is not known",
                "Give its rows, and for a matrix its columns.",
            )
        if stride is not None and columns is None:
            raise subject.refusal("has a stride but no columns", "Give its columns too.")
        if span and columns is not None and not _is_row(span.at(0)):
            self._flat, self._stride = span, stride or columns
            held = (span.length - columns) // self._stride + 1 if span.length else 0
            if rows and span.length and rows > held:
                raise subject.refusal(
                    f"has {span.length} elements, too few for {rows} rows of {columns}",
                    "Check the rows, the columns and the stride.",
                )
            self._total = max(0, held) if rows is None else rows
            return
        self._outer = Sequence.of(node, rows)
        if self._outer is None:
            raise subject.refusal(
                f"is of type `{subject.value.type}`, which has no rows",
                "Give an array, a container, or a pointer and its rows.",
            )
        self._total = self._outer.length

    def read(
        self, start: int, count: int, start_column: int, column_count: int, sample: bool
    ) -> Work[TableResult]:
        row_step, column_step = 1, 1
        if sample and self._total and (self._flat or (self._outer and self._outer.span)):
            row_step = _step(self._total - start, count)
            width = (yield from self._row(start, None, range(0))).width
            column_step = _step(width - start_column, column_count)
        window = range(start_column, start_column + column_count * column_step, column_step)
        indices = range(start, start + count * row_step, row_step)
        walked: list[Node] | None = None
        if self._outer and not self._outer.span:
            _check_reach(start)
            walked, more = yield from self._outer.page(start, count)
            indices = indices[: len(walked)]
        else:
            more = indices.stop < (self._total or 0)
            indices = range(start, min(indices.stop, self._total or 0), row_step)

        pace, found = Pace("Reading rows", len(indices)), []
        for done, index in enumerate(indices):
            found.append((yield from self._row(index, walked[done] if walked else None, window)))
            yield from pace.tick(done)

        # Rows of different classes or variants have different members.
        names = list(
            {name: 0 for row in found if isinstance(row.cells, dict) for name in row.cells}
        )
        total = max([len(names), *(row.width for row in found)])
        shown = range(start_column, min(window.stop, total), column_step)
        listed: list[TableResultRowsItem] = []
        for done, (name, cells, _) in enumerate(found):
            if isinstance(cells, dict):
                cells = [_text(cells.get(names[at])) for at in shown if at < len(names)]
            listed.append({"name": name, "cells": cells})
            yield from pace.tick(done)
        return TableResult(
            columns=[names[at] if at < len(names) else f"[{at}]" for at in shown],
            rows=listed,
            totalRows=self._total,
            totalColumns=total,
            rowStep=row_step,
            columnStep=column_step,
            more=more,
        )

    def _row(self, index: int, node: Node | None, window: range) -> Work[_Row]:
        if self._flat:
            part = self._flat.part(index * self._stride, self._columns or 0)
            return _Row(f"[{index}]", _cells(part, window), part.length or 0)
        if node is None:
            assert self._outer and self._outer.span
            node = self._outer.span.at(index)
        try:
            inner = (
                None if node.failure or self._is_text(node) else Sequence.of(node, self._columns)
            )
            if inner is None:
                return _Row(node.name, _members(node))
            if inner.span:
                return _Row(node.name, _cells(inner.span, window), inner.length or 0)
            _check_reach(window.stop)
            cells, more = yield from inner.page(window.start, window.stop - window.start or 1)
        except UNREADABLE as error:
            return _Row(node.name, [summary.failure(error).text.shown], 1)
        if inner.is_map or (cells and not cells[0].name.startswith("[")):
            return _Row(node.name, {cell.name: cell for cell in cells})
        width = inner.length or (window.start + len(cells) + more if cells else 0)
        return _Row(node.name, [_text(cell) for cell in cells[:: window.step]], width)

    def _is_text(self, node: Node) -> bool:
        """A `char *` is one cell, unless it has been given columns."""
        plain = referent(node.value)[1]
        is_pointer = plain.code == gdb.TYPE_CODE_PTR
        return is_pointer and self._columns is None and strings.is_character(plain.target())


def _is_row(element: Node) -> bool:
    try:
        return span_of(element) is not None or Sequence.of(element) is not None
    except UNREADABLE:
        return True  # Only a pointer or a container has to be read to tell.


def _step(total: int, count: int) -> int:
    return max(1, -(-total // count))


def _check_reach(index: int) -> None:
    if index > _MOST_WALKED:
        raise DriverError(
            "limit",
            f"This container must be walked, which stops at {_MOST_WALKED} elements.",
            "Ask for an earlier part of it.",
        )


def _cells(span: Span, window: range) -> list[str]:
    indices = range(window.start, min(window.stop, span.length or 0), window.step)
    return span.numbers(indices) or [_text(span.at(index)) for index in indices]


def _members(node: Node) -> dict[str, Node]:
    pointer = None if node.failure else pointer_in(node.value)
    if pointer is not None and int(pointer):
        is_struct = not is_opaque(pointer.type.strip_typedefs().target())
        if is_struct and is_record(pointer.dereference()):
            node = Node(node.name, pointer.dereference())
    if node.failure or not is_record(node.value):
        return {"value": node}
    return {member.name: member for member in members_of(Node(node.name, node.value))}


def _text(cell: Node | None) -> str:
    if cell is None:
        return ""
    return (
        summary.failure(cell.failure) if cell.failure else summary.of(cell.value, _STYLE)
    ).text.shown
