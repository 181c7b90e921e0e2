"""For one build and two inputs: the branch that treats them differently on the way to the symptom.

Each conditional jump is logged on both sides. Where two logs differ, the right is run again and
made to go the left's way there.
"""

from __future__ import annotations

import functools
import itertools
import time
from typing import NamedTuple

from ..formats import x86
from ..native.ptrace import EFLAGS, Registers
from ..protocol import ChangedUnit, ExplainResult
from . import detours
from .build import Key
from .lab import Lab, Side
from .loaded import Loaded
from .trial import Traps

# Each pass of a jump costs a trap, so only its first ones are logged: more, if those tell nothing.
_LOGGED = (200, 20_000, 1_000_000)
_MAX_TRIED = 60
_SECONDS_A_TRAP = 0.0002


class _Site(NamedTuple):
    key: Key
    place: int


class _Parting(NamedTuple):
    """The first pass of a jump at which the sides went different ways."""

    when: int
    site: _Site
    hit: int


class _Log:
    def __init__(self, side: Side, keys: set[Key], limit: int) -> None:
        self.taken: dict[_Site, bytearray] = {}
        self.times: dict[_Site, list[int]] = {}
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
                    note = functools.partial(self._note, _Site(key, place), each, bias)
                    traps[bias + each.address] = note
        return traps

    def _note(
        self, site: _Site, jump: x86.Instruction, bias: int, registers: Registers
    ) -> int | None:
        log = self.taken.setdefault(site, bytearray())
        if len(log) == self._limit:
            self.is_cut = True
            return None
        log.append(x86.holds(jump.condition or 0, registers[EFLAGS]))
        self.times.setdefault(site, []).append(next(self._clock))
        return bias + _onward(jump, log[-1])


def _onward(jump: x86.Instruction, is_taken: int) -> int:
    return (jump.target or 0) if is_taken else jump.end


class Branches:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        shared = {each.key for each in lab.good.functions()}
        self._keys = {
            each.key
            for each in lab.bad.functions()
            if each.key in shared and lab.host.is_own(lab.bad.builds[each.key.module], each.address)
        }

    def search(self, result: ExplainResult) -> None:
        lab = self._lab
        result["obstacle"] = "the two run the same code, and no branch decides the symptom"
        for limit in _LOGGED:
            logs = [_Log(side, self._keys, limit) for side in (lab.good, lab.bad)]
            for side, log in zip((lab.good, lab.bad), logs):
                lab.run(side, log.set_up, (lab.deadline - time.monotonic()) / 4)
            if self._choose(result, *logs) or not any(log.is_cut for log in logs):
                return

    def _choose(self, result: ExplainResult, left: _Log, right: _Log) -> bool:
        """Returns whether one of them matters.

        The test of a loop that merely runs longer for a longer input comes after all others.
        """
        partings = sorted(self._partings(left, right), key=lambda p: (self._ends_loop(p.site), p))
        harmless, mattering, cure = [], [], None
        for parting in partings[:_MAX_TRIED]:
            ways = left.taken[parting.site]
            steer = functools.partial(self._steer, parting.site, ways)
            outcome = self._lab.run(self._lab.bad, steer, len(ways) * _SECONDS_A_TRAP)
            if self._lab.is_cured(outcome):
                cure = parting
                break
            is_same = self._lab.judge.first_sign(outcome, self._lab.bad.outcome) is None
            (harmless if is_same else mattering).append(parting)
        if not (best := cure or next(iter(mattering), None)):
            return False
        result["changed"] = [self._describe(each.site) for each in harmless]
        result["cause"] = [self._describe(each.site) for each in ([cure] if cure else mattering)]
        result["branch"] = {
            "cures": bool(cure),
            "then": self._describe(best.site, left.taken[best.site][best.hit - 1]),
        }
        self._add_origins(result, best)
        return True

    def _partings(self, left: _Log, right: _Log) -> list[_Parting]:
        found = []
        for site, ours in right.taken.items():
            ways = enumerate(zip(ours, left.taken.get(site, b"")))
            index = next((index for index, (one, other) in ways if one != other), None)
            if index is not None:
                found.append(_Parting(right.times[site][index], site, index + 1))
        return found

    def _steer(self, site: _Site, ways: bytearray, process: Loaded) -> Traps:
        jump, rest = self._jump(self._lab.bad, site), iter(ways)
        bias = process.bias(self._lab.bad.builds[site.key.module])

        def follow(_: Registers) -> int | None:
            way = next(rest, None)
            return None if way is None else bias + _onward(jump, way)

        return {bias + jump.address: follow}

    def _ends_loop(self, site: _Site) -> bool:
        """Compilers put a loop's test at either end."""
        build = self._lab.bad.builds[site.key.module]
        jumps = build.jumps(build.units[site.key])
        to = jumps.get(site.place, site.place + 1)
        return to <= site.place or jumps.get(to - 1, to) <= site.place

    def _add_origins(self, result: ExplainResult, parting: _Parting) -> None:
        lab, (key, index) = self._lab, parting.site
        build = lab.bad.builds[key.module]
        line = lab.host.line_start(build, self._jump(lab.bad, parting.site).address)
        place = detours.place_before(build, build.units[key], index, line)
        if place is not None:
            result["origins"] = {
                "left": lab.good.origin(key, place, parting.hit),
                "right": lab.bad.origin(key, place, parting.hit),
            }

    def _describe(self, site: _Site, left_takes: int | None = None) -> ChangedUnit:
        """The jump; or, given the left's way, where each side goes on."""
        left, right = (self._jump(side, site) for side in (self._lab.good, self._lab.bad))
        is_jump = left_takes is None
        return ChangedUnit(
            module=site.key.module,
            isCode=True,
            left=[left.address if is_jump else _onward(left, left_takes)],
            right=[right.address if is_jump else _onward(right, not left_takes)],
        )

    @staticmethod
    def _jump(side: Side, site: _Site) -> x86.Instruction:
        build = side.builds[site.key.module]
        return build.instructions(build.units[site.key])[site.place]
