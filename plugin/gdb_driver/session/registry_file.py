"""This gdb's file in the registry: what clients need when it is frozen or dead."""

from __future__ import annotations

import json
import os
import threading
import time
from typing import Any

from ..base import log, paths, processes
from ..base.clock import timestamp
from ..base.errors import Json, compact

VERSION = 1


class RegistryFile:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fields: Json = {}
        self._path = ""
        self._size = 0
        self._is_wanted = True
        self.session_id = ""

    @property
    def sock(self) -> str | None:
        """Where the plugin listens, once it does."""
        return self._fields.get("sock")

    @property
    def program_time(self) -> float | None:
        """When the program that gdb has loaded was built, in milliseconds."""
        return self._fields.get("programTime")

    def create(self, session_id: str, sock: str, adopted: bool) -> None:
        self.session_id = session_id
        self._path = paths.session_file(session_id, "debugger.json")
        origin = _origin() if adopted else None
        self.update(
            version=VERSION,
            process=processes.identify(os.getpid()),
            sock=sock,
            ready=False,
            origin=origin,
        )

    def add_source_mapping(self, mapping: Json) -> None:
        self.update(sourceMappings=[*self._fields.get("sourceMappings", []), mapping])

    @property
    def configured(self) -> Json:
        """The program and its launch settings, for a gdb that replaces this one."""
        return self._fields.get("configured", {})

    def configure(self, **settings: object) -> None:
        self.update(configured={**self.configured, **compact(**settings)})

    def update(self, **changes: Any) -> None:
        """Changes fields and writes the file. None removes a field. Safe from any thread."""
        with self._lock:
            if all(self._fields.get(name) == value for name, value in changes.items()):
                return
            self._fields.update(changes)
            self._write()

    def stop_mending(self) -> None:
        with self._lock:
            self._is_wanted = False

    def is_in_place(self) -> bool:
        return self._is_wanted and os.path.exists(self._path)

    def mend(self) -> None:
        """Writes the file again if it has been cut short or has gone. Safe from any thread."""
        with self._lock, log.ignoring(OSError):
            if os.path.exists(self._path):
                is_damaged = os.path.getsize(self._path) != self._size
            else:
                # A session that has been removed must stay so.
                is_listed = os.path.exists(self._path.replace(".debugger.json", ".json"))
                is_damaged = is_listed or bool(self._fields.get("origin"))
            if is_damaged and self._is_wanted and paths.is_private(os.path.dirname(self._path)):
                self._write()

    def _write(self) -> None:
        text = json.dumps(compact(**self._fields))
        self._size = len(text)
        # A full or vanished runtime folder must not stop the debugging.
        with log.ignoring(OSError):
            paths.write_atomically(self._path, text)


def _origin() -> Json:
    server, pane = os.environ.get("TMUX"), os.environ.get("TMUX_PANE")
    placement = None
    if server and pane:
        socket = server.rsplit(",", 2)[0]
        placement = {"host": "tmux", "tmuxSocket": socket, "pane": pane, "adopted": True}
    return compact(createdAt=timestamp(time.time()), cwd=os.getcwd(), placement=placement)


registry_file = RegistryFile()
