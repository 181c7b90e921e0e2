"""A request from its arrival to its one answer."""

from __future__ import annotations

import functools
import re
import threading
import time
from typing import Any, Callable, Mapping

from ..base import log
from ..base.errors import DriverError, Json
from ..base.slices import Work
from ..protocol import Author, Progress
from .client import Client, encode
from .handler import Handler, Place

_answering = threading.Lock()


class Request:
    def __init__(
        self,
        handler: Handler,
        method: str,
        params: Json,
        author: Author,
        client: Client | None = None,
        id: Any = None,
    ) -> None:
        self.handler = handler
        self.method = method
        self.params = params
        self.author = author
        self.client = client
        self.id = id
        self.wants_progress = False

        self.arrived = time.monotonic()
        self.deadline: float | None = (
            self.arrived + params["timeout"] if "timeout" in params else None
        )
        self.needs_prompt = handler.place is Place.PROMPT
        # Whether the handler is running as a foreground command.
        self.at_prompt = False
        # A long read, between two of its turns.
        self.steps: Work[Any] | None = None
        # It interrupts whatever keeps it from starting.
        self.insists = False
        # Its run was paused for another request, and goes on after that one.
        self.suspended = False
        # Why it should end early: "timeout", "cancelled" or "interrupted".
        self.aborted: str | None = None
        self.interruptible = False
        self.answered = False
        # What its handler has left to do at the prompt, once the client has its answer.
        self.after_reply: Callable[[], None] | None = None
        if client:
            with _answering:
                client.unanswered += 1

    def call(self) -> Any:
        function = self.handler.function
        code = function.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        arguments = {_snake_case(name): value for name, value in self.params.items()}
        if "timeout" not in names:
            arguments.pop("timeout", None)
        if "request" in names:
            arguments["request"] = self
        return function(**arguments)

    def interrupt_on_abort(self) -> None:
        """Without this, a timeout or a lost caller leaves the program running."""
        self.interruptible = True

    def check(self) -> None:
        """Raises if the request should end early."""
        if self.aborted:
            raise self.abort_error()

    def abort_error(self) -> DriverError:
        if self.aborted == "timeout":
            message = f"{self.method} did not finish within {self.params['timeout']} s."
            return DriverError("timeout", message, "Give it a longer timeout.")
        return DriverError("cancelled", f"{self.method} was {self.aborted or 'interrupted'}.")

    def progress(self, message: str, done: float | None = None, total: float | None = None) -> None:
        if self.client and self.wants_progress and not (self.answered or self.client.backlog):
            progress = Progress(message=message, done=done, total=total)
            self.client.send(encode({"id": self.id, "progress": progress}))

    def reply(self, result: Mapping[str, object]) -> None:
        if self._answer(encode({"id": self.id, "result": result})):
            log.write("reply", self.method, self.id, data=result)

    def fail(self, error: DriverError) -> None:
        if self._answer(encode({"id": self.id, "error": error.to_json()})):
            log.refusal(self.method, self.id, error)

    def _answer(self, line: bytes) -> bool:
        """Sends the answer and returns true, unless gdb's thread or a timeout came first."""
        with _answering:
            if self.answered:
                return False
            self.answered = True
            if not self.client:
                return False
            self.client.send(line)
            self.client.unanswered -= 1
        if self.client.done_sending:
            self.client.wake_server()
        return True


@functools.lru_cache(maxsize=None)
def _snake_case(name: str) -> str:
    """A parameter named like a Python keyword gets a trailing underscore."""
    snake = re.sub("[A-Z]", lambda capital: "_" + capital.group().lower(), name)
    return snake + "_" if snake in ("from", "in", "if", "as") else snake
