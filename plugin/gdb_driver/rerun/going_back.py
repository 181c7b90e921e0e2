"""`rewind`, and run control in reverse. The session is live at the earlier moment afterwards."""

from __future__ import annotations

from typing import cast

import gdb

from ..base import log
from ..base.errors import DriverError
from ..inspection import scope
from ..native import ptrace
from ..native.tracee import Thread
from ..protocol import Stop, WatchedValue
from ..symbols import linespecs
from ..symbols.own_code import is_own_frame
from ..tracking.breakpoint_table import breakpoint_table
from ..tracking.conditions import as_given
from ..tracking.logpoints import Probe
from ..tracking.stops import stops
from ..wire.request import Request
from . import source, subject, takeover, writes
from .conditions import Condition
from .engine import Engine
from .journey import MAX_POINTS, Journey
from .lines import Arrival, Lines
from .points import Pause, Point
from .recorder import recorder
from .run import Run
from .search import Search, arrivals
from .takeover import announce

_KEPT_FROM_STOP = ("target", "reason", "breakpoints", "signal", "faultAddress", "watch")
_WRITE_WATCHPOINTS = (gdb.BP_WATCHPOINT, gdb.BP_HARDWARE_WATCHPOINT)


def at_present() -> Journey:
    """The run, if its present stop can be reached again."""
    journey = recorder.require()
    if journey.has_ended:
        raise DriverError("not_running", "The program has ended.", remedy="rewind_first")
    if journey.lost:
        message = f"This moment cannot be reached again: {journey.lost}."
        raise DriverError("unsupported", message, "Restart the program.")
    return journey


def caveats(point: Point) -> list[str]:
    if not any(stop.get("reason") == "interrupt" for stop, _ in point.pauses):
        return []
    return [
        "That pause was an interrupt, so the nearest position that can be named stands for it: "
        + (
            "the start of its system call."
            if point.mark.within_call
            else "the first with its state."
        )
    ]


def rewind(request: Request, count: int, stop_id: int | None, snapshot: bool) -> Stop:
    journey = recorder.require()
    point, (then, depth) = _earlier_stop(journey, count, stop_id)
    notes = cast(Stop, {name: value for name, value in then.items() if name in _KEPT_FROM_STOP})
    for caveat in caveats(point):
        stops.warn(caveat)
    with Engine.open(journey, request) as engine:
        arrive(engine, point, notes, depth)
    # An error's stop selects the program's own frame.
    if level := (then.get("frame") or {}).get("level"):
        scope.frame_at(gdb.selected_frame().level() + level).select()
    return announce(snapshot)


def reverse(request: Request, verb: str, count: int, snapshot: bool) -> Stop:
    journey = at_present()
    with Engine.open(journey, request) as engine:
        search = Search(engine)
        here = Arrival(journey.points[-1], _present_depth())
        notes = Stop(target="paused", reason="finish" if verb == "finish" else "step")
        for done in range(count):
            if verb == "continue":
                found, notes = _last_hit(search, here.point) or _first_line(search, here.point)
            elif verb == "finish":
                found = _out_of_selected_frame(Lines(search), here)
            else:
                found = Lines(search).previous(here, into=verb == "step")
            if not found and not done:
                message = "The program's own code has nothing earlier to go back to."
                raise DriverError("not_found", message, "Go forward, or restart it.")
            if not found:
                stops.warn("This is the start of the program's own code.")
                break
            here = found
        arrive(engine, here.point, notes, depth=here.depth)
    return announce(snapshot)


def arrive(engine: Engine, point: Point, notes: Stop, depth: int | None = None) -> None:
    """Without `depth`, it goes to the innermost frame in the user's own code."""
    innermost = len(source.scopes(point.mark.pc)) - 1
    run = takeover.go_to(engine, point)
    takeover.take_over(engine, run, notes, innermost if depth is None else min(depth, innermost))
    frame = gdb.newest_frame()
    while frame and frame.level() < writes.STACK_FRAMES:
        if is_own_frame(frame) if depth is None else scope.inline_depth(frame) <= depth:
            return frame.select()
        frame = scope.older(frame)


def _present_depth() -> int:
    frame = gdb.selected_frame()
    return scope.inline_depth(
        frame if frame.pc() == gdb.newest_frame().pc() else gdb.newest_frame()
    )


