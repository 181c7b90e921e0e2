"""The session's state machine. `failed` is missing: only a client can see that gdb has died."""

from __future__ import annotations

import threading
import time

from ..base.errors import DriverError
from ..protocol import Question, SessionState, StateEvent
from ..wire.events import events

_NEXT = {
    "starting": {"idle", "running", "ended"},
    "idle": {"executing", "running", "waiting", "ended"},
    "executing": {"idle", "running", "interrupting", "waiting", "ended"},
    "running": {"idle", "executing", "interrupting", "waiting", "ended"},
    "interrupting": {"idle", "executing", "running", "waiting", "ended"},
    "waiting": {"idle", "executing", "running", "ended"},
    "ended": set(),
}

_CAUSES = {
    "question": "it has asked the person a question",
    "pager": "its pager is open",
    "block": "the person is typing a multi-line block, such as define or commands",
    "python": "the person is at a python prompt",
    "shell": "the person is running a shell command",
}


class Session:
    def __init__(self) -> None:
        self.state: SessionState = "starting"
        self.question: Question | None = None
        self.last_error: str | None = None
        self.last_activity = time.time()
        # When gdb or the program last became busy, on the monotonic clock.
        self.busy_since = 0.0
        self._lock = threading.RLock()

    def enter(
        self,
        state: SessionState,
        question: Question | None = None,
        only_from: SessionState | None = None,
    ) -> None:
        """Moves to `state` if the present one may lead there; otherwise the news is stale."""
        with self._lock:
            if only_from not in (None, self.state):
                return
            asks_anew = state == self.state == "waiting" and question != self.question
            if state not in _NEXT[self.state] and not asks_anew:
                return
            if self.state in ("idle", "waiting"):
                self.busy_since = time.monotonic()
            self.state, self.question = state, question
            self.note_activity()
            events.publish(StateEvent(event="state", state=state, question=question))

    def note_stop(self) -> None:
        """Whoever hears of a stop may ask about it before gdb is idle, and has not waited yet."""
        self.busy_since = time.monotonic()

    def note_activity(self) -> None:
        self.last_activity = time.time()

    def note_error(self, error: DriverError) -> None:
        self.last_error = str(error)

    def refusal(self, method: str) -> DriverError:
        """Why the present state forbids a request."""
        state, question = self.state, self.question
        if question:
            cause = _CAUSES[question["cause"]]
            shown = f" ({question.get('text')})" if question.get("text") else ""
            return DriverError(
                "waiting",
                f"Cannot do `{method}` while gdb is waiting: {cause}{shown}.",
                remedy="answer_prompt",
                state=state,
                question=question,
            )
        if state == "running":
            message = f"Cannot do `{method}` while the program is running."
            return DriverError("running", message, remedy="pause_first", state=state)
        return DriverError(
            "busy",
            f"Cannot do `{method}` while gdb is {state}.",
            remedy="await_command",
            state=state,
        )


session = Session()
