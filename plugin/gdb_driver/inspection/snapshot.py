"""What a viewer shows after each step, gathered in the step's own round trip."""

from __future__ import annotations

import gdb

from ..protocol import Snapshot
from . import registers, scope, variables
from .callers import callers
from .node import Style

_VARIABLES = 500


def take() -> Snapshot:
    with scope.selected():
        top, more = callers.top_of_stack()
        return {
            "frames": top,
            "moreFrames": more,
            "variables": variables.page(0, _VARIABLES, Style())["variables"],
            "registers": registers.of_group(gdb.selected_frame(), "general"),
        }
