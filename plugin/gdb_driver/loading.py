"""Imports the plugin, quickly: its time is most of what we add to gdb's own start."""

from __future__ import annotations

import gc
import importlib
import os
import sys

import gdb

from . import paths

OLDEST_GDB = 13


def start() -> None:
    # The other modules fail to import in an older gdb.
    if not hasattr(gdb.Breakpoint, "locations"):
        problem = f"gdb {gdb.VERSION} is too old. Install gdb {OLDEST_GDB} or later."
        gdb.write(f"gdb-driver cannot start: {problem}\n", gdb.STDERR)
        return
    _import_all()
    from . import lifecycle

    lifecycle.start()


def _import_all() -> None:
    """A module registers its own handlers, on import."""
    folder = os.path.dirname(__file__)
    was_collecting, cache = gc.isenabled(), sys.pycache_prefix
    gc.disable()
    if not (cache or os.access(folder, os.W_OK)):
        # Or an installed copy would be compiled again at every start.
        sys.pycache_prefix = os.path.join(paths.state_dir(), "pycache")
    try:
        for name in sorted(os.listdir(folder)):
            topic = name[: -len(".py")] if name.endswith(".py") else name
            if topic.isidentifier() and not topic.startswith("_"):
                importlib.import_module(f".{topic}", __package__)
    finally:
        sys.pycache_prefix = cache
        if was_collecting:
            gc.enable()
