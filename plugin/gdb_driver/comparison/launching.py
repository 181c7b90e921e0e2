"""Starts the program for a comparison, and the state of gdb that this borrows."""

from __future__ import annotations

import contextlib
import functools
import shlex
import shutil
from typing import Iterator

import gdb

from ..gdbapi import listings, settings
from ..rerun.recorder import recorder
from ..tracking.breakpoint_table import breakpoint_table
from ..wire.request import Request
from .memory import SCRUBBING
from .output import Output
from .stepper import Ended, check_alive

# The libraries are loaded there, and no constructor of the program has run.
BEFORE_CONSTRUCTORS = "__libc_start_main"
_SETTINGS = {
    "suppress-cli-notifications": True,
    "confirm": False,
    "pagination": False,
    "print inferior-events": False,
    "print thread-events": False,
    "backtrace past-main": True,
    "backtrace limit": None,
    "step-mode": False,
    "breakpoint always-inserted": True,
    "breakpoint pending": True,
    "follow-fork-mode": "parent",
    "input-radix": 10,
}


@functools.lru_cache(maxsize=None)
def output() -> Output:
    return Output()


@contextlib.contextmanager
def borrowed(request: Request) -> Iterator[None]:
    request.interrupt_on_abort()
    with breakpoint_table.disabled(), settings.temporary(_SETTINGS):
        yield


def load_libraries(request: Request) -> None:
    with borrowed(request), contextlib.suppress(Ended):
        launch(request, BEFORE_CONSTRUCTORS, scrub=False, stay=False)


def launch(request: Request, function: str, scrub: bool, stay: bool) -> None:
    """With `stay`, this is the run that the person keeps, so it has its own terminal."""
    if gdb.selected_inferior().pid:
        gdb.execute("kill", to_string=True)
    # Reading the C library's debug information would take ten times as long as the launch.
    unseen = {"inferior-tty": output().path, "debug-file-directory": ""}
    with contextlib.ExitStack() as cleanup:
        if not stay:
            output().restart()
            cleanup.enter_context(settings.temporary(unseen))
        if scrub:
            cleanup.enter_context(_scrubbed_heap())
        # A library's function is "not defined" as yet.
        stop = listings.unheard(
            lambda: gdb.Breakpoint(function=function, qualified=True, internal=True)
        )
        cleanup.callback(stop.delete)
        gdb.execute("run", to_string=True)
    check_alive(request)


@contextlib.contextmanager
def as_in_experiments(name: str) -> Iterator[None]:
    """A program started meanwhile is pinned, and is told that it has this name."""
    has_wrapper = bool(gdb.parameter("exec-wrapper"))
    bash = shutil.which("bash")
    with contextlib.ExitStack() as cleanup:
        cleanup.enter_context(recorder.pinning())
        if bash and name.isprintable() and not has_wrapper:
            wrapper = shlex.join([bash, "-c", 'exec -a "$0" "$@"', name])
            gdb.execute(f"set exec-wrapper {wrapper}")
            cleanup.callback(gdb.execute, "unset exec-wrapper")
        yield


@contextlib.contextmanager
def _scrubbed_heap() -> Iterator[None]:
    """Heap memory that is new or freed then holds a known pattern instead of leftovers."""
    name = "GLIBC_TUNABLES"
    shown = gdb.execute(f"show environment {name}", to_string=True)
    theirs = shown.partition(f"{name} = ")[2].strip()
    gdb.execute(f"set environment {name}={SCRUBBING}{theirs and ':'}{theirs}")
    try:
        yield
    finally:
        gdb.execute(f"set environment {name}={theirs}" if theirs else f"unset environment {name}")
