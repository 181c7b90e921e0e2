"""Passes a location many times at nearly full speed, by counting inside gdb's own program."""

from __future__ import annotations

import contextlib
import functools
import re
import struct
from typing import Iterator

import gdb

from ..base import log
from ..base.errors import DriverError
from ..gdbapi import debuggee, listings, settings
from ..inspection import scope
from ..native import ptrace
from ..native.patch import Patch
from ..native.process import Process
from ..native.ptrace import RIP
from ..native.trampoline import BREAKPOINT, Place, Probe, Trampoline, Unsafe, covered
from ..prompt.console import console
from ..tracking.stops import stops
from .code import Code
from .recorder import recorder

# A child would inherit the jumps, and after an exec there would be nothing to take out.
_LEAVING = ("_Fork", "fork", "execve", "dlclose")
_MAX_IGNORED = 2**31 - 1
_MAX_LANDINGS = 200
_MAX_LOCATIONS = 64
_FRAMES_SEARCHED = 1000


def run_to_hit(goal: gdb.Breakpoint, hit: int, command: str) -> None:
    """Ends at a real hit of `goal`, a temporary breakpoint, unless something else comes first."""
    left, may_patch = hit, True
    labels: set[int] = set()
    while may_patch and left > 1:
        # Only at a hit is the code sure to be loaded.
        if not _run_to_next_hit(goal, command):
            return
        command, outcome = "continue", _pass_by(goal, left - 1, labels)
        if not outcome:
            return
        left, may_patch = outcome
    if left > _MAX_IGNORED:
        message = f"Here gdb must do the counting, and it can pass {_MAX_IGNORED} hits at most."
        raise DriverError("limit", message, "Choose another line, or a lower number.")
    goal.ignore_count = left - 1
    console.execute("continue")


def _run_to_next_hit(goal: gdb.Breakpoint, command: str) -> bool:
    unseen = gdb.Breakpoint(goal.location or "", internal=True)
    unseen.silent = True
    try:
        with _disabled(goal):
            console.execute(command)
        return bool(unseen.hit_count) and debuggee.is_paused() and not stops.has_reason()
    finally:
        unseen.delete()


def _pass_by(goal: gdb.Breakpoint, times: int, labels: set[int]) -> tuple[int, bool] | None:
    """From a stop at `goal`, runs on until just before its `times`th hit from here.

    Returns how many hits are left and whether a counter may take them up again, or None if
    something else has stopped the program.
    """
    if not _is_possible():
        return times, False
    addresses = sorted({each.address for each in goal.locations})
    with contextlib.closing(Process(gdb.selected_inferior().pid)) as process:
        counter = _Counter(process, labels)
        recorder.resume_unseen()
        with recorder.muted(), _disabled(goal):
            try:
                counter.insert(addresses, goal, times)
                is_ours = counter.run()
            except Unsafe as error:
                log.swallowed(error)
                is_ours = True
            finally:
                left = counter.remove()
    if is_ours:
        # Another thread could get to the goal, and so bring the jump back, before the fork is over.
        is_alone = len(gdb.selected_inferior().threads()) == 1
        is_leaving = gdb.newest_frame().pc() in counter.guards
        return left or times, counter.has_new_label or (is_alone and is_leaving)
    if debuggee.is_paused():
        recorder.on_stop(counter.last_event)
    elif recorder.journey:
        recorder.journey.end()
    return None


def _is_possible() -> bool:
    journey = recorder.journey
    is_followed = journey and not (journey.has_ended or journey.lost)
    # Only then do we hear of a jump into the middle of ours.
    return bool(is_followed) and bool(
        re.search(r"^SIGILL\s+Yes", listings.of("info signals SIGILL"), re.MULTILINE)
    )


@contextlib.contextmanager
def _disabled(goal: gdb.Breakpoint) -> Iterator[None]:
    goal.enabled = False
    try:
        with settings.temporary({"breakpoint always-inserted": False, "pagination": False}):
            yield
    finally:
        goal.enabled = True


