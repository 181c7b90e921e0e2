"""Numbers the events, and sends each subscriber what it has room for."""

from __future__ import annotations

import collections
import contextlib
import itertools
import threading
from typing import Callable, Iterator, Mapping

from ..base import log
from ..protocol import Event, Snapshot, Stop, StoppedEvent
from .client import BACKLOG_PAUSE, Client, encode

RETAINED = 4096
# One event can hold thousands of breakpoints.
RETAINED_BYTES = 2 << 20
_MOST_DEFERRED = 16


class EventStream:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._ring: collections.deque[bytes] = collections.deque()
        self._ring_bytes = 0
        self._seq = 0
        # The number of the last event that each subscriber was sent.
        self._cursors: dict[Client, int] = {}
        self._wanting_snapshots: set[Client] = set()
        self._is_deferring = False
        # Events that have their numbers, and are yet to be encoded for the ring.
        self._deferred: list[Mapping[str, object]] = []

    @contextlib.contextmanager
    def deferring(self) -> Iterator[None]:
        """Around an action and its reply, which need not wait for events that nobody hears."""
        self._is_deferring = True
        try:
            yield
        finally:
            with self._lock:
                self._is_deferring = False
                self._retain_deferred()

    def publish(self, event: Event) -> None:
        """Sends an event to the subscribers. Safe from any thread."""
        self._publish(event, None)

    def publish_stop(self, stop: Stop, take_snapshot: Callable[[], Snapshot]) -> None:
        """Sends `stopped`. A snapshot is taken only if one is wanted, and not kept for replay."""
        snapshot = take_snapshot() if self._wanting_snapshots else None
        self._publish(StoppedEvent(event="stopped", **stop), snapshot)

    def subscribe(self, client: Client, since: int | None, snapshots: bool) -> int:
        with self._lock:
            self._retain_deferred()
            self._cursors[client] = self._seq if since is None else since
            if snapshots:
                self._wanting_snapshots.add(client)
            return self._seq

    def is_subscribed(self, client: Client) -> bool:
        return client in self._cursors

    def unsubscribe(self, client: Client) -> None:
        with self._lock:
            self._cursors.pop(client, None)
            self._wanting_snapshots.discard(client)

    def catch_up(self, client: Client) -> None:
        """Sends a subscriber what it has missed, or tells it of the gap."""
        with self._lock:
            cursor = self._cursors.get(client, self._seq)
            if cursor == self._seq or client.backlog >= BACKLOG_PAUSE:
                return
            dropped = self._seq - len(self._ring)
            # A number from the future belongs to a gdb that has since been restarted.
            if not dropped <= cursor < self._seq:
                client.send(
                    encode({"event": "gap", "seq": dropped, "missed": max(dropped - cursor, 0)})
                )
                cursor = dropped
            for line in itertools.islice(self._ring, cursor - dropped, None):
                if client.backlog >= BACKLOG_PAUSE:
                    break
                client.send(line)
                cursor += 1
            self._cursors[client] = cursor

    def _retain(self, line: bytes) -> None:
        self._ring.append(line)
        self._ring_bytes += len(line)
        while len(self._ring) > (RETAINED if self._ring_bytes <= RETAINED_BYTES else 1):
            self._ring_bytes -= len(self._ring.popleft())

    def _retain_deferred(self) -> None:
        while self._deferred:
            self._retain(encode(self._deferred.pop(0)))

    def _publish(self, event: Event, snapshot: Snapshot | None) -> None:
        with self._lock:
            message = {"event": event["event"], "seq": self._seq + 1, **event}
            log.write("event", event["event"], data=message)
            if self._is_deferring and not self._cursors and len(self._deferred) < _MOST_DEFERRED:
                self._deferred.append(message)
                self._seq += 1
                return
            self._retain_deferred()
            line = encode(message)
            self._retain(line)
            self._seq += 1
            for client, cursor in self._cursors.items():
                if cursor == self._seq - 1 and client.backlog < BACKLOG_PAUSE:
                    full = snapshot and client in self._wanting_snapshots
                    client.send(encode({**message, "snapshot": snapshot}) if full else line)
                    self._cursors[client] = self._seq


events = EventStream()
