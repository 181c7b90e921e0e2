"""Pauses the program where a sanitizer or Rust's runtime reports an error."""

from __future__ import annotations

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..gdbapi import filenames
from ..symbols import images, linespecs
from ..tracking.stops import stops

# The first is called once a report has been printed, with the faulty code still on the stack.
_REPORTED, _UNDEFINED, _PANIC = (
    "__sanitizer_report_error_summary",
    "__ubsan_on_report",
    "rust_panic",
)
_RUNTIME = pattern(r"/lib(clang_rt\.)?(a|t|ub|m)san[.-_]")


class _Hook(gdb.Breakpoint):
    def stop(self) -> bool:
        stops.is_at_error = True
        return True


class Hooks:
    def __init__(self) -> None:
        self._set: dict[str, gdb.Breakpoint] = {}
        self._wanted = False
        gdb.events.new_objfile.connect(self._on_load)

    def want(self, wanted: bool) -> None:
        self._wanted = wanted
        for each in self._set.values():
            each.enabled = wanted
        if wanted:
            # A runtime that is linked in shows its own names.
            names = _section(".dynstr") + _section(".strtab")
            for name in (_REPORTED, _UNDEFINED):
                if name.encode() in names:
                    self._add(name)
            if b"rustc" in _section(".comment"):
                # Which of the two gdb knows depends on its version, and on the compiler's.
                for name in (_PANIC, f"__rustc::{_PANIC}"):
                    with log.ignoring(gdb.error):
                        linespecs.require_known(name)
                        self._add(name)
                        break

    def _on_load(self, event: gdb.NewObjFileEvent) -> None:
        runtime = self._wanted and _RUNTIME.search(filenames.of(event.new_objfile))
        if runtime:
            self._add(_UNDEFINED if runtime[2] == "ub" else _REPORTED)

    def _add(self, function: str) -> None:
        if function not in self._set:
            self._set[function] = _Hook(function=function, internal=True)
            self._set[function].silent = True


def has_leak_checker() -> bool:
    # The full table can be huge. A runtime that is linked in starts itself from that array.
    names = _section(".dynstr") + (_section(".preinit_array") and _section(".strtab"))
    return b"__asan_init" in names or b"liblsan" in names or b"__lsan_" in names


def _section(name: str) -> bytes:
    with log.ignoring(DriverError):
        elf = images.executable().elf
        section = elf.section(name)
        return elf.contents(section) if section else b""
    return b""


hooks = Hooks()
