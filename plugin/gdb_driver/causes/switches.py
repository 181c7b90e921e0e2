"""Ranks the edits between two builds whose parts do not fit each other, as after a struct changed.

Each branch in edited code is turned the other way, within its own build. One that gives that build
the other's behaviour may be the cause; the more the run then resembles the other's, the likelier.
"""

from __future__ import annotations

import collections
import contextlib
import time
from typing import Collection, Counter, Hashable, Iterator, Mapping, NamedTuple

from ..protocol import ChangedUnit
from .build import Key
from .jumps import Log, Site, steering
from .lab import Lab, OutOfTime, Side
from .loaded import Loaded
from .pair import Pair
from .trial import Traps

_LOGGED = 40
# A jump with more passes than this is not turned at each of them alone.
_FEW = 6
_ALWAYS = 500
_MAX_WEIGHED = 40
_SECONDS = 40


class _Switch(NamedTuple):
    is_right: bool
    site: Site
    ways: bytes


class Switches:
    def __init__(self, lab: Lab, pairs: Mapping[str, Pair]) -> None:
        self._lab, self._pairs = lab, pairs
        self._sides = lab.good, lab.bad
        self._keys = [
            [each.key for each in side.functions() if each.key.module in pairs]
            for side in self._sides
        ]

    def rank(self, among: Collection[Key] | None) -> list[ChangedUnit]:
        """`among` are the only functions of both builds to look in."""
        logs = [self._logged(is_right) for is_right in (False, True)]
        profiles = [self._profile(bool(is_right), log) for is_right, log in enumerate(logs)]
        tries = [
            (len(ways), _Switch(bool(is_right), site, turned))
            for is_right, log in enumerate(logs)
            for site, ways in log.taken.items()
            if self._is_edited(bool(is_right), site, among)
            for turned in _turns(bytes(ways))
        ]
        found: dict[tuple[bool, Site], tuple[bool, _Switch]] = {}
        weighed: list[tuple[bool, float, _Switch]] = []
        now = time.monotonic()
        deadline = now + min(_SECONDS, (self._lab.deadline - now) / 2)
        with contextlib.suppress(OutOfTime):
            for _, each in sorted(tries):
                if time.monotonic() < deadline and found.get(each[:2], (True,))[0]:
                    found.update(self._try(each))
            for is_loose, each in sorted(found.values())[:_MAX_WEIGHED]:
                profile = self._profile(each.is_right, self._logged(each.is_right, each))
                weighed.append((is_loose, _distance(profile, profiles[not each.is_right]), each))
        units = (self._describe(each) for _, _, each in sorted(weighed))
        return [each for each in units if each]

    def _try(self, switch: _Switch) -> dict[tuple[bool, Site], tuple[bool, _Switch]]:
        """If it converts the symptom: whether anything else still tells the two apart."""
        lab, side = self._lab, self._sides[switch.is_right]
        outcome = lab.run(side, steering(side, switch.site, switch.ways))
        if not (lab.is_cured(outcome) if switch.is_right else lab.is_unchanged(outcome)):
            return {}
        other = self._sides[not switch.is_right].outcome
        return {switch[:2]: (lab.judge.tells_apart(outcome, other), switch)}

    def _logged(self, is_right: bool, switch: _Switch | None = None) -> Log:
        side = self._sides[is_right]
        log = Log(side, self._keys[is_right], _LOGGED)

        def set_up(process: Loaded) -> Traps:
            steered = steering(side, switch.site, switch.ways)(process) if switch else {}
            return {**log.set_up(process), **steered}

        self._lab.run(side, set_up, _SECONDS / 4)
        return log

    def _profile(self, is_right: bool, log: Log) -> Counter[Hashable]:
        """How often each jump that both builds have went each way, by its place in the right."""
        counts: Counter[Hashable] = collections.Counter()
        for (key, place), ways in log.taken.items():
            twins = self._pairs[key.module].outline_twins(key)[is_right]
            if place in twins:
                counts.update((key, place if is_right else twins[place], way) for way in ways)
        return counts

    def _is_edited(self, is_right: bool, site: Site, among: Collection[Key] | None) -> bool:
        """Whether the other build lacks some of the code from the previous jump to this one."""
        key, pair = site.key, self._pairs[site.key.module]
        twins = pair.outline_twins(key)[is_right]
        if twins and among is not None and key not in among:
            return False
        build = pair.host if is_right else pair.donor
        code, first = build.instructions(build.units[key]), site.place
        while first and code[first - 1].condition is None and code[first - 1].falls_through:
            first -= 1
        places = [twins.get(each) for each in range(first, site.place + 1)]
        return None in places or (places[-1] or 0) - (places[0] or 0) >= len(places)

    def _describe(self, switch: _Switch) -> ChangedUnit | None:
        side, other = self._sides[switch.is_right], self._sides[not switch.is_right]
        twin = self._twin(switch.is_right, switch.site, {switch.site.key})
        if not twin:
            return None
        ours, theirs = [switch.site.jump(side).address], [twin.jump(other).address]
        left, right = (theirs, ours) if switch.is_right else (ours, theirs)
        return ChangedUnit(module=switch.site.key.module, isCode=True, left=left, right=right)

    def _twin(self, is_right: bool, site: Site, seen: set[Key]) -> Site | None:
        """Its place in the other build; for a function that only one has, that of a call of it."""
        side, other = self._sides[is_right], self._sides[not is_right]
        key = site.key
        if twins := self._pairs[key.module].outline_twins(key)[is_right]:
            build = other.builds[key.module]
            before = max((twins[each] for each in twins if each < site.place), default=-1)
            return Site(key, min(before + 1, len(build.instructions(build.units[key])) - 1))
        for call in _calls(side, key):
            if call.key not in seen:
                seen.add(call.key)
                if found := self._twin(is_right, call, seen):
                    return found
        return None


def _calls(side: Side, key: Key) -> Iterator[Site]:
    build = side.builds[key.module]
    for caller in side.functions():
        for place, each in enumerate(
            build.instructions(caller) if caller.key.module == key.module else ()
        ):
            if each.is_call and build.resolved(each.target or 0) == build.units[key].address:
                yield Site(caller.key, place)


def _turns(ways: bytes) -> Iterator[bytes]:
    """Always the way that it did not always go; or the other way at one pass."""
    yield from (bytes([not way]) * _ALWAYS for way in set(ways) if len(ways) > 1)
    rarer = ways.count(1) * 2 < len(ways)
    passes = [at for at, way in enumerate(ways) if len(ways) <= _FEW or way == rarer]
    yield from (ways[:at] + bytes([not ways[at]]) for at in passes[:_FEW])


def _distance(one: Counter[Hashable], other: Counter[Hashable]) -> float:
    return sum(abs(one[each] - other[each]) / (one[each] + other[each]) for each in {*one, *other})
