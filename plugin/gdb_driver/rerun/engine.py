"""Takes re-runs from point to point, and leaves checkpoints so that the next starts nearer."""

from __future__ import annotations

import contextlib
import signal
import time
from typing import Callable, Iterator

from ..base import threads
from ..base.errors import DriverError
from ..native import marks, ptrace
from ..native.checkpoint import Checkpoint
from ..native.sites import Site
from ..native.surroundings import Astray
from ..native.tracee import Ended, Thread
from ..wire.request import Request
from . import differences
from .calls import WaitingCalls
from .code import code_of
from .goal import Goal
from .journey import Journey, remove
from .points import Point
from .run import Run

_CHECKPOINT_SECONDS = 0.03
_MAX_CHECKPOINTS = 24
_CHECKPOINT_MEMORY = 2 << 30
_PROGRESS_SECONDS = 0.25
_INTERNAL_MARK = 1 << 20
# A re-run that idles for much longer than the first run took is not going to get there.
_SLOWER_BY, _SLACK_SECONDS = 10, 3


class Engine:
    """For one request. It has one re-run at a time."""

    def __init__(self, journey: Journey, request: Request) -> None:
        self.journey = journey
        self.points = journey.points
        self.code = code_of(journey)
        self.reruns = 0
        self._request = request
        self._run: Run | None = None
        self._halted: Thread | None = None
        self._checkpoint_due = 0.0
        self._planned: Site | None = None
        self._waiting: WaitingCalls | None = None
        self._reported = time.monotonic()

    @classmethod
    @contextlib.contextmanager
    def open(cls, journey: Journey, request: Request) -> Iterator[Engine]:
        request.interrupt_on_abort()
        engine = cls(journey, request)
        try:
            with threads.own_children():
                try:
                    yield engine
                finally:
                    engine.discard_run()
                    engine._thin()
        except OSError as error:
            raise DriverError(
                "unsupported",
                f"The program could not be run again: {error.strerror or error}",
                "This needs ptrace and the processor's debug registers, as gdb's `watch` does.",
            ) from error

    def seek(self, point: Point) -> Run:
        """A run that stands at `point`, with its edits made."""
        index = self.points.index(point)
        start = next((i for i in range(index, 0, -1) if self.points[i].checkpoint), 0)
        run = self._run
        if not (run and run.point in self.points[start : index + 1]):
            run = self._thaw(self.points[start])
        self.travel(point, keep=True)
        return run

    def travel(self, end: Point, keep: bool = False) -> Point:
        """Takes the present run on to `end`, or until it is halted. Returns where it then stands.

        With `keep` it leaves checkpoints on the way.
        """
        run = self._run
        assert run
        self._halted, self._waiting = None, WaitingCalls(run, self.code)
        while run.point is not end:
            point = self._next_point(run.point, end)
            if not self._advance(run, point, keep):
                self._note(run, point)
                break
            run.point = point
            point.waiting |= self._waiting.ids()
            run.apply(point.edits)
            if keep and time.monotonic() > self._checkpoint_due:
                self.keep(run)
            if self._halted:
                break
        self._waiting.close()
        return run.point

    def halt(self, thread: Thread) -> None:
        """Ends `travel` where this thread stands."""
        assert self._run

        def on_arrival(_: Thread) -> None:
            self._halted = thread

        if thread.arrived is None:
            # Only at an arrival is it certain that every site at that address has had its turn.
            pc = ptrace.before_call(ptrace.registers(thread.tid))[ptrace.RIP]
            self._run.once_at(pc, thread, on_arrival)
        else:
            on_arrival(thread)

    def keep(self, run: Run) -> None:
        """Leaves a checkpoint where the run stands, if one can be made."""
        began = time.monotonic()
        if not run.point.checkpoint and run.can_fork():
            run.point.checkpoint = run.checkpoint(len(run.point.edits))
            self._thin(but=run.point)
        now = time.monotonic()
        self._checkpoint_due = now + max(_CHECKPOINT_SECONDS, 10 * (now - began))

    def discard_run(self) -> None:
        run, self._run = self._run, None
        if run:
            run.discard()

    def release_run(self) -> None:
        """It is to live on as the program."""
        self._run = None

    def _thaw(self, point: Point) -> Run:
        self.discard_run()
        if not point.checkpoint:
            if obstacle := self.journey.launch.obstacle():
                cause, hint = obstacle
                raise DriverError("not_repeatable", f"This run cannot be repeated: {cause}.", hint)
            point.checkpoint = Checkpoint.at_start(self.journey.launch, self.journey.is_pinned)
        self.reruns += 1
        self._run = Run(self.journey, point, self.code)
        self._checkpoint_due = time.monotonic() + _CHECKPOINT_SECONDS
        return self._run

    def _next_point(self, here: Point, end: Point) -> Point:
        """Which of two threads gets to its stop first may differ, and need not matter."""
        ahead = self.points[self.points.index(here) + 1 : self.points.index(end) + 1]
        thread = end.mark.registers[ptrace.FS_BASE]
        return next(
            each
            for each in ahead
            if each.mark.alone or each.edits or each.mark.registers[ptrace.FS_BASE] == thread
        )

    def _advance(self, run: Run, point: Point, keep: bool) -> bool:
        """Returns whether it got there."""
        run.surroundings.pid, run.surroundings.max_writes = point.pid, point.writes
        follows = self.points[self.points.index(point) - 1] is run.point
        goal = Goal(run, point, point.is_first and follows)
        if not point.is_first and run.point is not self.points[0]:
            goal.try_in_place()
        idle = 0.0
        try:
            while not (goal.reached_by or self._halted):
                began = time.monotonic()
                is_quiet = not run.turn()
                now = time.monotonic()
                idle += is_quiet * (now - began)
                if idle > _SLOWER_BY * point.seconds + _SLACK_SECONDS:
                    raise Astray("did not get there in ten times as long as the first run took")
                if goal.reached_by or self._halted:
                    break
                if keep and now > self._checkpoint_due:
                    self._plan_checkpoint(run, lambda: bool(goal.reached_by))
                self._check(now, point)
        except (Astray, Ended) as cause:
            raise differences.error(self.journey, point, cause, goal.closest) from None
        goal.close()
        self._cancel_plan(run)
        run.thread = goal.reached_by or self._halted or run.thread
        return bool(goal.reached_by)

    def _plan_checkpoint(self, run: Run, is_over: Callable[[], bool]) -> None:
        """Stops a lone thread wherever it is, if that place can be found again quickly."""
        self._checkpoint_due = time.monotonic() + _CHECKPOINT_SECONDS / 8
        progress = run.surroundings.progress
        if len(run.tracee.threads) > 1 or not (progress.can_fork and progress.has_left_loader):
            return
        (thread,) = run.tracee.threads.values()
        if thread.call is not None:
            return
        self._cancel_plan(run)
        run.tracee.freeze()
        run.sites.unpatch_all()
        place = self.code.roomy_place_after(ptrace.registers(thread.tid)[ptrace.RIP])
        if place is None:
            return

        def on_arrival(arriving: Thread) -> None:
            self._checkpoint_due = time.monotonic() + _CHECKPOINT_SECONDS
            run.thread = arriving
            if not is_over() and not self._halted and run.can_fork():
                self._note(run, self.points[self.points.index(run.point) + 1])
                self.keep(run)
                assert self._waiting
                self._waiting.look()

        self._planned = run.once_at(place, thread, on_arrival)

    def _cancel_plan(self, run: Run) -> None:
        if self._planned:
            run.sites.remove(self._planned)
            self._planned = None

    def _note(self, run: Run, before: Point) -> Point:
        """Adds a point where the run stands."""
        alone = len(run.tracee.threads) == 1
        earlier = run.point.mark
        point = Point(
            marks.Mark(run.tracee, ptrace.state(run.thread.tid), alone, _INTERNAL_MARK, earlier),
            before.pid,
        )
        point.is_internal, point.seconds = True, before.seconds
        point.waiting = before.waiting | (self._waiting.ids() if self._waiting else set())
        point.writes = run.surroundings.progress.writes
        self.points.insert(self.points.index(before), point)
        run.point = point
        return point

    def _check(self, now: float, point: Point) -> None:
        self._request.check()
        if now - self._reported > _PROGRESS_SECONDS:
            self._reported = now
            if signal.SIGINT in signal.sigpending():
                threads.discard_held_sigint()
                raise self._request.abort_error()
            done, total = self.points.index(point), len(self.points)
            self._request.progress(f"Running the program again ({self.reruns})", done, total)

    def _thin(self, but: Point | None = None) -> None:
        """Checkpoints are kept closest together near the end, which is where questions start."""
        kept = [each for each in self.points[1:] if each.checkpoint]
        resident = self._run and int(self._run.tracee.file("statm").split()[1]) * ptrace.PAGE
        limit = max(3, min(_MAX_CHECKPOINTS, _CHECKPOINT_MEMORY // (resident or 1)))
        while len(kept) > limit:
            older = [each for each in kept[: len(kept) // 2 + 1] if each is not but]
            # One that parts a call's waiting from its running saves most.
            after = dict(zip(kept, kept[1:]))
            gone = min(older, key=lambda each: (each.waiting != after[each].waiting, each.reach))
            after[gone].reach += gone.reach
            kept.remove(gone)
            gone.drop_checkpoint()
        if but is None:
            for index in range(len(self.points) - 2, 0, -1):
                if self.points[index].is_internal and not self.points[index].checkpoint:
                    remove(self.points, index)
