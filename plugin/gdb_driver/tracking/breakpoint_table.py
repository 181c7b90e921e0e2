"""Describes gdb's breakpoints, and announces them when they have changed."""

from __future__ import annotations

import contextlib
import os
import re
from typing import Any, Iterator

import gdb

from ..base import paths
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..formats import anchors
from ..gdbapi import debuggee, listings
from ..inspection import frames
from ..prompt.highlighting import highlighting
from ..protocol import Breakpoint, BreakpointAccess, BreakpointLocationsItem, BreakpointsEvent
from ..session.registry_file import registry_file
from ..wire.events import events
from . import conditions
from .logpoints import Logpoint

BY_LINE = pattern(r"(?:^|:|-line )(\d+)$")
_ACCESS: dict[int, BreakpointAccess] = {
    gdb.BP_WATCHPOINT: "write",
    gdb.BP_HARDWARE_WATCHPOINT: "write",
    gdb.BP_READ_WATCHPOINT: "read",
    gdb.BP_ACCESS_WATCHPOINT: "any",
}
# From the "What" column of `info breakpoints` back to the arguments of `catch`.
_CAUGHT = [
    (r"exception (\w+)(?:[\s\S]*matching: (.*))?", r"\1 \2"),
    (r'syscalls? "(?:<any syscall>|(.*))"', r"syscall \1"),
    (r"(load|unload) of library(?: matching (.*))?", r"\1 \2"),
    (r"\b(v?fork|exec)\b", r"\1"),
    (r"<any signal>", "signal all"),
    (r"<standard signals>", "signal"),
    (r"(SIG\w+(?: SIG\w+)*)", r"signal \1"),
]


class BreakpointTable:
    def __init__(self) -> None:
        self._changed = True
        self._announced: list[Breakpoint] = []
        self._anchors: dict[int, str | None] = {}
        self._caught: dict[int, str] = {}

    def on_change(self, _: Any = None) -> None:
        self._changed = True

    def announce(self) -> bool:
        """Publishes the breakpoints if they have changed, and returns whether they had."""
        if not self._changed and not any(entry["kind"] == "logpoint" for entry in self._announced):
            return False
        self._changed = False
        table = self.describe_all()
        if table == self._announced:
            return False
        self._announced = table
        highlighting.spare_huge_files(
            place.get("file") for entry in table for place in entry["locations"]
        )
        registry_file.update(breakpoints=[{**entry, "hits": 0} for entry in table])
        events.publish(BreakpointsEvent(event="breakpoints", breakpoints=table))
        return True

    def visible(self) -> list[gdb.Breakpoint]:
        return [each for each in gdb.breakpoints() if each.is_valid() and each.visible]

    @contextlib.contextmanager
    def disabled(self) -> Iterator[None]:
        """For a run that is ours, which the person's breakpoints must neither stop nor count."""
        theirs = [each for each in self.visible() if each.enabled]
        try:
            for each in theirs:
                each.enabled = False
            yield
        finally:
            for each in theirs:
                if each.is_valid():
                    each.enabled = True

    def find(self, number: int) -> gdb.Breakpoint:
        for each in self.visible():
            if each.number == number:
                return each
        raise DriverError(
            "not_found", f"There is no breakpoint {number}.", "`breakpoints` lists them."
        )

    def describe_all(self) -> list[Breakpoint]:
        return [self.describe(each) for each in self.visible()]

    def describe(self, breakpoint: gdb.Breakpoint) -> Breakpoint:
        logpoint = breakpoint if isinstance(breakpoint, Logpoint) else None
        access, pending, bound = _ACCESS.get(breakpoint.type), breakpoint.pending, []
        if access:
            kind, location = "watchpoint", breakpoint.expression
        elif breakpoint.type == gdb.BP_CATCHPOINT:
            kind, location, pending = "catchpoint", self._caught_event(breakpoint.number), False
        else:
            kind, location = "logpoint" if logpoint else "breakpoint", breakpoint.location
            bound = [_describe_location(each) for each in breakpoint.locations]
        return Breakpoint(
            number=breakpoint.number,
            enabled=breakpoint.enabled,
            pending=pending,
            temporary=breakpoint.temporary,
            hits=logpoint.hits if logpoint else breakpoint.hit_count,
            ignoreCount=breakpoint.ignore_count,
            condition=(logpoint and logpoint.when) or conditions.as_given(breakpoint.condition),
            commands=breakpoint.commands,
            thread=breakpoint.thread,
            locations=bound,
            kind=kind,
            location=location or "",
            access=access,
            anchor=self._anchor(breakpoint.number, location or "", bound),
            logMessage=logpoint and logpoint.message,
        )

    def _anchor(
        self, number: int, location: str, bound: list[BreakpointLocationsItem]
    ) -> str | None:
        """It is taken once, while the source is still what the program was built from."""
        if number not in self._anchors and bound:
            file, line = bound[0].get("file"), bound[0].get("line")
            is_at_line = file and line and BY_LINE.search(location) and not is_edited(file)
            self._anchors[number] = anchors.of(file, line) if is_at_line and file and line else None
        return self._anchors.get(number)

    def _caught_event(self, number: int) -> str:
        if number not in self._caught:
            shown = listings.of(f"info breakpoints {number}").partition("\n")[2]
            matches = ((re.search(pattern, shown), form) for pattern, form in _CAUGHT)
            event = next((match.expand(form) for match, form in matches if match), "")
            self._caught[number] = event.replace(", ", " ").strip()
        return self._caught[number]


def is_edited(file: str) -> bool:
    """Since the program's file was built."""
    try:
        source, built = (os.stat(paths.on_disk(each)) for each in (file, debuggee.program() or ""))
    except OSError:
        return True
    return source.st_mtime_ns > built.st_mtime_ns


def _describe_location(location: gdb.BreakpointLocation) -> BreakpointLocationsItem:
    try:
        name, line = location.source or (None, None)
        file = location.fullname or name
    except UnicodeDecodeError:
        file, line = frames.source_position(gdb.find_pc_line(location.address))
    return BreakpointLocationsItem(
        file=file,
        line=line,
        address=hex(location.address),
        function=location.function,
    )


breakpoint_table = BreakpointTable()
