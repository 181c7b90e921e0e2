"""`why`: who wrote a value."""

from __future__ import annotations

import itertools

from ..inspection import scope
from ..protocol import Stop, WatchedValue, WhyResult, Write
from ..wire.request import Request
from . import differences, going_back, source, subject, takeover, writes
from .engine import Engine
from .search import Search


def why(
    request: Request,
    expression: str,
    count: int,
    go: int | None,
    size: int | None,
    frame: int | None,
    thread: int | None,
) -> WhyResult:
    journey = going_back.at_present()
    with scope.selected(frame, thread):
        asked = subject.find(expression, size)
    present = journey.process.memory.read(asked.address, asked.size)
    if len(present) < asked.size:
        raise subject.unreadable(asked)
    with Engine.open(journey, request) as engine:
        end = journey.points[-1]
        search = Search(engine)
        search.prepare(end)
        again = engine.seek(end).tracee.memory.read(asked.address, asked.size)
        _require_same(engine, expression, asked, present, again)
        history = writes.History(search, asked, end)
        found = list(itertools.islice(history.writes(), max(count, go or 0) + 1))
        if found:
            _require_same(engine, expression, asked, present, found[0].store.new)
        listed = [_describe(engine, asked, each.store) for each in found]
        more = len(found) > count
        result = WhyResult(
            expression=expression,
            address=hex(asked.address),
            value=asked.show(present),
            writes=listed[:count],
            more=more,
            origin=None if more else history.origin,
            warnings=_warnings(found[:count]) + going_back.caveats(end) or None,
        )
        if not (go and go <= len(found)):
            return result
        write = listed[go - 1]
        watch = WatchedValue(expression=expression, old=write["old"], new=write["new"])
        notes = Stop(target="paused", reason="watchpoint", watch=watch)
        going_back.arrive(engine, history.point_before(found[go - 1]), notes)
    return {**result, "stop": takeover.announce(False)}


def _require_same(
    engine: Engine, expression: str, asked: subject.Subject, present: bytes, again: bytes
) -> None:
    shown = asked.show(again) if len(again) == asked.size else "unmapped memory"
    if shown != asked.show(present):
        what = f"`{expression}` ended as {shown}"
        raise differences.not_repeatable(engine.journey, what, [f"`{expression}`"])


def _describe(engine: Engine, asked: subject.Subject, store: writes.Store) -> Write:
    stack, own = source.describe(store.stack)
    frame = stack[own or 0]
    via = None
    if own:
        returns_to = int(frame.get("pc") or "0", 16)
        is_call = stack[own - 1].get("pc") != frame.get("pc")
        via = (is_call and source.called_name(engine.code, returns_to)) or stack[own - 1][
            "function"
        ]
    return Write(
        by=store.by,
        frame=frame,
        via=via,
        stack=stack,
        thread=store.thread,
        old=asked.show(store.old),
        new=asked.show(store.new),
    )


def _warnings(found: list[writes.Write]) -> list[str]:
    if all(each.store.is_alone for each in found):
        return []
    return ["Other threads were alive. If they race for it, the first run's order may differ."]
