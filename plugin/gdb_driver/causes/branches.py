"""For one build and two inputs: the branch that treats them differently on the way to the symptom.

Each conditional jump is logged on both sides. Where two logs differ, the right is run again and
made to go the left's way there.
"""

from __future__ import annotations

import time
from typing import NamedTuple

from ..protocol import ChangedUnit, ExplainResult
from . import detours
from .jumps import Log, Site, onward, steering
from .lab import Lab
from .trial import SECONDS_A_TRAP

# How many passes of each jump are logged: more, if the first tell nothing.
_LOGGED = (200, 20_000, 1_000_000)
_MAX_TRIED = 60
# The opcodes of `test`.
_TESTS = (0x84, 0x85)


class _Parting(NamedTuple):
    """The first pass of a jump at which the sides went different ways."""

    when: int
    site: Site
    hit: int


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
            logs = [Log(side, self._keys, limit) for side in (lab.good, lab.bad)]
            for side, log in zip((lab.good, lab.bad), logs):
                lab.run(side, log.set_up, (lab.deadline - time.monotonic()) / 4)
            if self._choose(result, *logs) or not any(log.is_cut for log in logs):
                return

    def _choose(self, result: ExplainResult, left: Log, right: Log) -> bool:
        """Returns whether one of them matters.

        The test of a loop that merely runs longer for a longer input comes after all others.
        """
        partings = sorted(self._partings(left, right), key=lambda p: (self._ends_loop(p.site), p))
        harmless, mattering, cure = [], [], None
        for parting in partings[:_MAX_TRIED]:
            ways = left.taken[parting.site]
            steer = steering(self._lab.bad, parting.site, bytes(ways))
            outcome = self._lab.run(self._lab.bad, steer, len(ways) * SECONDS_A_TRAP)
            if self._lab.is_cured(outcome):
                cure = parting
                break
            is_same = self._lab.judge.first_sign(outcome, self._lab.bad.outcome) is None
            (harmless if is_same else mattering).append(parting)
        if cure and (source := self._source(cure, partings, right)) != cure:
            cure, mattering = None, [source, cure]
            harmless = [each for each in harmless if each != source]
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

    def _partings(self, left: Log, right: Log) -> list[_Parting]:
        found = []
        for site, ours in right.taken.items():
            ways = enumerate(zip(ours, left.taken.get(site, b"")))
            index = next((index for index, (one, other) in ways if one != other), None)
            if index is not None:
                found.append(_Parting(right.times[site][index], site, index + 1))
        return found

    def _source(self, parting: _Parting, partings: list[_Parting], right: Log) -> _Parting:
        """A test of whether a call failed only passes on what was decided within that call."""
        key, place = parting.site
        build = self._lab.bad.builds[key.module]
        before = build.instructions(build.units[key])[max(place - 3, 0) : place]
        if not (any(each.is_call for each in before) and before[-1].opcode[0] in _TESTS):
            return parting
        own = (when for site, times in right.times.items() if site.key == key for when in times)
        since = max((when for when in own if when < parting.when), default=None)
        within = [
            each for each in partings if since is not None and since < each.when < parting.when
        ]
        return self._source(max(within), partings, right) if within else parting

    def _ends_loop(self, site: Site) -> bool:
        """Compilers put a loop's test at either end."""
        build = self._lab.bad.builds[site.key.module]
        jumps = build.jumps(build.units[site.key])
        to = jumps.get(site.place, site.place + 1)
        return to <= site.place or jumps.get(to - 1, to) <= site.place

    def _add_origins(self, result: ExplainResult, parting: _Parting) -> None:
        lab, (key, index) = self._lab, parting.site
        build = lab.bad.builds[key.module]
        line = lab.host.line_start(build, parting.site.jump(lab.bad).address)
        place = detours.place_before(build, build.units[key], index, line)
        if place is not None:
            result["origins"] = {
                "left": lab.good.origin(key, place, parting.hit),
                "right": lab.bad.origin(key, place, parting.hit),
            }

    def _describe(self, site: Site, left_takes: int | None = None) -> ChangedUnit:
        """The jump; or, given the left's way, where each side goes on."""
        left, right = (site.jump(side) for side in (self._lab.good, self._lab.bad))
        is_jump = left_takes is None
        return ChangedUnit(
            module=site.key.module,
            isCode=True,
            left=[left.address if is_jump else onward(left, left_takes)],
            right=[right.address if is_jump else onward(right, not left_takes)],
        )
