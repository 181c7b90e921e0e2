"""Recognises the moment at which a re-run gets to a point."""

from __future__ import annotations

import itertools
from typing import Iterator

from ..native import ptrace
from ..native.marks import Condition, Difference
from ..native.ptrace import RCX, RDI, RIP, RSP
from ..native.sites import Site
from ..native.surroundings import Astray
from ..native.tracee import Thread
from .points import Point
from .run import Run

_DIFFERENCES_KEPT = 48
_MISSES_PER_CONDITION = 6
# What never changes may be why the run does not repeat, and would hide the closest miss.
_MISSES_BEFORE_ANY_CONDITION = 50
_MAX_CONDITIONS = 40


class Goal:
    """It compares states at each arrival in the right frame. In a loop that would be slow, so the
    site is told to wait until something that keeps changing has its wanted value."""

    def __init__(self, run: Run, point: Point, is_first: bool) -> None:
        self.reached_by: Thread | None = None
        # How the arrival that was most like the mark differed from it.
        self.closest: list[Difference] | None = None
        self._run = run
        self._point = point
        self._is_first = is_first
        self._misses = 0
        self._fewest_near = _DIFFERENCES_KEPT + 1
        self._seen: dict[Condition, set[int]] = {}
        self._site = Site(
            point.mark.pc, self._on_arrival, [Condition("register", RSP, point.mark.sp)]
        )
        if point.signal:
            run.on_signal = self._on_signal
        else:
            run.sites.add(self._site)

    def close(self) -> None:
        self._run.on_signal = None
        self._run.sites.remove(self._site)

    def try_in_place(self) -> None:
        """Two points may be the same moment, as when a pause comes before the program has moved."""
        thread = self._run.thread
        if not self._point.signal and self._is_at_mark(thread) and not self._differences(thread):
            self.reached_by = thread
        self.closest, self._fewest_near = None, _DIFFERENCES_KEPT + 1

    def _is_at_mark(self, thread: Thread) -> bool:
        registers, mark = ptrace.before_call(ptrace.registers(thread.tid)), self._point.mark
        return (registers[RIP], registers[RSP]) == (mark.pc, mark.sp)

    def _on_signal(self, thread: Thread) -> None:
        if thread.signal == self._point.signal and self._is_at_mark(thread):
            self._run.tracee.freeze()
            self._compare(thread)

    def _on_arrival(self, thread: Thread) -> None:
        if self._run_part_of_repeat(thread):
            return
        differences = self._compare(thread)
        if not differences:
            return
        if self._is_first:
            raise Astray("got there in another state")
        self._misses += 1
        for wanted, found in differences:
            self._seen.setdefault(wanted, set()).add(found)
        if self._misses < _MISSES_PER_CONDITION or len(self._site.conditions) > _MAX_CONDITIONS:
            return
        # What takes the most values rules out the most arrivals.
        best = max(self._seen, key=lambda wanted: len(self._seen[wanted]))
        if len(self._seen[best]) > 1 or self._misses > _MISSES_BEFORE_ANY_CONDITION:
            self._misses, self._seen = 0, {}
            self._run.sites.require(self._site, best)

    def _compare(self, thread: Thread) -> list[Difference]:
        differences = self._differences(thread)
        if not differences:
            self.reached_by = thread
        return differences

    def _differences(self, thread: Thread) -> list[Difference]:
        tracee, point = self._run.tracee, self._point
        # How threads take turns shows in spare registers, and in where the heap puts things.
        is_exact = tracee.threads_made == 1 or not (point.is_near or point.signal)
        near = self._real(point.mark.thread_differences(tracee, thread.tid, is_exact), is_exact)
        # The rest of memory takes long, and matters only for a match or for the closest miss.
        if near and len(near) >= self._fewest_near:
            return near
        self._fewest_near = len(near)
        found = near + self._real(point.mark.memory_differences(tracee, is_exact), is_exact)
        if found and (self.closest is None or len(found) <= len(self.closest)):
            self.closest = found
        return found

    def _real(self, differences: Iterator[Difference], is_exact: bool) -> list[Difference]:
        real = itertools.filterfalse(self._run.surroundings.progress.noise.excuses, differences)
        if not is_exact:
            real = itertools.filterfalse(self._is_moved_pointer, real)
        return list(itertools.islice(real, _DIFFERENCES_KEPT))

    def _is_moved_pointer(self, difference: Difference) -> bool:
        (kind, where, wanted), found = difference
        memory = self._run.tracee.memory
        upper = memory.word(where + 4, 4) << 32 if kind == "memory" and not where % 8 else 0
        lowest = self._run.tracee.heap_start
        return all(
            each >= lowest and memory.read(each, 1) for each in (upper | wanted, upper | found)
        )

    def _run_part_of_repeat(self, thread: Thread) -> bool:
        """A watchpoint or a pause can stop `rep movs` midway. We get there by shortening it."""
        mark = self._point.mark
        instruction = self._run.decoder.at(mark.pc)
        if not (instruction and instruction.repeats):
            return False
        registers = ptrace.registers(thread.tid)
        turns, distance = registers[RCX] - mark.registers[RCX], mark.registers[RDI] - registers[RDI]
        if turns <= 0 or distance not in (turns, 2 * turns, 4 * turns, 8 * turns):
            return False

        def on_end(_: Thread) -> None:
            midway = ptrace.registers(thread.tid)
            midway[RCX], midway[RIP], thread.arrived = mark.registers[RCX], mark.pc, mark.pc
            ptrace.set_registers(thread.tid, midway)
            self._compare(thread)

        registers[RCX] = turns
        ptrace.set_registers(thread.tid, registers)
        self._run.once_at(instruction.end, thread, on_end)
        return True
