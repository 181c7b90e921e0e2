"""Watches some bytes of a tracee, with the processor's debug registers."""

from __future__ import annotations

from . import ptrace

REGISTERS = 4
_STATUS, _CONTROL = 6, 7
_ON_WRITE = 1
_LENGTH_CODES = {1: 0, 2: 1, 4: 3, 8: 2}


def pieces(address: int, size: int) -> list[tuple[int, int]]:
    """One for each register, which takes 1, 2, 4 or 8 bytes at a multiple of that number."""
    found, end = [], address + size
    while address < end and len(found) <= REGISTERS:
        length = next(n for n in (8, 4, 2, 1) if address % n == 0 and address + n <= end)
        found.append((address, length))
        address += length
    return found


def arm(tid: int, address: int, size: int) -> None:
    control = 0
    for number, (start, length) in enumerate(pieces(address, size)):
        ptrace.set_debug_register(tid, number, start)
        control |= 1 << 2 * number | (_LENGTH_CODES[length] << 2 | _ON_WRITE) << 16 + 4 * number
    ptrace.set_debug_register(tid, _CONTROL, control)


def disarm(tid: int) -> None:
    ptrace.set_debug_register(tid, _CONTROL, 0)


def was_hit(tid: int) -> bool:
    """Whether the thread's trap came from a write."""
    return bool(ptrace.debug_register(tid, _STATUS) & (1 << REGISTERS) - 1)


def take_hit(tid: int) -> bool:
    """The kernel leaves it to us to clear that."""
    hit = was_hit(tid)
    if hit:
        ptrace.set_debug_register(tid, _STATUS, 0)
    return hit
