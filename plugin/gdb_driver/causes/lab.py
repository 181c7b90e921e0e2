"""What every experiment starts from: the two sides, their symptom, and a way to run them again."""

from __future__ import annotations

import functools
import os
import re
import time
from typing import Callable, Protocol

from ..native.ptrace import RIP, Registers
from ..protocol import Origin
from .build import Build, Key, Unit
from .loaded import Loaded, own_libraries
from .symptom import Judge, Sign
from .trial import SECONDS_A_TRAP, Command, Outcome, Setup, Traps, Trial

_SLOWER_BY = 5
# How compilers name a variable within a function.
_LOCAL = re.compile(r"\.|^_ZZ")


class OutOfTime(Exception):
    pass


class Host(Protocol):
    """The debugger that the experiments run in. `check` and `progress` raise to end them."""

    def check(self) -> None: ...

    def progress(self, message: str) -> None: ...

    def is_own(self, build: Build, address: int) -> bool: ...

    def line_start(self, build: Build, address: int) -> int: ...


class Side:
    """Its first run shows which files it has, and which of their functions it uses."""

    def __init__(self, command: Command, check: Callable[[], None], seconds: float) -> None:
        self.command = command
        self.builds: dict[str, Build] = {}
        self._ran: dict[str, set[int]] = {}
        trial = Trial(command, check)
        self.outcome = trial.run(seconds, self._cover)
        # A child has no traps, so what it ran is not known.
        self.has_forked = trial.has_forked

    def ran(self, module: str) -> set[int]:
        units = self.builds[module].units.values()
        return (
            {each.address for each in units if each.is_code}
            if self.has_forked
            else self._ran[module]
        )

    def functions(self) -> list[Unit]:
        """Those that ran."""
        used = ((build, self.ran(module)) for module, build in self.builds.items())
        return [each for build, ran in used for each in build.units.values() if each.address in ran]

    def users(self, variable: Unit) -> list[int]:
        """For a function's static variable, the instructions that refer to it."""
        build = self.builds[variable.key.module]
        if not _LOCAL.search(variable.name):
            return []
        ran = (each for each in self.functions() if each.key.module == build.module)
        return [
            each.address
            for function in ran
            for each in build.instructions(function)
            if variable.address <= (each.target or 0) < variable.end
        ]

    def origin(self, key: Key, index: int, hit: int) -> Origin:
        build = self.builds[key.module]
        code = build.instructions(build.units[key])
        return Origin(module=key.module, address=code[min(index, len(code) - 1)].address, hit=hit)

    def _cover(self, process: Loaded) -> Traps:
        libraries = {name: path for name, (path, _) in own_libraries(process.tracee).items()}
        traps: Traps = {}
        for module, path in {"": self.command.path, **libraries}.items():
            build = self.builds[module] = Build(path, module)
            bias, self._ran[module] = process.bias(build), set()
            note = functools.partial(self._note, module, bias)
            traps.update(
                (bias + each.address, note) for each in build.units.values() if each.is_code
            )
        return traps

    def _note(self, module: str, bias: int, registers: Registers) -> None:
        self._ran[module].add(registers[RIP] - bias)


class Lab:
    def __init__(self, host: Host, judge: Judge, good: Side, bad: Side, deadline: float) -> None:
        self.host, self.judge, self.good, self.bad = host, judge, good, bad
        self.sign: Sign | None = judge.first_sign(good.outcome, bad.outcome)
        self.runs = 2
        self.deadline = deadline
        ended = (each.outcome for each in (good, bad) if each.outcome.status is not None)
        longest = max(each.seconds for each in ended)
        self.patience = 1 + _SLOWER_BY * longest
        self._work = 0.15 + _SLOWER_BY * longest * len(os.sched_getaffinity(0))

    def repeats(self, side: Side) -> bool:
        return self._agree(self.run(side), side.outcome)

    def run(self, side: Side, setup: Setup | None = None, extra_seconds: float = 0) -> Outcome:
        if setup and time.monotonic() > self.deadline:
            raise OutOfTime
        self.runs += 1
        self.host.progress(f"Experiment {self.runs}: trying one side with parts of the other")
        trial = Trial(side.command, self.host.check)
        return trial.run(self.patience + extra_seconds, setup, self._work + extra_seconds)

    def reached(self, side: Side, places: set[tuple[Key, int]]) -> set[tuple[Key, int]]:
        """Which of these instructions of its functions a side runs."""
        found: set[tuple[Key, int]] = set()

        def set_up(process: Loaded) -> Traps:
            biases = {module: process.bias(build) for module, build in side.builds.items()}
            return {
                biases[place[0].module] + side.origin(*place, 1)["address"]: (
                    lambda _, place=place: found.add(place)
                )
                for place in places
            }

        if side.has_forked:
            return places
        self.run(side, set_up, len(places) * SECONDS_A_TRAP)
        return found

    def is_cured(self, outcome: Outcome) -> bool:
        is_sound = outcome.status in (self.good.outcome.status, self.bad.outcome.status)
        return is_sound and self._agree(outcome, self.good.outcome)

    def is_unchanged(self, outcome: Outcome) -> bool:
        """Whether it has just the symptom that the right has."""
        return self._agree(outcome, self.bad.outcome)

    def _agree(self, one: Outcome, other: Outcome) -> bool:
        assert self.sign
        return self.judge.agree(self.sign, one, other)
