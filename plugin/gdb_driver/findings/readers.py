"""Finds the readers of a read-write lock in the source, since glibc only counts them."""

from __future__ import annotations

import re

import gdb

from ..symbols.own_code import is_own_frame
from .stack import Stack, code_up_to

_TAKES = r"rdlock\s*\(|lock_shared\s*\(|shared_lock\b"
_RELEASES = r"unlock\w*\s*\("


def holds(stack: Stack, name: str | None) -> bool:
    """Whether a function in progress took it before its present line, and has not released it."""
    return any(_has_taken(frame, name) for frame in stack.frames if is_own_frame(frame))


def _has_taken(frame: gdb.Frame, name: str | None) -> bool:
    function = frame.function()
    if not function:
        return False
    # gdb gives an inlined function the line of its call, so only blocks still open can be its own.
    start = 0 if frame.type() == gdb.INLINE_FRAME else function.line
    code = "\n".join(code_up_to(frame)[max(start - 1, 0) : -1])
    depth, guard_depth, is_held = 0, None, False
    for piece in re.split(r"(?<=[;{}])", code):
        if not name or re.search(rf"\b{re.escape(name)}\b", piece):
            if re.search(_RELEASES, piece):
                is_held = False
            elif re.search(_TAKES, piece):
                is_held, guard_depth = True, depth if "shared_lock" in piece or not start else None
        depth += piece.count("{") - piece.count("}")
        if guard_depth is not None and depth < guard_depth:
            is_held, guard_depth = False, None
    return is_held
