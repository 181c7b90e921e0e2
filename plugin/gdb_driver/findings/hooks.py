"""Pauses the program where a sanitizer or Rust's runtime reports an error."""

from __future__ import annotations

from typing import Callable

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..gdbapi import filenames
from ..symbols import images, linespecs
from ..tracking.stops import stops
from . import peek

# A sanitizer calls this with all that it prints, wherever its options send that.
_PRINTED, _PANIC = "__sanitizer_on_print", "rust_panic"
_RUNTIME = pattern(r"/lib(clang_rt\.)?(a|t|ub|m)san[-._]")
_BEGINS = pattern(r"(ERROR|WARNING): \w+Sanitizer: ")
# The summary can be turned off.
_ENDS = pattern(r"SUMMARY: |==ABORTING|^={18}$")
_FIRST_ARGUMENT = {"i386:x86-64": "rdi", "aarch64": "x0"}


class _Hook(gdb.Breakpoint):
    def __init__(self, function: str, is_error: Callable[[], bool]) -> None:
        super().__init__(function=function, internal=True)
        self.silent, self._is_error = True, is_error

    def stop(self) -> bool:
        is_error = self._is_error()
        stops.is_at_error = stops.is_at_error or is_error
        return is_error


class Hooks:
    def __init__(self) -> None:
        # What a sanitizer has printed of the error at which the program is paused.
        self.report = ""
        self._unfinished = ""
        self._set: dict[str, gdb.Breakpoint] = {}
        self._wanted = False
        gdb.events.new_objfile.connect(self._on_load)
        gdb.events.cont.connect(self._on_resume)

    def want(self, wanted: bool) -> None:
        self._wanted = wanted
        for each in self._set.values():
            each.enabled = wanted
        self.look_at_program()

    def look_at_program(self) -> None:
        if not self._wanted:
            return
        # A runtime that is linked in shows its own names.
        if _PRINTED.encode() in _section(".dynstr") + _section(".strtab"):
            self._add(_PRINTED, self._on_print)
        if b"rustc" in _section(".comment"):
            # Which of the two gdb knows depends on its version, and on the compiler's.
            for name in (_PANIC, f"__rustc::{_PANIC}"):
                with log.ignoring(gdb.error):
                    linespecs.require_known(name)
                    self._add(name, lambda: True)
                    break

    def _on_load(self, event: gdb.NewObjFileEvent) -> None:
        if self._wanted and _RUNTIME.search(filenames.of(event.new_objfile)):
            self._add(_PRINTED, self._on_print)

    def _on_resume(self, _: object) -> None:
        if not stops.calls:
            self.report = ""

    def _on_print(self) -> bool:
        frame = gdb.newest_frame()
        register = _FIRST_ARGUMENT.get(frame.architecture().name())
        text = peek.text(peek.register(frame, register)) if register else ""
        if _BEGINS.search(text):
            self._unfinished = text
        elif "runtime error: " in text:
            self.report = text
        elif self._unfinished:
            self._unfinished += text
            if _ENDS.search(text):
                self.report, self._unfinished = self._unfinished, ""
        return bool(self.report)

    def _add(self, function: str, is_error: Callable[[], bool]) -> None:
        if function not in self._set:
            self._set[function] = _Hook(function, is_error)


def has_leak_checker() -> bool:
    # The full table can be huge. A runtime that is linked in starts itself from that array.
    names = _section(".dynstr") + (_section(".preinit_array") and _section(".strtab"))
    return b"__asan_init" in names or b"liblsan" in names or b"__lsan_init" in names


def _section(name: str) -> bytes:
    with log.ignoring(DriverError):
        elf = images.executable().elf
        section = elf.section(name)
        return elf.contents(section) if section else b""
    return b""


hooks = Hooks()
