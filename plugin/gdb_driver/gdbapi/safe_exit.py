"""Keeps gdb 13 and 14 from crashing as they exit.

A request can post an event just before gdb quits. gdb then frees that event in a static destructor,
after Python has been shut down. By then gdb has done all its own cleaning up, so we leave there.
"""

from __future__ import annotations

from ..base import log
from . import version

_LAST_AFFECTED = 14


def skip_destructors(exit_code: int) -> None:
    if version.major() > _LAST_AFFECTED:
        return
    with log.ignoring(ImportError, OSError, AttributeError):
        import ctypes

        libc = ctypes.CDLL(None)
        at_exit = libc["__cxa_atexit"]
        # The last to be registered runs first.
        at_exit(libc["_exit"], ctypes.c_void_p(exit_code), None)
        at_exit(libc["fflush"], None, None)
