"""Locations as people write them, put the way that gdb reads them."""

from __future__ import annotations

import re

from ..base.patterns import pattern
from ..gdbapi import listings
from . import annotations

_FILE_AND_LINE = pattern(r"([^-'\"*].*):(\d+)")


def for_gdb(location: str) -> str:
    """A path may hold spaces, commas or the word `if`, and a function may have the user's name."""
    location = location.strip()
    relocatable = annotations.location_of(location)
    if relocatable:
        return relocatable
    if re.fullmatch(r"0x[0-9a-fA-F]+", location):
        return f"*{location}"
    match = _FILE_AND_LINE.fullmatch(location)
    if match and not re.fullmatch(r"[\w./+-]+", match[1]):
        return f"{_quote_path(match[1])}:{match[2]}"
    return location


def require_known(location: str) -> None:
    """Raises gdb's own complaint about a location that it cannot find."""
    # Not `gdb.decode_line`, whose syntax errors corrupt the interpreter in gdb 13.
    listings.of(f"info line {location}")


def nameable_tail(path: str) -> str:
    """gdb can be given neither a quote nor a byte that is not UTF-8, but any tail names a file."""
    return re.sub(r"^.*(['\"]|\\x[89a-f])[^/]*/", "", path)


def _quote_path(path: str) -> str:
    tail = nameable_tail(path)
    return tail if re.search("['\"]", tail) else f"'{tail}'"
