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

from ..base import log
from ..base.clock import timestamp
from ..base.errors import DriverError
from ..protocol import Author, CommandEvent, JournalDetails, JournalEntry, JournalResult, Stop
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
        self._pending: dict[int, JournalEntry] = {}
        # Whose request gdb's thread is serving.
        self.author: Author = TERMINAL
        self.last_command = ""
        self._explained: dict[str, JournalDetails] = {}

    def open_file(self, path: str) -> None:
        """A gdb that replaces a failed one carries on with its journal."""
        self._file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
        start = 0
        with open(path, "rb") as file:
            for line in file:
                with log.ignoring(ValueError):
                    self._locate(json.loads(line)["index"], start, len(line))
                start += len(line)
                if not line.endswith(b"\n"):
                    # A crash cut it short. The next entry must not run on from it.
                    with log.ignoring(OSError):
                        os.write(self._file, b"\n")
                    break
        if self.size():
            self.add("# gdb was started again", JournalDetails(revived=True))
            self.finish(0)

    @contextlib.contextmanager
    def serving(self, client: Author) -> Iterator[None]:
        """Makes that client the author of the commands in a block."""
        outer, self.author = self.author, client
        try:
            yield
        finally:
            self.author = outer

    def size(self) -> int:
        return len(self._starts)

    def add(
        self, command: str, details: JournalDetails | None = None, by: Author | None = None
    ) -> None:
        """Adds a pending entry. `details` say what a command means that is not one of gdb's."""
        self.last_command = command
        with self._lock:
            entry = JournalEntry(
                index=self.size(),
                time=timestamp(time.time()),
                author=by or self.author,
                command=command,
                outcome="pending",
                whileRunning=(by is None and session.state == "running") or None,
                **(details or {}),
            )
            self._locate(entry["index"], 0, 0)
            self._pending[entry["index"]] = entry
        events.publish(CommandEvent(event="command", entry=entry))

    def explain(self, command: str, details: JournalDetails) -> None:
        """Gives the details of a command that is running, whose entry someone else adds."""
        self._explained[command] = details

    def finish(
        self, since: int, error: DriverError | None = None, stop: Stop | None = None
    ) -> None:
        """Completes the pending entries from `since` on. The last gets the error or the stop."""
        indexes = [index for index in self._pending if index >= since]
        for index in indexes:
            pending = self._pending[index]
            details = self._explained.pop(pending["command"].strip(), JournalDetails())
            entry: JournalEntry = {**pending, **details, "outcome": "done"}
            if index == indexes[-1] and stop:
                entry["stop"] = stop
            if index == indexes[-1] and error:
                aborted = error.code in ("cancelled", "timeout")
                entry.update(error=str(error), outcome="interrupted" if aborted else "error")
            self._store(entry)
            events.publish(CommandEvent(event="command", entry=entry))

    def page(self, start: int, count: int) -> JournalResult:
        with self._lock:
            entries = [self._load(index) for index in range(start, min(start + count, self.size()))]
            return {
                "entries": [entry for entry in entries if entry],
                "more": start + count < self.size(),
                "total": self.size(),
            }

    def _store(self, entry: JournalEntry) -> None:
        line = encode(entry)
        with self._lock, log.ignoring(OSError):
            del self._pending[entry["index"]]
            start = os.lseek(self._file, 0, os.SEEK_END)
            if os.write(self._file, line) == len(line):
                self._locate(entry["index"], start, len(line))

    def _load(self, index: int) -> JournalEntry | None:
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
