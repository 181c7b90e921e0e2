"""Watches which way a run's conditional jumps go, and makes one go another."""

from __future__ import annotations

import functools
import itertools
from typing import Callable, Collection, NamedTuple

from ..formats import x86
from ..native.ptrace import EFLAGS, Registers
from .build import Key
from .lab import Side
from .loaded import Loaded
from .trial import Traps


class Site(NamedTuple):
    key: Key
    # Which instruction of the function it is.
    place: int

    def jump(self, side: Side) -> x86.Instruction:
        build = side.builds[self.key.module]
        return build.instructions(build.units[self.key])[self.place]


class Log:
    """Each pass of a jump costs a trap, so only its first `limit` are logged."""

    def __init__(self, side: Side, keys: Collection[Key], limit: int) -> None:
        self.taken: dict[Site, bytearray] = {}
        self.times: dict[Site, list[int]] = {}
        self.is_cut = False
        self._side, self._keys, self._limit = side, keys, limit
        self._clock = itertools.count()

    def set_up(self, process: Loaded) -> Traps:
        traps: Traps = {}
        biases = {module: process.bias(build) for module, build in self._side.builds.items()}
        for key in self._keys:
            build, bias = self._side.builds[key.module], biases[key.module]
            for place, each in enumerate(build.instructions(build.units[key])):
                if each.condition is not None:
                    note = functools.partial(self._note, Site(key, place), each, bias)
                    traps[bias + each.address] = note
        return traps

    def _note(
        self, site: Site, jump: x86.Instruction, bias: int, registers: Registers
    ) -> int | None:
        log = self.taken.setdefault(site, bytearray())
        if len(log) == self._limit:
            self.is_cut = True
            return None
        log.append(_is_taken(jump, registers))
        self.times.setdefault(site, []).append(next(self._clock))
        return bias + onward(jump, log[-1])


def steering(side: Side, site: Site, ways: bytes) -> Callable[[Loaded], Traps]:
    """The jump goes these ways at its first passes, and then its own."""

    def set_up(process: Loaded) -> Traps:
        jump, rest = site.jump(side), iter(ways)
        bias = process.bias(side.builds[site.key.module])

        def follow(_: Registers) -> int | None:
            way = next(rest, None)
            return None if way is None else bias + onward(jump, way)

        return {bias + jump.address: follow}

    return set_up


def onward(jump: x86.Instruction, is_taken: int) -> int:
    return (jump.target or 0) if is_taken else jump.end


def _is_taken(jump: x86.Instruction, registers: Registers) -> bool:
    return x86.holds(jump.condition or 0, registers[EFLAGS])
