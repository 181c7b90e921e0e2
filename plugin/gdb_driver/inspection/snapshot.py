"""What a viewer shows after each step, gathered in the step's own round trip."""

from __future__ import annotations

import gdb

from ..protocol import Frame, Snapshot
from . import registers, scope, variables
from .callers import callers
from .node import Style

_VARIABLES = 500


def take(selected: Frame | None = None) -> Snapshot:
    """`selected` is the selected frame, if it has just been described."""
    with scope.selected():
        top, more = callers.top_of_stack(selected)
        return {
            "frames": top,
            "moreFrames": more,
            "variables": variables.page(0, _VARIABLES, Style())["variables"],
            "registers": registers.of_group(gdb.selected_frame(), "general"),
        }
