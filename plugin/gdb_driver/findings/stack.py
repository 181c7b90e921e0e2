"""The selected thread's stack, with the user's own frame in it."""

from __future__ import annotations

import re

import gdb

from ..base import log, paths
from ..gdbapi import filenames
from ..inspection import frames, scope
from ..protocol import Finding, Frame
from ..symbols.own_code import is_in_system_library, is_own_frame, is_own_source

_SEARCHED = 200
_NOT_CODE = r"""(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""


class Stack:
    def __init__(self, limit: int = _SEARCHED) -> None:
        self.frames: list[gdb.Frame] = []
        frame = gdb.newest_frame()
        while frame and len(self.frames) < limit:
            self.frames.append(frame)
            frame = scope.older(frame)
        self.own = next(filter(_is_own, self.frames), None)

    def look_past(self, pattern: str) -> bool:
        """Passes over a handler of the user's, which such a function has called."""
        levels = [each.level() for each in self.frames if re.search(pattern, each.name() or "")]
        if levels:
            self.own = next(filter(_is_own, self.frames[levels[-1] :]), self.own)
        return bool(levels)

    def finding(self, kind: str, summary: str, ask: str | None = None) -> Finding:
        return Finding(kind=kind, summary=summary, frame=self.place, related=[], ask=ask)

    @property
    def place(self) -> Frame | None:
        if not self.own:
            return None
        file, line = _position(self.own)
        return {**frames.describe(self.own), "file": file, "line": line}

    @property
    def library_frames(self) -> list[gdb.Frame]:
        """Those that the user's code has called, innermost first."""
        return self.frames[: self.own.level() if self.own else None]

    @property
    def called(self) -> str | None:
        """The library function that the user's code is in, as the source would call it."""
        names = (each.name() for each in reversed(self.library_frames))
        name = next(filter(None, names), None) if self.own else self.frames[0].name()
        if not name:
            return None
        while "<" in name and (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
            name = shorter
        return re.sub(r"^(_|GI_|libc_|interceptor_)+|_(sse|avx|evex)\w*$|\(.*", "", name)

    def find(self, pattern: str) -> re.Match[str] | None:
        matches = (re.search(pattern, each.name() or "") for each in self.library_frames)
        return next(filter(None, matches), None)


def _is_own(frame: gdb.Frame) -> bool:
    return is_own_frame(frame) or bool(_misplaced_in(frame))


def _misplaced_in(frame: gdb.Frame) -> gdb.Symtab | None:
    """An optimiser can leave an instruction of the user's under the line of an inlined header."""
    with log.ignoring(gdb.error, RuntimeError):
        function = (
            None if is_own_frame(frame) or frame.type() != gdb.NORMAL_FRAME else frame.function()
        )
        if function and is_own_source(function.symtab) and not is_in_system_library(frame.pc()):
            return function.symtab
    return None


def _position(frame: gdb.Frame) -> tuple[str, int] | tuple[None, None]:
    if symtab := _misplaced_in(frame):
        # gdb drops the entry at which that line began, so only its rest is left to go by.
        later = [each for each in symtab.linetable() if each.line and each.pc >= frame.pc()]
        if later:
            return filenames.of_source(symtab), min(later, key=lambda each: each.pc).line
    return frames.source_position(frame.find_sal())


def code_up_to(frame: gdb.Frame) -> list[str]:
    """The lines of its file, up to its own, without comments and literals."""
    file, line = _position(frame)
    if file and line:
        with log.ignoring(OSError), open(paths.on_disk(file), errors="replace") as source:
            code = re.sub(_NOT_CODE, lambda gone: "\n" * gone[0].count("\n") or " ", source.read())
            lines = code.split("\n")
            return lines[:line] if line <= len(lines) else []
    return []
