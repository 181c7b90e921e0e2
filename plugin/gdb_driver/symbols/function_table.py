"""Every function of a binary, by its address in the file."""

from __future__ import annotations

import bisect
import os
from typing import Iterator, NamedTuple

from ..base import paths
from ..base.errors import DriverError
from ..base.slices import Pace, Work
from ..formats import machines, unwind
from ..formats.elf import FUNCTION_KINDS, UNTYPED, Elf, ElfError, Section, Symbol
from ..gdbapi import filenames
from . import symbol_names
from .images import Image

# Stubs in the procedure linkage table start on such a boundary on every common architecture.
_STUB_ALIGNMENT = 8
# More would hold up the program's first stop.
_MOST_DECODED_BYTES = 1 << 19


class Span(NamedTuple):
    """A function, named or not, or else the code between two functions."""

    start: int
    end: int
    name: str | None = None
    is_function: bool = True


class Table:
    def __init__(self, functions: list[Span], code: list[Section], roles: dict[int, str]) -> None:
        self.functions = functions
        self.code = code
        # What functions with no symbol are called after what they do, such as `main`.
        self.roles = roles
        self._starts = [function.start for function in functions]

    def span_at(self, offset: int) -> Span | None:
        section = _section_at(self.code, offset)
        if section is None:
            return None
        index = bisect.bisect_right(self._starts, offset)
        before = self.functions[index - 1] if index else Span(0, 0)
        if offset < before.end:
            return before
        after = self._starts[index] if index < len(self._starts) else section.end
        return Span(max(before.end, section.address), min(after, section.end), None, False)

    def spans(self, start: int, end: int) -> Iterator[Span]:
        """All the code that overlaps a range."""
        for section in self.code:
            offset = max(start, section.address)
            while offset < min(end, section.end):
                span = self.span_at(offset)
                assert span is not None
                yield span
                offset = span.end

    def named(self, name: str) -> Span | None:
        return next((function for function in self.functions if function.name == name), None)


_tables: dict[str, tuple[object, Table]] = {}


def of(image: Image) -> Work[Table]:
    version = (image.objfile.build_id or image.objfile, len(image.debug_objfiles()))
    cached = _tables.get(image.path)
    if cached is None or cached[0] != version:
        try:
            cached = _tables[image.path] = version, (yield from _build(image))
        except ElfError as error:
            raise DriverError(
                "bad_program", f"Cannot read {image.path}: {error}.", "Build it again."
            ) from None
    return cached[1]


def all_symbols(image: Image, kinds: tuple[int, ...]) -> Iterator[Symbol]:
    """Those of a separate debug file too."""
    yield from image.elf.symbols(kinds)
    for objfile in image.debug_objfiles():
        path = filenames.of(objfile)
        if os.path.isfile(paths.on_disk(path)):
            yield from Elf(path).symbols(kinds)


def _build(image: Image) -> Work[Table]:
    code = [section for section in image.elf.sections if section.is_code]
    pace = Pace(f"Reading the symbols of {os.path.basename(image.path)}")
    sizes: dict[int, int] = {}
    for address, size in unwind.function_bounds(image.elf):
        sizes[address] = size
        yield from pace.tick(len(sizes))

    best: dict[int, Symbol] = {}
    for symbol in all_symbols(image, (*FUNCTION_KINDS, UNTYPED)):
        # Hand-written assembly often leaves its entry points untyped.
        if symbol.kind != UNTYPED or symbol.is_global:
            best[symbol.address] = min(symbol, best.get(symbol.address, symbol), key=_preference)
            sizes[symbol.address] = symbol.size or sizes.get(symbol.address, 0)
        yield from pace.tick(len(sizes))

    names = {address: symbol.name.partition("@")[0] for address, symbol in best.items()}
    for address in _known_only_to_gdb(image, code, [each for each in sizes if each not in names]):
        found = symbol_names.at(address + image.bias)
        if found and found[1] == 0:
            names[address] = found[0]
            sizes[address] = 0
        yield from pace.tick(len(sizes))

    roles = {address: role for address, role in _roles(image).items() if address not in names}
    # If `main` has no unwind entry, then nor have the program's other functions.
    for address in (*roles, *_called(image)) if roles.keys() - sizes.keys() else ():
        sizes.setdefault(address, 0)
        yield from pace.tick(len(sizes))
    return Table((yield from _spans(code, sizes, names)), code, roles)


def _roles(image: Image) -> dict[int, str]:
    """The code at a program's entry passes the address of `main` to libc."""
    machine, entry = machines.of(image.elf), image.elf.entry
    if not (image.is_main and entry and machine) or image.elf.section(".symtab"):
        return {}
    main = machine.first_argument(image.contents, entry)
    section = image.contents.section_at(main or 0)
    return {entry: "_start", main: "main"} if main and section and section.is_code else {}


def _called(image: Image) -> Iterator[int]:
    machine, text = machines.of(image.elf), image.elf.section(".text")
    if machine and text and text.size <= _MOST_DECODED_BYTES:
        code = range(text.address, text.end)
        uses = machine.uses(image.contents, code)
        yield from (each.target for each in uses if each.kind == "call" and each.target in code)


def _spans(code: list[Section], sizes: dict[int, int], names: dict[int, str]) -> Work[list[Span]]:
    starts = sorted(sizes)
    pace = Pace("Listing functions", len(starts))
    functions = []
    for index, (start, following) in enumerate(zip(starts, [*starts[1:], 2**64])):
        section = _section_at(code, start)
        if section is not None:
            end = min(start + sizes[start] if sizes[start] else following, following, section.end)
            name = names.get(start)
            functions.append(Span(start, end, name and symbol_names.demangle(name)))
        yield from pace.tick(index)
    return functions


def _known_only_to_gdb(image: Image, code: list[Section], unnamed: list[int]) -> Iterator[int]:
    """gdb makes up names for linkage stubs, and unpacks the compressed table that Fedora ships."""
    for section in code:
        if section.name.startswith(".plt"):
            is_wide = image.elf.is_x86 and section.name != ".plt.got"
            yield from range(section.address, section.end, _STUB_ALIGNMENT * (1 + is_wide))
    if image.elf.section(".gnu_debugdata"):
        yield from unnamed


def _preference(symbol: Symbol) -> tuple[bool, bool, int, int]:
    """Among aliases, the one that a programmer would write."""
    underscores = len(symbol.name) - len(symbol.name.lstrip("_"))
    return symbol.kind == UNTYPED, not symbol.is_global, underscores, len(symbol.name)


def _section_at(code: list[Section], offset: int) -> Section | None:
    return next((section for section in code if section.address <= offset < section.end), None)
