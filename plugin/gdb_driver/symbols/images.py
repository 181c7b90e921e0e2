"""The executable and its libraries, and where each lies in memory at present."""

from __future__ import annotations

import functools
import os
import re
from typing import TYPE_CHECKING, NamedTuple

import gdb

from ..base import log, paths
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..gdbapi import filenames, listings

if TYPE_CHECKING:
    from ..formats.contents import Contents
    from ..formats.elf import Elf

_SECTION_LINE = pattern(r"^\s*(0x\w+) - (0x\w+)(?: @ \w+)? is (\S+)(?: in (.*))?$", re.MULTILINE)
_REMOTE_PREFIX = "target:"


class LoadedSection(NamedTuple):
    name: str
    start: int
    end: int


class Image:
    def __init__(self, objfile: gdb.Objfile, sections: list[LoadedSection], is_main: bool) -> None:
        self.objfile = objfile
        self.path = local_path(objfile)
        self.sections = sections
        self.is_main = is_main
        self.start = min(section.start for section in sections)
        self.end = max(section.end for section in sections)

    @functools.cached_property
    def elf(self) -> Elf:
        from ..formats.elf import Elf, ElfError

        reason = "it has changed since gdb loaded it"
        # A rebuild replaces the file, but the running process still holds the old one.
        running = [f"/proc/{gdb.selected_inferior().pid}/exe"] if self.is_main else []
        for path in (self.path, *running):
            try:
                elf = Elf(path)
                if elf.build_id() == self.objfile.build_id and (
                    path == self.path or self.objfile.build_id
                ):
                    return elf
            except ElfError as error:
                reason = str(error) if path == self.path else reason
        raise DriverError(
            "unsupported",
            f"Cannot read the symbols of {self.path}: {reason}.",
            "This needs the file on gdb's machine; after a rebuild, run the program again.",
        )

    @functools.cached_property
    def bias(self) -> int:
        """What to add to an address in the file to get the address in memory."""
        loaded = {section.name: section.start for section in self.sections}
        known = (section for section in self.elf.sections if section.name in loaded)
        return next((loaded[section.name] - section.address for section in known), 0)

    @property
    def contents(self) -> Contents:
        return _contents(self)

    @property
    def identity(self) -> str | None:
        """What its annotations are saved under: its build id, else a digest of its file."""
        return self.objfile.build_id or _digest(self.objfile)

    def debug_objfiles(self) -> list[gdb.Objfile]:
        return [objfile for objfile in gdb.objfiles() if objfile.owner == self.objfile]


def local_path(objfile: gdb.Objfile) -> str:
    return _without_remote_prefix(filenames.of(objfile))


@functools.lru_cache(maxsize=8)
def _contents(image: Image) -> Contents:
    from ..formats.contents import Contents

    return Contents(image.elf)


@functools.lru_cache(maxsize=256)
def _digest(objfile: gdb.Objfile) -> str | None:
    import hashlib

    digest = hashlib.sha256()
    try:
        with open(paths.on_disk(local_path(objfile)), "rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except OSError as error:
        log.swallowed(error)
        return None
    return digest.hexdigest()


def _without_remote_prefix(path: str) -> str:
    return path[len(_REMOTE_PREFIX) :] if path.startswith(_REMOTE_PREFIX) else path


def loaded() -> list[Image]:
    """The executable comes first."""
    inferior = gdb.selected_inferior()
    return _loaded(inferior.num, inferior.pid)


def forget(_event: object = None) -> None:
    _loaded.cache_clear()
    _contents.cache_clear()


def containing(address: int) -> Image | None:
    return next((image for image in loaded() if image.start <= address < image.end), None)


def executable() -> Image:
    images = loaded()
    if not images or not images[0].is_main:
        raise DriverError("not_found", "No program is loaded.", remedy="load_file")
    return images[0]


def library(part: str) -> Image:
    part = _without_remote_prefix(part)
    found = [image for image in loaded() if part in image.path]
    exact = [image for image in found if part in (image.path, os.path.basename(image.path))]
    if len(exact or found) == 1:
        return (exact or found)[0]
    if found:
        listed = ", ".join(image.path for image in found)
        raise DriverError("invalid_params", f"{part!r} matches {listed}.", "Give more of the path.")
    raise DriverError(
        "not_found",
        f"No loaded library's path contains {part!r}.",
        remedy="await_library",
    )


@functools.lru_cache(maxsize=1024)
def _canonical(path: str) -> str:
    """gdb lists a library that has a relative path in one way, and names it in another."""
    return os.path.abspath(path)


@functools.lru_cache(maxsize=1)
def _loaded(_inferior: int, _pid: int) -> list[Image]:
    # A core's own segments are listed first; they belong to no file.
    listing = listings.of("info files").partition("Local exec file:")[2]
    sections: dict[str, list[LoadedSection]] = {}
    for start, end, name, path in _SECTION_LINE.findall(listing):
        sections.setdefault(path and _canonical(path), []).append(
            LoadedSection(name, int(start, 16), int(end, 16))
        )
    main = filenames.of(gdb.selected_inferior().progspace)
    images = []
    for objfile in gdb.objfiles():
        given = filenames.of(objfile, "username")
        is_main = main in (filenames.of(objfile), given)
        own = sections.pop("" if is_main else _canonical(given), None)
        if own:
            images.append(Image(objfile, own, is_main))
    return sorted(images, key=lambda image: not image.is_main)


for _registry in (gdb.events.new_objfile, gdb.events.free_objfile, gdb.events.clear_objfiles):
    _registry.connect(forget)
