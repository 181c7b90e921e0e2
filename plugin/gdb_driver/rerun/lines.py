"""Finds the line before, as `next`, `step` and `finish` would have come from it."""

from __future__ import annotations

from typing import NamedTuple

from ..native import ptrace
from ..native.ptrace import RIP, RSP
from ..native.trampoline import Instruction
from . import source
from .calls import LANDING_PAD, Call
from .code import NativeFrame
from .points import Point
from .search import Happening, Search, arrivals

_FRAMES = 200
# More rows of one line than this in a row make it a loop, which is better leapt.
_MAX_ROWS_OF_LINE = 30
_MAX_ROWS_DECODED = 500
_ALL_DEPTHS = 1000


class Arrival(NamedTuple):
    point: Point
    # How many inlined functions deep the user is taken to be there.
    depth: int


class Lines:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._code = search.engine.code

    def stack(self, point: Point) -> list[NativeFrame]:
        run = self._search.engine.seek(point)
        registers = ptrace.before_call(ptrace.registers(run.thread.tid))
        return self._code.unwind(registers, run.tracee.memory, _FRAMES)

    def previous(self, here: Arrival, into: bool) -> Arrival | None:
        """From the middle of a line that is its start, and from a function's first its caller's."""
        self._search.prepare(here.point)
        # Stepping into an inlined function takes no instruction.
        if here.depth > source.depth_before(here.point.mark.pc):
            return Arrival(here.point, here.depth - 1)
        for level, frame in enumerate(self.stack(here.point)):
            scopes = source.scopes(frame.doing)
            if frame.address and scopes[0].is_own:
                depth = _ALL_DEPTHS if into else len(scopes) - 1 if level else here.depth
                call = Call(self._code, frame.doing, frame.address)
                if found := self._previous_in(call, here.point, depth, into and not level):
                    return Arrival(found, min(depth, len(_line(found.mark.pc, depth)) - 1))
        return None

    def call_of(self, here: Point, level: int) -> Point | None:
        """Where the real frame at `level` was about to be called."""
        self._search.prepare(here)
        caller = next(iter(self.stack(here)[level + 1 :]), None)
        instruction = caller and caller.is_after and self._code.before(caller.pc)
        if not (caller and caller.address and instruction):
            return None
        conditions = self._code.in_frame(instruction.address, caller.address) or []
        calls = arrivals({instruction.address: conditions})
        within = (source.entry_of(self._code, caller.doing) or 0, caller.address)
        found = next(self._search.backwards(calls, here, within=within), None)
        return found and self._search.reach(found)

    def _previous_in(self, call: Call, before: Point, depth: int, into: bool) -> Point | None:
        start = self._start_of_line(call, before, depth)
        made = start and into and self._last_own_call(call, start, before)
        if not (start and made):
            return start
        happening, instruction, callee = made
        # On its way out of a function gdb stops where a row starts, or else at the next line.
        line = _line(start.mark.pc, depth)
        sites = {row: each for row, each in call.sites.items() if _line(row, depth) == line}
        if source.starts_row(instruction.end) or _line(instruction.end, depth) != line:
            called = self._search.reach(happening) if happening else start
            rows = {row: each for row, each in sites.items() if source.is_statement(row)}
            stop = self._search.first(arrivals(rows), called, before)
            if stop.mark.registers != before.mark.registers:
                return stop
        return self._previous_in(callee, before, depth, into) or start

    def _start_of_line(self, call: Call, before: Point, depth: int) -> Point | None:
        if (before.mark.pc, before.mark.sp + 8) == (call.entry, call.address):
            return None
        line, rows = None, 0
        earliest: Happening | None = None
        for row in self._search.backwards(arrivals(call.sites), before, within=call.id):
            is_entry = row.pc == call.entry
            if is_entry and call.has_prologue:
                break
            if source.is_statement(row.pc) and (found := _line(row.pc, depth)):
                if line and found != line:
                    break
                line, earliest, rows = found, row, rows + 1
            if is_entry:
                break
            if earliest and rows > _MAX_ROWS_OF_LINE:
                return self._start_of_loop(call, earliest, depth)
        return earliest and self._search.reach(earliest)

    def _start_of_loop(self, call: Call, within: Happening, depth: int) -> Point:
        line, point = _line(within.pc, depth), self._search.reach(within)
        own = {row: each for row, each in call.sites.items() if _line(row, depth) == line}
        own.pop(call.entry, None)
        others = {row: each for row, each in call.sites.items() if row not in own}
        earlier = self._search.backwards(arrivals(others), point, within=call.id)
        found = next((r for r in earlier if r.pc == call.entry or source.is_statement(r.pc)), None)
        return (
            self._search.first(arrivals(own), self._search.reach(found), point) if found else point
        )

    def _last_own_call(
        self, call: Call, start: Point, before: Point
    ) -> tuple[Happening | None, Instruction, Call] | None:
        """Of those that the line has made since `start`."""
        line = _line(start.mark.pc, 0)
        # Optimised code may give part of a line another's number.
        is_small = len(call.rows) < _MAX_ROWS_DECODED
        rows = [row for row in call.rows.items() if is_small or _line(row[0], 0) == line]
        calls = {
            each.address: each
            for row in rows
            for each in self._code.between(*row)
            if each.is_call and (self._callee(each) is None or _is_own(self._callee(each) or 0))
        }
        while calls and start is not before:
            sites = {at: self._code.in_frame(at, call.address) or [] for at in calls}
            found = next(self._search.backwards(arrivals(sites), before, start, call.id), None)
            if not found and start.mark.pc not in calls:
                break
            instruction = calls.pop(found.pc if found else start.mark.pc)
            callee = self._callee(instruction) or self._enter(
                self._search.reach(found) if found else start
            )
            if _is_own(callee):
                sp = found.registers[RSP] if found else start.mark.sp
                return found, instruction, Call(self._code, callee, sp)
        return None

    def _callee(self, call: Instruction) -> int | None:
        """A call into a library goes through a stub, and a table that by now has its address."""
        stub = self._code.between(call.target, call.target + 5) if call.target else []
        jump = next((each for each in stub if each.code != LANDING_PAD), None)
        if jump and jump.opcode[:2] == b"\xff\x25" and jump.refers_to:
            return self._search.engine.journey.process.memory.word(jump.refers_to)
        return call.target

    def _enter(self, call: Point) -> int:
        tid = self._search.engine.seek(call).thread.tid
        ptrace.step(tid)
        callee = ptrace.registers(tid)[RIP]
        self._search.engine.discard_run()
        return callee


def _line(pc: int, depth: int) -> tuple[source.Scope, ...]:
    """Inlined code that is deeper, or is not the user's, counts as the line that calls it."""
    scopes = source.scopes(pc)[: depth + 1]
    while scopes and not scopes[-1].is_own:
        scopes.pop()
    return tuple(scopes)


def _is_own(pc: int) -> bool:
    return source.scopes(pc)[0].is_own
