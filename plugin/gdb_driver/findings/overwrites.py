"""Recognises a stack frame that has been overwritten, on x86-64."""

from __future__ import annotations

import re

import gdb

from ..base import log
from ..protocol import Finding
from ..symbols.own_code import function_block, is_own_frame
from . import peek
from .stack import Stack

_RETURNS, _LEAVE = (b"\xc3", b"\xf3\xc3", b"\xf2\xc3"), b"\xc9"
# The forms of `call`, as the bytes that end at its return address.
_CALL = (
    rb"(?s)(\xe8.{4}|\xff([\x10-\x13\x16\x17\xd0-\xd7]"
    rb"|[\x14\x50-\x57].|\x54..|[\x15\x90-\x97].{4}|[\x14\x94].{5}))\Z"
)
_PROLOGUE = 60


def of_fault(stack: Stack) -> Finding | None:
    top = stack.frames[0]
    code, sp = peek.data(top.pc(), 2), peek.register(top, "sp")
    if code.startswith(_RETURNS):
        return finding(stack, sp)
    if code.startswith(_LEAVE):
        return finding(stack, None)
    is_wild = not code or peek.integer("$_siginfo._sifields._sigfault.si_addr") == top.pc()
    if is_wild and peek.number(sp - 8) == top.pc() and not _follows_call(peek.number(sp)):
        # It has returned already, so whatever gdb unwinds from here is chance.
        stack.own = None
        return finding(stack, sp - 8)
    if is_wild:
        return None
    # Only the user's code has unwind tables that are sure to lead to its real caller.
    for frame, caller in zip(stack.frames, stack.frames[1:]):
        if not peek.data(caller.pc(), 1):
            return finding(stack, None, frame) if is_own_frame(frame) else None
    return None


def finding(stack: Stack, slot: int | None, frame: gdb.Frame | None = None) -> Finding:
    frame = frame or stack.own
    whose = f"The stack frame of {frame.name()}" if frame else "A return address"
    return stack.finding(
        "return-address-overwritten",
        f"{whose} was overwritten, most likely by a write past the end of a local array.",
        f"*(void **) {slot:#x}" if slot else None,
    )


def canary_slot(stack: Stack) -> int | None:
    with log.ignoring(gdb.error, ValueError, RuntimeError):
        block = stack.own and function_block(stack.own.pc() - 1)
        if stack.own and block:
            listed = stack.own.architecture().disassemble(block.start, count=_PROLOGUE)
            code = "\n".join(str(each["asm"]) for each in listed)
            if stored := re.search(r"%fs:0x28,(%\w+)\n(?:.*\n)*?mov +\1,(\S*)\(%(\w+)\)", code):
                return peek.register(stack.own, stored[3]) + int(stored[2] or "0", 16)
    return None


def _follows_call(address: int) -> bool:
    return bool(re.search(_CALL, peek.data(address - 7, 7)))
