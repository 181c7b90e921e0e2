"""This gdb's file in the registry: what clients need when it is frozen or dead."""

from __future__ import annotations

import contextlib
import json
import os
import threading
import time
from typing import Any

from ..base import paths, processes
from ..base.errors import Json, compact

VERSION = 1

_lock = threading.Lock()
_fields: Json = {}
_path = ""


def create(session_id: str, sock: str, adopted: bool) -> None:
    global _path
    _path = file_of(session_id, "debugger.json")
    origin = _origin() if adopted else None
    update(
        version=VERSION,
        process=processes.identify(os.getpid()),
        sock=sock,
        ready=False,
        origin=origin,
    )


def file_of(session_id: str, suffix: str) -> str:
    return os.path.join(paths.sessions_dir(), f"{session_id}.{suffix}")


def update(**changes: Any) -> None:
    """None removes a field. Safe from any thread."""
    with _lock:
        if all(_fields.get(name) == value for name, value in changes.items()):
            return
        _fields.update(changes)
        # A full or vanished runtime folder must not stop the debugging.
        with contextlib.suppress(OSError):
            paths.write_atomically(_path, json.dumps(compact(**_fields)))


def timestamp(seconds: float) -> str:
    return (
        time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1000):03}Z"
    )


def _origin() -> Json:
    server, pane = os.environ.get("TMUX"), os.environ.get("TMUX_PANE")
    placement = None
    if server and pane:
        socket = server.rsplit(",", 2)[0]
        placement = {"host": "tmux", "tmuxSocket": socket, "pane": pane, "adopted": True}
    return compact(createdAt=timestamp(time.time()), cwd=os.getcwd(), placement=placement)
