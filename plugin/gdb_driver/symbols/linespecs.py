"""Locations as people write them, put the way that gdb reads them."""

from __future__ import annotations

import re

import gdb

from ..base.patterns import pattern
from ..gdbapi import filenames, listings, settings
from . import annotations

_FILE_AND_LINE = pattern(r"([^-'\"*].*):(\d+)")
_known_files: set[str] = set()


def for_gdb(location: str) -> str:
    """A path may hold spaces, commas or the word `if`, and a function may have the user's name."""
    location = location.strip()
    relocatable = annotations.location_of(location)
    if relocatable:
        return relocatable
    if re.fullmatch(r"0x[0-9a-fA-F]+", location):
        return f"*{location}"
    match = _FILE_AND_LINE.fullmatch(location)
    if not match:
        return location
    file, line = match.groups()
    return _at_line(_name_in_symbols(file, line), line)


def require_known(location: str) -> None:
    """Raises gdb's own complaint about a location that it cannot find."""
    # Not `gdb.decode_line`, whose syntax errors corrupt the interpreter in gdb 13.
    listings.of(f"info line {location}")


def places_of(file_and_line: str) -> list[gdb.Symtab_and_line]:
    """Only for FILE:LINE, which once quoted can hold no syntax error."""
    match = _FILE_AND_LINE.fullmatch(file_and_line)
    is_nameable = match and not re.search("['\"]", nameable_tail(match[1]))
    return _decoded(for_gdb(file_and_line)) if is_nameable else []


def nameable_tail(path: str) -> str:
    """gdb can be given neither a quote nor a byte that is not UTF-8, but any tail names a file."""
    return re.sub(r"^.*(['\"]|\\x[89a-f])[^/]*/", "", path)


def _at_line(path: str, line: str) -> str:
    if re.fullmatch(r"[\w./+-]+", path):
        return f"{path}:{line}"
    tail = nameable_tail(path)
    return f"{tail}:{line}" if re.search("['\"]", tail) else f"'{tail}':{line}"


def _name_in_symbols(file: str, line: str) -> str:
    """gdb reports a symbolic link by its target's name, but finds it only by its own."""
    if file in _known_files or re.search("['\"]", nameable_tail(file)):
        return file
    if _decoded(_at_line(file, line)):
        _known_files.add(file)
        return file
    with settings.temporary({"basenames-may-differ": True}):
        places = _decoded(_at_line(file, line))
    return filenames.of(places[0].symtab) if places else file


def _decoded(location: str) -> list[gdb.Symtab_and_line]:
    try:
        return [each for each in gdb.decode_line(location)[1] or () if each.symtab]
    except (gdb.error, UnicodeError):
        return []
