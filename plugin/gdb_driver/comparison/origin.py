"""Runs gdb's program at nearly full speed to the moment that the experiments have found."""

from __future__ import annotations

import collections
import contextlib
import functools
import os
import struct
from typing import Any, Sequence

import gdb

from ..base import log
from ..causes import detours
from ..causes.build import Build, Unit
from ..causes.loaded import bias_of, map_room, own_libraries
from ..gdbapi import listings
from ..native import ptrace
from ..native.process import Process
from ..native.ptrace import PAGE
from ..protocol import Origin
from ..rerun.recorder import recorder
from ..wire.request import Request
from .function_code import Stretch
from .stepper import Ended, check_alive

# The page of the counter, that of our code, and then a table for each loop.
_CODE, _TABLES = PAGE, 16 * PAGE
_TABLE_SIZE = detours.TALLY_SIZE + -detours.TALLY_SIZE % PAGE
_MAX_LOOPS = 40


class Laps:
    """How often each loop had begun its body, in each frame."""

    def __init__(self) -> None:
        self.tables: dict[Stretch, bytes] = {}

    def of(self, loop: Stretch, frame: gdb.Frame) -> int | None:
        if loop not in self.tables:
            return None
        return struct.unpack_from(
            "<Q", self.tables[loop], int(frame.read_register("rbp")) & 0xFFFF
        )[0]


class _Area:
    """Our memory beside one file of the program, and the detours into it."""

    def __init__(self, process: Process, module: str) -> None:
        path = own_libraries(process)[module][0] if module else process.link("exe")
        self.build = _build(path, module, os.stat(path).st_mtime_ns)
        self.bias, self.start = bias_of(process, module), detours.spare_address(self.build)
        self.snippets: dict[int, list[detours.Snippet]] = collections.defaultdict(list)
        self.tables: dict[Stretch, int] = {}
        self._process = process
        self._originals: list[tuple[int, bytes]] = []

    def count_laps(self, loop: Stretch) -> None:
        """Only where both the way into the loop and its body have room for a detour."""
        unit = self.build.unit_at(loop.start - self.bias)
        if not unit:
            return
        body = self.build.index_of(unit, loop.start - self.bias)
        entry = self._entry(unit, body)
        if entry is None or not detours.covered(self.build, unit, body):
            return
        table = self.tables[loop] = self.start + _TABLES + len(self.tables) * _TABLE_SIZE
        code = self.build.instructions(unit)
        self.snippets[code[entry].address].append(detours.tally(table, resets=True))
        self.snippets[code[body].address].insert(0, detours.tally(table, resets=False))

    def insert(self, passes: int) -> None:
        memory, start = self._process.memory, self.bias + self.start
        map_room(self._process, start, _TABLES + len(self.tables) * _TABLE_SIZE)
        code, jumps = detours.assemble(self.build, self.snippets, self.start + _CODE)
        memory.write(start, struct.pack("<Q", passes))
        memory.write(start + _CODE, code)
        for address, jump in jumps:
            self._originals.append(
                (self.bias + address, memory.read(self.bias + address, len(jump)))
            )
            memory.write(self.bias + address, jump)

    def remove(self, laps: Laps) -> None:
        """The memory stays, since another thread or a call may have yet to come back from it."""
        memory = self._process.memory
        for address, original in self._originals:
            memory.write(address, original)
        memory.write(self.bias + self.start, struct.pack("<q", -1))
        for loop, table in self.tables.items():
            laps.tables[loop] = memory.read(self.bias + table, _TABLE_SIZE)

    def _entry(self, unit: Unit, body: int) -> int | None:
        """The last place before the loop from which nothing but the loop is reached."""
        code, labels = self.build.instructions(unit), self.build.labels(unit)
        for index in reversed(range(body)):
            if detours.covered(self.build, unit, index):
                return index
            if code[index].address in labels:
                break
        return None


def run_to(request: Request, origin: Origin, loops: Sequence[Stretch]) -> Laps:
    """From before the program's own code. Raises `Ended` if it does not get there."""
    laps = Laps()
    with contextlib.closing(Process(gdb.selected_inferior().pid)) as process:
        areas = {name: _Area(process, name) for name in {"", origin["module"]}}
        home = areas[origin["module"]]
        unit = home.build.unit_at(origin["address"])
        if not (
            unit and detours.covered(home.build, unit, home.build.index_of(unit, origin["address"]))
        ):
            raise Ended({})
        # Nothing runs there; it is only a place for gdb's breakpoint.
        goal = home.start + _TABLES - 1
        home.snippets[origin["address"]].append(detours.gate(home.start, goal))
        for area in areas.values():
            for loop in loops[:_MAX_LOOPS]:
                area.count_laps(loop)
            area.insert(origin["hit"] - 1)
        recorder.resume_unseen()
        with recorder.muted():
            event = _continue_to(request, home.bias + goal, list(areas.values()), laps)
            ptrace.set_pc(gdb.selected_thread().ptid[1], home.bias + origin["address"])
            listings.of("maint flush register-cache")
            listings.of("maint flush dcache")
        recorder.on_stop(event)
    return laps


def _continue_to(request: Request, address: int, areas: list[_Area], laps: Laps) -> Any:
    events: list[Any] = []
    goal = gdb.Breakpoint(f"*{address:#x}", internal=True)
    goal.silent = True
    gdb.events.stop.connect(note := events.append)
    try:
        # Signals that the program handles stop gdb too.
        while not goal.hit_count:
            gdb.execute("continue", to_string=True)
            check_alive(request)
    finally:
        gdb.events.stop.disconnect(note)
        goal.delete()
        for area in areas if gdb.selected_inferior().pid else ():
            with log.ignoring(OSError):
                area.remove(laps)
    return events[-1]


@functools.lru_cache(maxsize=2)
def _build(path: str, module: str, _changed: int) -> Build:
    return Build(path, module)
