"""The user's standard folders. It imports nothing of ours, so that `loading` can use it."""

from __future__ import annotations

import os


def state_dir() -> str:
    base = folder("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return os.path.join(base, "gdb-driver")


def folder(name: str) -> str | None:
    """The folder that a variable names. A relative one is invalid."""
    value = os.environ.get(name, "")
    return value if os.path.isabs(value) else None


def cache_dir() -> str:
    base = folder("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(base, "gdb-driver")
