"""A moment of a run, known by the program's state: a thread's registers, and a sample of memory.

Without a performance counter, nothing numbers the moments of a run. But a program that repeats
passes through the same states, so another run is at this moment when its state is the same.
"""

from __future__ import annotations

import struct
from typing import Iterator, NamedTuple

from . import ptrace
from .process import Process
from .ptrace import FS_BASE, PAGE, R11, RBP, RBX, RCX, RDI, RIP, RSP, Registers

# How much of the stack, of the executable's data and of the heap a mark has, each.
SMALL, LARGE = 64 << 10, 8 << 20
# What a trampoline leaves in the stack that it has used.
SCRIBBLE = 0xA7A7A7A7

_RED_ZONE = 128
_CONTROL_BLOCK = 0x940
_XMM_OFFSET = 160
_PRESERVED = (RBX, RBP, ptrace.R12, ptrace.R13, ptrace.R14, ptrace.R15)
# A system call leaves the flags in r11, and those show whether gdb was stepping.
_GENERAL = [each for each in range(RDI + 1) if each != R11]


class Condition(NamedTuple):
    """That a "register", half of an "xmm" register or four bytes of "memory" has a value."""

    kind: str
    where: int
    value: int


class Difference(NamedTuple):
    wanted: Condition
    found: int


def xmm(floats: bytes, number: int) -> int:
    return struct.unpack_from("Q", floats, _XMM_OFFSET + 16 * number)[0]


class Noise:
    """What differs in every run and means nothing, such as a file's times left in a dead frame."""

    def __init__(self) -> None:
        # Four bytes each. These are arbitrary, as ids are, so they are known wherever copied.
        self.values = {SCRIBBLE}
        # These count only where they were put, since the program may come by the same number.
        self.cells: dict[int, int] = {}

    def copy(self) -> Noise:
        noise = Noise()
        noise.values, noise.cells = set(self.values), dict(self.cells)
        return noise

    def excuses(self, difference: Difference) -> bool:
        (kind, where, wanted), found = difference
        if found & 0xFFFFFFFF in self.values or wanted == SCRIBBLE:
            return True
        # The C library keeps a word of `cpuid`, whose top byte numbers the core.
        if wanted & 0xFFFF == 0x0800 and not (wanted ^ found) & ~0xFF000000:
            return True
        if kind != "memory":
            return False
        # A `char` or a `short` may have overwritten part of it.
        left = self.cells.get(where)
        return any(
            _differs_only_in(side, garbage, wanted ^ found)
            for side, garbage in ((found, left), (found, SCRIBBLE), (wanted, SCRIBBLE))
            if garbage is not None
        )


def _differs_only_in(value: int, garbage: int, changed: int) -> bool:
    intact = [0xFF << at for at in range(0, 32, 8) if not (value ^ garbage) & 0xFF << at]
    return len(intact) >= 2 and not changed & ~sum(intact)


class Mark:
    """Pages that are as in `earlier` are shared with it. Other threads make memory unreliable, so
    unless the thread is `alone`, only its own stack is taken."""

    def __init__(
        self,
        process: Process,
        thread: ptrace.ThreadState,
        alone: bool,
        size: int,
        earlier: Mark | None = None,
    ) -> None:
        registers, self.floats = thread
        self.within_call = ptrace.is_within_call(registers)
        self.registers: Registers = ptrace.before_call(registers)
        self.pc, self.sp = self.registers[RIP], self.registers[RSP]
        self.alone = alone
        # Unoptimised code that calls nothing keeps its variables below the stack pointer.
        bottom = self.sp - _RED_ZONE * (self.registers[RBP] == self.sp)
        # Above a thread's stack lies its control block, which has its id.
        control_block = self.registers[FS_BASE]
        extents = [(bottom, min(size, control_block - bottom) if control_block > bottom else size)]
        if alone:
            data_size = min(size, process.heap_start - process.data_start)
            # A static program has it at the start of its heap.
            is_in_heap = 0 <= control_block - process.heap_start < size
            heap = control_block + _CONTROL_BLOCK if is_in_heap else process.heap_start
            extents += [(process.data_start, data_size), (heap, size)]
        shared = earlier.parts if earlier else []
        self.parts = [
            _pages(process, *extent, dict(shared[index]) if index < len(shared) else {})
            for index, extent in enumerate(extents)
        ]

    def trim(self) -> None:
        self.parts = [part[: SMALL // PAGE] for part in self.parts]

    def leave_out(self, address: int, size: int) -> None:
        start, end = address & -4, (address + size + 3) & -4
        for part in self.parts:
            below = [(at, page[: start - at]) for at, page in part if at < start]
            above = [(max(at, end), page[max(end - at, 0) :]) for at, page in part]
            part[:] = below + [each for each in above if each[1]]

    def thread_differences(self, process: Process, tid: int, scratch: bool) -> Iterator[Difference]:
        """`scratch` includes the registers that a call may change, which show how locks went."""
        registers = ptrace.before_call(ptrace.registers(tid))
        for number in _GENERAL if scratch else _PRESERVED:
            wanted = self.registers[number]
            if registers[number] != wanted and not (number == RCX and self.within_call):
                yield Difference(Condition("register", number, wanted), registers[number])
        floats = ptrace.floats(tid)
        for number in range(16 * scratch):
            if xmm(floats, number) != xmm(self.floats, number):
                wanted = Condition("xmm", number, xmm(self.floats, number))
                yield Difference(wanted, xmm(floats, number))
        yield from _compared(process, self.parts[0])

    def memory_differences(self, process: Process, heap: bool) -> Iterator[Difference]:
        """Those beyond the stack."""
        for part in self.parts[1 : 2 + heap]:
            yield from _compared(process, part)


def _compared(process: Process, pages: list[tuple[int, bytes]]) -> Iterator[Difference]:
    for address, page in pages:
        present = process.memory.read(address, len(page)).ljust(len(page), b"\0")
        if present != page:
            cells = zip(memoryview(page).cast("I"), memoryview(present).cast("I"))
            for index, (wanted, found) in enumerate(cells):
                if wanted != found:
                    yield Difference(Condition("memory", address + 4 * index, wanted), found)


def _pages(
    process: Process, start: int, size: int, known: dict[int, bytes]
) -> list[tuple[int, bytes]]:
    start &= -4
    data = process.memory.read(start, size & -4)
    pages, offset = [], 0
    while offset < len(data):
        address = start + offset
        end = offset + PAGE - address % PAGE
        page, old = data[offset:end], known.get(address)
        pages.append((address, old if old == page else page))
        offset = end
    return pages
