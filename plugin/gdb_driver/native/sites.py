"""Tells when the threads of a tracee arrive at chosen addresses.

Each site starts as a breakpoint. One that often stops a thread for nothing becomes a trampoline,
which tests its conditions or counts without stopping.
"""

from __future__ import annotations

import signal
import struct
from typing import Callable

from . import ptrace, watch
from .marks import Condition, xmm
from .patch import Patch
from .ptrace import RIP, Memory, Registers
from .tracee import Thread, Tracee
from .trampoline import BREAKPOINT, Decoder, Probe, Trampoline, Unsafe, covered

_MISSES_BEFORE_PATCHING = 40
_MIN_LANDINGS_TO_UNPATCH = 300


class Site:
    """With a `countdown` it fires once, at that arrival; otherwise whenever its conditions hold."""

    def __init__(
        self,
        address: int,
        fire: Callable[[Thread], None],
        conditions: list[Condition] | None = None,
        countdown: int | None = None,
    ) -> None:
        self.address = address
        self.fire = fire
        self.conditions = conditions or []
        # Up to date only while the site has no trampoline.
        self.countdown = countdown


class Sites:
    def __init__(self, tracee: Tracee, decoder: Decoder) -> None:
        self._tracee = tracee
        self._memory = tracee.memory
        self._decoder = decoder
        self._sites: dict[int, list[Site]] = {}
        # The bytes under our breakpoints.
        self._breakpoints: dict[int, bytes] = {}
        self._patches: list[Patch] = []
        # Taken out, but still mapped.
        self._spent: list[Patch] = []
        self._misses: dict[int, int] = {}
        self._landings: dict[Patch, int] = {}
        # Addresses that the program often jumps to, which a patch had better not cover.
        self._labels: set[int] = set()
        self._executable: list[tuple[int, int]] | None = None
        self._unsafe: set[int] = set()
        # The breakpoint that each thread is getting past.
        self._lifted: dict[Thread, int] = {}

    def add(self, site: Site) -> Site:
        self._unpatch_at(site.address)
        self._sites.setdefault(site.address, []).append(site)
        self._insert(site.address)
        return site

    def remove(self, site: Site) -> None:
        others = self._sites.get(site.address, [])
        if site not in others:
            return
        self._unpatch_at(site.address)
        others.remove(site)
        if not others:
            self._settle_threads()
            del self._sites[site.address]
            self._withdraw(site.address)

    def require(self, site: Site, condition: Condition) -> None:
        self._unpatch_at(site.address)
        site.conditions.append(condition)

    def clear(self) -> None:
        for site in [site for sites in self._sites.values() for site in sites]:
            self.remove(site)

    def unmap_spent(self, tid: int) -> None:
        while self._spent:
            self._spent.pop().unmap(tid)

    def unpatch_all(self) -> None:
        for patch in list(self._patches):
            self._unpatch(patch)

    def clean(self, copy: Memory) -> None:
        """Takes our changes out of a forked copy."""
        for address, original in self._breakpoints.items():
            copy.write(address, original)
        for patch in self._patches:
            copy.write(patch.start, patch.original)

    def on_mapping_change(self, start: int, end: int) -> None:
        """Code has come or gone there, and with it whatever we had put in it."""
        self._executable = None
        for patch in [each for each in self._patches if start <= each.start < end]:
            self._patches.remove(patch)
            self._spent.append(patch)
        for address in [each for each in self._sites if start <= each < end]:
            self._breakpoints.pop(address, None)
            self._insert(address)

    def resume(self, thread: Thread) -> bool:
        """Returns whether the other threads must wait, since a breakpoint is out for one step."""
        at = thread.arrived
        patch = self._patch_at(at) if at else None
        if at and patch and not thread.signal:
            ptrace.set_pc(thread.tid, patch.trampoline.place_of(at).copy)
        if at not in self._breakpoints or thread.signal:
            self._tracee.resume(thread)
            return False
        self._lifted[thread] = at
        self._withdraw(at)
        instruction = self._decoder.at(at)
        # A step would hide a system call, and do only one turn of a repeated instruction.
        is_long = instruction and (instruction.repeats or instruction.code == ptrace.SYSCALL)
        if instruction and instruction.repeats:
            after = self.add(Site(instruction.end, lambda _: self.remove(after)))
        self._tracee.resume(thread, single_step=not is_long)
        return not is_long

    def on_stop(self, thread: Thread) -> bool:
        """For every event. Returns whether the thread was getting past a breakpoint."""
        address = self._lifted.pop(thread, None)
        if address in self._sites:
            self._insert(address)
        return address is not None

    def on_signal(self, thread: Thread, stepped: bool) -> None:
        """Takes the signal if it is ours, and in any case leaves the thread in the program's code.

        `stepped` says that it is a trap after an instruction, rather than at a breakpoint.
        """
        registers = ptrace.registers(thread.tid)
        pc = registers[RIP]
        is_trap = thread.signal == signal.SIGTRAP and not stepped
        patch = next((each for each in self._patches if each.trampoline.holds(pc)), None)
        if patch:
            self._on_signal_within(patch, thread, pc, is_trap)
        elif is_trap and pc - 1 in self._breakpoints:
            thread.signal, registers[RIP] = 0, pc - 1
            ptrace.set_pc(thread.tid, pc - 1)
            self._arrive(thread, registers, counted=False)
        elif is_trap or thread.signal == signal.SIGILL:
            self._land(thread, pc - is_trap)

    def _on_signal_within(self, patch: Patch, thread: Thread, pc: int, is_trap: bool) -> None:
        if thread.signal == signal.SIGSEGV:
            for place in patch.trampoline.places:
                if place.probe < pc < place.give_up:
                    thread.signal = 0
                    ptrace.set_pc(thread.tid, place.give_up)
                    return
        if is_trap:
            thread.signal = 0
            patch.trampoline.leave(thread.tid)
            self._arrive(thread, ptrace.registers(thread.tid), counted=True)
        else:
            self._leave(patch, thread, will_return=bool(thread.signal))

    def _leave(self, patch: Patch, thread: Thread, will_return: bool = False) -> None:
        place, trapped = patch.trampoline.leave(thread.tid)
        if place and (trapped or will_return):
            # It will arrive once more.
            if self._counting(place.original):
                self._set_counter(patch, self._counter(patch) + 1)
        elif place:
            thread.arrived = place.original

    def _land(self, thread: Thread, address: int) -> None:
        patch = self._patch_at(address)
        destination = patch and patch.trampoline.landings().get(address)
        if not (patch and destination):
            return
        thread.signal = 0
        ptrace.set_pc(thread.tid, destination)
        landings = self._landings[patch] = self._landings.get(patch, 0) + 1
        arrivals = self._memory.word(patch.trampoline.arrivals)
        if landings > max(_MIN_LANDINGS_TO_UNPATCH, arrivals // 50):
            self._labels.add(address)
            self._unpatch(patch)

    def _arrive(self, thread: Thread, registers: Registers, counted: bool) -> None:
        address = thread.arrived = registers[RIP]
        self._settle_threads()
        patch, due = self._patch_at(address), []
        for site in self._sites.get(address, []):
            if site.countdown is None:
                is_due = all(self._holds(each, thread, registers) for each in site.conditions)
            else:
                site.countdown = self._counter(patch) if patch and counted else site.countdown - 1
                is_due = site.countdown <= 0
            if is_due:
                due.append(site)
        for site in due:
            if site not in self._sites.get(address, []):
                continue
            if site.countdown is not None:
                self.remove(site)
            site.fire(thread)
        if not (due or patch):
            self._misses[address] = self._misses.get(address, 0) + 1
            if self._misses[address] >= _MISSES_BEFORE_PATCHING and address not in self._unsafe:
                self._patch(address, thread)

    def _holds(self, condition: Condition, thread: Thread, registers: Registers) -> bool:
        kind, where, value = condition
        if kind == "register":
            return registers[where] == value
        if kind == "xmm":
            return xmm(ptrace.floats(thread.tid), where) == value
        return self._memory.word(where, 4) == value

    def _settle_threads(self) -> None:
        """Stops them all, and takes back their arrivals that have yet to be handled."""
        self._tracee.freeze()
        for thread in self._tracee.threads.values():
            number = (thread.pending or 0) >> 8
            if number not in (signal.SIGTRAP, signal.SIGILL) or thread in self._lifted:
                continue
            if number == signal.SIGTRAP and watch.was_hit(thread.tid):
                continue
            address = ptrace.registers(thread.tid)[RIP] - (number == signal.SIGTRAP)
            within = next((each for each in self._patches if each.trampoline.holds(address)), None)
            if within:
                thread.pending = None
                self._leave(within, thread)
            elif address in self._breakpoints or self._patch_at(address):
                thread.pending = None
                ptrace.set_pc(thread.tid, address)

    def _patch(self, address: int, thread: Thread) -> None:
        self.unmap_spent(thread.tid)
        inner: list[int] = []
        try:
            instructions = covered(address, self._decoder, self._labels)
            if any(self._patch_at(each.address) for each in instructions):
                for each in instructions:
                    self._unpatch_at(each.address)
            inner = [each.address for each in instructions if each.address in self._sites]
            for each in inner:
                self._withdraw(each)
            shared = len(self._tracee.threads) > 1
            patch = Patch(
                self._tracee,
                thread.tid,
                instructions,
                lambda at: {each: self._probe(each, at) for each in inner},
                shared,
            )
        except Unsafe:
            self._unsafe.add(address)
            for each in inner:
                self._insert(each)
            return
        self._patches.append(patch)
        for site in filter(None, map(self._counting, inner)):
            self._set_counter(patch, site.countdown or 0)

    def _probe(self, address: int, at: int) -> Probe:
        return Probe(
            [site.conditions for site in self._sites[address] if site.countdown is None],
            Trampoline.spare_word(at) if self._counting(address) else None,
        )

    def _unpatch_at(self, address: int) -> None:
        if patch := self._patch_at(address):
            self._unpatch(patch)

    def _unpatch(self, patch: Patch) -> None:
        self._settle_threads()
        for thread in self._tracee.threads.values():
            self._leave(patch, thread)
        patch.restore_code()
        self._patches.remove(patch)
        self._spent.append(patch)
        for place in patch.trampoline.places:
            if site := self._counting(place.original):
                site.countdown = self._counter(patch)
            if place.original in self._sites:
                self._insert(place.original)

    def _patch_at(self, address: int) -> Patch | None:
        patches = (each for each in self._patches if each.start <= address < each.trampoline.end)
        return next(patches, None)

    def _counting(self, address: int) -> Site | None:
        """Only one site counts at a time."""
        sites = self._sites.get(address, [])
        return next((site for site in sites if site.countdown is not None), None)

    def _counter(self, patch: Patch) -> int:
        return ptrace.signed(self._memory.word(Trampoline.spare_word(patch.trampoline.address)))

    def _set_counter(self, patch: Patch, value: int) -> None:
        address = Trampoline.spare_word(patch.trampoline.address)
        self._memory.write(address, struct.pack("q", value))

    def _insert(self, address: int) -> None:
        """Does nothing until the code is there, as that of a library is not at first."""
        if address in self._breakpoints or self._patch_at(address):
            return
        if self._executable is None:
            mappings = self._tracee.mappings()
            self._executable = [each[:2] for each in mappings if each.permissions[2:] == "xp"]
        if any(start <= address < end for start, end in self._executable):
            self._breakpoints[address] = self._memory.read(address, 1)
            self._memory.write(address, bytes([BREAKPOINT]))

    def _withdraw(self, address: int) -> None:
        if original := self._breakpoints.pop(address, None):
            self._memory.write(address, original)
