"""A traced process: what /proc says of it, and system calls made in its name."""

from __future__ import annotations

import contextlib
import os
import signal
import struct
from typing import Iterator, NamedTuple

from . import ptrace
from .ptrace import MASK, ORIG_RAX, RAX, RIP, RSP, SYSCALL, Memory

AT_IGNORE, AT_BASE, AT_ENTRY, AT_RANDOM, AT_EXECFN, AT_VDSO = 1, 7, 9, 25, 31, 33
_SYS_PRCTL, _SIGNAL_AT_PARENTS_DEATH = 157, 1


class Mapping(NamedTuple):
    start: int
    end: int
    permissions: str
    path: str


class Process:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.memory = Memory(pid)
        self._io: int | None = None
        self.auxv: dict[int, int] = dict(struct.iter_unpack("QQ", self.file("auxv")))
        stat = self.file("stat").rpartition(b")")[2].split()
        self.stack_start, self.data_start, self.heap_start = (int(stat[i]) for i in (25, 42, 44))

    def file(self, name: str, size: int = -1) -> bytes:
        with open(f"/proc/{self.pid}/{name}", "rb", buffering=0) as file:
            return file.read(size)

    def writes(self) -> int:
        """How many calls that write it has made. Each step asks, so the file stays open."""
        if self._io is None:
            self._io = os.open(f"/proc/{self.pid}/io", os.O_RDONLY)
        return int(os.pread(self._io, 512, 0).split()[7])

    def link(self, name: str) -> str:
        """Empty if there is none."""
        try:
            return os.readlink(f"/proc/{self.pid}/{name}")
        except FileNotFoundError:
            return ""

    def mappings(self) -> list[Mapping]:
        found = []
        for line in os.fsdecode(self.file("maps")).splitlines():
            extent, permissions, *rest = line.split(None, 5)
            start, end = (int(each, 16) for each in extent.split("-"))
            found.append(Mapping(start, end, permissions, rest[3] if len(rest) > 3 else ""))
        return found

    def string(self, address: int) -> bytes:
        return self.memory.read(address, 4096).partition(b"\0")[0]

    def call(self, tid: int, number: int, *arguments: int) -> int:
        """Has a stopped thread make a system call, and leaves it as it was."""
        saved = ptrace.registers(tid)
        changed = list(saved)
        changed[RAX], changed[ORIG_RAX], changed[RIP] = number, MASK, self._syscall_instruction()
        for register, argument in zip(ptrace.ARGUMENTS, (*arguments, 0, 0, 0, 0, 0, 0)):
            changed[register] = argument & MASK
        ptrace.set_registers(tid, changed)
        try:
            ptrace.step(tid)
            result = ptrace.signed(ptrace.registers(tid)[RAX])
        finally:
            ptrace.set_registers(tid, saved)
        if -4096 < result < 0:
            raise OSError(-result, os.strerror(-result))
        return result

    @contextlib.contextmanager
    def holding(self, tid: int, data: bytes) -> Iterator[int]:
        """Lends an argument of `call` some stack, and gives its address."""
        address = (ptrace.registers(tid)[RSP] - 256 - len(data)) & ~15
        before = self.memory.read(address, len(data))
        self.memory.write(address, data)
        try:
            yield address
        finally:
            self.memory.write(address, before)

    def end_with_parent(self, tid: int, ends: bool) -> None:
        self.call(tid, _SYS_PRCTL, _SIGNAL_AT_PARENTS_DEATH, signal.SIGKILL if ends else 0)

    def close(self) -> None:
        self.memory.close()
        if self._io is not None:
            os.close(self._io)

    def _syscall_instruction(self) -> int:
        """The vDSO has one, so no code needs to be changed."""
        start = self.auxv.get(AT_VDSO, 0)
        offset = self.memory.read(start, 8192).find(SYSCALL)
        if offset < 0:
            raise OSError("The process has no vDSO.")
        return start + offset
