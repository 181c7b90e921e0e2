"""Tells one kind of crash from another."""

from __future__ import annotations

import re

import gdb

from ..base import log, paths
from ..base.errors import DriverError
from ..gdbapi import settings
from ..inspection import frames, memory, strings
from ..inspection.expressions import evaluate_pure
from ..protocol import Finding, Stop
from .stack import Stack

_NULL_PAGES = 1 << 16
_NEAR_STACK_POINTER = 1 << 16
_DEEP = 150
_GENERAL_PROTECTION = 128
_CHAIN = r"[A-Za-z_]\w*(?:\s*(?:->|\.)\s*\w+|\[[^][()]*\])*"
_HEAP_COMPLAINT = (
    r"(malloc|free|realloc|munmap_chunk|mremap_chunk|malloc_consolidate)\(\)|corrupted|double free"
)


def of_signal(stop: Stop, stack: Stack) -> Finding:
    name = stop.get("signal")
    if name in ("SIGSEGV", "SIGBUS"):
        return _of_fault(int(stop.get("faultAddress") or "-1", 16), name, stack)
    if name == "SIGABRT":
        return _of_abort(stack)
    if name == "SIGFPE" and _integer("$_siginfo.si_code") == 1:
        divisor = _expression_where(stack, r"[/%]=?\s*\(?\s*$", "", gdb.TYPE_CODE_INT)
        summary = (
            f"Division by zero: `{divisor}` is 0."
            if divisor
            else "Division by zero, or overflow in a division."
        )
        return Finding(kind="signal", summary=summary, frame=stack.place, related=[], ask=divisor)
    return _plain(f"The program got {name}, and the cause is not known.", stack)


def _of_fault(address: int, name: str, stack: Stack) -> Finding:
    top = stack.frames[0]
    code = memory.try_read(top.pc(), top.pc() + 1)
    if abs(address - int(top.read_register("sp"))) < _NEAR_STACK_POINTER and _is_unmapped(address):
        return _overflow(stack)
    if code is not None and bytes(code) == b"\xc3":
        return _overwritten(stack)
    if code is None and top.pc() >= _NULL_PAGES and not stack.own:
        return _overwritten(stack)
    if _integer("$_siginfo.si_code") == _GENERAL_PROTECTION:
        return _plain(f"{name}: a pointer holds something that is no address at all.", stack)
    if not 0 <= address < _NULL_PAGES:
        what = "which is not mapped" if _is_unmapped(address) else "which does not allow that"
        where = f" at {address:#x}, {what}" if address > 0 else ""
        return _plain(f"{name}: an invalid access to memory{where}.", stack)
    is_here = stack.own == top
    used = (
        [(r"", r"\s*(->|\[|\()"), (r"\*\s*\(?$", "")]
        if is_here or code is None
        else [("", r"\s*[,)]")]
    )
    names = (_expression_where(stack, *around, gdb.TYPE_CODE_PTR) for around in used)
    null = next(filter(None, names), None)
    summary = f"`{null}` is a null pointer" if null else "A null pointer was used"
    summary += (
        "."
        if is_here or not stack.called
        else f", and {stack.called} has used it."
        if null
        else f" in {stack.called}."
    )
    return Finding(
        kind="null-dereference", summary=summary, frame=stack.place, related=[], ask=null
    )


def _of_abort(stack: Stack) -> Finding:
    said, place = _abort_message(), stack.place
    assertion = re.search(r"Assertion [`'](.*)' failed", said, re.DOTALL)
    if "stack smashing" in said:
        return _overwritten(stack)
    if re.search(_HEAP_COMPLAINT, said) or "Fatal glibc error: malloc" in said:
        summary = f"glibc found the heap damaged: {said}. The damage may be from much earlier."
        return Finding(kind="heap-corruption", summary=summary, frame=place, related=[])
    if assertion:
        summary = f"The assertion `{assertion[1]}` failed."
        return Finding(kind="assertion", summary=summary, frame=place, related=[])
    if stack.find(r"^__cxa_(re)?throw|^std::rethrow_exception"):
        return Finding(
            kind="exception", summary="An exception was not caught.", frame=place, related=[]
        )
    if stack.find(r"rust_panic|rust_begin_unwind"):
        return Finding(kind="panic", summary="The program panicked.", frame=place, related=[])
    return _plain(f"The program aborted{f': {said}' if said else ''}.", stack)


def _plain(summary: str, stack: Stack) -> Finding:
    return Finding(kind="signal", summary=summary, frame=stack.place, related=[])


def _overwritten(stack: Stack) -> Finding:
    whose = f"The stack frame of {stack.own.name()}" if stack.own else "A return address"
    summary = f"{whose} was overwritten, most likely by a write past the end of a local array."
    return Finding(
        kind="return-address-overwritten", summary=summary, frame=stack.place, related=[]
    )


def _overflow(stack: Stack) -> Finding:
    names = [each.name() or "??" for each in stack.frames[-_DEEP // 2 :]]
    periods = (n for n in range(1, len(names) // 3) if names[n:] == names[:-n])
    period = next(periods, None) if len(stack.frames) > _DEEP else None
    if period:
        calls = ", ".join(reversed(names[:period]))
        summary = f"The stack overflowed, as these calls repeat without end: {calls}."
    else:
        summary = "The stack overflowed, from deep calls or large local variables."
    return Finding(
        kind="stack-overflow", summary=summary, frame=stack.place, related=[], period=period
    )


def _expression_where(stack: Stack, before: str, after: str, code: int) -> str | None:
    """The one expression on the user's line that stands in such a place, and is zero."""
    file, number = frames.source_position(stack.own.find_sal()) if stack.own else (None, None)
    if not (stack.own and file and number):
        return None
    line = ""
    with log.ignoring(OSError, IndexError), open(paths.on_disk(file), errors="replace") as source:
        line = source.read().split("\n")[number - 1]
    stack.own.select()
    found = set()
    for chain in re.finditer(_CHAIN, line):
        ends = [each.start() for each in re.finditer(r"\s*(->|\.|\[)|$", chain[0])]
        for part in (chain[0][:end] for end in ends):
            rest = line[chain.start() + len(part) :]
            if (
                re.search(before, line[: chain.start()])
                and re.match(after, rest)
                and _is_zero(part, code)
            ):
                found.add(part)
                break
    return found.pop() if len(found) == 1 else None


def _is_zero(expression: str, code: int) -> bool:
    try:
        value = evaluate_pure(expression)
        return value.type.strip_typedefs().code == code and int(value) == 0
    except (gdb.error, DriverError):
        return False


def _abort_message() -> str:
    """glibc keeps what it has printed, after its length, for whoever reads a core."""
    with log.ignoring(gdb.error), settings.temporary({"language": "c"}):
        address = int(gdb.parse_and_eval("*(unsigned long *) &__abort_msg"))
        data = address and memory.try_read(address + 4, address + strings.PAGE)
        return bytes(data or b"").partition(b"\0")[0].decode(errors="replace").strip()
    return ""


def _is_unmapped(address: int) -> bool:
    """A guard page can be read by a debugger, but holds nothing."""
    return _integer("$_siginfo.si_code") == 1 or not any(
        bytes(memory.try_read(address & -4096, (address & -4096) + 4096) or b"")
    )


def _integer(expression: str) -> int | None:
    try:
        return int(gdb.parse_and_eval(expression))
    except gdb.error:
        return None
