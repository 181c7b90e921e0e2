"""From what a user calls a place in the program to its address."""

from __future__ import annotations

from contextlib import suppress

import gdb

from ..base.errors import DriverError
from ..base.patterns import pattern
from ..base.slices import Work
from ..gdbapi import listings, settings
from ..inspection import scope
from ..inspection.expressions import SideEffect, evaluate_address
from ..symbols import annotations, images, symbol_names, view

_PLAIN = pattern(r"[\w./][\w./:@ -]*")


def resolve(location: str) -> Work[int]:
    """Takes a function, FILE:LINE, a variable, or an expression for an address."""
    location = location.strip()
    if location.startswith(("*", "$", "&", "(", "0x")):
        return evaluate_address(location[1:] if location.startswith("*") else location)
    address = annotations.resolve(location)
    if address is None:
        address = _from_gdb(location) if location else None
    if address is not None:
        return address
    program = yield from view.of(images.executable())
    function = program.table.named(location)
    if function is None:
        raise DriverError(
            "not_found",
            f"There is no code or symbol at {location!r}.",
            "Give a function, FILE:LINE or an address; a library's are known once it is loaded.",
        )
    return function.start + program.bias


def selected_pc() -> int | None:
    frame = scope.current_frame()
    return frame.pc() if frame else None


def resolve_or_pc(location: str | None) -> Work[int]:
    address = selected_pc() if location is None else (yield from resolve(location))
    if address is None:
        raise DriverError(
            "not_running", "There is no current instruction.", "Give a location, such as `main`."
        )
    return address


def _from_gdb(location: str) -> int | None:
    with scope.selected(), settings.temporary(settings.NO_EFFECTS):
        places = _places(location)
        # A name also leads to its inlined copies, and to the stubs that call it.
        for pc in places if annotations.NAME.fullmatch(location) else ():
            name, offset = symbol_names.at(pc) or ("", 1)
            if offset == 0 and not name.endswith("@plt"):
                return pc
        if places:
            return places[0]
        for expression in (f"&({location})", location):
            with suppress(gdb.error, SideEffect):
                return evaluate_address(expression)
    return None


def _places(location: str) -> list[int]:
    try:
        if not _PLAIN.fullmatch(location):
            # A syntax error in `decode_line` corrupts gdb 13, so a harmless command meets it first.
            listings.of(f"info scope {location}")
        rest, places = gdb.decode_line(location)
    except gdb.error:
        return []
    return [] if rest else [place.pc for place in places or () if place.pc]
