"""Text in the program's memory: read within bounds, and quoted so that every byte shows."""

from __future__ import annotations

import re
import sys
from typing import NamedTuple

import gdb

from ..base.patterns import pattern
from .node import address_of, bounds, size_of

PAGE = 4096

_CHARACTER_TYPES = {"char", "signed char", "unsigned char", "char8_t"}
_WIDE_TYPES = {"wchar_t", "char16_t", "char32_t"}
_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\"}
_NOT_PLAIN = pattern(r"""[^ -~]|["'\\]""")
# How the `surrogateescape` error handler marks a byte that is not UTF-8.
_RAW_BYTES = range(0xDC80, 0xDD00)


class Text(NamedTuple):
    shown: str
    truncated: bool = False
    error: str | None = None


def is_character(declared: gdb.Type) -> bool:
    """`uint8_t` and its like are small numbers, though C spells them with `char`."""
    name = declared.name or ""
    if name in _CHARACTER_TYPES or name in _WIDE_TYPES:
        return True
    if declared.code != gdb.TYPE_CODE_TYPEDEF:
        return declared.code == gdb.TYPE_CODE_CHAR
    return "8" not in name and is_character(declared.target())


def quote(text: str, mark: str = '"') -> str:
    def escape(match: re.Match[str]) -> str:
        character, code = match.group(), ord(match.group())
        if character == mark:
            return "\\" + mark
        if character in _ESCAPES:
            return _ESCAPES[character]
        if code in _RAW_BYTES or code < 0x20 or code == 0x7F:
            return f"\\{code & 0xFF:03o}"
        if character.isprintable():
            return character
        return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"

    return mark + _NOT_PLAIN.sub(escape, text) + mark


def quote_within(text: str, limit: int) -> Text:
    cut = len(text) > limit
    return Text(quote(text[:limit]) + ("..." if cut else ""), cut)


def at(address: int, width: int, limit: int, length: int | None = None) -> Text:
    """The string of `length` characters at an address, or else the one that ends with NUL."""
    wanted = (limit + 1 if length is None else min(length, limit + 1)) * width
    data, error, step = b"", None, PAGE
    while len(data) < wanted:
        start = address + len(data)
        size = min(wanted - len(data), PAGE - start % PAGE, step)
        try:
            data += bytes(gdb.selected_inferior().read_memory(start, size))
        except gdb.error as failure:
            if size == 1:
                error = str(failure)
                break
            step = size // 2  # The string may end before its section does.
            continue
        end = terminator(data, width) if length is None else None
        if end is not None:
            data = data[:end]
            break
    text = _quote_bytes(data, width, limit)
    if error is None:
        return text
    return Text(f"{text.shown if data else ''}<error: {error}>", False, error)


def in_array(array: gdb.Value, plain: gdb.Type, limit: int, whole: bool) -> Text:
    """A character array, up to its first NUL unless `whole`."""
    width, length = plain.target().sizeof, size_of(bounds(plain))
    address, count = address_of(array), min(length, limit + 1)
    if address is None:
        mask = (1 << 8 * width) - 1
        codes = (int(array[index]) & mask for index in range(count))
        data = b"".join(code.to_bytes(width, sys.byteorder) for code in codes)
    elif length == 0:
        return at(address, width, limit)  # A flexible array member.
    else:
        data = bytes(gdb.selected_inferior().read_memory(address, count * width))
    return _quote_bytes(data if whole else data[: terminator(data, width)], width, limit)


def terminator(data: bytes, width: int) -> int | None:
    position = data.find(bytes(width))
    while position > 0 and position % width:
        position = data.find(bytes(width), position + 1)
    return None if position < 0 else position


def _quote_bytes(data: bytes, width: int, limit: int) -> Text:
    cut = len(data) > limit * width
    data = data[: limit * width]
    if width == 1:
        text = data.decode("utf-8", "surrogateescape")
    else:
        text = data.decode(f"utf-{8 * width}-{sys.byteorder[0]}e", "replace")
    return Text(quote(text) + ("..." if cut else ""), cut)
