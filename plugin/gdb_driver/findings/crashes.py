"""Tells one kind of crash from another."""

from __future__ import annotations

import re

import gdb

from ..base import log
from ..protocol import Finding, Stop
from ..symbols.own_code import is_own_frame
from . import aborts, culprits, overwrites, peek
from .stack import Stack

_NULL_PAGES = 1 << 16
_BELOW_STACK_POINTER = 1 << 12
_DEEP = 150
# Values of si_code.
_SENT, _NOT_MAPPED, _INTEGER_DIVISION, _GENERAL_PROTECTION = 0, 1, 1, 128
_ALLOCATOR = r"^(_|GI_|libc_)*(malloc|calloc|realloc|c?free|int_malloc|int_free)$"


def is_from_outside() -> bool:
    sender = peek.integer("$_siginfo._sifields._kill.si_pid")
    return _code() == _SENT and sender != gdb.selected_inferior().pid


def of_signal(stop: Stop, stack: Stack) -> Finding:
    name, code = stop.get("signal"), _code()
    if name == "SIGPIPE":
        return stack.finding("signal", "SIGPIPE: it wrote to a pipe or socket that nobody reads.")
    if is_from_outside():
        return stack.finding("signal", f"Another process sent the program {name}.")
    if name == "SIGABRT":
        return aborts.explain(stack)
    if code is not None and code <= _SENT:
        return stack.finding("signal", f"The program sent itself {name}.")
    if name in ("SIGSEGV", "SIGBUS"):
        return _of_fault(int(stop.get("faultAddress") or "-1", 16), name, stack)
    if name == "SIGFPE" and code == _INTEGER_DIVISION:
        return _of_division(stack)
    return stack.finding("signal", f"The program got {name}, and the cause is not known.")


def _of_fault(address: int, name: str, stack: Stack) -> Finding:
    top = stack.frames[0]
    if name == "SIGSEGV" and _is_in_newest_frames(address, stack):
        return _overflow(stack)
    if overwritten := peek.is_x86_64() and overwrites.of_fault(stack):
        return overwritten
    if allocator := stack.find(_ALLOCATOR):
        return aborts.damaged_heap(
            stack, f"{allocator[2]} crashed: the heap is damaged, or it was given a bad pointer."
        )
    is_here = stack.own == top or address == top.pc()
    uses = culprits.DEREFERENCED if is_here else culprits.PASSED + culprits.DEREFERENCED
    user = None if is_here else stack.called
    if _code() == _GENERAL_PROTECTION:
        bad = culprits.pointer(stack, uses, lambda value: value >> 47 not in (0, 0x1FFFF))
        cause = f"`{bad}` holds" if bad else "an access was misaligned, or a pointer holds"
        return stack.finding("signal", f"{name}: {cause} something that is no address.", bad)
    is_low = 0 <= address < _NULL_PAGES
    if is_low and (null := culprits.pointer(stack, uses, lambda value: value == 0)):
        summary = f"`{null}` is a null pointer{f', and {user} has used it' if user else ''}."
        return stack.finding("null-dereference", summary, null)
    bad = culprits.pointer(stack, uses, lambda value: 0 <= address - value < _NULL_PAGES)
    if is_low and not bad:
        done = "called" if address == top.pc() else "used"
        summary = f"A null pointer was {done}{f' in {user}' if user else ''}."
        return stack.finding("null-dereference", summary)
    what = "which is not mapped" if _code() == _NOT_MAPPED else "which does not allow that"
    if name == "SIGBUS":
        what = "as past the end of a mapped file"
    where = f" at {address:#x}, {what}" if address > 0 else ""
    through = f" through `{bad}`" if bad else ""
    return stack.finding("signal", f"{name}: an invalid access to memory{through}{where}.", bad)


def _is_in_newest_frames(address: int, stack: Stack) -> bool:
    """A write that runs off the other end of the stack is above them."""
    with log.ignoring(gdb.error):
        sp = peek.register(stack.frames[0], "sp")
        outer = stack.frames[stack.own.level() if stack.own else 0 :]
        real = [each for each in outer if each.type() != gdb.INLINE_FRAME]
        end = peek.register(real[1], "sp") if len(real) > 1 else sp + 8
        return sp - _BELOW_STACK_POINTER <= address < end and sp > _NULL_PAGES
    return False


def _overflow(stack: Stack) -> Finding:
    names = [each.name() or "??" for each in stack.frames[-_DEEP // 2 :]]
    periods = (n for n in range(1, len(names) // 2) if names[n:] == names[:-n])
    period = next(periods, None) if len(stack.frames) > _DEEP else None
    if not period:
        summary = "The stack overflowed, from deep calls or large local variables."
        return stack.finding("stack-overflow", summary)
    # The last straw is often a call that is no part of the recursion.
    repeated = (each for each in stack.frames if each.name() in names)
    stack.own = next(filter(is_own_frame, repeated), stack.own)
    calls = ", ".join(dict.fromkeys(reversed(names[:period])))
    summary = f"The stack overflowed, as these calls repeat too deeply: {calls}."
    return {**stack.finding("stack-overflow", summary), "period": period}


def _of_division(stack: Stack) -> Finding:
    if divisor := culprits.divisor(stack):
        return stack.finding("signal", f"Division by zero: `{divisor}` is 0.", divisor)
    top, summary = stack.frames[0], "Division by zero, or overflow in a division."
    with log.ignoring(gdb.error, ValueError):
        instruction = str(top.architecture().disassemble(top.pc())[0]["asm"])
        if operand := re.fullmatch(r"i?div +%?(\w+)\s*", instruction):
            is_zero = peek.register(top, operand[1]) == 0
            summary = "Division by zero." if is_zero else "The result of a division overflowed."
    return stack.finding("signal", summary)


def _code() -> int | None:
    return peek.integer("$_siginfo.si_code")
