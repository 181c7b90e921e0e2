"""Decides each move of a run.

The choice depends only on where the program has been, and on which moves the client has asked to
refine. So two runs that agree make the same moves, and a run can be brought back to any move by
making its moves again.

A move starts as coarse as it can: to the next checkpoint, out of a loop, or over a line. Each
refinement makes it finer: out of a loop, many laps, one lap, a line, into a call.
"""

from __future__ import annotations

import collections
import math

from ..protocol import WalkSampleVia
from .function_code import Stretch
from .stack import Call, Stack
from .stepper import Stepper

# Laps that are followed line by line before a loop is crossed at full speed. Every deeper call of a
# recursion would hit the breakpoints that crossing needs, so there it is a last resort.
_SLOW_LAPS = 3
_SLOW_LAPS_IN_RECURSION = 40
# In a loop that is known to differ, each move adds this share to the laps already made.
_GROWTH = 1 / 16
# A refined move over many laps becomes at most this many moves.
_FAN_OUT = 300
# Finding the way down a recursion would cost a run for each level, so after a few levels the walk
# goes into every call, for this many moves a level.
_EAGER_DEPTH = 3
_EAGER_MOVES = 12
# A line that is refined twice has all its calls followed, at any depth, for this many moves.
_THOROUGH_MOVES = 400


class _Plan:
    """How to go on with one loop."""

    def __init__(self) -> None:
        self._suspect = False
        # Up to which lap each stride applies, the finest last. A stride of 0 is line by line.
        self._strides: list[tuple[int, int]] = []

    def stride(self, laps: int) -> int | None:
        """None is to the end of the loop."""
        self._strides = [(until, stride) for until, stride in self._strides if laps < until]
        if self._strides:
            return self._strides[-1][1]
        return max(1, int(laps * _GROWTH)) if self._suspect else None

    def refine(self, laps: int) -> None:
        stride = self.stride(laps)
        self._suspect = True
        if stride:
            self._strides.append((laps + stride, math.ceil(stride / _FAN_OUT) * (stride > 1)))


class Walk:
    def __init__(
        self, stack: Stack, stepper: Stepper, exhaustive: bool, refine: list[int], leap: bool
    ) -> None:
        self.moves = 0
        self.checkpoint_hits = 0
        self._stack = stack
        self._stepper = stepper
        self._exhaustive = exhaustive
        self._refinements = collections.Counter(refine)
        self._seeking = leap or bool(stepper.checkpoints)
        self._plans: dict[tuple[int, Stretch], _Plan] = {}
        # The line of each call whose own calls are stepped into.
        self._opened: dict[int, int] = {}
        self._eager_until = 0
        self._thorough_until = 0
        # The latest move, or the one in progress, can be refined.
        self.coarse = False

    def move(self) -> WalkSampleVia:
        """Makes the next move, and says how the program got where it is. Raises `Ended`."""
        crossing = self.next_crossing()
        refined = self._refinements[self.moves] > 0
        if self._refinements[self.moves] > 1:
            self._thorough_until = self.moves + _THOROUGH_MOVES
        self.moves += 1
        self._stepper.returned = None
        call = self._stack.top
        if self._seeking or call is None:
            # Exit handlers and destructors run after `main`.
            enter = not self._seeking and (refined or self._exhaustive)
            self.coarse = not enter
            self._stepper.run_on(enter)
            self._stack.calls.clear()
            return self._arrive()
        return self._cross(call, *crossing) if crossing else self._take_line(call, refined)

    def next_crossing(self) -> tuple[Stretch, int | None] | None:
        """The loop and the stride, if the next move crosses one. Uses up refinements on the way."""
        if self._seeking and self._use_refinement():
            self._seeking = False
        call = None if self._seeking else self._stack.top
        loop = call and self._loop_to_cross(call)
        if not (call and loop):
            return None
        plan, laps = self._plans.setdefault((call.id, loop), _Plan()), call.laps[loop]
        while plan.stride(laps) != 0 and self._use_refinement():
            plan.refine(laps)
        return None if plan.stride(laps) == 0 else (loop, plan.stride(laps))

    def _use_refinement(self) -> bool:
        has_one = self._refinements[self.moves] > 0
        self._refinements[self.moves] -= has_one
        return has_one

    def _loop_to_cross(self, call: Call) -> Stretch | None:
        loop = call.lapped
        if loop is None or self._exhaustive or self._stack.in_library:
            return None
        patience = _SLOW_LAPS_IN_RECURSION if call.recursive else _SLOW_LAPS
        is_familiar = (call.id, loop) in self._plans and not call.recursive
        return loop if is_familiar or call.laps[loop] >= patience else None

    def _cross(self, call: Call, loop: Stretch, stride: int | None) -> WalkSampleVia:
        self.coarse = True
        with self._stepper.catching():
            laps = call.laps[loop] + self._stepper.laps(call, loop, stride)
        via = self._arrive()
        if loop.holds(call.pc):
            call.laps[loop], call.lapped = laps, loop
        else:
            self._plans[call.id, loop] = _Plan()
        return via

    def _take_line(self, call: Call, refined: bool) -> WalkSampleVia:
        line = call.place[1]
        if refined:
            self._opened[call.id] = line
            depth = sum(each.code is call.code for each in self._stack.calls)
            if depth >= _EAGER_DEPTH:
                self._eager_until = self.moves + depth * _EAGER_MOVES
        elif self._opened.get(call.id) != line:
            self._opened.pop(call.id, None)
        is_eager = call.recursive and self.moves < self._eager_until
        is_thorough = self._exhaustive or self.moves < self._thorough_until
        enter = is_thorough or is_eager or call.id in self._opened
        self.coarse = not enter and call.code.makes_calls(line)
        with self._stepper.catching():
            self._stepper.line(call, enter)
        return self._arrive()

    def _arrive(self) -> WalkSampleVia:
        via = self._stack.update()
        if via == "call" and not self.coarse and self._stack.top:
            self._stack.top.begin()
        if not self._stepper.at_checkpoint:
            return via
        self._seeking = True
        self.checkpoint_hits += 1
        return "checkpoint" if self.coarse else via
