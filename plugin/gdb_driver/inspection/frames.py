"""The call stack. It is never counted: a runaway recursion has hundreds of thousands of frames."""

from __future__ import annotations

import time

import gdb

from ..base import log
from ..base.slices import Work
from ..formats import annotation_file
from ..gdbapi import filenames
from ..protocol import BacktraceResult, Frame
from ..symbols.annotations import for_frame, name_of_unnamed
from ..wire.handler import read
from . import scope

_SLICE_SECONDS = 0.05
_SPECIAL_NAMES = {
    gdb.SIGTRAMP_FRAME: "<signal handler called>",
    gdb.DUMMY_FRAME: "<function called from gdb>",
}


def describe(frame: gdb.Frame, is_annotated: bool = True) -> Frame:
    kind = frame.type()
    result: Frame = {"level": frame.level(), "function": "??"}
    if kind == gdb.INLINE_FRAME:
        result["inlined"] = True
    try:
        pc = frame.pc()
        result["pc"] = hex(pc)
        result["function"] = _SPECIAL_NAMES.get(kind) or frame.name() or "??"
        file, line = source_position(frame.find_sal())
        if line:
            result["file"], result["line"] = file, line
        if library := filenames.library_at(pc):
            result["library"] = library
        name, comment = for_frame(frame, pc) if is_annotated else (None, None)
        if not (name or library) and result["function"] == "??":
            name = name_of_unnamed(pc - (frame.level() > 0))
        if name:
            result["function"] = name
        if comment:
            result["comment"] = comment
    except (gdb.error, UnicodeError) as error:
        # A damaged frame is shown with as much as is known of it.
        log.swallowed(error)
    return result


def source_position(sal: gdb.Symtab_and_line) -> tuple[str, int] | tuple[None, None]:
    """The file and the line, if there is source."""
    symtab, line = sal.symtab, sal.line
    return (filenames.of_source(symtab), line) if symtab and line else (None, None)


def page_from(frame: gdb.Frame | None, count: int) -> tuple[list[Frame], bool]:
    """Describes `frame` and its callers, and says whether more follow."""
    frames: list[Frame] = []
    is_annotated = annotation_file.exists()
    while frame is not None and len(frames) < count:
        frames.append(describe(frame, is_annotated))
        frame = scope.older(frame)
    return frames, frame is not None


@read("backtrace")
def backtrace(start: int, count: int, thread: int | None = None) -> Work[BacktraceResult]:
    frame: gdb.Frame | None = None
    allowance = _SLICE_SECONDS
    while True:
        with scope.selected(thread=thread):
            began = time.monotonic()
            if frame is None or not frame.is_valid():
                frame = gdb.newest_frame()
            # Leaving a thread drops its unwound frames, so a slice must outlast finding them again.
            allowance = max(allowance, time.monotonic() - began)
            frame = _descend(frame, start, time.monotonic() + allowance)
            if frame is None or frame.level() >= start:
                frames, more = page_from(frame, count)
                return {"frames": frames, "more": more}
            level = frame.level()
        yield {"message": "Unwinding the stack", "done": level, "total": start}


def _descend(frame: gdb.Frame | None, level: int, deadline: float) -> gdb.Frame | None:
    while frame is not None and frame.level() < level and time.monotonic() < deadline:
        frame = scope.older(frame)
    return frame
