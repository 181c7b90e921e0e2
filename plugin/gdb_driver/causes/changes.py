"""For two builds: the fewest changes that the symptom comes and goes with, and when they act.

Only a cure is evidence: a graft that merely breaks the left would look like a cause.
"""

from __future__ import annotations

import functools
from typing import Callable, Sequence, TypeVar

from ..protocol import ChangedUnit, ExplainResult
from . import detours, renames
from .build import Key
from .graft import Donor, Gate, Graft, lead_in
from .lab import Lab, Side
from .loaded import Loaded
from .pair import Hunk, Pair
from .switches import Switches
from .trial import Outcome

Item = TypeVar("Item")
_MAX_LISTED = 200
_MAX_HELPERS = 5
_GROWTH = 16
_SPINNING = 1 << 16
_MAX_PASSES = 1 << 40
_NO_CURE = "no change of the left's cures the right, as when a struct has changed"


class _NeverTooLate(Exception):
    """The graft ends a loop that would go on for ever, whenever it comes."""


def fewest(items: Sequence[Item], suffices: Callable[[list[Item]], bool]) -> list[Item]:
    """A part of `items`, which suffice together, from which none can be left out."""

    def reduce(kept: list[Item], rest: list[Item]) -> list[Item]:
        if len(rest) == 1:
            return rest
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        for half in (first, second):
            if suffices(kept + half):
                return reduce(kept, half)
        needed = reduce(kept + second, first)
        return needed + reduce(kept + needed, second)

    return reduce([], list(items))


