"""A buffer of pixels, a band of rows at a time. Clients turn them into colours."""

from __future__ import annotations

import base64

import gdb

from ..base.errors import DriverError
from ..inspection.memory import try_read
from ..inspection.node import address_of
from ..protocol import PIXEL_BYTES, ImageResult, PixelFormat
from ..wire.handler import Needs, read
from .sequences import VECTORS, Span, span_of
from .subject import Subject, number
from .text import string_span

_MOST_SIDE = 16384
_MOST_PIXELS = 1 << 25
# A step waits for one band at most.
_BAND_BYTES = 1 << 20

# By whether the channels are floats, and the size of a pixel.
_FORMATS: dict[tuple[bool, int], PixelFormat] = {
    (False, 1): "gray8",
    (False, 2): "gray16",
    (False, 3): "rgb8",
    (False, 4): "rgba8",
    (True, 4): "gray32f",
    (True, 8): "gray64f",
    (True, 12): "rgb32f",
    (True, 16): "rgba32f",
}


@read("image", Needs.STILL)
def image(
    expression: str,
    start: int,
    width: str | None = None,
    height: str | None = None,
    stride: str | None = None,
    format: PixelFormat | None = None,
    within: str | None = None,
    frame: int | None = None,
    thread: int | None = None,
) -> ImageResult:
    subject = Subject(expression, within, frame, thread)
    with subject.scope():
        span = _buffer(subject)
        columns = number("width", width, 1, _MOST_SIDE)
        rows = number("height", height, 1, _MOST_SIDE)
        step = number("stride", stride, -(2**32), 2**32)
        pixel, row_bytes = span.element, None
        # The elements of `pixels[height][width]` are rows, unless they are too short to be.
        if _is_array(pixel) and (columns is None or pixel.sizeof > 16):
            pixel, row_bytes = pixel.strip_typedefs().target(), pixel.sizeof
        format = format or _format_of(subject, pixel)

    size = PIXEL_BYTES[format]
    columns = columns or (row_bytes and row_bytes // size)
    held = span.length * span.element.sizeof if span.length else None
    if not columns:
        raise subject.refusal("has no width of its own", "Give a width.")
    line = columns * size
    step = (row_bytes or line) if step is None else step
    if abs(step) < line:
        raise subject.refusal(
            f"has rows of {line} bytes, which a stride of {step} cannot hold",
            "The stride is in bytes. Check it, the width and the format.",
        )
    if rows is None and (held is None or step < 0):
        raise subject.refusal("has no height of its own", "Give a height.")
    rows = rows or max(1, ((held or 0) - line) // step + 1)
    if held is not None and (step < 0 or (rows - 1) * step + line > held):
        raise subject.refusal(
            f"holds {held} bytes, and {columns} by {rows} pixels of {format} go beyond them",
            "Check the size and the format. For a negative stride, give a pointer to the top row.",
        )
    if max(rows, columns) > _MOST_SIDE or rows * columns > _MOST_PIXELS:
        raise DriverError(
            "limit",
            f"{columns} by {rows} pixels is past the limit of {_MOST_SIDE} a side "
            f"and {_MOST_PIXELS} in all.",
            "Show a part: give a smaller width and height, and the stride of the whole.",
        )

    band = range(start, min(rows, start + max(1, _BAND_BYTES // line)))
    whole = _read(span.address + start * step, len(band) * line) if band and step == line else None
    lines = [] if whole else [_read(span.address + row * step, line) for row in band]
    if start == 0 and lines and not any(lines):
        raise subject.refusal(
            f"is at {span.address:#x}, where there is no memory to read",
            "It may not have been set yet.",
        )
    data = whole or b"".join(each or bytes(line) for each in lines)
    return {
        "address": hex(span.address),
        "width": columns,
        "height": rows,
        "stride": step,
        "format": format,
        "count": len(band),
        "data": base64.b64encode(data).decode(),
        "unreadable": [row for row, each in zip(band, lines) if each is None],
        "more": band.stop < rows,
    }


def _read(address: int, size: int) -> bytearray | None:
    return try_read(address, address + size) if 0 <= address <= 2**64 - size else None


def _buffer(subject: Subject) -> Span:
    value = subject.value
    if value.type.strip_typedefs().code == gdb.TYPE_CODE_INT and address_of(value) is None:
        byte = gdb.selected_inferior().architecture().integer_type(8, False)
        return Span(int(value), byte, None)
    span = span_of(subject.node()) or string_span(value)
    if span is None or _points_to_rows(span):
        raise subject.refusal(
            f"is of type `{value.type}`, whose pixels do not lie side by side",
            "Give a pointer, an array or a vector of pixels.",
        )
    if span.address == 0:
        problem = "is empty" if span.length == 0 else "is a null pointer"
        raise subject.refusal(problem, "It may not have been set yet.")
    return span


def _points_to_rows(span: Span) -> bool:
    plain = span.element.strip_typedefs()
    return plain.code == gdb.TYPE_CODE_PTR or (plain.tag or "").startswith(VECTORS)


def _is_array(declared: gdb.Type) -> bool:
    return declared.strip_typedefs().code == gdb.TYPE_CODE_ARRAY


def _format_of(subject: Subject, pixel: gdb.Type) -> PixelFormat:
    channel = pixel.strip_typedefs()
    while channel.code in (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT):
        inner = channel.target() if _is_array(channel) else _first_member(channel)
        if inner is None:
            break
        channel = inner.strip_typedefs()
    format = _FORMATS.get((channel.code == gdb.TYPE_CODE_FLT, pixel.sizeof))
    if format is None:
        raise subject.refusal(f"has pixels of type `{pixel}`", "Give their format.")
    return format


def _first_member(aggregate: gdb.Type) -> gdb.Type | None:
    return next((field.type for field in aggregate.fields() if hasattr(field, "bitpos")), None)