def _earlier_stop(journey: Journey, count: int, stop_id: int | None) -> tuple[Point, Pause]:
    stopped = [(point, pause) for point in journey.points for pause in point.pauses[:1]]
    if stop_id is not None:
        for point in journey.points:
            for pause in point.pauses:
                if pause.stop.get("stopId") == stop_id:
                    return point, pause
        raise DriverError(
            "not_found",
            f"Stop {stop_id} is not in this run's past.",
            f"It may be of another run, undone by going back, or over {MAX_POINTS} stops ago.",
        )
    is_at_last = not (journey.has_ended or journey.lost) and journey.points[-1].pauses
    earlier = stopped[:-1] if is_at_last else stopped
    if count > len(earlier):
        raise DriverError(
            "not_found",
            f"This run has {len(earlier)} earlier stop{'s' * (len(earlier) != 1)}.",
            "Set a breakpoint, and continue in reverse.",
        )
    return earlier[-count]


def _out_of_selected_frame(lines: Lines, here: Arrival) -> Arrival | None:
    selected = gdb.selected_frame()
    real = (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME)
    level, frame = 0, selected.newer()
    while frame:
        level, frame = level + (frame.type() not in real), frame.newer()
    if selected.type() == gdb.INLINE_FRAME:
        start = lines.call_of(here.point, level - 1) if level else here.point
        return start and lines.previous(
            Arrival(start, scope.inline_depth(selected) - 1), into=False
        )
    call = lines.call_of(here.point, level)
    return call and Arrival(call, len(source.scopes(call.mark.pc)) - 1)


def _last_hit(search: Search, before: Point) -> tuple[Arrival, Stop] | None:
    enabled = [each for each in breakpoint_table.visible() if each.enabled]
    hits = [
        _last_change(search, each, before) for each in enabled if each.type in _WRITE_WATCHPOINTS
    ]
    hits.append(_last_breakpoint(search, enabled, before))
    found = max(
        filter(None, hits), key=lambda hit: search.engine.points.index(hit[0]), default=None
    )
    return found and (Arrival(found[0], len(source.scopes(found[0].mark.pc)) - 1), found[1])


def _last_breakpoint(
    search: Search, enabled: list[gdb.Breakpoint], before: Point
) -> tuple[Point, Stop] | None:
    tests: dict[int, list[tuple[int, Condition | None]]] = {}
    for each in enabled:
        if each.type in (gdb.BP_BREAKPOINT, gdb.BP_HARDWARE_BREAKPOINT) and not isinstance(
            each, Probe
        ):
            for address in (place.address for place in each.locations if place.enabled):
                test = (
                    Condition(each.number, text, address)
                    if (text := as_given(each.condition))
                    else None
                )
                tests.setdefault(address, []).append((each.number, test))

    def hit_by(run: Run, thread: Thread) -> list[int]:
        registers = ptrace.registers(thread.tid)
        return [
            number
            for number, test in tests[registers[ptrace.RIP]]
            if not test or test.holds(registers, run.tracee.memory)
        ]

    hits = arrivals({address: [] for address in tests}, lambda *at: bool(hit_by(*at)))
    found = next(search.backwards(hits, before), None) if tests else None
    if not found:
        return None
    point = search.reach(found)
    run = search.engine.seek(point)
    return point, Stop(target="paused", reason="breakpoint", breakpoints=hit_by(run, run.thread))


def _last_change(
    search: Search, watchpoint: gdb.Breakpoint, before: Point
) -> tuple[Point, Stop] | None:
    expression = (watchpoint.expression or "").replace("-location ", "", 1)
    if watchpoint.condition:
        message = f"Watchpoint {watchpoint.number} has a condition, which going back cannot test."
        raise DriverError("unsupported", message, "Remove the condition, or disable it.")
    watched = subject.find(expression, None)
    history = writes.History(search, watched, before)
    changes = (
        w for w in history.writes() if w.store.old != w.store.new and w.store.by != "debugger"
    )
    write = next(changes, None)
    if not write:
        return None
    old, new = watched.show(write.store.old), watched.show(write.store.new)
    return history.point_before(write), Stop(
        target="paused",
        reason="watchpoint",
        breakpoints=[watchpoint.number],
        watch=WatchedValue(expression=expression, old=old, new=new),
    )


def _first_line(search: Search, before: Point) -> tuple[Arrival | None, Stop]:
    notes = Stop(target="paused", reason="step")
    found = None
    with log.ignoring(gdb.error):
        linespecs.require_known("main")
        probe = gdb.Breakpoint(function="main", qualified=True, internal=True)
        sites = {each.address: [] for each in probe.locations}
        probe.delete()
        found = next(search.backwards(arrivals(sites), before), None)
    if not found:
        return None, notes
    stops.warn("No breakpoint was hit earlier, so this is the start of `main`.")
    return Arrival(search.reach(found), 0), notes
