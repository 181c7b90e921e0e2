"""One connection: its identity, and output that never blocks whoever sends it."""

from __future__ import annotations

import json
import socket
import threading
from typing import Callable, Mapping

from ..base import log
from ..protocol import Author

# Above this much unsent output, a client's events and further requests wait for it to read.
BACKLOG_PAUSE = 1 << 20
# Above this much, it is disconnected.
BACKLOG_LIMIT = 64 << 20

ANONYMOUS: Author = {"kind": "script", "name": "socket"}
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def encode(message: Mapping[str, object]) -> bytes:
    return _ENCODER.encode(message).encode() + b"\n"


class Client:
    def __init__(self, connection: socket.socket, wake_server: Callable[[], None]) -> None:
        self.connection = connection
        self.author: Author = ANONYMOUS
        self.read_only = False
        self.gone = False
        self.done_sending = False
        self.unanswered = 0
        self._unsent = bytearray()
        self._lock = threading.Lock()
        self.wake_server = wake_server

    @property
    def backlog(self) -> int:
        return len(self._unsent)

    def introduce(self, author: Author, read_only: bool) -> None:
        """Names the client. One that is read-only stays so."""
        self.author = {"kind": author["kind"], "name": author["name"]}
        self.read_only = self.read_only or read_only

    def send(self, data: bytes) -> None:
        """Safe from any thread."""
        with self._lock:
            if self.gone:
                return
            was_waiting = bool(self._unsent)
            self._unsent += data
            if not was_waiting:
                self._write()
            self.gone = self.gone or self.backlog > BACKLOG_LIMIT
        if self._unsent or self.gone:
            self.wake_server()

    def flush(self) -> None:
        with self._lock:
            self._write()

    def close(self) -> None:
        with self._lock:
            self.gone = True
            self._unsent.clear()
            self.connection.close()

    def _write(self) -> None:
        try:
            # gdb does not ignore SIGPIPE: its handler would run in the middle of a command.
            del self._unsent[: self.connection.send(self._unsent, _NO_SIGNAL)]
        except BlockingIOError:
            pass
        except OSError as error:
            log.swallowed(error)
            self.gone = True


_NO_SIGNAL: int = getattr(socket, "MSG_NOSIGNAL", 0)
