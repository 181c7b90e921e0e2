"""Describes gdb's breakpoints, and announces them when they have changed."""

from __future__ import annotations

import contextlib
import os
import re
from typing import Iterator

import gdb

from ..base.errors import DriverError, without_none
from ..base.patterns import pattern
from ..formats import anchors
from ..gdbapi import filenames, listings
from ..inspection import frames
from ..prompt.highlighting import highlighting
from ..protocol import (
    Anchor,
    Breakpoint,
    BreakpointAccess,
    BreakpointLocationsItem,
    SavedBreakpoint,
)
from ..symbols import annotations, symbol_names
from . import anchoring, conditions, logpoints
from .breakpoint_news import breakpoint_news
from .dprintfs import Dprintf, Dprintfs
from .logpoints import Logpoint

_LOCATION_STATE = pattern(r"^\d+\.\d+ +(\S+)", re.MULTILINE)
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


class Unbound(gdb.Breakpoint):
    """Stands in, with a number, for a breakpoint that this build has no place for."""

    def __init__(self, wanted: SavedBreakpoint, reason: str) -> None:
        super().__init__(source="(unbound)", line=1)
        self.wanted = wanted
        self.reason = reason
        self.enabled = wanted["enabled"]


class BreakpointTable:
    """A breakpoint is described again only when gdb says that it has changed."""

    def __init__(self) -> None:
        self._objects: dict[int, gdb.Breakpoint] = {}
        self._described: dict[int, Breakpoint] = {}
        self._changed: set[int] = set()
        self._dprintfs = Dprintfs()
        self._printing: set[int] = set()
        self._has_news = False
        self._anchors: dict[int, Anchor | None] = {}
        self._caught: dict[int, str] = {}

    def on_change(self, breakpoint: gdb.Breakpoint) -> None:
        if breakpoint.visible:
            self._objects[breakpoint.number] = breakpoint
            self._changed.add(breakpoint.number)

    def on_new_code(self) -> None:
        """gdb moves breakpoints, and resets their counts, without always saying so."""
        for each in self.visible():
            self.on_change(each)

    def announce(self) -> bool:
        """Publishes the breakpoints if they have changed, and returns whether they had."""
        self._refresh()
        has_news, self._has_news = self._has_news, False
        if has_news:
            breakpoint_news.publish(self.as_last_described())
        return has_news

    def visible(self) -> list[gdb.Breakpoint]:
        return [each for each in gdb.breakpoints() if each.is_valid() and each.visible]

    def unbound(self) -> list[Unbound]:
        return [each for each in gdb.breakpoints() if isinstance(each, Unbound)]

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

    def get(self, number: int) -> gdb.Breakpoint | Dprintf | None:
        found = self._objects.get(number)
        if found and found.is_valid():
            return found
        return Dprintf(number) if number in self._printing else None

    def find(self, number: int) -> gdb.Breakpoint | Dprintf:
        found = self.get(number)
        if found is None:
            raise DriverError(
                "not_found", f"There is no breakpoint {number}.", remedy="list_breakpoints"
            )
        return found

    def describe_all(self) -> list[Breakpoint]:
        self._refresh()
        return self.as_last_described()

    def as_last_described(self) -> list[Breakpoint]:
        return list(self._described.values())

    def describe(self, number: int) -> Breakpoint:
        self._refresh()
        return self._described[number]

    def set_anchor(self, number: int, anchor: Anchor | None) -> None:
        """None has it taken anew."""
        if anchor:
            self._anchors[number] = anchor
        else:
            self._anchors.pop(number, None)
        self._changed.add(number)

    def anchor_in(self, seen: anchors.Source, breakpoint: gdb.Breakpoint) -> None:
        for each in breakpoint.locations[:1]:
            anchor = anchoring.take(breakpoint.location or "", _describe_location(each), seen)
            self.set_anchor(breakpoint.number, anchor)

    def _refresh(self) -> None:
        changed, self._changed = self._changed | logpoints.take_counted(), set()
        printing = {
            each["number"]: each for each in self._dprintfs.describe(self._objects.__contains__)
        }
        if not (changed or printing or self._printing):
            return
        last = next(reversed(self._described), 0)
        is_out_of_order = False
        for number in sorted(changed | self._printing | set(printing)):
            live = self._objects.get(number)
            new = self._describe(live) if live and live.is_valid() else printing.get(number)
            is_out_of_order |= bool(new) and number < last and number not in self._described
            self._store(number, new and self._anchored(new))
        self._printing = set(printing)
        if is_out_of_order:
            self._described = dict(sorted(self._described.items()))

    def _store(self, number: int, new: Breakpoint | None) -> None:
        self._has_news |= new != self._described.get(number)
        if new is None:
            for each in (self._objects, self._described, self._anchors, self._caught):
                each.pop(number, None)
            return
        self._described[number] = new
        highlighting.spare_huge_files(place.get("file") for place in new["locations"])

    def _anchored(self, described: Breakpoint) -> Breakpoint:
        """An anchor is taken once, from the source as it is when the breakpoint first binds."""
        number, bound = described["number"], described["locations"]
        if number not in self._anchors and bound:
            self._anchors[number] = anchoring.take(described["location"], bound[0])
        anchor = self._anchors.get(number)
        return without_none({**described, "anchor": anchor} if anchor else described)

    def _describe(self, breakpoint: gdb.Breakpoint) -> Breakpoint:
        if isinstance(breakpoint, Unbound):
            return {
                "temporary": False,
                **breakpoint.wanted,
                "number": breakpoint.number,
                "enabled": breakpoint.enabled,
                "unbound": breakpoint.reason,
                "pending": True,
                "hits": 0,
                "locations": [],
            }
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
            hardware=breakpoint.type == gdb.BP_HARDWARE_BREAKPOINT or None,
            unbound=self._condition_problem(breakpoint) if bound else None,
            hits=logpoint.hits if logpoint else breakpoint.hit_count,
            ignoreCount=breakpoint.ignore_count,
            condition=(logpoint and logpoint.when) or conditions.as_given(breakpoint.condition),
            commands=breakpoint.commands,
            thread=breakpoint.thread,
            locations=bound,
            kind=kind,
            location=location or "",
            access=access,
            logMessage=logpoint and logpoint.message,
        )

    def _condition_problem(self, breakpoint: gdb.Breakpoint) -> str | None:
        """gdb turns off each place at which it cannot read the condition, and marks it `N*`."""
        if not breakpoint.condition:
            return None
        states = _LOCATION_STATE.findall(listings.of(f"info breakpoints {breakpoint.number}"))
        is_off = states and all(state.startswith("N") for state in states)
        return "Its condition names something that is not in scope there." if is_off else None

    def _caught_event(self, number: int) -> str:
        if number not in self._caught:
            shown = listings.of(f"info breakpoints {number}").partition("\n")[2]
            matches = ((re.search(pattern, shown), form) for pattern, form in _CAUGHT)
            event = next((match.expand(form) for match, form in matches if match), "")
            self._caught[number] = event.replace(", ", " ").strip()
        return self._caught[number]


def _full_name(given: str, address: int) -> str:
    """A location has the name that the compiler was given, until gdb has had to open the file."""
    symtab = None if os.path.isabs(given) else gdb.find_pc_line(address).symtab
    if not symtab:
        return given
    # With inlining, the address may be another file's, which was compiled in the same folder.
    full, short = filenames.of_source(symtab), filenames.of(symtab)
    if short == given:
        return full
    return full[: -len(short)] + given if full.endswith(f"/{short}") else given


def _describe_location(location: gdb.BreakpointLocation) -> BreakpointLocationsItem:
    try:
        given, line = location.source or (None, None)
        file = location.fullname or (given and _full_name(given, location.address))
    except UnicodeDecodeError:
        file, line = frames.source_position(gdb.find_pc_line(location.address))
    name = location.function
    return BreakpointLocationsItem(
        file=file,
        line=line,
        address=hex(location.address),
        function=symbol_names.demangle(name)
        if name
        else annotations.name_of_unnamed(location.address),
    )


breakpoint_table = BreakpointTable()
