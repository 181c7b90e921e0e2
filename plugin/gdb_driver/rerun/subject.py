"""The bytes that `why` is asked about, and how to show them."""

from __future__ import annotations

import re
from typing import NamedTuple

import gdb

from ..base.errors import DriverError
from ..inspection import values
from ..inspection.expressions import evaluate_pure
from ..inspection.node import address_of, referent
from ..native import watch

_MEMBER = r"(.+?)\s*(\.|->)\s*(\w+)"


class Subject(NamedTuple):
    address: int
    size: int
    type: gdb.Type | None
    # A bit-field's lowest bit and its width.
    bits: tuple[int, int] | None = None

    def show(self, data: bytes) -> str:
        number = int.from_bytes(data, "little")
        if self.bits and self.type:
            shift, width = self.bits
            number = number >> shift & (1 << width) - 1
            number -= (number >> width - 1 << width) * self.type.strip_typedefs().is_signed
            data = number.to_bytes(self.type.sizeof, "little", signed=number < 0)
        # What a pointer led to at the time is not known.
        if self.type is None or self.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
            return hex(number) if self.size <= 8 else data.hex(" ")
        return values.describe("", gdb.Value(data, self.type))["value"]  # pyright: ignore[reportArgumentType]


def find(expression: str, size: int | None) -> Subject:
    """In the selected frame. A number, or an expression that starts with `&`, is an address."""
    value, kind = referent(evaluate_pure(expression))
    if value.is_optimized_out:
        raise DriverError(
            "unsupported",
            f"`{expression}` is optimised out here, so it has no place in memory to watch.",
            "Build with -O0, or ask about the memory that it is read from.",
        )
    subject = _bit_field(expression)
    if not subject and (address := address_of(value)) is not None:
        subject = Subject(address, value.type.sizeof, value.type)
    elif not subject and re.match(r"\s*(&|\d|\(.*\*\s*\)\s*\d)", expression):
        target = kind.target() if kind.code == gdb.TYPE_CODE_PTR else None
        target = target if target and target.strip_typedefs().code != gdb.TYPE_CODE_VOID else None
        subject = Subject(int(value), target.sizeof if target else 1, target)
    if not subject:
        raise _not_in_memory(expression)
    if size:
        subject = Subject(subject.address, size, None)
    if not 0 < len(watch.pieces(subject.address, subject.size)) <= watch.REGISTERS:
        raise DriverError(
            "limit",
            f"`{expression}` takes {subject.size} bytes, and the processor can watch "
            f"{8 * watch.REGISTERS} at most, if they start at a multiple of 8.",
            "Ask about one of its members or elements.",
        )
    return subject


def _bit_field(expression: str) -> Subject | None:
    member = re.fullmatch(_MEMBER, expression.strip())
    try:
        owner, kind = referent(evaluate_pure(member[1])) if member else (None, None)
        if owner is not None and kind is not None and kind.code == gdb.TYPE_CODE_PTR:
            owner = owner.dereference()
        field = member and owner is not None and owner.type.strip_typedefs()[member[3]]
    except (gdb.error, KeyError, TypeError):
        return None
    if not (field and field.bitsize and owner is not None and owner.address is not None):
        return None
    offset, shift = divmod(field.bitpos or 0, 8)
    size = (shift + field.bitsize + 7) // 8
    return Subject(int(owner.address) + offset, size, field.type, (shift, field.bitsize))


def _not_in_memory(expression: str) -> DriverError:
    try:
        evaluate_pure(f"&({expression})")
        register = None
    except gdb.error as error:
        register = re.search(r"register (\$\w+)", str(error))
    is_register = register or re.fullmatch(r"\$[a-z]\w*", expression)
    place = f"lives only in a register{f' ({register[1]})' if register else ''} here"
    return DriverError(
        "unsupported",
        f"`{expression}` {place if is_register else 'is computed, or kept in registers'}, "
        "so it has no place in memory to watch.",
        "Ask about a variable in memory that it comes from, or build with -O0.",
    )


def unreadable(subject: Subject) -> DriverError:
    return DriverError(
        "debugger_error",
        f"Cannot access memory at address {subject.address:#x}.",
        "If a pointer leads there, ask who wrote that pointer.",
    )
