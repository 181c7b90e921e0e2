"""Numbers, characters, enums and pointers as text, whatever the user's radix."""

from __future__ import annotations

import gdb

from ..base.patterns import pattern
from ..protocol import ValueKind
from . import printers, strings
from .node import Style
from .strings import Text

_RADIX_FORMATS = {"hex": "#x", "binary": "#b", "octal": "o"}
_SYMBOL = pattern(r" <.*>")
_TRUTHS = {0: "false", 1: "true"}
_KINDS: dict[int, ValueKind] = {
    gdb.TYPE_CODE_ENUM: "enum",
    gdb.TYPE_CODE_FUNC: "function",
    gdb.TYPE_CODE_METHOD: "function",
}


def integer(value: gdb.Value) -> int:
    try:
        return int(value)
    except gdb.error:
        if value.type.sizeof <= 8 or value.is_optimized_out:
            raise
    # gdb 13 converts no more than 64 bits, but prints any number.
    return int(value.format_string(raw=True, format="d" if value.type.is_signed else "u"))


def show(value: gdb.Value, plain: gdb.Type, style: Style) -> tuple[ValueKind, Text]:
    """The kind and the text of any value that is not an array or a struct."""
    code = plain.code
    if code in printers.BUILT_IN:
        kind, text = number(value, plain, style)
        return kind, Text(text)
    if code == gdb.TYPE_CODE_PTR:
        return _pointer(value, plain.target(), style)
    kind = _KINDS.get(code, "other")
    if style.format and kind == "enum":
        return kind, Text(_formatted(integer(value), plain.sizeof, style.format))
    with printers.neutral_printing():
        return kind, Text(value.format_string(raw=True, symbols=True))


def number(value: gdb.Value, plain: gdb.Type, style: Style) -> tuple[ValueKind, str]:
    """For the types of `printers.BUILT_IN`."""
    code, chosen = plain.code, style.format
    if code == gdb.TYPE_CODE_FLT:
        value.fetch_lazy()
        return "float", value.format_string(raw=True)
    whole, size = integer(value), plain.sizeof
    if code == gdb.TYPE_CODE_BOOL:
        return "bool", _formatted(whole, size, chosen) if chosen else _TRUTHS.get(whole, str(whole))
    if size <= 4 and strings.is_character(value.type):
        return "char", _formatted(whole, size, chosen or "char")
    return "integer", _formatted(whole, size, chosen) if chosen else str(whole)


def _formatted(number: int, size: int, chosen: str) -> str:
    if chosen == "decimal":
        return str(number)
    bits = number & ((1 << 8 * size) - 1)
    if chosen != "char":
        prefix = "0" if chosen == "octal" and bits else ""
        return prefix + format(bits, _RADIX_FORMATS[chosen])
    if size == 1:
        character = bytes([bits]).decode("ascii", "surrogateescape")
    elif bits < 0xD800 or 0xE000 <= bits <= 0x10FFFF:
        character = chr(bits)
    else:
        return str(number)
    quoted = strings.quote(character, "'")
    return f"{number} {quoted}"


def _pointer(value: gdb.Value, target: gdb.Type, style: Style) -> tuple[ValueKind, Text]:
    address = int(value)
    if style.format and style.format != "char":
        return "pointer", Text(_formatted(address, value.type.sizeof, style.format))
    if address and strings.is_character(target):
        text = strings.at(address, target.sizeof, style.limit)
        return "string", Text(f"{address:#x} {text.shown}", text.truncated, text.error)
    if address and target.strip_typedefs().code == gdb.TYPE_CODE_FUNC:
        with printers.neutral_printing():
            symbol = _SYMBOL.search(gdb.format_address(address))
        return "pointer", Text(hex(address) + (symbol.group() if symbol else ""))
    return "pointer", Text(hex(address))
