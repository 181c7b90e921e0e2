"""`strings`: the runs of printable ASCII in a binary's file, as strings(1) defines them."""

from __future__ import annotations

import re
from typing import Iterator

from ..base import paths
from ..base.slices import Pace, Work
from ..formats.elf import Section
from ..protocol import StringInfo, StringsResult
from ..symbols.images import Image

_SHOWN_CHARACTERS = 1000
_BLOCK = 1 << 18
_PRINTABLE = bytes([0x9, *range(0x20, 0x7F)])
_STRING_TABLE = 3


def strings(
    image: Image, wanted: str, shortest: int, everywhere: bool, start: int, count: int
) -> Work[StringsResult]:
    run = re.compile(b"[%s]{%d,}" % (re.escape(_PRINTABLE), shortest))
    needle = wanted.encode(errors="replace").lower()
    tables = [each for each in image.contents.sections if each.kind == _STRING_TABLE]
    sections = [each for each in (*tables, *image.contents.data) if each.is_stored]
    parts = [(0, 2**63)] if everywhere else sorted((each.offset, each.size) for each in sections)
    found: list[StringInfo] = []
    seen, pace = 0, Pace("Finding strings")
    for offset, block in _blocks(image.elf.path, parts):
        for match in run.finditer(block) if needle in block.lower() else ():
            if needle not in match[0].lower():
                continue
            if len(found) == count:
                return {"strings": found, "more": True}
            if seen >= start:
                found.append(_describe(image, offset + match.start(), match[0]))
                yield from pace.tick(seen)
            seen += 1
        yield from pace.tick(seen)
    return {"strings": found, "more": False}


def _blocks(path: str, parts: list[tuple[int, int]]) -> Iterator[tuple[int, bytes]]:
    """Cut where no run is."""
    with open(paths.on_disk(path), "rb") as file:
        for offset, left in parts:
            file.seek(offset)
            held = b""
            while left and (data := file.read(min(left, _BLOCK))):
                left -= len(data)
                whole = data.rstrip(_PRINTABLE)
                if whole:
                    yield offset, held + whole
                    offset, held = offset + len(held) + len(whole), b""
                held += data[len(whole) :]
            yield offset, held


def _describe(image: Image, offset: int, text: bytes) -> StringInfo:
    section = _section_at(image.elf.sections, offset)
    is_loaded = section and section.is_loaded
    return StringInfo(
        address=hex(section.address + offset - section.offset + image.bias)
        if section and is_loaded
        else None,
        text=text[:_SHOWN_CHARACTERS].decode(),
        length=len(text),
        offset=offset,
        section=section and section.name,
    )


def _section_at(sections: list[Section], offset: int) -> Section | None:
    return next(
        (each for each in sections if each.is_stored and 0 <= offset - each.offset < each.size),
        None,
    )
