"""The selected thread's stack, with the user's own frame in it."""

from __future__ import annotations

import re

import gdb

from ..inspection import frames, scope
from ..protocol import Frame
from ..symbols.own_code import is_own_frame

_SEARCHED = 200


class Stack:
    def __init__(self, limit: int = _SEARCHED) -> None:
        self.frames: list[gdb.Frame] = []
        frame = gdb.newest_frame()
        while frame and len(self.frames) < limit:
            self.frames.append(frame)
            frame = scope.older(frame)
        self.own = next(filter(is_own_frame, self.frames), None)

    @property
    def place(self) -> Frame | None:
        return frames.describe(self.own) if self.own else None

    @property
    def library_names(self) -> list[str]:
        """Of the frames that the user's code has called, innermost first."""
        return [each.name() or "" for each in self.frames[: self.own.level() if self.own else None]]

    @property
    def called(self) -> str | None:
        """The library function that the user's code is in, as the source would call it."""
        name = next(filter(None, reversed(self.library_names)), None)
        return name and re.sub(r"^(_|GI_|libc_)+", "", name)

    def find(self, pattern: str) -> re.Match[str] | None:
        return next(filter(None, (re.search(pattern, name) for name in self.library_names)), None)
