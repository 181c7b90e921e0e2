"""`xrefs`: what a location stands for, and its references as the user reads them."""

from __future__ import annotations

from ..base.errors import DriverError
from ..base.slices import Pace, Work
from ..formats import machines
from ..formats.elf import DATA_KINDS
from ..protocol import Reference, XrefsResult
from ..symbols import annotations, function_table, images, view
from ..symbols.view import View
from . import decoding, locations, operands, references


def xrefs(location: str, start: int, count: int, whole: bool) -> Work[XrefsResult]:
    address = yield from _resolve(location)
    image = images.containing(address)
    if image is None:
        raise DriverError(
            "not_found",
            f"{address:#x} is in neither the executable nor a library.",
            "To find what points into the stack or the heap, search memory for the pointer.",
        )
    owner = yield from view.of(image)
    name = location if annotations.NAME.fullmatch(location) else None
    targets = _extent(owner, address, whole or name is not None)
    found = yield from references.find(owner, targets, start + count + 1, name)
    listed, pace = [], Pace("Listing references")
    for each in found[start : start + count]:
        listed.append(_describe(each))
        yield from pace.tick(len(listed))
    referent = operands.describe(owner, address)
    limit = "On this processor, only calls, jumps and pointers in data are found."
    return XrefsResult(
        address=hex(address),
        name=referent and referent["text"],
        references=listed,
        more=len(found) > start + count,
        warning=None if machines.of(image.elf) else limit,
    )


def _resolve(location: str) -> Work[int]:
    """An import with no stub has no address until its library loads, but it has a slot."""
    try:
        return (yield from locations.resolve(location))
    except DriverError:
        program = images.executable()
        imports = program.contents.relocations.names
        slot = next((at for at, name in imports.items() if name == location), None)
        if slot is None:
            raise
        return slot + program.bias


def _extent(owner: View, address: int, whole: bool) -> range:
    contents, offset = owner.image.contents, address - owner.bias
    section, start, stop = contents.section_at(offset), offset, offset + 1
    if section and not section.is_code:
        symbols = function_table.all_symbols(owner.image, DATA_KINDS[:1]) if whole else ()
        variable = next((each for each in symbols if 0 <= offset - each.address < each.size), None)
        text = contents.text_around(offset)
        if variable:
            start, stop = variable.address, variable.address + variable.size
        elif text and whole:
            start, stop = text.start, text.stop
        elif text and not 0x20 <= contents.read(offset - 1, 1).ljust(1)[0] < 0x7F:
            # `strings` starts after a line break, and code uses the whole.
            start = text.start
    return range(start + owner.bias, stop + owner.bias)


def _describe(found: references.Found) -> Reference:
    binary, address = found.binary, found.address
    function = binary.function_at(address)
    if found.kind == "pointer":
        section = binary.image.contents.section_at(address - binary.bias)
        text = binary.data_label(address) or (section.name if section else "")
    else:
        text = decoding.text_at(address, binary)
    return Reference(
        address=hex(address),
        function=function and binary.name(function),
        kind=found.kind,
        text=text,
        target=hex(found.target),
    )
