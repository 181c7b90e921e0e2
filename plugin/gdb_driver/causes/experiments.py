"""Finds the fewest changes that a symptom comes and goes with: functions, then instructions."""

from __future__ import annotations

import contextlib
import time
from typing import Callable, Sequence, TypeVar

from ..protocol import ChangedUnit, ExplainResult
from . import renames
from .build import Build, Key
from .graft import Graft, Hunk, Pair
from .symptom import Judge, Sign
from .trial import Command, Outcome, Trial

Item = TypeVar("Item")
_MAX_LISTED = 50
_SLOWER_BY = 5
_NO_CURE = "no change of the left's cures the right, as when a struct has changed"


class _OutOfTime(Exception):
    pass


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


class Side:
    def __init__(self, command: Command, check: Callable[[], None], seconds: float) -> None:
        self.command = command
        self.build = Build(command.path)
        trial = Trial(command, self.build, check)
        self.outcome = trial.run(seconds, cover=True)
        self._ran = trial.ran

    @property
    def ran(self) -> set[Key]:
        functions = (each for each in self.build.units.values() if each.is_code)
        return {each.key for each in functions if self._ran is None or each.address in self._ran}


class Experiments:
    """`report` is told of each trial; it and `check` raise to end the search."""

    def __init__(
        self,
        judge: Judge,
        check: Callable[[], None],
        report: Callable[[str], None],
        seconds: float,
    ) -> None:
        self._judge = judge
        self._check = check
        self._report = report
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._runs = 2
        self._patience = 0.0

    def explain(self, left: Command, right: Command, hang_after: float) -> ExplainResult:
        good = Side(left, self._check, self._seconds / 2)
        if good.outcome.status is None:
            return ExplainResult(runs=1, obstacle="the left did not end in time")
        bad = Side(right, self._check, hang_after + _SLOWER_BY * good.outcome.seconds)
        longest = max(
            each.outcome.seconds for each in (good, bad) if each.outcome.status is not None
        )
        self._patience = 1 + _SLOWER_BY * longest
        sign = self._judge.first_sign(good.outcome, bad.outcome)
        if not sign:
            return ExplainResult(runs=2, same=True)
        if not all(self._judge.agree(sign, self._run(each), each.outcome) for each in (good, bad)):
            return ExplainResult(runs=self._runs, obstacle="a program differs from itself")
        result = ExplainResult(
            runs=0, symptom=self._judge.describe(sign, good.outcome, bad.outcome)
        )
        if not (good.build.is_movable and bad.build.is_movable):
            result["obstacle"] = "experiments need position-independent x86-64 executables"
        else:
            with contextlib.suppress(_OutOfTime):
                self._search(good, bad, sign, result)
        return {**result, "runs": self._runs}

    def _search(self, good: Side, bad: Side, sign: Sign, result: ExplainResult) -> None:
        """Only a cure is evidence: a graft that merely breaks the left would look like a cause."""
        renames.match(bad.build, good.build, sorted(bad.ran & good.ran))
        pair = Pair(bad.build, good.build)
        data = {key for key, unit in bad.build.units.items() if not unit.is_code}
        keys = sorted(bad.ran | good.ran | data, key=lambda key: (key in data, key))
        changed = [key for key in keys if pair.differs(key)]

        def cures(whole: list[Key], hunks: list[Hunk] | None = None) -> bool:
            outcome = self._run(bad, Graft(pair, whole, hunks or []))
            is_sound = outcome.status in (good.outcome.status, bad.outcome.status)
            return is_sound and self._judge.agree(sign, outcome, good.outcome)

        def describe(keys: list[Key], hunks: list[Hunk]) -> list[ChangedUnit]:
            return [_describe(good, bad, key, hunks) for key in keys[:_MAX_LISTED]]

        result["changed"] = describe(changed, [])
        if not changed:
            result["obstacle"] = "no code that ran differs in the executables"
            return
        # A graft may also cure by keeping the program from the fault, so we look for rivals.
        if cures(changed):
            needed = fewest(changed, cures)
            rest = [key for key in changed if key not in needed]
            rivals = fewest(rest, cures) if rest and cures(rest) else []
        else:
            singles = [key for key in changed if len(changed) > 1 and cures([key])]
            needed, rivals = singles[:1], singles[1:]
        if not needed:
            result["obstacle"] = _NO_CURE
            return
        if rivals:
            both = needed + rivals
            result["changed"] = describe([key for key in changed if key not in both], [])
            result["cause"] = describe(
                both, [h for k in both if k not in data for h in pair.hunks(k)]
            )
            return
        result["changed"] = describe([key for key in changed if key not in needed], [])
        # Some are needed only to fit the others, as after a struct has changed. Without such a
        # one the program breaks in some new way, and without the cause in just the old one.
        culprits = [
            key
            for key in needed
            if len(needed) == 1
            or self._judge.are_same(
                self._run(bad, Graft(pair, [each for each in needed if each != key], [])),
                bad.outcome,
            )
        ] or needed
        kept = [key for key in needed if key in data or key not in culprits]
        hunks = [hunk for key in culprits if key not in data for hunk in pair.hunks(key)]
        result["cause"] = describe(culprits, hunks)
        if len(hunks) > 1 and cures(kept, hunks):
            result["narrowed"] = describe(culprits, fewest(hunks, lambda part: cures(kept, part)))

    def _run(self, side: Side, graft: Graft | None = None) -> Outcome:
        if graft and time.monotonic() > self._deadline:
            raise _OutOfTime
        self._runs += 1
        self._report(f"Experiment {self._runs}: trying one build with parts of the other")
        return Trial(side.command, side.build, self._check).run(self._patience, graft)


def _describe(good: Side, bad: Side, key: Key, hunks: list[Hunk]) -> ChangedUnit:
    left, right = good.build.units[key], bad.build.units[key]

    def addresses(side: Side, span: range) -> list[int]:
        """Where one side has no code, that is the place at which the other's would be."""
        instructions = side.build.instructions(side.build.units[key])
        return [
            instructions[min(index, len(instructions) - 1)].address
            for index in span or [span.start]
        ]

    own = [hunk for hunk in hunks if hunk.key == key]
    return ChangedUnit(
        name=right.name,
        isCode=right.is_code,
        left=[at for hunk in own for at in addresses(good, hunk.donor)] or [left.address],
        right=[at for hunk in own for at in addresses(bad, hunk.host)] or [right.address],
    )