class _Counter:
    def __init__(self, process: Process, labels: set[int]) -> None:
        self.last_event: object = None
        self._process = process
        self._patches: list[Patch] = []
        self._breakpoints: list[gdb.Breakpoint] = []
        self.guards: set[int] = set()
        self._count_at = 0
        self._places: list[Place] = []
        # Where the program has often jumped into the middle of a jump of ours.
        self._labels = labels
        self._landing: int | None = None
        self.has_new_label = False

    def insert(self, addresses: list[int], goal: gdb.Breakpoint, times: int) -> None:
        code, tid = Code(), gdb.selected_thread().ptid[1]
        taken = [
            place.address
            for each in gdb.breakpoints()
            if each is not goal and each.enabled and not each.expression
            for place in (each.locations if each.type != gdb.BP_CATCHPOINT else ())
        ]
        if len(addresses) > _MAX_LOCATIONS:
            raise Unsafe
        for address in addresses:
            instructions = covered(address, code, self._labels)
            others = taken + [each for each in addresses if each != address]
            if any(instructions[0].address <= each < instructions[-1].end for each in others):
                raise Unsafe
            probes = functools.partial(self._probes, address)
            self._patches.append(Patch(self._process, tid, instructions, probes, shared=True))
        self._process.memory.write(self._count_at, struct.pack("q", times))
        for patch, address in zip(self._patches, addresses):
            place = patch.trampoline.place_of(address)
            self._places.append(place)
            self._stop_at(place.trap)
            for landing in patch.trampoline.landings():
                if self._process.memory.word(landing, 1) == BREAKPOINT:
                    self._stop_at(landing)
            # This arrival has been counted already.
            if ptrace.registers(tid)[RIP] == address:
                ptrace.set_pc(tid, place.copy)
        for name in _LEAVING:
            with contextlib.suppress(gdb.error):
                address = int(gdb.parse_and_eval(f"&{name}"))
                self.guards.add(address)
                self._stop_at(address)
        _flush()

    def run(self) -> bool:
        """Returns whether the stop is one of ours."""
        gdb.events.stop.connect(self._on_stop)
        stops.is_patched = True
        try:
            for _ in range(_MAX_LANDINGS):
                listings.of("continue")
                if not debuggee.is_paused() or not self._send_on():
                    break
            else:
                self._labels.add(self._landing or 0)
                self.has_new_label = True
                return True
        finally:
            stops.is_patched = False
            gdb.events.stop.disconnect(self._on_stop)
        traps = {place.trap for place in self._places}
        is_ours = debuggee.is_paused() and gdb.newest_frame().pc() in traps | self.guards
        return is_ours and not isinstance(self.last_event, gdb.SignalEvent)

    def remove(self) -> int | None:
        """Returns how many hits are left, if counting has begun."""
        for each in self._breakpoints:
            each.delete()
        if not (self._patches and debuggee.is_paused()):
            return None
        left = ptrace.signed(self._process.memory.word(self._count_at))
        for thread in gdb.selected_inferior().threads():
            for patch in self._patches:
                place, _ = patch.trampoline.leave(thread.ptid[1])
                # It has been counted, and gdb is about to see it arrive.
                left += place in self._places
        for patch in self._patches:
            patch.restore_code()
        _flush()
        if self._is_on_a_stack():
            self._process.memory.write(self._count_at, struct.pack("q", -1))
        else:
            for patch in self._patches:
                patch.unmap(gdb.selected_thread().ptid[1])
        return max(left, 1) if self._breakpoints else None

    def _probes(self, address: int, at: int) -> dict[int, Probe]:
        self._count_at = self._count_at or Trampoline.spare_word(at)
        return {address: Probe([], self._count_at)}

    def _stop_at(self, address: int) -> None:
        self._breakpoints.append(gdb.Breakpoint(f"*{address:#x}", internal=True))
        self._breakpoints[-1].silent = True

    def _on_stop(self, event: object) -> None:
        self.last_event = event

    def _send_on(self) -> bool:
        """Whether the program has jumped into the middle of one of our jumps."""
        name = getattr(self.last_event, "stop_signal", None)
        tid = gdb.selected_thread().ptid[1]
        address = ptrace.registers(tid)[RIP]
        for patch in self._patches:
            if name in (None, "SIGILL") and address in patch.trampoline.landings():
                ptrace.set_pc(tid, patch.trampoline.landings()[address])
                self._landing = address
                gdb.execute("queue-signal 0")
                _flush()
                return True
        return False

    def _is_on_a_stack(self) -> bool:
        """A signal handler may have yet to return into a trampoline."""
        with scope.preserved():
            for thread in gdb.selected_inferior().threads():
                thread.switch()
                frame = gdb.newest_frame()
                while frame and frame.level() < _FRAMES_SEARCHED:
                    if any(patch.trampoline.holds(frame.pc()) for patch in self._patches):
                        return True
                    frame = scope.older(frame)
        return False


def _flush() -> None:
    listings.of("maint flush register-cache")
    listings.of("maint flush dcache")
