"""Resumes the program, and answers once it has really stopped."""

from __future__ import annotations

import os

import gdb

from ..base import log, paths
from ..base.errors import DriverError
from ..gdbapi import debuggee, listings, settings
from ..gdbapi.gef import gef
from ..prompt.console import console, integer_argument, quoted
from ..protocol import RecordResult, SkipResult, Stop
from ..rerun import handlers
from ..rerun.recorder import recorder
from ..session.registry_file import registry_file
from ..symbols import linespecs, own_code
from ..tracking.breakpoint_table import breakpoint_table
from ..tracking.observer import observer
from ..tracking.program_terminal import program_terminal
from ..tracking.reverse_execution import require_history
from ..tracking.stops import stops
from ..wire.handler import Blocked, Needs, action, read
from ..wire.request import Request
from .program_setup import load_program

# gdb passes this many hits sooner than a counter is set up.
_FEW_HITS = 100


def resume(command: str, snapshot: bool = False) -> Stop:
    if command.startswith("reverse-"):
        require_history()
    # An interrupt that came just as the program stopped by itself is still on its way to it.
    late_interrupt = stops.sent_signal
    try:
        console.run(command)
    except gdb.error as error:
        if stops.exit_follows(error):
            return stops.still_running()
        raise
    if late_interrupt and stops.last_signal() == late_interrupt and debuggee.is_paused():
        console.execute(command)
    observer.settle_action()
    return stops.current(snapshot)


@action("run")
def run(*, request: Request, snapshot: bool = False) -> Stop:
    if registry_file.configured.get("stopAtEntry"):
        return start(request=request, snapshot=snapshot)
    _prepare_launch(request)
    return resume("run", snapshot)


@action("start")
def start(*, request: Request, snapshot: bool = False) -> Stop:
    _prepare_launch(request)
    if not _has_main():
        return resume("starti", snapshot)
    if not gef.is_loaded():
        return resume("start", snapshot)
    # GEF has a `start` of its own, which will not restart a program.
    console.run("tbreak -qualified main")
    return resume("run", snapshot)


def _define_step(verb: str) -> None:
    @action(verb, Needs.PAUSED)
    def step(
        *,
        request: Request,
        count: int | None = None,
        reverse: bool = False,
        rerun: bool = False,
        decompiled: bool = False,
        snapshot: bool = False,
    ) -> Stop:
        if decompiled:
            return _step_decompiled(verb, count or 1, reverse or rerun, snapshot)
        if _goes_back_by_rerun(reverse, rerun):
            return handlers.reverse(request, verb, count, snapshot)
        command = f"reverse-{verb}" if reverse else verb
        with recorder.noting_after(request):
            return resume(f"{command} {integer_argument(count)}" if count else command, snapshot)


def _step_decompiled(verb: str, count: int, backwards: bool, snapshot: bool) -> Stop:
    from .decompiled_steps import step_lines

    if backwards:
        message = "Decompiled lines are stepped only forwards."
        raise DriverError("invalid_params", message, "Step backwards by instructions, or rewind.")
    step_lines(count, enters_calls=verb == "step")
    observer.settle_action()
    return stops.current(snapshot)


def _goes_back_by_rerun(reverse: bool, rerun: bool) -> bool:
    """A recording is used if there is one, since that has no side effects."""
    if rerun and not reverse:
        raise DriverError("invalid_params", "`rerun` only goes backwards.", "Add `reverse`.")
    if reverse and not (rerun or gdb.current_recording() or debuggee.connection() == "remote"):
        message = "Nothing is being recorded, so gdb cannot go backwards."
        raise DriverError("debugger_error", message, remedy="reverse_by_rerun")
    return rerun and not gdb.current_recording()


for _verb in ("continue", "next", "step", "nexti", "stepi"):
    _define_step(_verb)


@action("finish", Needs.PAUSED)
def finish(
    *, request: Request, reverse: bool = False, rerun: bool = False, snapshot: bool = False
) -> Stop:
    if _goes_back_by_rerun(reverse, rerun):
        return handlers.reverse(request, "finish", None, snapshot)
    with stops.intending("finish"), stops.returns.expected(reverse):
        return resume("reverse-finish" if reverse else "finish", snapshot)


@action("until", Needs.PAUSED)
def until(*, location: str | None = None, snapshot: bool = False) -> Stop:
    return resume(f"until {linespecs.for_gdb(location)}" if location else "until", snapshot)


