"""Who is connected, and who may act."""

from __future__ import annotations

from ..base.errors import DriverError
from ..protocol import Author, ClientsEvent, ControlEvent
from ..wire.client import Client
from ..wire.events import events
from .registry_file import registry_file

TERMINAL: Author = {"kind": "terminal", "name": "terminal"}


class ControlLock:
    def __init__(self) -> None:
        self.holder: Author | None = None
        self._named: list[Client] = []

    def clients(self) -> list[Author]:
        """The named clients. One with several connections is listed once."""
        authors = {
            (client.author["kind"], client.author["name"]): client.author for client in self._named
        }
        return list(authors.values())

    def require_control(self, author: Author) -> None:
        if self.holder and self.holder != author:
            kind, name = self.holder["kind"], self.holder["name"]
            who = f"{name} ({kind})" if name and name != kind else f"The {kind}"
            raise DriverError(
                "controlled",
                f"{who} has taken control of this session.",
                "Reads still work. Act again once control is released.",
                holder=self.holder,
            )

    def hand_to(self, author: Author | None) -> None:
        """Gives control to an author, or with None releases it."""
        if self.holder != author:
            self.holder = author
            registry_file.update(holder=author)
            events.publish(ControlEvent(event="control", holder=author))

    def join(self, client: Client, author: Author, read_only: bool) -> None:
        before = self.clients()
        client.introduce(author, read_only)
        if client not in self._named:
            self._named.append(client)
        self._announce(before)

    def leave(self, client: Client) -> None:
        if client in self._named:
            before = self.clients()
            self._named.remove(client)
            self._announce(before)

    def require_precedence(self, author: Author, force: bool) -> None:
        """A person can always override the holder, a script on request, and an agent never."""
        if author["kind"] == "agent" or (author["kind"] == "script" and not force):
            self.require_control(author)

    def _announce(self, before: list[Author]) -> None:
        if self.clients() != before:
            events.publish(ClientsEvent(event="clients", clients=self.clients()))


def require_writable(client: Client | None, method: str) -> None:
    if client and client.read_only:
        raise DriverError(
            "read_only",
            f"This {method} would change the program or the debugger, and the client is read-only.",
            "Inspect instead, or ask the person to do it.",
        )


control_lock = ControlLock()