class Changes:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        good, bad = lab.good, lab.bad
        self._pairs = {
            module: Pair(build, good.builds[module], functools.partial(lab.host.line_start, build))
            for module, build in bad.builds.items()
            if module in good.builds and build.image != good.builds[module].image
        }
        for module, pair in self._pairs.items():
            if not pair.is_aligned:
                renames.match(pair.host, pair.donor, bad.ran(module), good.ran(module))
        self._donor = functools.lru_cache(maxsize=None)(lambda module: Donor(self._pairs[module]))
        units = (each for pair in self._pairs.values() for each in pair.host.units.values())
        self._data = {each.key for each in units if not each.is_code}
        ran = {each.key for side in (good, bad) for each in side.functions()}
        self.changed = [
            key
            for key in [*sorted(ran), *sorted(self._data)]
            if key.module in self._pairs and self._pairs[key.module].differs(key)
        ]

    def search(self, result: ExplainResult) -> None:
        """Fills in `result` as it learns more, since the time may run out."""
        changed = self.changed
        result["changed"] = self._describe(changed)
        # A graft may also cure by keeping the program from the fault, so we look for rivals.
        if self._cures(changed):
            needed = fewest(changed, self._cures)
            rest = [key for key in changed if key not in needed]
            rivals = fewest(rest, self._cures) if rest and self._cures(rest) else []
        else:
            singles = [key for key in changed if len(changed) > 1 and self._cures([key])]
            needed, rivals = singles[:1], singles[1:]
        if not needed:
            result["obstacle"] = _NO_CURE
            result["ranked"] = Switches(self._lab, self._pairs).rank(None)
            return
        result["changed"] = self._describe([key for key in changed if key not in needed + rivals])
        self._add_remaining(result, needed)
        culprits = needed + rivals if rivals else self._culprits(needed)
        hunks = self._live_hunks([key for key in culprits if key not in self._data])
        result["cause"] = self._describe(culprits, hunks)
        result["companions"] = self._describe([key for key in needed if key not in culprits])
        kept = [key for key in needed if key in self._data or key not in culprits]
        if hunks and not rivals and self._cures(kept, hunks):
            hunks = fewest(hunks, lambda part: self._cures(kept, part))
            result["narrowed"] = self._describe(culprits, hunks)
        self._add_referents(result, hunks)
        if not rivals:
            result["misfits"] = self._describe(self._misfits(needed, culprits))
        if len(culprits) > 1:
            result["ranked"] = Switches(self._lab, self._pairs).rank(needed + rivals)
        if hunks and not rivals and not result.get("ranked"):
            self._find_moment(result, needed, kept, hunks)

    def _add_remaining(self, result: ExplainResult, needed: list[Key]) -> None:
        """The first symptom may be a reworded message, with the one that matters after it."""
        judge, good, cured = self._lab.judge, self._lab.good.outcome, self._run(needed)
        if judge.tells_apart(good, cured) and (sign := judge.first_sign(good, cured)):
            result["remaining"] = judge.describe(sign, good, cured)

    def _add_referents(self, result: ExplainResult, hunks: list[Hunk]) -> None:
        """What cannot be grafted alone comes and goes with the code that refers to it."""
        resized: dict[Key, None] = {}
        helpers: dict[Key, ChangedUnit] = {}
        for hunk in hunks:
            pair, ran = self._pairs[hunk.key.module], self._lab.bad.ran(hunk.key.module)
            for unit in pair.referents(hunk):
                twin = pair.donor.units.get(unit.key)
                if twin and not unit.is_code and twin.size != unit.size:
                    resized[unit.key] = None
                elif not twin and unit.address in ran:
                    left = self._describe([hunk.key], pair.hunks(hunk.key))
                    right = [each.address for each in pair.host.instructions(unit)]
                    helpers[unit.key] = {**left[0], "right": right}
        result["resized"] = self._describe(list(resized))
        result["helpers"] = list(helpers.values())[:_MAX_HELPERS]

    def _culprits(self, needed: list[Key]) -> list[Key]:
        """Some are needed only to fit the others, as after a struct has changed.

        Without such a one the program breaks in some new way, and without the cause in the old one.
        """
        lab = self._lab
        if len(needed) == 1:
            return needed
        return [
            key
            for key in needed
            if lab.judge.are_same(self._run([k for k in needed if k != key]), lab.bad.outcome)
        ] or needed

    def _misfits(self, needed: list[Key], culprits: list[Key]) -> list[Key]:
        """Changed callers and callees that cannot be swapped alone, as when a signature changed.

        A graft next to those may pass or get garbage, and so cure by accident.
        """
        lab, rest = self._lab, [key for key in self.changed if key not in culprits]
        if not rest or lab.is_unchanged(self._run(rest)):
            return []
        near = [
            key
            for key in rest
            if any(self._calls(key, each) or self._calls(each, key) for each in culprits)
        ]
        fitting = [key for key in rest if key in needed or key in near]
        return [] if not near or lab.is_unchanged(self._run(fitting)) else near

    def _calls(self, caller: Key, callee: Key) -> bool:
        build = self._pairs[caller.module].host
        if caller in self._data or caller.module != callee.module:
            return False
        code, address = build.instructions(build.units[caller]), build.units[callee].address
        return any(each.is_call and build.resolved(each.target or 0) == address for each in code)

    def _find_moment(
        self, result: ExplainResult, needed: list[Key], kept: list[Key], hunks: list[Hunk]
    ) -> None:
        """The first pass at which the right's code does harm: a graft after it comes too late."""
        key = hunks[0].key
        pair = self._pairs[key.module]
        host, unit = pair.host, pair.host.units[key]
        first = lead_in(hunks[0])
        line = pair.line_start(host.instructions(unit)[first].address)
        tries = [(detours.place_before(host, unit, first, line), kept, hunks), (0, needed, [])]
        for place, whole, parts in tries:
            if place is None or not detours.covered(host, unit, place):
                continue
            cures = functools.partial(self._cures_after, whole, parts, Gate(key, place, 0))
            if cures(0):
                hit = _least_failing(cures)
                twin = pair.counterpart(key, place) if place else 0
                result["origins"] = {
                    "left": self._lab.good.origin(key, twin, hit),
                    "right": self._lab.bad.origin(key, place, hit),
                }
                return

    def _cures_after(self, whole: list[Key], hunks: list[Hunk], gate: Gate, passes: int) -> bool:
        lab, outcome = self._lab, self._run(whole, hunks, gate._replace(passes=passes))
        is_cured = lab.is_cured(outcome)
        spun = passes >= _SPINNING and outcome.seconds > 2 * lab.good.outcome.seconds
        if is_cured and spun and lab.bad.outcome.status is None:
            raise _NeverTooLate
        return is_cured

    def _cures(self, whole: list[Key], hunks: Sequence[Hunk] = ()) -> bool:
        return self._lab.is_cured(self._run(whole, hunks))

    def _run(
        self, whole: list[Key], hunks: Sequence[Hunk] = (), gate: Gate | None = None
    ) -> Outcome:
        def insert(process: Loaded) -> None:
            for module in {key.module for key in [*whole, *(hunk.key for hunk in hunks)]}:
                keys = [key for key in whole if key.module == module]
                parts = [hunk for hunk in hunks if hunk.key.module == module]
                Graft(self._donor(module), keys, parts, gate).insert(process)

        return self._lab.run(self._lab.bad, insert)

    def _live_hunks(self, keys: list[Key]) -> list[Hunk]:
        """Those that either side runs. A function with none keeps them all."""
        lab, hunks = self._lab, [h for key in keys for h in self._pairs[key.module].hunks(key)]
        left = lab.reached(lab.good, {(h.key, index) for h in hunks for index in h.donor})
        right = lab.reached(lab.bad, {(h.key, index) for h in hunks for index in h.host})
        live = {
            h
            for h in hunks
            if any((h.key, i) in left for i in h.donor) or any((h.key, i) in right for i in h.host)
        }
        owners = {each.key for each in live}
        return [each for each in hunks if each in live or each.key not in owners]

    def _describe(self, keys: list[Key], hunks: Sequence[Hunk] = ()) -> list[ChangedUnit]:
        def addresses(side: Side, key: Key, spans: list[range]) -> list[int]:
            """Where one side has no code, that is the place at which the other's would be."""
            indexes = (index for span in spans for index in span or [span.start])
            found = [side.origin(key, index, 1)["address"] for index in indexes]
            unit = side.builds[key.module].units[key]
            return found or [unit.address, *([] if unit.is_code else side.users(unit)[:1])]

        return [
            ChangedUnit(
                module=key.module,
                isCode=key not in self._data,
                left=addresses(self._lab.good, key, [h.donor for h in hunks if h.key == key]),
                right=addresses(self._lab.bad, key, [h.host for h in hunks if h.key == key]),
            )
            for key in keys[:_MAX_LISTED]
        ]


def _least_failing(holds: Callable[[int], bool]) -> int:
    """For a test that holds for 0."""
    low, high = 0, 1
    try:
        while high < _MAX_PASSES and holds(high):
            low, high = high, high * _GROWTH
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if holds(middle) else (low, middle)
    except _NeverTooLate:
        return 1
    return high
