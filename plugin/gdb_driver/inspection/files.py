"""The libraries and source files that make up the program."""

from __future__ import annotations

import functools
import os
import re

import gdb

from ..base.patterns import pattern
from ..gdbapi import filenames, listings
from ..protocol import LibrariesResult, LibrariesResultLibrariesItem, SourceFilesResult
from ..symbols import images, own_code
from ..wire.handler import Needs, read

# rustc names each unit that it compiles as `lib.rs/@/UNIT`.
_NOT_A_FILE = pattern(r"<built-in>$|<artificial>$|\.rs/@/")
_LIBRARY = pattern(r"^(?:(0x\w+) +(0x\w+))? +(?:\S+ +)??(Yes \(\*\)|Yes|No) +(.+)$", re.MULTILINE)
# rustc adds it to every program with debug information.
_RUST_SECTION = ".debug_gdb_scripts"


@read("libraries", Needs.STILL)
def libraries() -> LibrariesResult:
    found = [
        LibrariesResultLibrariesItem(
            path=path.rstrip(),
            start=hex(int(start, 16)) if start else None,
            end=hex(int(end, 16)) if end else None,
            debugInfo=symbols == "Yes",
        )
        for start, end, symbols, path in _LIBRARY.findall(listings.of("info sharedlibrary"))
    ]
    return {"libraries": found}


@read("sourceFiles", Needs.STILL)
def source_files(
    start: int, count: int, filter: str | None = None, all: bool = False
) -> SourceFilesResult:
    search = listings.of("show substitute-path") + listings.of("show directories")
    found = _source_files(tuple(images.loaded()), all, search)
    if filter:
        found = [path for path in found if filter.lower() in path.lower()]
    main = main_symbol()
    return SourceFilesResult(
        files=found[start : start + count],
        more=start + count < len(found),
        main={"file": filenames.of_source(main.symtab), "line": main.line} if main else None,
    )


def main_symbol() -> gdb.Symbol | None:
    """The function that the programmer calls `main`, if it has debug information."""
    symbol = gdb.lookup_global_symbol("main") or gdb.lookup_static_symbol("main")
    sections = (section.name for image in images.loaded()[:1] for section in image.sections)
    if symbol is not None or _RUST_SECTION not in sections:
        return symbol
    # In Rust `main` is the compiler's, and the programmer's is CRATE::main.
    match = re.search(r"\bfn (\w+::main)\(", listings.of(r"info functions -q -n ^[^:<]*::main$"))
    return match and (gdb.lookup_static_symbol(match[1]) or gdb.lookup_global_symbol(match[1]))


@functools.lru_cache(maxsize=2)
def _source_files(loaded: tuple[images.Image, ...], everything: bool, _search: str) -> list[str]:
    own = {filenames.of(gdb.selected_inferior().progspace)}
    if loaded and loaded[0].is_main:
        for objfile in (loaded[0].objfile, *loaded[0].debug_objfiles()):
            own.update((filenames.of(objfile), filenames.of(objfile, "username")))
    files: set[str] = set()
    wanted = False
    for line in _listed_sources().splitlines():
        if line.endswith(":"):
            wanted = everything or line[:-1] in own
        elif wanted and line and not line.startswith("("):
            files.update(_split(line))
    real = (path for path in files if not _NOT_A_FILE.search(path))
    return sorted(real, key=lambda path: (not own_code.is_own_path(path), path))


def _listed_sources() -> str:
    try:
        return listings.of("info sources")
    except gdb.error as error:
        # It fails when not even a library has debug information.
        if "No symbol table" not in str(error):
            raise
        return ""


def _split(line: str) -> list[str]:
    """gdb joins the paths with a comma, which a path may contain too."""
    paths: list[str] = []
    for piece in line.split(", "):
        if paths and not piece.startswith("/") and _begins_a_path(f"{paths[-1]}, {piece}"):
            paths[-1] += f", {piece}"
        else:
            paths.append(piece)
    return paths


def _begins_a_path(text: str) -> bool:
    folder, name = os.path.split(text)
    try:
        return any(entry.startswith(name) for entry in os.listdir(folder))
    except OSError:
        return False
