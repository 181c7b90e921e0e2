"""Says why the program gets nowhere, given what its threads wait for."""

from __future__ import annotations

import gdb

from ..protocol import Finding, Related, Wait
from . import peek
from .stack import Stack


def deadlock(waits: list[Wait]) -> Finding | None:
    stuck = [each for each in waits if each["deadlocked"]]
    # Not every lock records its holder, but if nobody can move, nobody will release it.
    held_up = [each for each in waits if each["kind"] in ("lock", "join")]
    if not stuck and len(held_up) == len(gdb.selected_inferior().threads()):
        stuck = [each for each in held_up if each["kind"] == "lock"]
    if not stuck:
        return None
    return Finding(
        kind="deadlock",
        summary=f"Deadlock: {_told(stuck)}.",
        frame=next(filter(None, (each.get("frame") for each in stuck)), None),
        related=_places(stuck),
    )


def hang(waits: list[Wait]) -> Finding:
    if not peek.is_x86_64():
        summary = "The program has not ended. On this architecture, what it waits for is not known."
        return Stack().finding("hang", summary)
    blocked = {each["thread"]: each for each in waits}
    threads = sorted(gdb.selected_inferior().threads(), key=lambda each: each.global_num)
    # Whoever is at the end of the queue holds up the rest.
    locked = (each["thread"] for each in waits if each["kind"] == "lock")
    chain: list[Wait] = []
    last: int | None = next(locked, threads[0].global_num)
    while last in blocked and blocked[last] not in chain:
        chain.append(blocked[last])
        last = blocked[last].get("holder")
    running = [each for each in threads if each.global_num not in blocked]
    if not running:
        return Finding(
            kind="hang",
            summary=f"The program is blocked: {_told(chain)}.",
            frame=chain[-1].get("frame"),
            related=_places(chain[:-1]),
        )
    busy = min(running, key=lambda each: each.global_num != last)
    busy.switch()
    stack = Stack()
    doing = "is in a long or endless loop" if stack.own else "runs code that has no source"
    summary = f"The program is busy, not blocked: thread {busy.global_num} {doing}."
    related = _places(chain if last == busy.global_num else [])
    return {**stack.finding("hang", summary), "related": related, "busy": busy.global_num}


def _told(waits: list[Wait]) -> str:
    return "; ".join(f"thread {each['thread']} {each['summary']}" for each in waits)


def _places(waits: list[Wait]) -> list[Related]:
    return [
        Related(role="waits", frame=frame, thread=each["thread"])
        for each in waits
        if (frame := each.get("frame"))
    ]
