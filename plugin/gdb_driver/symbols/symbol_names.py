"""Asking gdb for the name of a symbol or an address, without reading any debug information."""

from __future__ import annotations

import re

import gdb

from ..base import log
from ..base.patterns import pattern
from ..gdbapi import listings, settings

_MANGLED = pattern(r"_[ZR][\w.$]+", re.ASCII)
_RUST_HASH = pattern(r"::h[0-9a-f]{16}$")
_SYMBOL_LINE = pattern(r"(.+?)(?: \+ (\d+))? in section (\S+)")


def demangle(name: str) -> str:
    if not _MANGLED.fullmatch(name):
        return name
    language = "c++" if name[1] == "Z" else "rust"
    try:
        plain = listings.of(f"demangle -l {language} {name}") or name
    except gdb.error:
        return name
    return _RUST_HASH.sub("", plain.strip())


def at(address: int) -> tuple[str, int] | None:
    """The symbol that an address lies in, and how far into it."""
    try:
        with settings.temporary({"print demangle": True}):
            answer = listings.of(f"info symbol {address:#x}")
    except gdb.error as error:
        log.swallowed(error)
        return None
    match = _SYMBOL_LINE.match(answer)
    return match and (match[1], int(match[2] or 0))
