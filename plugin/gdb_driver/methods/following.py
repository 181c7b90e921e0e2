"""Where a breakpoint's line has gone, now that its file has been edited."""

from __future__ import annotations

import re

import gdb

from ..base.errors import DriverError
from ..formats import anchors
from ..gdbapi import listings
from ..inspection import frames
from ..symbols import linespecs
from ..tracking.breakpoint_table import BY_LINE, is_edited


def followed(location: str, anchor: str) -> str:
    """The same location, with the number that its line now has."""
    line = BY_LINE.search(location)
    file = line and _file_of(location[: line.start(1)] + "1")
    if not (line and file) or is_edited(file):
        return location
    number = int(line[1])
    found = anchors.find(anchor, file, number)
    if found is None:
        message = f"The line that was at {location} is no longer in that file."
        raise DriverError("not_found", message, "Set the breakpoint anew.")
    return location if found == number else f"{file}:{found}"


def _file_of(location: str) -> str | None:
    """Newer versions of gdb neither decode nor bind a line that has no code, but do describe it."""
    try:
        said = listings.of(f"info line {linespecs.for_gdb(location)}")
    except gdb.error:
        return None
    address = re.search(r" at address (0x[0-9a-f]+)", said)
    return frames.source_position(gdb.find_pc_line(int(address[1], 16)))[0] if address else None
