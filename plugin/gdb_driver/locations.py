"""Locations as people write them, put the way that gdb reads them."""

from __future__ import annotations

import re

import gdb

from .binary import annotations

_FILE_AND_LINE = re.compile(r"([^-'\"*].*):(\d+)")


def for_gdb(location: str) -> str:
    """A path may hold spaces, commas or the word `if`, and a function may have the user's name."""
    location = location.strip()
    if re.fullmatch(r"0x[0-9a-fA-F]+", location):
        return f"*{location}"
    match = _FILE_AND_LINE.fullmatch(location)
    if match and not re.fullmatch(r"[\w./+-]+", match[1]):
        quote = '"' if "'" in match[1] else "'"
        return f"{quote}{match[1]}{quote}:{match[2]}"
    return (location.isidentifier() and annotations.location_of(location)) or location


def require_known(location: str) -> None:
    """Raises gdb's own complaint about a location that it cannot find."""
    gdb.decode_line(location)
