"""Numbers the events, and sends each subscriber what it has room for."""

from __future__ import annotations

import collections
import itertools
import threading
from typing import Any, Callable

from ..base.errors import Json
from .client import BACKLOG_PAUSE, Client, encode

RETAINED = 4096

_lock = threading.RLock()
_ring: collections.deque[bytes] = collections.deque(maxlen=RETAINED)
_seq = 0
# The number of the last event that each subscriber was sent.
_cursors: dict[Client, int] = {}
_wanting_snapshots: set[Client] = set()


def publish(event: str, **fields: Any) -> None:
    """Safe from any thread."""
    _publish(event, fields, None)


def publish_stop(stop: Json, take_snapshot: Callable[[], Json]) -> None:
    """The snapshot is taken only if a subscriber wants it, and is not kept for replay."""
    _publish("stopped", stop, take_snapshot() if _wanting_snapshots else None)


def subscribe(client: Client, since: int | None, snapshots: bool) -> int:
    with _lock:
        client.subscribed = True
        _cursors[client] = _seq if since is None else since
        if snapshots:
            _wanting_snapshots.add(client)
        return _seq


def unsubscribe(client: Client) -> None:
    with _lock:
        _cursors.pop(client, None)
        _wanting_snapshots.discard(client)


def catch_up(client: Client) -> None:
    """Sends a subscriber what it has missed, or tells it of the gap."""
    with _lock:
        cursor = _cursors.get(client, _seq)
        if cursor == _seq or client.backlog >= BACKLOG_PAUSE:
            return
        dropped = _seq - len(_ring)
        # A number from the future belongs to a gdb that has since been restarted.
        if not dropped <= cursor < _seq:
            client.send(
                encode({"event": "gap", "seq": dropped, "missed": max(dropped - cursor, 0)})
            )
            cursor = dropped
        for line in itertools.islice(_ring, cursor - dropped, None):
            if client.backlog >= BACKLOG_PAUSE:
                break
            client.send(line)
            cursor += 1
        _cursors[client] = cursor


def _publish(event: str, fields: Json, snapshot: Json | None) -> None:
    global _seq
    with _lock:
        message = {"event": event, "seq": _seq + 1, **fields}
        line = encode(message)
        _ring.append(line)
        _seq += 1
        for client, cursor in _cursors.items():
            if cursor == _seq - 1 and client.backlog < BACKLOG_PAUSE:
                full = snapshot and client in _wanting_snapshots
                client.send(encode({**message, "snapshot": snapshot}) if full else line)
                _cursors[client] = _seq