@action("runTo")
def run_to(*, request: Request, location: str, hit: int = 1, snapshot: bool = False) -> Stop:
    location = linespecs.for_gdb(location)
    linespecs.require_known(location)
    if not debuggee.is_paused():
        _prepare_launch(request)
    console.run(f"tbreak {location}")
    goal = gdb.breakpoints()[-1]
    breakpoint_table.announce()
    try:
        if hit > _FEW_HITS:
            return _run_to_far_hit(goal, hit, snapshot)
        if hit > 1:
            console.run(f"ignore {integer_argument(goal.number)} {integer_argument(hit - 1)}")
        return resume("continue" if debuggee.is_paused() else "run", snapshot)
    finally:
        if goal.is_valid():
            console.run(f"delete {goal.number}")


def _run_to_far_hit(goal: gdb.Breakpoint, hit: int, snapshot: bool) -> Stop:
    from ..rerun import counting

    command = "continue" if debuggee.is_paused() else "run"
    console.echo(f"ignore {integer_argument(goal.number)} {integer_argument(hit - 1)}")
    console.echo(command)
    counting.run_to_hit(goal, hit, command)
    observer.settle_action()
    return stops.current(snapshot)


@read("wait", Needs.STILL, Blocked.WAIT)
def wait(*, snapshot: bool = False) -> Stop:
    return stops.current(snapshot)


# By the time that it has its turn, the supervisor has done the interrupting.
read("interrupt", Needs.STILL, Blocked.INSIST)(wait)


@action("record", Needs.PAUSED)
def record(*, enabled: bool) -> RecordResult:
    if enabled != (gdb.current_recording() is not None):
        console.run("record full" if enabled else "record stop")
    return {"recording": enabled}


@action("skip")
def skip(
    *,
    libraries: bool = False,
    function: str | None = None,
    file: str | None = None,
    clear: bool = False,
) -> SkipResult:
    if clear:
        with log.ignoring(gdb.error):
            console.run("skip delete")
    rules = list(own_code.SKIP_RULES) if libraries else []
    rules += [f"-rfunction {quoted(function)}"] if function else []
    rules += [f"-gfile {quoted(file)}"] if file else []
    for rule in rules:
        console.run(f"skip {rule}")
    return {"output": listings.of("info skip")}


@action("select")
def select(
    *,
    process: int | None = None,
    thread: int | None = None,
    frame: int | None = None,
    snapshot: bool = False,
) -> Stop:
    if process is not None:
        console.run(f"inferior {process}")
    if thread is not None:
        console.run(f"thread {_qualified_id(thread)}")
    if frame is not None:
        console.run(f"frame {integer_argument(frame)}")
    observer.settle_action()
    return stops.current(snapshot)


def _qualified_id(global_number: int) -> str:
    for inferior in gdb.inferiors():
        for thread in inferior.threads():
            if thread.global_num == global_number:
                return (
                    f"{inferior.num}.{thread.num}" if len(gdb.inferiors()) > 1 else str(thread.num)
                )
    raise DriverError("not_found", f"There is no thread {global_number}.", remedy="list_threads")


def _has_main() -> bool:
    try:
        linespecs.require_known("main")
    except gdb.error:
        return False
    return True


def _is_rebuilt() -> bool:
    try:
        built = os.stat(paths.on_disk(debuggee.program() or "")).st_mtime * 1000
    except OSError:
        return False
    return registry_file.program_time not in (None, built)


def _prepare_launch(request: Request) -> None:
    connection = gdb.selected_inferior().connection
    if connection and connection.type == "remote" and not debuggee.stub:
        raise DriverError(
            "unsupported",
            "A gdbserver has already started its program, and cannot start it again.",
            remedy="continue_instead",
        )
    if gdb.selected_inferior().num in stops.forked:
        # A followed child has neither the arguments nor the terminal of the program.
        if gdb.selected_inferior().pid:
            console.run("kill")
        console.run(f"inferior {min(inferior.num for inferior in gdb.inferiors())}")
    program_terminal.drop_if_closed()
    if _is_rebuilt():
        # gdb does this by itself, but misses a build made within the same second as the last.
        with settings.temporary({"confirm": False}):
            if gdb.selected_inferior().pid:
                console.run("kill")
            load_program(request=request, path=debuggee.program() or "")
        request.interruptible = False
    if observer.replaced and observer.replaced != debuggee.program():
        stops.warn(
            f"gdb ran {debuggee.program()}, which replaced {observer.replaced} by an exec. "
            "Load that program again to start from it."
        )
