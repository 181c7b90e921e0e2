"""The whole of a long string, a page at a time."""

from __future__ import annotations

import codecs

import gdb

from ..base.errors import text_of
from ..inspection import printers, strings, summary
from ..inspection.node import Node, referent
from ..protocol import TextResult
from ..wire.handler import Needs, read
from .sequences import Span, byte_order, span_of
from .subject import Subject, number

# Most strings are short, and a remote target is slow to read.
_FIRST_CHUNK, _CHUNK = 256, 64 * strings.PAGE
_ORDERS = {"<": "le", ">": "be"}


@read("text", Needs.STILL)
def text(
    expression: str,
    start: int,
    count: int,
    length: str | None = None,
    within: str | None = None,
    frame: int | None = None,
    thread: int | None = None,
) -> TextResult:
    subject = Subject(expression, within, frame, thread)
    with subject.scope():
        given = number("length", length)
        found = characters_of(subject.value)
        if found is None:
            return _from_printer(subject, start, count)
    span, ends_at_nul = found
    if given is not None:
        span, ends_at_nul = span._replace(length=min(given, span.length or given)), False
    if span.address == 0 and span.length != 0:
        raise subject.refusal("is a null pointer", "It may not have been set yet.")
    return read_text(span, ends_at_nul, start, count)


def string_span(value: gdb.Value) -> Span | None:
    """Where a string object keeps its characters, as its pretty-printer tells it."""
    printer = printers.find(value)
    if printer is None:
        return None
    with printers.neutral_printing(), printers.contained():
        string = printers.headline(printer)
    if not summary.is_lazy_string(string):
        return None
    element = string.type.strip_typedefs().target()
    return Span(string.address, element, None if string.length < 0 else string.length)


def characters_of(value: gdb.Value) -> tuple[Span, bool] | None:
    """And whether a NUL ends them."""
    value, plain = referent(value)
    if span := string_span(value):
        return span, span.length is None
    span = span_of(Node("", value))
    if span is None:
        return None
    element = span.element.strip_typedefs()
    if element.code == gdb.TYPE_CODE_PTR or not (
        element.sizeof == 1 or strings.is_character(span.element)
    ):
        inner = span.length is None and span.address and string_span(span.at(0).value)
        return (inner, False) if inner else None
    if plain.code == gdb.TYPE_CODE_ARRAY:
        return span._replace(length=span.length or None), strings.is_character(span.element)
    return span, span.length is None


def read_text(span: Span, ends_at_nul: bool, start: int, count: int) -> TextResult:
    width, total = span.element.sizeof, span.length
    # Enough for any one character, so that each page gets further.
    count = max(count, 4)
    wanted = (count if total is None else max(0, min(count, total - start))) * width
    data, error, step = bytearray(), None, _FIRST_CHUNK
    has_ended = total is not None and start + count >= total
    while len(data) < wanted:
        size = min(wanted - len(data), step)
        try:
            address = span.address + start * width + len(data)
            piece = bytes(gdb.selected_inferior().read_memory(address, size))
        except (gdb.error, OverflowError) as failure:
            if size <= width:
                error, has_ended = text_of(failure), True
                break
            step = size // 2 // width * width  # The string may end before its memory does.
            continue
        end = strings.terminator(piece, width) if ends_at_nul else None
        data += piece[:end]
        step = min(2 * step, _CHUNK)
        if end is not None:
            total, has_ended = start + len(data) // width, True
            break
    encoding = "utf-8" if width == 1 else f"utf-{8 * width}-{_ORDERS[byte_order()]}"
    decoder = codecs.getincrementaldecoder(encoding)("backslashreplace")
    decoded = decoder.decode(bytes(data), has_ended)
    used = len(data) - len(decoder.getstate()[0])
    return TextResult(
        text=decoded,
        total=None if ends_at_nul and not has_ended else total,
        next=start + used // width,
        error=error,
        more=not has_ended,
    )


def _from_printer(subject: Subject, start: int, count: int) -> TextResult:
    """Some pretty-printers, such as Qt's, decode the string themselves."""
    printer = printers.find(subject.value)
    with printers.neutral_printing(), printers.contained():
        whole = printers.headline(printer) if printers.hint(printer) == "string" else None
    if not isinstance(whole, str):
        raise subject.refusal(
            f"is of type `{subject.value.type}`, and is not text in memory",
            "Give a string, or a pointer, an array or a vector of characters.",
        )
    page = whole[start : start + count]
    return {
        "text": page.encode("utf-8", "backslashreplace").decode(),
        "total": len(whole),
        "next": start + len(page),
        "more": start + count < len(whole),
    }
