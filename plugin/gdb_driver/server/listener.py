"""The socket thread. It never calls gdb, so it answers whatever gdb is doing."""

from __future__ import annotations

import contextlib
import errno
import os
import select
import socket
import stat
import threading
import time
import traceback
from typing import Callable

from ..base import log, threads
from ..base.errors import DriverError
from ..session.registry_file import registry_file
from ..wire.client import BACKLOG_PAUSE, Client
from ..wire.events import events
from ..wire.framing import LineReader
from . import dispatch
from .scheduler import scheduler
from .supervisor import supervisor

MAX_CLIENTS = 256
MEND_EVERY_S = 1.0


class Server:
    def __init__(self, path: str) -> None:
        self._path = path
        self._listener = _listen(path)
        self._mend_at = 0.0
        self._wake_reader, self._wake_writer = socket.socketpair()
        self._wake_writer.setblocking(False)
        self._clients: dict[int, tuple[Client, LineReader]] = {}

    def start(self) -> None:
        threads.start_thread(self._serve, "gdb-driver")

    def wake(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self._wake_writer.send(b"!")

    def _serve(self) -> None:
        while True:
            try:
                self._turn()
            except Exception as error:
                log.swallowed(error)
                # Printing from this thread would call gdb.
                os.write(2, f"gdb-driver bug:\n{traceback.format_exc()}".encode())
                threading.Event().wait(1)

    def _turn(self) -> None:
        delay = supervisor.check()
        if time.monotonic() >= self._mend_at:
            self._mend()
        poll = select.poll()
        poll.register(self._listener, select.POLLIN)
        poll.register(self._wake_reader, select.POLLIN)
        for descriptor, (client, _) in list(self._clients.items()):
            if client.gone or _finished(client):
                self._drop(descriptor)
                delay = 0
            else:
                poll.register(descriptor, _interest(client))

        for descriptor, ready in poll.poll(
            min(MEND_EVERY_S if delay is None else delay, MEND_EVERY_S) * 1000
        ):
            if descriptor == self._listener.fileno():
                self._accept()
            elif descriptor == self._wake_reader.fileno():
                self._wake_reader.recv(4096)
            else:
                self._exchange(descriptor, ready)

    def _mend(self) -> None:
        """The runtime folder can be deleted under us. A client makes it again, and we our files."""
        self._mend_at = time.monotonic() + MEND_EVERY_S
        registry_file.mend()
        if not os.path.lexists(self._path) and registry_file.is_in_place():
            with log.ignoring(DriverError):
                old, self._listener = self._listener, _listen(self._path)
                old.close()

    def _accept(self) -> None:
        connection, _ = self._listener.accept()
        connection.setblocking(False)
        client = Client(connection, self.wake)
        if len(self._clients) < MAX_CLIENTS:
            self._clients[connection.fileno()] = (client, LineReader())
            return
        message = f"{MAX_CLIENTS} clients are already connected."
        dispatch.refuse(client, None, DriverError("limit", message, "Close some of them."))
        client.close()

    def _exchange(self, descriptor: int, ready: int) -> None:
        client, reader = self._clients[descriptor]
        # A hang-up is a full close: nobody is left to want what it sent. A client that only
        # stops sending, as socat does at the end of its input, still gets its answers.
        if ready & (select.POLLHUP | select.POLLERR):
            client.gone = True
            return
        if ready & select.POLLOUT:
            client.flush()
            events.catch_up(client)
        if ready & select.POLLIN:
            data = _receive(client.connection.recv)
            client.done_sending = not data
            # A request that waited out a freeze must not start before the cancel behind it.
            with scheduler.lock:
                for line in reader.feed(data or b"\n"):
                    dispatch.receive(client, line)

    def _drop(self, descriptor: int) -> None:
        client, _ = self._clients.pop(descriptor)
        client.close()
        dispatch.forget(client)


def _receive(recv: Callable[[int], bytes]) -> bytes:
    try:
        return recv(1 << 16)
    except OSError as error:
        log.swallowed(error)
        return b""


def _interest(client: Client) -> int:
    reading = not client.done_sending and client.backlog < BACKLOG_PAUSE
    return (select.POLLIN if reading else 0) | (select.POLLOUT if client.backlog else 0)


def _finished(client: Client) -> bool:
    return client.done_sending and not (
        client.unanswered or client.backlog or events.is_subscribed(client)
    )


def _listen(path: str) -> socket.socket:
    _remove_stale(path)
    listener = socket.socket(socket.AF_UNIX)
    try:
        listener.bind(path)
        # Nobody can connect before `listen`.
        os.chmod(path, 0o600)
        listener.listen(MAX_CLIENTS)
    except OSError as error:
        listener.close()
        raise DriverError(
            "io_error",
            f"Cannot listen on {path}: {error}.",
            "Set GDB_DRIVER_SOCK to a free path of at most 107 bytes, in a folder that exists.",
        ) from None
    return listener


def _remove_stale(path: str) -> None:
    """Only a socket that nobody serves is ours to replace."""
    with log.ignoring(OSError), contextlib.suppress(FileNotFoundError), socket.socket(
        socket.AF_UNIX
    ) as probe:
        if stat.S_ISSOCK(os.lstat(path).st_mode) and probe.connect_ex(path) == errno.ECONNREFUSED:
            os.unlink(path)
