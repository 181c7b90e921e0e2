"""Runs two sides to their end, and looks for what their symptom comes and goes with."""

from __future__ import annotations

import contextlib
import time

from ..protocol import ExplainResult
from .branches import Branches
from .changes import Changes
from .lab import Host, Lab, OutOfTime, Side
from .symptom import Judge
from .trial import Command

_SLOWER_BY = 5


def explain(
    host: Host, judge: Judge, commands: tuple[Command, Command], hang_after: float, seconds: float
) -> ExplainResult:
    deadline = time.monotonic() + seconds
    host.progress(f"Running the left to its end, for up to {seconds / 2:.0f} s")
    good = Side(commands[0], host.check, seconds / 2)
    if good.outcome.status is None:
        return ExplainResult(runs=1, obstacle="the left did not end in time")
    host.progress("Running the right to its end")
    bad = Side(commands[1], host.check, hang_after + _SLOWER_BY * good.outcome.seconds)
    lab = Lab(host, judge, good, bad, deadline)
    if not lab.sign:
        return ExplainResult(runs=lab.runs, same=True)
    if not (lab.repeats(good) and lab.repeats(bad)):
        return ExplainResult(runs=lab.runs, obstacle="a program differs from itself")
    result = ExplainResult(runs=0, symptom=judge.describe(lab.sign, good.outcome, bad.outcome))
    result["functions"] = len(bad.functions())
    with contextlib.suppress(OutOfTime):
        changes = Changes(lab)
        if changes.changed:
            changes.search(result)
        else:
            Branches(lab).search(result)
    return {**result, "runs": lab.runs}
