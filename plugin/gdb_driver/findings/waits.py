"""What each thread waits for, read from its system call, so that libc needs no debug symbols."""

from __future__ import annotations

import re

import gdb

from ..base import log
from ..gdbapi import debuggee
from ..inspection import scope
from ..protocol import Wait, WaitKind
from ..symbols import symbol_names
from . import peek, readers
from .stack import Stack

_SYSCALL, _SYS_FUTEX = b"\x0f\x05", 202
# What the kernel leaves in rax for a call that it has broken off: EINTR, and its "restart" codes.
_BROKEN_OFF = (-4, -512, -513, -514, -516)
_FUTEX_WAIT, _FUTEX_LOCK_PI, _FUTEX_PRIVATE, _CONTENDED = 0, 6, 128, 2
# Offsets in glibc's pthread_mutex_t and pthread_rwlock_t.
_MUTEX_OWNER, _WRITER, _READERS_SHIFT = 8, 24, 3
_RWLOCK_FUTEXES = (8, 12)
_FRAMES = 40


def all_waits() -> list[Wait]:
    """Those of the blocked threads."""
    if not (debuggee.is_paused() and peek.is_x86_64()):
        return []
    threads = sorted(gdb.selected_inferior().threads(), key=lambda each: each.global_num)
    survey, found = _Survey(threads), []
    with scope.preserved():
        for thread in threads:
            thread.switch()
            with log.ignoring(gdb.error, ValueError):
                found += filter(None, [survey.wait_of(thread)])
    holders = {each["thread"]: survey.holders.get(each["thread"], []) for each in found}
    for wait in found:
        seen, ahead = set(), list(holders[wait["thread"]])
        while ahead:
            if (at := ahead.pop()) not in seen:
                seen.add(at)
                ahead += holders.get(at, [])
        wait["deadlocked"] = wait["deadlocked"] or wait["thread"] in seen
    return found


class _Survey:
    def __init__(self, threads: list[gdb.InferiorThread]) -> None:
        self._threads = threads
        self._numbers = {_own_id(each): each.global_num for each in threads}
        self._readers: dict[int, list[int]] = {}
        # For each thread that waits with no time limit, the threads that it waits for.
        self.holders: dict[int, list[int]] = {}

    def wait_of(self, thread: gdb.InferiorThread) -> Wait | None:
        top = gdb.newest_frame()
        call = _blocking_call(top)
        if call is None:
            return None
        stack, number = Stack(_FRAMES), thread.global_num
        address, operation, expected, limit = (
            peek.register(top, each) for each in ("rdi", "rsi", "rdx", "r10")
        )
        expected &= 0xFFFFFFFF
        place, called = stack.place, stack.called

        def wait(kind: WaitKind, summary: str, holders: list[int] | None = None) -> Wait:
            if limit and kind != "call":
                kind, summary = "call", f"{summary}, with a time limit"
            elif holders:
                self.holders[number] = holders
            holder = holders[0] if holders else None
            return Wait(
                thread=number,
                kind=kind,
                summary=summary,
                holder=holder,
                deadlocked=False,
                frame=place,
            )

        def held(summary: str, tid: int, how: str = "") -> Wait:
            if tid in self._numbers:
                holders = [self._numbers[tid]]
                return wait("lock", f"{summary}, held {how}by {_list(holders, number)}", holders)
            if tid and not operation & _FUTEX_PRIVATE:
                return wait(
                    "call", f"{summary}, held {how}by thread id {tid}, outside this process"
                )
            orphan = wait("lock", summary + (f", held {how}by a thread that has ended" * bool(tid)))
            return {**orphan, "deadlocked": bool(tid) and not limit}

        if call != _SYS_FUTEX:
            return wait("call", f"waits in {called or 'a system call'}")
        command = operation & 0x7F
        if command != _FUTEX_LOCK_PI and peek.number(address, 4) != expected:
            # It is about to wake.
            return None
        owner = peek.number(address + _MUTEX_OWNER, 4)
        looks_locked = command == _FUTEX_WAIT and expected == _CONTENDED
        if stack.find(r"pthread_mutex_\w*lock|mtx_lock") or (
            looks_locked and owner in self._numbers
        ):
            return held(f"waits for mutex {_name(address)}", owner)
        if mode := stack.find(r"pthread_rwlock_(?:timed|clock)?(rd|wr)lock"):
            lock = address - next(each for each in _RWLOCK_FUTEXES if (address - each) % 8 == 0)
            summary = f"waits to {'read' if mode[1] == 'rd' else 'write'} under {_name(lock)}"
            if writer := peek.number(lock + _WRITER, 4):
                return held(summary, writer, "for writing ")
            holders = self._readers_of(lock)
            by = f" by {_list(holders, number)}" if holders else ""
            return wait("lock", f"{summary}, held for reading{by}", holders)
        # The kernel clears a thread's id when it ends, which is what a join waits for.
        if expected in self._numbers and not operation & _FUTEX_PRIVATE:
            joined = self._numbers[expected]
            return wait("join", f"waits for thread {joined} to end", [joined])
        if looks_locked or stack.find(r"(lock|read|write)_contended"):
            return wait("lock", f"waits for a lock in {called or 'a library'}")
        return wait("wake-up", f"waits to be woken in {called or 'a futex'}")

    def _readers_of(self, lock: int) -> list[int]:
        """Nobody is named unless the source agrees with glibc's count."""
        if lock not in self._readers:
            symbol, offset = symbol_names.at(lock) or ("", 0)
            names = [None] if offset or not symbol else [symbol.rpartition("::")[2], None]
            count, self._readers[lock] = peek.number(lock, 4) >> _READERS_SHIFT, []
            for name in names:
                found = []
                for thread in self._threads:
                    thread.switch()
                    found += [thread.global_num] * readers.holds(Stack(_FRAMES), name)
                if len(found) == count:
                    self._readers[lock] = found
                    break
        return self._readers[lock]


def _blocking_call(top: gdb.Frame) -> int | None:
    result = int(top.read_register("rax"))
    if peek.data(top.pc(), 2) == _SYSCALL and result == _SYS_FUTEX:
        return result
    if peek.data(top.pc() - 2, 2) != _SYSCALL:
        return None
    if debuggee.connection() == "valgrind":
        # It shows the registers as they were when the call began.
        return result
    return int(top.read_register("orig_rax")) if result in _BROKEN_OFF else None


def _own_id(thread: gdb.InferiorThread) -> int:
    """In a container, a thread knows itself by another id than ours."""
    tid = thread.ptid[1] or thread.ptid[2]
    if debuggee.local_pid():
        with log.ignoring(OSError), open(f"/proc/{tid}/status", encoding="latin-1") as status:
            if inner := re.search(r"^NSpid:.*\s(\d+)$", status.read(), re.MULTILINE):
                return int(inner[1])
    return tid


def _list(holders: list[int], waiter: int) -> str:
    return " and ".join("itself" if each == waiter else f"thread {each}" for each in holders)


def _name(address: int) -> str:
    name, offset = symbol_names.at(address) or (None, 0)
    return f"{address:#x}" if not name else f"`{name}`+{offset}" if offset else f"`{name}`"
