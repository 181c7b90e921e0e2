"""gdb's `dprintf` breakpoints. Its Python API leaves them out, so they are read from a listing."""

from __future__ import annotations

import re
from typing import Callable

import gdb

from ..base.patterns import pattern
from ..gdbapi import listings, settings
from ..inspection import frames
from ..protocol import Breakpoint, BreakpointLocationsItem

_HEAD = pattern(r"^(\d+) +dprintf +\w+ +([yn]) +(?:<PENDING> +(.*?),\")?", re.MULTILINE)
_ADDRESS = pattern(r"^\d[\d.]* .*?[yn]\S* +(0x[0-9a-f]+)", re.MULTILINE)
_PRINTF = pattern(r'^ +(?:agent-)?printf (".*)$', re.MULTILINE)


class Dprintf:
    """Can be changed as a `gdb.Breakpoint` can."""

    type = None

    def __init__(self, number: int) -> None:
        self.number = number

    def delete(self) -> None:
        self._run("delete")

    def _run(self, verb: str, argument: object = "") -> None:
        with settings.temporary({"input-radix": 10}):
            listings.of(f"{verb} {self.number} {argument}")

    enabled = property(fset=lambda self, on: self._run("enable" if on else "disable"))
    condition = property(fset=lambda self, text: self._run("condition", text or ""))
    ignore_count = property(fset=lambda self, count: self._run("ignore", count))


class Dprintfs:
    def __init__(self) -> None:
        self._numbers: list[int] = []
        self._last_number = 0

    def describe(self, is_listed: Callable[[int], bool]) -> list[Breakpoint]:
        """A new one shows as a number that gdb has given out, but not to any that `is_listed`."""
        last = last_number()
        if last == self._last_number and not self._numbers:
            return []
        new = (number for number in range(self._last_number + 1, last + 1) if not is_listed(number))
        found = [each for each in map(describe, [*self._numbers, *new]) if each]
        self._numbers, self._last_number = [each["number"] for each in found], last
        return found


def last_number() -> int:
    return int(gdb.convenience_variable("bpnum") or 0)


def describe(number: int) -> Breakpoint | None:
    with settings.temporary({"print address": True}):
        listing = listings.of(f"info breakpoints {number}")
    head = _HEAD.search(listing)
    if not head:
        return None

    def detail(form: str) -> str | None:
        match = re.search(rf"^\s+{form}", listing, re.MULTILINE)
        return match and match[1]

    places = [_place(int(address, 16)) for address in _ADDRESS.findall(listing)]
    first = places[0] if places else BreakpointLocationsItem()
    at = f"{first.get('file')}:{first.get('line')}" if first.get("file") else None
    printf = _PRINTF.search(listing)
    return Breakpoint(
        number=number,
        kind="logpoint",
        location=head[3] or at or f"*{first.get('address')}",
        enabled=head[2] == "y",
        pending=not places,
        temporary=False,
        hits=int(detail(r"\w+ already hit (\d+)") or 0),
        ignoreCount=int(detail(r"ignore next (\d+)") or 0),
        condition=detail(r"stop only if (.*)"),
        printf=printf[1] if printf else listing.rstrip().partition(f"{head[3]},")[2],
        locations=places,
    )


def _place(address: int) -> BreakpointLocationsItem:
    file, line = frames.source_position(gdb.find_pc_line(address))
    return BreakpointLocationsItem(file=file, line=line, address=hex(address))
