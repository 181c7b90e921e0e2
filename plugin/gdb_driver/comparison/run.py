"""One run of the program under a walk, and the state of gdb that it borrows."""

from __future__ import annotations

import contextlib
import time
from typing import Iterator, NamedTuple

import gdb

from ..base.errors import DriverError, Json, without_none
from ..gdbapi import debuggee
from ..inspection import files, frames
from ..prompt.console import console
from ..protocol import Origin, WalkEnd, WalkOnResult, WalkSample, WalkSampleVia, WalkToResult
from ..tracking.stops import stops
from ..wire.request import Request
from . import launching, origin
from .function_code import Program, Stretch
from .memory import Memory
from .sampler import Sampler
from .stack import Stack
from .stepper import Ended, Stepper
from .walk import Walk

# A batch of moves ends after this long, so that the client can stop a run that has diverged.
_BATCH_SECONDS = 0.1
_STACK_FRAMES = 40


class Route(NamedTuple):
    moves: int
    refine: list[int]
    exhaustive: bool
    checkpoint: str | None
    leap: bool
    # Where the moves start from, if not `main`; and the name that the program is then given.
    origin: Origin | None
    name: str


class Watch(NamedTuple):
    scrub: bool
    limit: int
    pins: list[Json]


class _Run:
    def __init__(self, request: Request, program: Program, route: Route) -> None:
        self.pid = gdb.selected_inferior().pid
        self.stack = Stack(program)
        self.stack.update()
        for call in () if route.origin else self.stack.calls:
            call.begin()
        self.stepper = Stepper(program, self.stack, request)
        self.stepper.checkpoints = _addresses(route.checkpoint)
        self.walk = Walk(self.stack, self.stepper, route.exhaustive, route.refine, route.leap)
        self.sampler: Sampler | None = None
        self.resumes = 0

    @contextlib.contextmanager
    def driven(self, request: Request) -> Iterator[None]:
        self.stepper.request = request
        with contextlib.ExitStack() as cleanup:
            for pc in self.stepper.checkpoints:
                cleanup.callback(gdb.Breakpoint(f"*{pc:#x}", internal=True).delete)
            yield
        self.resumes = stops.runs

    def sample(self, via: WalkSampleVia) -> WalkSample:
        assert self.sampler
        top = self.stack.top
        return without_none(
            {
                **self.sampler.sample(via, self.walk.coarse, self.stepper.returned),
                "midLine": (via == "return" and top is not None and top.kept_line) or None,
                "lapping": self.walk.next_crossing() is not None or None,
            }
        )

    def last_sample(self, how: WalkEnd) -> WalkSample:
        alive = debuggee.is_paused()
        stack = frames.page_from(gdb.newest_frame(), _STACK_FRAMES)[0] if alive else None
        return {
            "via": "end",
            "coarse": self.walk.coarse,
            "end": {**how, "frames": stack} if alive else how,
            "output": launching.output().take(Memory() if alive else None),
        }


class Walker:
    """Starts walks and carries them on. It keeps the latest, and what is known of the program."""

    def __init__(self) -> None:
        self._program: Program | None = None
        self._run: _Run | None = None
        # The loops that the latest origin turned out to be in.
        self._loops: tuple[Origin, list[Stretch]] | None = None

    def start(self, request: Request, route: Route, watch: Watch, stay: bool) -> WalkToResult:
        """With `stay`, this is the run that the person keeps, so it has its own terminal."""
        self._run = None
        program = self._check_program()
        console.echo("# diff: run to the divergence" if stay else "# diff: run again, to compare")
        with launching.borrowed(request):
            try:
                run = self._launch(request, program, route, watch.scrub, stay)
                with run.driven(request):
                    while run.walk.moves < route.moves:
                        run.walk.move()
            except Ended as ended:
                request.check()
                return {"end": ended.how, "stack": []}
            hits = run.walk.checkpoint_hits or None
            result = WalkToResult(stack=run.stack.describe(_STACK_FRAMES), checkpointHits=hits)
            if stay:
                return result
            run.sampler = Sampler(run.stack, launching.output(), watch.limit, watch.pins)
            self._run = run
            return {**result, "sample": run.sample("start"), "optimised": program.optimised}

    def go_on(self, request: Request, moves: int) -> WalkOnResult:
        run = self._run
        if not run or run.pid != gdb.selected_inferior().pid or run.resumes != stops.runs:
            raise DriverError(
                "cancelled",
                "Someone else ran the program during the comparison.",
                "Start the comparison again, and leave both sessions to it.",
            )
        samples: list[WalkSample] = []
        deadline = time.monotonic() + _BATCH_SECONDS
        with launching.borrowed(request), run.driven(request):
            try:
                while not samples or (len(samples) < moves and time.monotonic() < deadline):
                    samples.append(run.sample(run.walk.move()))
            except Ended as ended:
                samples.append(run.last_sample(ended.how))
        return {"samples": samples}

    def _launch(
        self, request: Request, program: Program, route: Route, scrub: bool, stay: bool
    ) -> _Run:
        if not route.origin:
            launching.launch(request, program.main, scrub, stay)
            return _Run(request, program, route)
        if stay and not (self._loops and self._loops[0] == route.origin):
            self._launch(request, program, route, scrub, stay=False)
        with launching.as_in_experiments(route.name):
            launching.launch(request, launching.BEFORE_CONSTRUCTORS, scrub, stay)
        # Optimised code has no frame pointer to count by.
        loops = self._loops[1] if self._loops and stay and not program.optimised else []
        laps = origin.run_to(request, route.origin, loops)
        run = _Run(request, program, route)
        around = [(call, loop) for call in run.stack.calls for loop in call.loops_around()]
        self._loops = route.origin, list(dict.fromkeys(loop for _, loop in reversed(around)))
        for call, loop in around:
            call.laps_before[loop] = laps.of(loop, call.frame)
        return run

    def _check_program(self) -> Program:
        path = debuggee.program()
        if not path or debuggee.connection() not in (None, "launched"):
            raise DriverError(
                "unsupported",
                "Finding a divergence runs the program again, which this session cannot do.",
                "Use sessions that launch their programs, or `compare` them as they are.",
            )
        if self._program and self._program.is_current(path):
            return self._program
        main = files.main_symbol()
        if main is None:
            raise DriverError(
                "bad_program",
                f"{path} has no debug information for `main`, so its lines cannot be compared.",
                "Build it with -g, and preferably -O0.",
            )
        self._program = Program(path, main)
        return self._program


def _addresses(location: str | None) -> set[int]:
    if location is None:
        return set()
    with contextlib.suppress(gdb.error):
        if gdb.decode_line(location)[1]:
            probe = gdb.Breakpoint(location, internal=True)
            addresses = {each.address for each in probe.locations}
            probe.delete()
            return addresses
    raise DriverError(
        "not_found",
        f"The checkpoint {location} is not in {debuggee.program()}.",
        "Give a function or FILE:LINE that both programs have.",
    )


walker = Walker()
