"""Borrowing a thread and a frame for one request, and giving the person's back."""

from __future__ import annotations

from contextlib import contextmanager
from typing import ContextManager, Iterator

import gdb

from ..base.errors import DriverError
from ..gdbapi import debuggee, settings
from ..prompt.console import console

# Settings that change what an expression means or which frames exist.
_NEUTRAL = {"input-radix": 10, "print object": False, "backtrace limit": None}


def current_frame() -> gdb.Frame | None:
    try:
        return gdb.selected_frame()
    except gdb.error:
        return None


def all_threads() -> list[gdb.InferiorThread]:
    threads = [thread for inferior in gdb.inferiors() for thread in inferior.threads()]
    return sorted(threads, key=lambda thread: thread.global_num)


def older(frame: gdb.Frame) -> gdb.Frame | None:
    """The caller, or None where the stack ends or is too damaged to go on."""
    try:
        return frame.older()
    except gdb.error:
        return None


def inline_depth(frame: gdb.Frame | None) -> int:
    depth = 0
    while frame and frame.type() == gdb.INLINE_FRAME:
        depth, frame = depth + 1, older(frame)
    return depth


def selected(frame: int | None = None, thread: int | None = None) -> ContextManager[None]:
    """Selects a frame level and a global thread number, each by default the person's."""
    is_persons = frame is None and thread is None
    return settings.temporary(_NEUTRAL) if is_persons else _borrowed(frame, thread)


@contextmanager
def _borrowed(frame: int | None, thread: int | None) -> Iterator[None]:
    with settings.temporary(_NEUTRAL), preserved():
        if thread is not None:
            _switch(thread)
        if frame is not None:
            frame_at(frame).select()
        yield


@contextmanager
def preserved() -> Iterator[None]:
    """Puts the selected thread and frame back afterwards, if they still exist."""
    thread, frame = debuggee.selected_thread(), current_frame()
    try:
        yield
    finally:
        if thread is not None and thread.is_valid() and debuggee.selected_thread() != thread:
            thread.switch()
        if frame is not None and frame.is_valid():
            frame.select()


def run(command: str, frame: int | None, thread: int | None) -> None:
    """Runs a command at the prompt, spelling out any frame or thread that is not the person's."""
    person = (debuggee.selected_thread(), current_frame())
    with selected(frame, thread):
        chosen, chosen_frame = debuggee.selected_thread(), current_frame()
        if chosen_frame is not None and (chosen, chosen_frame) != person:
            command = f"frame apply level {chosen_frame.level()} -q {command}"
        if chosen is not None and chosen != person[0]:
            command = f"thread apply {chosen.inferior.num}.{chosen.num} -q {command}"
    with settings.temporary({"input-radix": 10}):
        console.run(command)


def _switch(number: int) -> None:
    current = debuggee.selected_thread()
    if current is not None and current.global_num == number:
        return
    for thread in all_threads():
        if thread.global_num == number:
            thread.switch()
            return
    raise DriverError("not_found", f"There is no thread {number}.", remedy="list_threads")


def frame_at(level: int) -> gdb.Frame:
    frame = current_frame()
    if frame is None:
        raise DriverError("not_running", "The program has no stack.", remedy="start_program")
    if frame.level() > level:
        frame = gdb.newest_frame()
    for _ in range(level - frame.level()):
        caller = older(frame)
        if caller is None:
            raise DriverError(
                "not_found",
                f"There is no frame {level}; the outermost is {frame.level()}.",
                remedy="list_frames",
            )
        frame = caller
    return frame
