"""Where a type's members lie, and the padding between them."""

from __future__ import annotations

from typing import Iterator, NamedTuple

import gdb

from ..base.errors import DriverError
from ..gdbapi import debuggee
from ..protocol import LayoutResult
from ..protocol import LayoutResultRowsItem as LayoutRow
from ..wire.handler import Needs, read
from . import scope
from .written import AGGREGATES, Written, pointee


class _Part(NamedTuple):
    row: LayoutRow
    # In bits. A base has no extent of its own: a derived class may use its padding.
    start: int | None
    end: int


@read("layout", Needs.STILL)
def layout(type: str, file: str | None = None, line: int | None = None) -> LayoutResult:
    with scope.selected():
        declared = pointee(Written(file, line).type_of(type.strip()))
        actual = declared.strip_typedefs()
        alignment = actual.alignof or None
        result = LayoutResult(type=str(declared), size=actual.sizeof, alignment=alignment, rows=[])
        if actual.code not in AGGREGATES:
            return result
        if not actual.sizeof and not actual.fields() and debuggee.language() != "rust":
            raise DriverError(
                "not_found",
                f"The debug information has no members for {declared}.",
                "It may be only declared. Build the code that defines it with -g.",
            )
        parts = list(_parts(actual, 0, 0))
    if actual.dynamic or any(part.start is None for part in parts):
        result["note"] = "Its padding depends on the value: it has variants, or a virtual base."
        result["rows"] = [part.row for part in parts]
        return result
    result["rows"] = rows = list(_with_padding(parts, actual.sizeof * 8))
    result["padding"] = sum(row["size"] for row in rows if row["kind"] == "padding")
    return result


def _parts(owner: gdb.Type, origin: int, depth: int) -> Iterator[_Part]:
    # A static member has no position at all, and Rust reorders the others.
    fields = [field for field in owner.fields() if hasattr(field, "bitpos")]
    for field in sorted(fields, key=lambda each: (each.bitpos is None, each.bitpos or 0)):
        if field.type is None:
            continue
        actual = field.type.strip_typedefs()
        row = LayoutRow(
            kind="base" if field.is_base_class else "member",
            name=field.name or "",
            type=str(field.type),
            depth=depth,
            size=actual.sizeof,
        )
        if field.bitpos is None:
            yield _Part(row, None, 0)
            continue
        start = origin + field.bitpos
        row["offset"] = start // 8
        if field.bitsize:
            row.update(size=field.bitsize // 8, bitOffset=start % 8, bits=field.bitsize)
        if actual.code in AGGREGATES and (field.is_base_class or not field.name):
            yield _Part(row, start, start)
            yield from _parts(actual, start, depth + 1)
        else:
            yield _Part(row, start, start + (field.bitsize or actual.sizeof * 8))


def _with_padding(parts: list[_Part], size: int) -> Iterator[LayoutRow]:
    """The members of a union overlap, so padding is what none of them covers."""
    gaps: list[tuple[int, int]] = []
    reached = 0
    extents = sorted((part.start or 0, part.end) for part in parts if part.end != part.start)
    for start, end in [*extents, (size, size)]:
        if start > reached:
            gaps.append((reached, start))
        reached = max(reached, end)
    for part in parts:
        while gaps and gaps[0][1] <= (part.start or 0):
            yield _padding(*gaps.pop(0))
        yield part.row
    yield from (_padding(*gap) for gap in gaps)


def _padding(start: int, end: int) -> LayoutRow:
    whole = max(end // 8 - (start + 7) // 8, 0)
    row = LayoutRow(kind="padding", name="", depth=0, offset=start // 8, size=whole)
    if start % 8 or end % 8:
        row.update(bitOffset=start % 8, bits=end - start)
    return row
