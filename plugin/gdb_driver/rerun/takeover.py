"""Makes a re-run the session's program: gdb ends the old process, and attaches to this one."""

from __future__ import annotations

import contextlib
import os
import signal

import gdb

from ..base import log, threads
from ..base.patterns import pattern
from ..gdbapi import debuggee, listings, settings
from ..inspection.scope import inline_depth
from ..native import files, ptrace
from ..native.ptrace import RIP
from ..prompt.console import console
from ..prompt.highlighting import highlighting
from ..protocol import Stop
from ..tracking.breakpoint_table import breakpoint_table
from ..tracking.observer import observer
from ..tracking.stops import stops
from . import source
from .engine import Engine
from .points import Point
from .recorder import recorder
from .run import Run

_SPIN = b"\xeb\xfe"  # A jump to itself.
_ENABLED_RULE = pattern(r"(?m)^(\d+) +y ")
_QUIET = {
    "confirm": False,
    "pagination": False,
    "print inferior-events": False,
    "print thread-events": False,
    "suppress-cli-notifications": True,
    "breakpoint always-inserted": False,
}


def go_to(engine: Engine, point: Point) -> Run:
    """Until `take_over`, the session is as it was."""
    jump = next((i for i, edit in enumerate(point.edits) if RIP in edit.registers), None)
    edits = point.edits
    try:
        if jump is not None:
            point.edits = edits[:jump]
            point.drop_checkpoint()
            engine.discard_run()
        run = engine.seek(point)
    except BaseException:
        point.edits = edits
        raise
    run.tracee.freeze()
    run.sites.clear()
    run.watch(None)
    engine.keep(run)
    run.sites.unmap_spent(run.thread.tid)
    return run


def take_over(engine: Engine, run: Run, notes: Stop, depth: int) -> None:
    """gdb is then `depth` inlined functions deep, if it is at the start of some."""
    tracee, progress = run.tracee, run.surroundings.progress
    highlighting.spare_huge_files(each.file for each in source.scopes(run.point.mark.pc))
    # gdb waits for the process by this signal.
    hears_child = threads.masked(signal.SIG_UNBLOCK, signal.SIGCHLD)
    with recorder.muted(), settings.temporary(_QUIET), hears_child:
        if gdb.selected_inferior().pid:
            gdb.execute("kill", to_string=True)
        _give_real_files(run)
        # gdb would leave a process that it has attached to running when it exits.
        tracee.end_with_parent(next(iter(tracee.threads)), True)
        parked = _park(run)
        debuggee.handed_over.add(tracee.pid)
        try:
            gdb.execute(f"attach {tracee.pid:#x}", to_string=True)
            threads_now = gdb.selected_inferior().threads()
            next(each for each in threads_now if each.ptid[1] == run.thread.tid).switch()
            if inline_depth(gdb.newest_frame()) > depth:
                _stop_in_place()
        finally:
            for address, code in reversed(parked):
                tracee.memory.write(address, code)
        engine.release_run()
        tracee.close()
        gdb.execute("maint flush dcache\nmaint flush register-cache", to_string=True)
        _enter_inlined(depth - inline_depth(gdb.newest_frame()))
        if run.thread.signal:
            gdb.execute(f"queue-signal {signal.Signals(run.thread.signal).name}", to_string=True)
        engine.journey.go_on_from(
            run.point, tracee.pid, run.thread.tid, progress.inputs_read, progress.writes
        )
    if tracee.threads_made > 1:
        stops.warn("The program's threads may have taken other turns than in the first run.")
    stops.explain(notes)


def announce(snapshot: bool) -> Stop:
    with contextlib.suppress(gdb.error):
        console.execute("frame")
    observer.settle_action()
    return stops.current(snapshot)


def _stop_in_place() -> None:
    """gdb stands before an inlined call, rather than in it, only after a stop of its own.

    Neither `stepi` nor a visible breakpoint will do.
    """
    here = gdb.Breakpoint(f"*{gdb.newest_frame().pc():#x}", internal=True)
    try:
        here.thread = gdb.selected_thread().global_num
        with breakpoint_table.disabled():
            gdb.execute("continue", to_string=True)
    finally:
        here.delete()


def _enter_inlined(count: int) -> None:
    """These steps take no instruction, unless a rule of `skip` makes one pass over its function."""
    rules = " ".join(_ENABLED_RULE.findall(listings.of("info skip"))) if count > 0 else ""
    if rules:
        gdb.execute(f"skip disable {rules}")
    try:
        for _ in range(count):
            gdb.execute("step", to_string=True)
    finally:
        if rules:
            gdb.execute(f"skip enable {rules}")


def _give_real_files(run: Run) -> None:
    tracee = run.tracee
    stand_ins = [(each, run.surroundings.real_path(each.number)) for each in files.listed(tracee)]
    # That frees the process to have another controlling terminal.
    run.terminal.close()
    for each, path in stand_ins:
        if path:
            appending = each if each.is_terminal else each._replace(flags=each.flags | os.O_APPEND)
            with log.ignoring(OSError):
                files.reopen(tracee, run.thread.tid, appending, path)


def _park(run: Run) -> list[tuple[int, bytes]]:
    """Lets go of each thread, in a loop that keeps it in place. Returns the code that was there."""
    tracee, parked = run.tracee, []
    for thread in tracee.threads.values():
        registers = ptrace.before_call(ptrace.registers(thread.tid))
        ptrace.set_registers(thread.tid, registers)
        parked.append((registers[RIP], tracee.memory.read(registers[RIP], len(_SPIN))))
        tracee.memory.write(registers[RIP], _SPIN)
    for thread in tracee.threads.values():
        ptrace.request(ptrace.DETACH, thread.tid)
    return parked
