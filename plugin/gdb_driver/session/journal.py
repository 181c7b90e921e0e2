"""Every command, with its author, time and outcome.

Finished entries live in a file, so that memory stays flat and they outlast a crash of gdb.
"""

from __future__ import annotations

import array
import contextlib
import json
import os
import threading
import time

from ..base.errors import DriverError, Json, compact
from ..wire import events
from ..wire.client import encode
from ..wire.handler import immediate
from . import registry_file
from .control_lock import TERMINAL
from .state import session

_lock = threading.Lock()
_file = -1
# Where each entry's line starts in the file, and how long it is; zero until it is written.
_starts = array.array("Q")
_lengths = array.array("L")
_pending: dict[int, Json] = {}

# Whose request gdb's thread is serving.
author: Json = TERMINAL
last_command = ""


def open_file(path: str) -> None:
    """A gdb that replaces a failed one carries on with its journal."""
    global _file
    _file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
    start = 0
    with open(path, "rb") as file:
        for line in file:
            with contextlib.suppress(ValueError):
                _locate(json.loads(line)["index"], start, len(line))
            start += len(line)
    if size():
        add("# gdb was started again")
        finish(0)


def size() -> int:
    return len(_starts)


def add(command: str, by: Json | None = None) -> None:
    global last_command
    last_command = command
    with _lock:
        entry = {
            "index": size(),
            "time": registry_file.timestamp(time.time()),
            "author": by or author,
            "command": command,
            "outcome": "pending",
            **compact(whileRunning=(by is None and session.state == "running") or None),
        }
        _locate(entry["index"], 0, 0)
        _pending[entry["index"]] = entry
    events.publish("command", entry=entry)


def finish(since: int, error: DriverError | None = None, stop: Json | None = None) -> None:
    """Completes the pending entries from `since` on. The error or the stop is the last one's."""
    indexes = [index for index in _pending if index >= since]
    for index in indexes:
        entry = {**_pending[index], "outcome": "done"}
        if index == indexes[-1]:
            entry.update(compact(stop=stop, error=str(error) if error else None))
            if error:
                aborted = error.code in ("cancelled", "timeout")
                entry["outcome"] = "interrupted" if aborted else "error"
        _store(entry)
        events.publish("command", entry=entry)


@immediate("journal")
def page(*, start: int, count: int) -> Json:
    with _lock:
        entries = [_load(index) for index in range(start, min(start + count, size()))]
        return {
            "entries": [entry for entry in entries if entry],
            "more": start + count < size(),
            "total": size(),
        }


def _store(entry: Json) -> None:
    line = encode(entry)
    with _lock, contextlib.suppress(OSError):
        del _pending[entry["index"]]
        start = os.lseek(_file, 0, os.SEEK_END)
        if os.write(_file, line) == len(line):
            _locate(entry["index"], start, len(line))


def _load(index: int) -> Json | None:
    """None for an entry that was lost to a crash or a full disk."""
    if _lengths[index]:
        return json.loads(os.pread(_file, _lengths[index], _starts[index]))
    return _pending.get(index)


def _locate(index: int, start: int, length: int) -> None:
    while size() <= index:
        _starts.append(0)
        _lengths.append(0)
    _starts[index], _lengths[index] = start, length
