"""Changes a breakpoint through gdb's Python API, and shows the commands that would do the same."""

from __future__ import annotations

from typing import Callable, Optional

import gdb

from ..protocol import JournalDetails
from ..tracking import conditions
from ..tracking.breakpoint_table import breakpoint_table
from ..tracking.dprintfs import Dprintf
from ..tracking.logpoints import Logpoint

Echo = Callable[[str, Optional[JournalDetails]], None]

WATCH_COMMANDS = {"write": "watch", "read": "rwatch", "any": "awatch"}


def quietly(_command: str, _details: JournalDetails | None) -> None:
    """The echo within someone else's command."""


def edit(
    breakpoint: gdb.Breakpoint | Dprintf,
    enabled: bool | None,
    condition: str | None,
    skips: int | None,
    echo: Echo,
) -> None:
    number = breakpoint.number
    if condition is not None:
        echo(f"condition {number} {condition}".strip(), None)
        if isinstance(breakpoint, Logpoint):
            breakpoint.when = condition or None
        elif isinstance(breakpoint, Dprintf):
            breakpoint.condition = condition
        else:
            conditions.assign(breakpoint, condition)
    if skips is not None:
        echo(f"ignore {number} {skips}", None)
        breakpoint.ignore_count = skips
    if enabled is not None:
        echo(f"{'enable' if enabled else 'disable'} {number}", None)
        breakpoint.enabled = enabled
    if isinstance(breakpoint, gdb.Breakpoint):
        breakpoint_table.on_change(breakpoint)
