"""Puts a trampoline into a stopped process, and takes it out again."""

from __future__ import annotations

import mmap
from typing import Callable

from .process import Process
from .ptrace import PAGE
from .trampoline import JUMP_SIZE, SIZE, Instruction, Probe, Trampoline, Unsafe, placements

_SYS_MMAP, _SYS_MPROTECT, _SYS_MUNMAP, _SYS_MADVISE = 9, 10, 11, 28
_FIXED_NOREPLACE = 0x100000
_DONT_FORK = 10


class Patch:
    """`probes` is told where the trampoline will be, so that it can keep a counter there.

    Raises `Unsafe`, with the process unchanged, if it cannot be done.
    """

    def __init__(
        self,
        process: Process,
        tid: int,
        instructions: list[Instruction],
        probes: Callable[[int], dict[int, Probe]],
        shared: bool,
    ) -> None:
        self._process = process
        self.original = b"".join(each.code for each in instructions)[:JUMP_SIZE]
        self.start = instructions[0].address
        mappings = process.mappings()
        is_fixed_code = any(
            each.start <= self.start < each.end and each.permissions == "r-xp" and each.path
            for each in mappings
        )
        # A shadow stack would refuse the return from a call that we have imitated.
        has_shadow_stack = b"x86_Thread_features:\tshstk" in process.file("status")
        is_as_decoded = process.memory.read(self.start, JUMP_SIZE) == self.original
        if has_shadow_stack or not (is_fixed_code and is_as_decoded):
            raise Unsafe
        for at in placements(instructions):
            page = at & -PAGE
            if not any(each.start < page + SIZE and page < each.end for each in mappings):
                break
        else:
            raise Unsafe
        self.trampoline = Trampoline(instructions, probes(at), at, shared)
        try:
            flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _FIXED_NOREPLACE
            process.call(tid, _SYS_MMAP, page, SIZE, mmap.PROT_READ | mmap.PROT_WRITE, flags, -1)
        except OSError:
            raise Unsafe from None
        try:
            process.call(tid, _SYS_MPROTECT, page, SIZE - PAGE, mmap.PROT_READ | mmap.PROT_EXEC)
            process.call(tid, _SYS_MADVISE, page, SIZE, _DONT_FORK)
        except OSError:
            self.unmap(tid)
            raise Unsafe from None
        process.memory.write(at, bytes(self.trampoline.code))
        process.memory.write(self.start, self.trampoline.jump)

    def restore_code(self) -> None:
        self._process.memory.write(self.start, self.original)

    def unmap(self, tid: int) -> None:
        """Only once no thread is in the trampoline, or will return to it."""
        self._process.call(tid, _SYS_MUNMAP, self.trampoline.page, SIZE)
