"""Imports the plugin, quickly: its time is most of what we add to gdb's own start."""

from __future__ import annotations

import contextlib
import gc
import os
from typing import Iterator

import gdb

from .base import archive

OLDEST_GDB = 13


def start() -> None:
    # The other modules fail to import in an older gdb.
    if not hasattr(gdb.Breakpoint, "locations"):
        problem = f"gdb {gdb.VERSION} is too old. Install gdb {OLDEST_GDB} or later."
        gdb.write(f"gdb-driver cannot start: {problem}\n", gdb.STDERR)
        return
    with _quick_imports():
        archive.install("gdb_driver", os.path.dirname(__file__))
        from . import lifecycle, registration
        from .wire.handler import handlers

    handlers.register_rest = _quick_imports()(registration.register_rest)
    lifecycle.start()


@contextlib.contextmanager
def _quick_imports() -> Iterator[None]:
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # Modules are never garbage, and the next three collections would each walk them all.
        gc.freeze()
        if was_collecting:
            gc.enable()
