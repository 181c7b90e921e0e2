"""Ties a breakpoint to its code, and finds that code again in a later build."""

from __future__ import annotations

import os

from ..base import paths
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..formats import anchors
from ..gdbapi import debuggee, filenames
from ..protocol import Anchor, BreakpointLocationsItem
from ..symbols import annotations, images

_BY_LINE = pattern(r"(?:^|:|-line )(\d+)$")
_BY_ADDRESS = pattern(r"\*\s*(0x|\d|\$_driver_address\()")


def take(
    location: str, place: BreakpointLocationsItem, seen: anchors.Source | None = None
) -> Anchor | None:
    """`seen` is the source that the person has before them, which the file may no longer be."""
    address = int(place.get("address") or "0", 16)
    if _BY_ADDRESS.match(location):
        return _of_address(address)
    image = images.containing(address) if filenames.library_at(address) else None
    library = image and image.path
    built = paths.changed_at(library or debuggee.program())
    anchor = Anchor(library=library, build=str(built))
    asked, file = _BY_LINE.search(location), place.get("file")
    if not (asked and file):
        return anchor
    is_edited = paths.changed_at(file) > built
    # In an edited file, the line that gdb has moved it on to is another text's.
    line = int(asked[1]) if is_edited else place.get("line") or 0
    source = (is_edited and seen) or anchors.of_file(file)
    digests = source and source.anchor_at(line)
    return {**anchor, "file": file, "line": line, "digests": digests} if digests else anchor


def follow(location: str, anchor: Anchor) -> str:
    """The location in the present build. Raises if it has none."""
    if "offset" in anchor:
        return _address_in(anchor)
    file, line, digests = anchor.get("file") or "", anchor.get("line") or 0, anchor.get("digests")
    source, asked = anchors.of_file(file), _BY_LINE.search(location)
    if not (digests and source and asked) or is_current(anchor):
        return location
    found = source.find(digests, line)
    if found is None:
        raise DriverError("not_found", f"Its line is no longer in {os.path.basename(file)}.")
    is_in_place = found == line and source.anchor_at(found) == digests
    return location if is_in_place else f"{location[: asked.start(1)]}{found}"


def is_current(anchor: Anchor) -> bool:
    """Whether a line's binary is still the build in which it was taken."""
    return anchor["build"] == str(paths.changed_at(anchor.get("library") or debuggee.program()))


def is_edited_since_build(anchor: Anchor) -> bool:
    binary = anchor.get("library") or debuggee.program()
    return paths.changed_at(anchor.get("file")) > paths.changed_at(binary)


def _of_address(address: int) -> Anchor | None:
    image = images.containing(address)
    try:
        if not (image and image.identity) or annotations.is_parked(address):
            return None
        library = None if image.is_main else image.path
        offset = hex(address - image.bias)
    except DriverError:
        return None
    return Anchor(library=library, build=image.identity, offset=offset)


def _address_in(anchor: Anchor) -> str:
    library, offset = anchor.get("library"), int(anchor.get("offset") or "0", 16)
    images.forget()  # gdb may be in the midst of loading it.
    image = next(
        (each for each in images.loaded() if (each.path == library if library else each.is_main)),
        None,
    )
    if image is None:
        raise DriverError("not_found", f"It waits for {os.path.basename(library or '')} to load.")
    if image.identity != anchor["build"]:
        # There it could be the middle of an instruction.
        name = os.path.basename(image.path)
        raise DriverError("not_found", f"Its address is one in another build of {name}.")
    return annotations.location_in(image, offset)
