"""A trial's process once the loader has done its work, and before any of the program's."""

from __future__ import annotations

import functools
import mmap
import os
import re
import signal
import struct
from typing import Callable

from ..formats.elf import FUNCTION_KINDS, Elf
from ..native import ptrace
from ..native.process import AT_ENTRY, Process
from ..native.ptrace import RAX, RDI, RIP, RSI, RSP
from ..native.tracee import Tracee
from ..protocol import NOT_OWN_LIBRARY
from .build import Build

BREAKPOINT = b"\xcc"
_SYS_MMAP, _FIXED_NOREPLACE = 9, 0x100000
_LIBRARY = re.compile(r"([^/]+?)(-[\d.]+)?\.so[^/]*$")
_ENTRY_IN_HEADER = 24


def module_of(path: str) -> str | None:
    """A library's name without its version, if it is the user's own."""
    name = _LIBRARY.search(path)
    return name[1] if name and not re.search(NOT_OWN_LIBRARY, path) else None


def own_libraries(process: Process) -> dict[str, tuple[str, int]]:
    """Each one's path and first address."""
    found: dict[str, tuple[str, int]] = {}
    for each in process.mappings():
        if name := module_of(each.path):
            found.setdefault(name, (each.path, each.start))
    return found


def bias_of(process: Process, module: str) -> int:
    """What to add to an address in the file to get the address in memory."""
    if module:
        return own_libraries(process)[module][1]
    header = process.file("exe", 32)
    return process.auxv[AT_ENTRY] - struct.unpack_from("<Q", header, _ENTRY_IN_HEADER)[0]


def map_room(process: Process, address: int, size: int) -> None:
    access = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _FIXED_NOREPLACE
    process.call(process.pid, _SYS_MMAP, address, size, access, flags, -1)


class Loaded:
    def __init__(self, tracee: Tracee, check: Callable[[], None]) -> None:
        self.tracee, self.memory = tracee, tracee.memory
        self._check = check
        self._entry = tracee.auxv[AT_ENTRY]
        self._original = self.memory.read(self._entry, 1)
        self._imports: dict[Build, dict[str, int]] = {}
        self.memory.write(self._entry, BREAKPOINT)
        self._run_to_entry()
        self._registers, self._floats = ptrace.registers(tracee.pid), ptrace.floats(tracee.pid)

    def release(self) -> None:
        self.memory.write(self._entry, self._original)
        ptrace.set_registers(self.tracee.pid, self._registers)
        ptrace.set_floats(self.tracee.pid, self._floats)

    def bias(self, build: Build) -> int:
        return bias_of(self.tracee, build.module)

    def map(self, address: int, size: int) -> None:
        map_room(self.tracee, address, size)

    def find(self, name: str, importer: Build) -> int:
        """What a name would be bound to, or 0."""
        if importer not in self._imports:
            bias, slots = self.bias(importer), importer.imports.items()
            self._imports[importer] = {each: bias + at for at, (each, add) in slots if not add}
        slot = self._imports[importer].get(name)
        return self.memory.word(slot) if slot else self._look_up(name)

    def register_frames(self, table: int) -> None:
        """Or no exception could pass through the code that the table describes."""
        unwinds = any("/libgcc_s" in each.path for each in self.tracee.mappings())
        if unwinds and (register := self._look_up("__register_frame")):
            self._call(register, table, 0)

    def _look_up(self, name: str) -> int:
        scratch = self._registers[RSP] - 8192
        self.memory.write(scratch, name.encode("latin-1")[:4000] + b"\0")
        return self._call(self._dlsym, 0, scratch) if self._dlsym else 0

    @functools.cached_property
    def _dlsym(self) -> int | None:
        libc = next((each for each in self.tracee.mappings() if "/libc.so" in each.path), None)
        offset = libc and _offset_of_dlsym(libc.path, os.stat(libc.path).st_ino)
        return libc and offset and libc.start + offset

    def _call(self, function: int, *arguments: int) -> int:
        registers = list(self._registers)
        registers[RSP] = (registers[RSP] - 16384 & -16) - 8
        registers[RIP], registers[RDI], registers[RSI] = function, *arguments
        self.memory.write(registers[RSP], struct.pack("<Q", self._entry))
        ptrace.set_registers(self.tracee.pid, registers)
        self._run_to_entry()
        return ptrace.registers(self.tracee.pid)[RAX]

    def _run_to_entry(self) -> None:
        while True:
            self._check()
            self.tracee.resume_freely()
            thread, _ = self.tracee.next_event() or (None, None)
            if thread and thread.signal == signal.SIGTRAP:
                thread.signal = 0
                return ptrace.set_pc(thread.tid, self._entry)


@functools.lru_cache(maxsize=4)
def _offset_of_dlsym(path: str, _inode: int) -> int | None:
    symbols = Elf(path).symbols(FUNCTION_KINDS)
    return next((each.address for each in symbols if each.name == "dlsym"), None)
