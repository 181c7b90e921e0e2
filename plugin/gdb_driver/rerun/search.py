"""Finds the last times that something happened before a point.

The run is cut into spans by its checkpoints, and those are run again, the last one first. Each
happening costs a stop, so a span with very many is cut again shortly before its end, by counting
inside the program.
"""

from __future__ import annotations

import collections
from typing import Any, Callable, Iterator, NamedTuple

from ..native import ptrace
from ..native.marks import Condition
from ..native.ptrace import RIP, RSP, Registers
from ..native.sites import Site
from ..native.tracee import Thread
from . import differences
from .engine import Engine
from .points import CallId, Point
from .run import Run

# How many happenings a span should have. It grows with each span that was not enough.
_FIRST_SHARE, _MAX_SHARE = 60, 4000
_NEVER = 2**62

# A source sets up a run so that it reports each happening, with any details of it.
Report = Callable[[Thread, Any], None]
Source = Callable[[Run, Report], None]


class Happening(NamedTuple):
    registers: Registers
    details: Any
    is_arrival: bool
    # How to get to it again: it is this one of what `source` reports between two points.
    ordinal: int
    source: Source
    start: Point
    end: Point

    @property
    def pc(self) -> int:
        return self.registers[RIP]


class _Crowded(Exception):
    pass


def arrivals(
    sites: dict[int, list[Condition]], test: Callable[[Run, Thread], bool] | None = None
) -> Source:
    def source(run: Run, report: Report) -> None:
        def fire(thread: Thread) -> None:
            if not test or test(run, thread):
                report(thread, None)

        for address, conditions in sites.items():
            run.sites.add(Site(address, fire, list(conditions)))

    return source


class Search:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._points = engine.points

    def backwards(
        self,
        source: Source,
        before: Point,
        after: Point | None = None,
        within: CallId | None = None,
    ) -> Iterator[Happening]:
        """Newest first. The arrival at `before` itself is not among them.

        `within` says that only that call's own code can cause them.
        """
        self.prepare(before)
        first, end, share = after or self._points[0], before, _FIRST_SHARE
        is_divisible = is_newest = True
        while self._points.index(end) > self._points.index(first):
            between = self._points[self._points.index(first) + 1 : self._points.index(end)]
            start = next((p for p in reversed(between) if p.checkpoint or p.is_internal), first)
            span = self._points[self._points.index(start) + 1 : self._points.index(end) + 1]
            if all(within in each.waiting for each in span):
                end = start
                continue
            found: list[Happening] = []
            try:
                self._scan(source, start, end, found, 3 * share if is_divisible else None)
            except _Crowded:
                is_divisible = self._divide(start, end, found)
                continue
            if found and is_newest:
                is_newest = False
                found = found[:-1] if _is_arrival_at(found[-1], before) else found
            yield from reversed(found)
            end, is_divisible = start, True
            share = min(share + len(found), _MAX_SHARE)

    def prepare(self, point: Point) -> None:
        """One plain run checks that the program repeats, and leaves the checkpoints."""
        if not (point.checkpoint or point.is_internal):
            self.engine.keep(self.engine.seek(point))

    def reach(self, happening: Happening) -> Point:
        """Makes it a point."""
        _, _, _, ordinal, source, start, end = happening
        point, seen = self._run_until(source, start, end, ordinal)
        if len(seen) <= ordinal or seen[ordinal] != (happening.pc, happening.registers[RSP]):
            what = "two re-runs took different paths"
            raise differences.not_repeatable(self.engine.journey, what, [])
        if point.is_internal and seen.count(seen[ordinal]) == 1:
            point.is_near = True
        return point

    def first(self, source: Source, after: Point, before: Point) -> Point:
        return self._run_until(source, after, before, 0)[0]

    def _run_until(
        self, source: Source, start: Point, end: Point, ordinal: int
    ) -> tuple[Point, list[tuple[int, int]]]:
        seen: list[tuple[int, int]] = []

        def report(thread: Thread, _: Any) -> None:
            registers = ptrace.registers(thread.tid)
            seen.append((registers[RIP], registers[RSP]))
            if len(seen) == ordinal + 1:
                self.engine.halt(thread)

        run = self.engine.seek(start)
        source(run, report)
        point = self.engine.travel(end)
        run.sites.clear()
        run.watch(None)
        self.engine.keep(run)
        return point, seen

    def _scan(
        self, source: Source, start: Point, end: Point, found: list[Happening], limit: int | None
    ) -> None:
        def report(thread: Thread, details: Any) -> None:
            registers, is_arrival = ptrace.registers(thread.tid), details is None
            found.append(Happening(registers, details, is_arrival, len(found), source, start, end))
            if limit and len(found) > limit:
                raise _Crowded

        try:
            source(self.engine.seek(start), report)
            self.engine.travel(end)
        finally:
            self.engine.discard_run()

    def _divide(self, start: Point, end: Point, found: list[Happening]) -> bool:
        """Adds a point with about a third as many happenings after it. Returns whether it could."""
        places = collections.Counter((each.pc, each.is_arrival) for each in found)
        (pc, is_arrival), times = places.most_common(1)[0]
        hot = pc if is_arrival else self.engine.code.roomy_place_before(pc)
        run = self.engine.seek(start)
        known = set(self._points)
        counter = run.sites.add(Site(hot, lambda _: None, countdown=_NEVER))
        self.engine.travel(end, keep=True)
        run.sites.remove(counter)
        self.engine.discard_run()
        if set(self._points) - known:
            return True
        passes = _NEVER - (counter.countdown or 0)
        if passes < 4:
            return False
        run = self.engine.seek(start)
        run.sites.add(
            Site(hot, self.engine.halt, countdown=max(passes - times // 3 - 1, passes // 2))
        )
        point = self.engine.travel(end)
        run.sites.clear()
        self.engine.keep(run)
        return point not in known


def _is_arrival_at(happening: Happening, point: Point) -> bool:
    place = happening.pc, happening.registers[RSP]
    return happening.is_arrival and place == (point.mark.pc, point.mark.sp)
