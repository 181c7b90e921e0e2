"""Reads from a program that may be damaged: what cannot be read is zero or empty."""

from __future__ import annotations

import gdb

from ..inspection import memory
from ..inspection.strings import PAGE

_LONGEST_TEXT = 1 << 16


def data(address: int, size: int) -> bytes:
    is_address = 0 <= address < 2**64 - size
    return bytes(memory.try_read(address, address + size) or b"") if is_address else b""


def number(address: int, size: int = 8) -> int:
    return int.from_bytes(data(address, size), "little")


def text(address: int) -> str:
    found = b""
    while b"\0" not in found and len(found) < _LONGEST_TEXT:
        at = address + len(found)
        found += data(at, PAGE - at % PAGE) or b"\0"
    return found.partition(b"\0")[0].decode(errors="replace")


def register(frame: gdb.Frame, name: str) -> int:
    return int(frame.read_register(name)) % 2**64


def integer(expression: str) -> int | None:
    try:
        return int(gdb.parse_and_eval(expression))
    except gdb.error:
        return None


def is_x86_64() -> bool:
    return "x86-64" in gdb.newest_frame().architecture().name()
