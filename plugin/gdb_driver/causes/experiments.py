"""Finds the fewest changes that a symptom comes and goes with: functions, then instructions."""

from __future__ import annotations

import contextlib
import time
from typing import Callable, NamedTuple, Sequence, TypeVar

from ..protocol import ChangedUnit, ExplainResult
from . import renames
from .build import Build, Key
from .graft import Graft, Hunk, Pair
from .symptom import Judge, Sign
from .trial import Command, Outcome, Trial

Item = TypeVar("Item")
_MAX_LISTED = 50
_SLOWER_BY = 5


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


class _Way(NamedTuple):
    pair: Pair
    host: Side
    wanted: Outcome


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
        renames.match(bad.build, good.build, sorted(bad.ran & good.ran))
        cure, infection = Pair(bad.build, good.build), Pair(good.build, bad.build)
        data = {key for key, unit in bad.build.units.items() if not unit.is_code}
        keys = sorted(bad.ran | good.ran | data, key=lambda key: (key in data, key))
        changed = [key for key in keys if cure.differs(key)]
        result["changed"] = [_describe(good, bad, key, []) for key in changed[:_MAX_LISTED]]
        if not changed:
            result["obstacle"] = "no code that ran differs in the executables"
            return
        # The symptom should go with the left's code in the right, or come with the reverse.
        ways = [_Way(cure, bad, good.outcome), _Way(infection, good, bad.outcome)]
        groups = [changed] + [[key] for key in changed if len(changed) > 1]
        tried = ((group, way) for group in groups for way in ways)
        found = next((each for each in tried if self._works(sign, each[1], each[0], [])), None)
        if not found:
            result["obstacle"] = "no change can be tried alone, as when a struct has changed"
            return
        group, way = found
        needed = fewest(group, lambda part: self._works(sign, way, part, []))
        others = [key for key in changed if key not in needed]
        result["changed"] = [_describe(good, bad, key, []) for key in others[:_MAX_LISTED]]
        variables = [key for key in needed if key in data]
        hunks = [hunk for key in needed if key not in data for hunk in way.pair.hunks(key)]

        def note(hunks: list[Hunk]) -> None:
            if way.pair is infection:
                hunks = [Hunk(each.key, each.donor, each.host) for each in hunks]
            result["cause"] = [_describe(good, bad, key, hunks) for key in needed]

        note(hunks)
        if len(hunks) > 1 and self._works(sign, way, variables, hunks):
            note(fewest(hunks, lambda part: self._works(sign, way, variables, part)))

    def _works(self, sign: Sign, way: _Way, whole: list[Key], hunks: list[Hunk]) -> bool:
        outcome = self._run(way.host, Graft(way.pair, whole, hunks))
        return self._judge.agree(sign, outcome, way.wanted)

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
