"""Threads and processes."""

from __future__ import annotations

import gdb

from ..base.errors import Json, compact
from ..gdbapi import debuggee, filenames
from ..wire.handler import Needs, read
from . import frames, scope


@read("threads", Needs.NOTHING)
def threads(start: int, count: int) -> Json:
    found, current = scope.all_threads(), debuggee.selected_thread()
    chosen = found[start : start + count]
    described = [_describe(thread, thread == current) for thread in chosen]
    if current is None or not current.is_running():
        with scope.preserved():
            for thread, result in zip(chosen, described):
                result.update(_top_frame(thread))
    return {"threads": described, "more": start + count < len(found), "total": len(found)}


@read("inferiors", Needs.NOTHING)
def inferiors() -> Json:
    current = gdb.selected_inferior()
    processes = [
        compact(
            id=inferior.num,
            pid=inferior.pid or None,
            program=filenames.of(inferior.progspace) or None,
            selected=inferior == current,
        )
        for inferior in sorted(gdb.inferiors(), key=lambda inferior: inferior.num)
    ]
    return {"processes": processes}


def _describe(thread: gdb.InferiorThread, is_selected: bool) -> Json:
    pid, lwp, tid = thread.ptid
    return compact(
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


def _top_frame(thread: gdb.InferiorThread) -> Json:
    if not thread.is_stopped():
        return {}
    try:
        thread.switch()
        return {"frame": frames.describe(gdb.newest_frame())}
    except gdb.error:
        return {}
