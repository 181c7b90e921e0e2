"""`trace`: collects values at a location without a round trip for each hit."""

from __future__ import annotations

import gdb

from ..gdbapi import debuggee
from ..inspection import frames
from ..prompt.console import console
from ..protocol import JournalDetailsTrace, TraceResult, TraceResultHitsItem
from ..symbols import linespecs
from ..tracking.logpoints import Probe, show
from ..tracking.observer import observer
from ..tracking.stops import stops
from ..wire.handler import action
from ..wire.request import Request


class _Tracer(Probe):
    def __init__(self, location: str, request: Request) -> None:
        super().__init__(location, internal=True)
        self.request = request
        self.rows: list[TraceResultHitsItem] = []

    def on_hit(self) -> bool:
        params, thread = self.request.params, debuggee.selected_thread()
        values = {expression: show(expression) for expression in params["expressions"]}
        frame = frames.describe(gdb.selected_frame())
        self.rows.append(
            {
                "hit": self.hits,
                "thread": thread.global_num if thread else 0,
                "frame": frame,
                "values": values,
            }
        )
        console.say(
            f"#{self.hits} " + ", ".join(f"{name} = {text}" for name, text in values.items())
        )
        self.request.progress("Tracing", self.hits, params["count"])
        return self.hits >= params["count"]


@action("trace")
def trace(
    *,
    request: Request,
    location: str,
    expressions: list[str],
    count: int,
    condition: str | None = None,
) -> TraceResult:
    request.interrupt_on_abort()
    location = linespecs.for_gdb(location)
    linespecs.require_known(location)
    tracer = _Tracer(location, request)
    tracer.when = condition
    try:
        resume = "continue" if debuggee.is_paused() else "run"
        test = f" if {condition}" if condition else ""
        details = JournalDetailsTrace(location=location, count=count, condition=condition)
        shown = f"drive trace {count} {location}{test} -- {', '.join(expressions)}"
        console.echo(shown, {"trace": details})
        with stops.intending("trace"):
            console.execute(resume)
    finally:
        rows = tracer.rows
        tracer.delete()
    observer.settle_action()
    timed_out = request.aborted == "timeout" or None
    return TraceResult(hits=rows, more=len(rows) < count, timedOut=timed_out, stop=stops.current())
