"""What each thread waits for, read from its system call, so that libc needs no debug symbols."""

from __future__ import annotations

import gdb

from ..base import log
from ..inspection import memory, scope
from ..protocol import Finding, Related, Wait, WaitKind
from ..symbols import symbol_names
from .stack import Stack

_SYS_FUTEX = 202
# Offsets in glibc's pthread_mutex_t and pthread_rwlock_t.
_MUTEX_OWNER, _WRITER = 8, 24
_RWLOCK_FUTEXES = (8, 12)
_FRAMES = 40


def all_waits() -> list[Wait]:
    """Those of the blocked threads."""
    threads = gdb.selected_inferior().threads()
    numbers = {each.ptid[1]: each.global_num for each in threads}
    found: list[Wait] = []
    with scope.preserved():
        for thread in sorted(threads, key=lambda each: each.global_num):
            thread.switch()
            with log.ignoring(gdb.error, ValueError):
                found += filter(None, [_wait_of(thread.global_num, numbers)])
    holders = {each["thread"]: each.get("holder") for each in found}
    for wait in found:
        seen, at = set(), wait.get("holder")
        while at and at not in seen:
            seen.add(at)
            at = holders.get(at)
        wait["deadlocked"] = wait["thread"] in seen or wait["deadlocked"]
    return found


def deadlock(waits: list[Wait]) -> Finding | None:
    stuck = [each for each in waits if each["deadlocked"]]
    locked = [each for each in waits if each["kind"] == "lock"]
    is_everyone = len(gdb.selected_inferior().threads()) == len(locked) + sum(
        each["kind"] == "join" for each in waits
    )
    # Who holds a lock for reading is not recorded, but if nobody can move, nobody will release it.
    stuck = stuck or (locked if is_everyone else [])
    if not stuck:
        return None
    summary = "Deadlock: " + "; ".join(f"thread {w['thread']} {w['summary']}" for w in stuck) + "."
    related = [
        Related(role="waits", frame=frame, thread=each["thread"])
        for each in stuck
        if (frame := each.get("frame"))
    ]
    return Finding(kind="deadlock", summary=summary, frame=stuck[0].get("frame"), related=related)


def hang(waits: list[Wait]) -> Finding:
    """A thread that runs, or else one that waits for the outside, is the one to look at."""
    blocked = {each["thread"] for each in waits}
    threads = sorted(gdb.selected_inferior().threads(), key=lambda each: each.global_num)
    busy = next((each for each in threads if each.global_num not in blocked), None)
    if not busy:
        wait = min(waits, key=lambda each: (each["kind"] != "call", "holder" in each))
        summary = f"The program is blocked: thread {wait['thread']} {wait['summary']}."
        return Finding(kind="hang", summary=summary, frame=wait.get("frame"), related=[])
    busy.switch()
    summary = (
        f"The program is busy, not blocked: thread {busy.global_num} is in a long or endless loop."
    )
    return Finding(kind="hang", summary=summary, frame=Stack().place, related=[])


def _wait_of(number: int, numbers: dict[int, int]) -> Wait | None:
    top = gdb.newest_frame()
    call, address, expected = (int(top.read_register(each)) for each in ("orig_rax", "rdi", "rdx"))
    if call < 0:
        return None
    stack = Stack(_FRAMES)

    def wait(kind: WaitKind, summary: str, tid: int = 0) -> Wait:
        holder, is_orphan = numbers.get(tid), tid > 0 and tid not in numbers
        if kind == "lock" and tid:
            summary += ", held by " + (
                "a thread that has ended"
                if is_orphan
                else "itself"
                if holder == number
                else f"thread {holder}"
            )
        return Wait(
            thread=number,
            kind=kind,
            summary=summary,
            holder=holder,
            deadlocked=is_orphan,
            frame=stack.place,
        )

    if call != _SYS_FUTEX:
        return wait("call", f"waits in {stack.called or 'a system call'}")
    if stack.find(r"timed|clock(rd|wr)?lock") and not stack.find(
        r"pthread_rwlock_(rd|wr)lock|futex_abstimed"
    ):
        return wait("call", f"waits for a time in {stack.called}")
    if stack.find(r"pthread_mutex_lock|pthread_mutex_cond_lock|lll_lock_wait$"):
        is_mutex = stack.find("pthread_mutex")
        return wait(
            "lock",
            f"waits for mutex {_name(address)}",
            _word(address + _MUTEX_OWNER) if is_mutex else 0,
        )
    if mode := stack.find(r"pthread_rwlock_(rd|wr)lock"):
        lock = address - next(each for each in _RWLOCK_FUTEXES if (address - each) % 8 == 0)
        verb = "read" if mode[1] == "rd" else "write"
        return wait("lock", f"waits to {verb} under {_name(lock)}", _word(lock + _WRITER))
    # The kernel clears a thread's id when it ends, which is what a join waits for.
    tid = expected & 0xFFFFFFFF
    if tid in numbers and _word(address) == tid:
        return wait("join", f"waits for thread {numbers[tid]} to end", tid)
    return wait("wake-up", f"waits to be woken in {stack.called or 'a futex'}")


def _word(address: int) -> int:
    return int.from_bytes(bytes(memory.try_read(address, address + 4) or b""), "little")


def _name(address: int) -> str:
    name, offset = symbol_names.at(address) or (None, 0)
    return f"{address:#x}" if not name else f"`{name}`+{offset}" if offset else f"`{name}`"
