"""One run of the program under a walk, and the state of gdb that it borrows."""

from __future__ import annotations

import contextlib
import functools
import time
from typing import Iterator, NamedTuple

import gdb

from ..base.errors import DriverError, Json, without_none
from ..gdbapi import debuggee, settings
from ..inspection import files, frames
from ..prompt.console import console
from ..protocol import WalkEnd, WalkOnResult, WalkSample, WalkSampleVia, WalkToResult
from ..tracking.breakpoint_table import breakpoint_table
from ..tracking.stops import stops
from ..wire.request import Request
from .function_code import Program
from .memory import SCRUBBING, Memory
from .output import Output
from .sampler import Sampler
from .stack import Stack
from .stepper import Ended, Stepper, check_alive
from .walk import Walk

# A batch of moves ends after this long, so that the client can stop a run that has diverged.
_BATCH_SECONDS = 0.1
_STACK_FRAMES = 40
_SETTINGS = {
    "suppress-cli-notifications": True,
    "confirm": False,
    "pagination": False,
    "print inferior-events": False,
    "print thread-events": False,
    "backtrace past-main": True,
    "backtrace limit": None,
    "step-mode": False,
    "breakpoint always-inserted": True,
    "follow-fork-mode": "parent",
    "input-radix": 10,
}


class Route(NamedTuple):
    moves: int
    refine: list[int]
    exhaustive: bool
    checkpoint: str | None
    leap: bool


class Watch(NamedTuple):
    scrub: bool
    limit: int
    pins: list[Json]


class _Run:
    def __init__(self, request: Request, program: Program, route: Route) -> None:
        self.pid = gdb.selected_inferior().pid
        self.stack = Stack(program)
        self.stack.update()
        for call in self.stack.calls:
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
            "output": _output().take(Memory() if alive else None),
        }


class Walker:
    """Starts walks and carries them on. It keeps the latest, and what is known of the program."""

    def __init__(self) -> None:
        self._program: Program | None = None
        self._run: _Run | None = None

    def start(self, request: Request, route: Route, watch: Watch, stay: bool) -> WalkToResult:
        """With `stay`, this is the run that the person keeps, so it has its own terminal."""
        self._run = None
        program = self._check_program()
        console.echo("# diff: run to the divergence" if stay else "# diff: run again, to compare")
        with _borrowed(request):
            try:
                _launch(request, program.main, watch.scrub, stay)
                run = _Run(request, program, route)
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
            run.sampler = Sampler(run.stack, _output(), watch.limit, watch.pins)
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
        with _borrowed(request), run.driven(request):
            try:
                while not samples or (len(samples) < moves and time.monotonic() < deadline):
                    samples.append(run.sample(run.walk.move()))
            except Ended as ended:
                samples.append(run.last_sample(ended.how))
        return {"samples": samples}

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


@functools.lru_cache(maxsize=None)
def _output() -> Output:
    return Output()


@contextlib.contextmanager
def _borrowed(request: Request) -> Iterator[None]:
    request.interrupt_on_abort()
    with breakpoint_table.disabled(), settings.temporary(_SETTINGS):
        yield


def _launch(request: Request, main: str, scrub: bool, stay: bool) -> None:
    if gdb.selected_inferior().pid:
        gdb.execute("kill", to_string=True)
    # Reading the C library's debug information would take ten times as long as the launch.
    unseen = {"inferior-tty": _output().path, "debug-file-directory": ""}
    with contextlib.ExitStack() as cleanup:
        if not stay:
            _output().restart()
            cleanup.enter_context(settings.temporary(unseen))
        if scrub:
            cleanup.enter_context(_scrubbed_heap())
        cleanup.callback(gdb.Breakpoint(function=main, qualified=True, internal=True).delete)
        gdb.execute("run", to_string=True)
    check_alive(request)


@contextlib.contextmanager
def _scrubbed_heap() -> Iterator[None]:
    """Heap memory that is new or freed then holds a known pattern instead of leftovers."""
    name = "GLIBC_TUNABLES"
    shown = gdb.execute(f"show environment {name}", to_string=True)
    theirs = shown.partition(f"{name} = ")[2].strip()
    gdb.execute(f"set environment {name}={SCRUBBING}{theirs and ':'}{theirs}")
    try:
        yield
    finally:
        gdb.execute(f"set environment {name}={theirs}" if theirs else f"unset environment {name}")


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
