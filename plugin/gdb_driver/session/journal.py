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
from typing import Iterator

from ..base.clock import timestamp
from ..base.errors import DriverError, Json, compact
from ..wire.client import encode
from ..wire.events import events
from .control_lock import TERMINAL
from .state import session


class Journal:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._file = -1
        # Where each entry's line starts in the file, and how long it is; zero until it is written.
        self._starts = array.array("Q")
        self._lengths = array.array("L")
        self._pending: dict[int, Json] = {}
        # Whose request gdb's thread is serving.
        self.author: Json = TERMINAL
        self.last_command = ""

    def open_file(self, path: str) -> None:
        """A gdb that replaces a failed one carries on with its journal."""
        self._file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
        start = 0
        with open(path, "rb") as file:
            for line in file:
                with contextlib.suppress(ValueError):
                    self._locate(json.loads(line)["index"], start, len(line))
                start += len(line)
        if self.size():
            self.add("# gdb was started again")
            self.finish(0)

    @contextlib.contextmanager
    def serving(self, client: Json) -> Iterator[None]:
        """Makes that client the author of the commands in a block."""
        outer, self.author = self.author, client
        try:
            yield
        finally:
            self.author = outer

    def size(self) -> int:
        return len(self._starts)

    def add(self, command: str, by: Json | None = None) -> None:
        self.last_command = command
        with self._lock:
            entry = {
                "index": self.size(),
                "time": timestamp(time.time()),
                "author": by or self.author,
                "command": command,
                "outcome": "pending",
                **compact(whileRunning=(by is None and session.state == "running") or None),
            }
            self._locate(entry["index"], 0, 0)
            self._pending[entry["index"]] = entry
        events.publish("command", entry=entry)

    def finish(
        self, since: int, error: DriverError | None = None, stop: Json | None = None
    ) -> None:
        """Completes the pending entries from `since` on. The last gets the error or the stop."""
        indexes = [index for index in self._pending if index >= since]
        for index in indexes:
            entry = {**self._pending[index], "outcome": "done"}
            if index == indexes[-1]:
                entry.update(compact(stop=stop, error=str(error) if error else None))
                if error:
                    aborted = error.code in ("cancelled", "timeout")
                    entry["outcome"] = "interrupted" if aborted else "error"
            self._store(entry)
            events.publish("command", entry=entry)

    def page(self, start: int, count: int) -> Json:
        with self._lock:
            entries = [self._load(index) for index in range(start, min(start + count, self.size()))]
            return {
                "entries": [entry for entry in entries if entry],
                "more": start + count < self.size(),
                "total": self.size(),
            }

    def _store(self, entry: Json) -> None:
        line = encode(entry)
        with self._lock, contextlib.suppress(OSError):
            del self._pending[entry["index"]]
            start = os.lseek(self._file, 0, os.SEEK_END)
            if os.write(self._file, line) == len(line):
                self._locate(entry["index"], start, len(line))

    def _load(self, index: int) -> Json | None:
        """None for an entry that was lost to a crash or a full disk."""
        if self._lengths[index]:
            return json.loads(os.pread(self._file, self._lengths[index], self._starts[index]))
        return self._pending.get(index)

    def _locate(self, index: int, start: int, length: int) -> None:
        while self.size() <= index:
            self._starts.append(0)
            self._lengths.append(0)
        self._starts[index], self._lengths[index] = start, length


journal = Journal()
