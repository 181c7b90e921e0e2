"""Moves GEF's stop hook to the prompt.

That hook runs a gdb command, and any command run from a stop handler also runs the breakpoint's
`commands` there and then: with a `continue` among them, gdb hangs for good. At the prompt the same
context is drawn, once for each real stop.
"""

from __future__ import annotations

import sys
from typing import Any, Callable

import gdb

from ..base import log
from . import settings


class Gef:
    def __init__(self) -> None:
        self._hook: Callable[[Any], None] | None = None

    def adopt_stop_hook(self) -> None:
        """Cheap enough for every prompt, which catches a GEF that is sourced later."""
        hook = getattr(sys.modules["__main__"], "hook_stop_handler", None)
        if hook and hook is not self._hook:
            gdb.events.stop.disconnect(hook)
            self._hook = hook

    def is_loaded(self) -> bool:
        return self._hook is not None

    def draw_context(self, stop_event: Any) -> None:
        if self._hook:
            # GEF reports its own failures, and none of them is a reason to lose the stop.
            with log.ignoring(Exception), settings.temporary({"pagination": False}):
                self._hook(stop_event)


gef = Gef()
