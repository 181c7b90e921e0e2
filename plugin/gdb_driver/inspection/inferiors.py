"""Threads and processes."""

from __future__ import annotations

import gdb

from ..base import log
from ..gdbapi import debuggee, filenames
from ..protocol import Frame, InferiorsResult, InferiorsResultProcessesItem, Thread, ThreadsResult
from ..wire.handler import Needs, read
from . import frames, scope


@read("threads", Needs.NOTHING)
def threads(start: int, count: int) -> ThreadsResult:
    found, current = scope.all_threads(), debuggee.selected_thread()
    chosen = found[start : start + count]
    described = [_describe(thread, thread == current) for thread in chosen]
    if current is None or not current.is_running():
        with scope.preserved():
            for thread, result in zip(chosen, described):
                if frame := _top_frame(thread):
                    result["frame"] = frame
    return {"threads": described, "more": start + count < len(found), "total": len(found)}


@read("inferiors", Needs.NOTHING)
def inferiors() -> InferiorsResult:
    current = gdb.selected_inferior()
    processes = [
        InferiorsResultProcessesItem(
            id=inferior.num,
            pid=inferior.pid or None,
            program=filenames.of(inferior.progspace) or None,
            selected=inferior == current,
        )
        for inferior in sorted(gdb.inferiors(), key=lambda inferior: inferior.num)
    ]
    return {"processes": processes}


def _describe(thread: gdb.InferiorThread, is_selected: bool) -> Thread:
    pid, lwp, tid = thread.ptid
    return Thread(
        id=thread.global_num,
        process=thread.inferior.num,
        tid=lwp or tid or pid,
        name=_name(thread),
        selected=is_selected,
        running=thread.is_running(),
    )


def _name(thread: gdb.InferiorThread) -> str | None:
    try:
        return thread.name
    except UnicodeDecodeError as error:
        # The kernel cuts a name at 15 bytes, even within a character.
        return error.object.decode("utf-8", "backslashreplace")


def _top_frame(thread: gdb.InferiorThread) -> Frame | None:
    if thread.is_stopped():
        with log.ignoring(gdb.error):
            thread.switch()
            return frames.describe(gdb.newest_frame())
    return None
