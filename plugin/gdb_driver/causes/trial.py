"""One run of a program to its end, at full speed, with its clock and random bytes pinned."""

from __future__ import annotations

import contextlib
import functools
import mmap
import os
import resource
import signal
import struct
import tempfile
import time
from typing import Callable, NamedTuple

from ..formats.elf import FUNCTION_KINDS, Elf
from ..native import pinning, ptrace
from ..native.checkpoint import end
from ..native.launch import FIXED_ADDRESSES, start_traced
from ..native.process import AT_ENTRY
from ..native.ptrace import RAX, RDI, RIP, RSI, RSP, Memory
from ..native.tracee import OPTIONS, Ended, Event, Tracee
from .build import Build
from .graft import Graft
from .written_files import MAX_READ, WrittenFiles

_BREAKPOINT = b"\xcc"
_SYS_MMAP, _FIXED_NOREPLACE = 9, 0x100000
_MAX_FILE_SIZE = 1 << 30


class Command(NamedTuple):
    path: str
    # With the name that the program is told it has.
    arguments: list[str]
    environment: dict[str, str]
    folder: str
    stdin: str


class Outcome(NamedTuple):
    # As `waitpid` gives it, or None if it did not end in time.
    status: int | None
    streams: dict[str, bytes]
    files: dict[str, bytes]
    seconds: float


class Trial:
    """`check` is called often, and raises to end it."""

    def __init__(self, command: Command, build: Build | None, check: Callable[[], None]) -> None:
        # With `cover`: the addresses of the functions that ran, or None if a child hid some.
        self.ran: set[int] | None = set()
        self._command = command
        self._build = build
        self._check = check
        self._deadline, self._base = 0.0, 0

    def run(self, seconds: float, graft: Graft | None = None, cover: bool = False) -> Outcome:
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            tracee = Tracee(self._start(out.fileno(), err.fileno()))
            files, began = WrittenFiles(), time.monotonic()
            self._deadline = began + seconds
            try:
                pinning.pin(tracee, files.before_change)
                status = self._finish(tracee, graft, cover)
            except Ended as ended:
                status = ended.status
            finally:
                end(tracee)
                written = files.take()
            streams = {"stdout": out, "stderr": err}
            texts = {name: os.pread(file.fileno(), MAX_READ, 0) for name, file in streams.items()}
            return Outcome(status, texts, written, time.monotonic() - began)

    def _start(self, out: int, err: int) -> int:
        command = self._command

        def prepare() -> None:
            os.chdir(command.folder)
            ptrace.libc.personality(FIXED_ADDRESSES)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            with contextlib.suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_FSIZE, (_MAX_FILE_SIZE, _MAX_FILE_SIZE))
            for number, file in enumerate((os.open(command.stdin, os.O_RDONLY), out, err)):
                os.dup2(file, number)

        # A graft takes its imports from the host's table.
        variables = {**command.environment, "LD_BIND_NOW": "1"}
        environment = [os.fsencode(f"{name}={value}") for name, value in variables.items()]
        arguments = [os.fsencode(each) for each in command.arguments]
        return start_traced(os.fsencode(command.path), arguments, environment, prepare, OPTIONS)

    def _finish(self, tracee: Tracee, graft: Graft | None, cover: bool) -> int | None:
        entry = tracee.auxv[AT_ENTRY]
        build = self._build
        if build and build.is_movable and (graft or cover):
            self._base = entry - struct.unpack_from("<Q", tracee.file("exe", 32), 24)[0]
            if graft:
                self._insert(tracee, build, graft, entry)
            else:
                self._cover(tracee, build)
        if self._has_time():
            tracee.release()
        delay = 0.0002
        while self._has_time():
            pid, status = os.waitpid(tracee.pid, os.WNOHANG)
            if pid:
                return status
            time.sleep(delay)
            delay = min(delay * 1.3, 0.01)
        return None

    def _has_time(self) -> bool:
        self._check()
        return time.monotonic() < self._deadline

    def _cover(self, tracee: Tracee, build: Build) -> None:
        """Stops once in each function."""
        image = build.image
        starts = {self._base + u.address for u in build.units.values() if u.is_code}
        for address in starts:
            tracee.memory.write(address, _BREAKPOINT)

        def restore(memory: Memory, address: int) -> None:
            memory.write(address, bytes([image[address - self._base]]))

        while self._has_time():
            tracee.resume_freely()
            thread, event = tracee.next_event() or (None, None)
            if thread and event is Event.SIGNAL and thread.signal == signal.SIGTRAP:
                address = ptrace.registers(thread.tid)[RIP] - 1
                if address in starts:
                    restore(tracee.memory, address)
                    ptrace.set_pc(thread.tid, address)
                    thread.signal = 0
                    if self.ran is not None:
                        self.ran.add(address - self._base)
            elif event in (Event.FORK, Event.SPAWN):
                self.ran = None
                with contextlib.closing(Memory(tracee.newest)) as memory:
                    for address in starts:
                        restore(memory, address)
                ptrace.request(ptrace.DETACH, tracee.newest)
            elif event is Event.EXEC:
                starts = set()

    def _insert(self, tracee: Tracee, build: Build, graft: Graft, entry: int) -> None:
        """Once the loader has done its work, and before any of the program's."""
        memory, pid = tracee.memory, tracee.pid
        original = memory.read(entry, 1)
        memory.write(entry, _BREAKPOINT)
        self._run_to(tracee, entry)
        registers, floats = ptrace.registers(pid), ptrace.floats(pid)
        call = functools.partial(self._call, tracee, registers, entry)
        known = {name: at for at, (name, addend) in build.imports.items() if not addend}
        dlsym = _dlsym(tracee)

        def find(name: str) -> int:
            if name in known:
                return memory.word(self._base + known[name])
            scratch = registers[RSP] - 8192
            memory.write(scratch, name.encode("latin-1")[:4000] + b"\0")
            return call(dlsym, 0, scratch) if dlsym else 0

        access = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
        flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _FIXED_NOREPLACE
        tracee.call(pid, _SYS_MMAP, self._base + graft.start, len(graft.image), access, flags, -1)
        for address, data in graft.relocated(self._base, find):
            memory.write(address, data)
        # Or no exception could pass through the donor's code.
        if graft.unwind_table and "__cxa_throw" in known and (register := find("__register_frame")):
            call(register, self._base + graft.unwind_table, 0)
        memory.write(entry, original)
        ptrace.set_registers(pid, registers)
        ptrace.set_floats(pid, floats)

    def _call(
        self, tracee: Tracee, at_entry: list[int], entry: int, function: int, *arguments: int
    ) -> int:
        registers = list(at_entry)
        registers[RSP] = (registers[RSP] - 16384 & -16) - 8
        registers[RIP], registers[RDI], registers[RSI] = function, *arguments
        tracee.memory.write(registers[RSP], struct.pack("<Q", entry))
        ptrace.set_registers(tracee.pid, registers)
        self._run_to(tracee, entry)
        return ptrace.registers(tracee.pid)[RAX]

    def _run_to(self, tracee: Tracee, breakpoint: int) -> None:
        while self._has_time():
            tracee.resume_freely()
            thread, _ = tracee.next_event() or (None, None)
            if thread and thread.signal == signal.SIGTRAP:
                thread.signal = 0
                return ptrace.set_pc(thread.tid, breakpoint)
        raise Ended(signal.SIGKILL)


def _dlsym(tracee: Tracee) -> int | None:
    libc = next((each for each in tracee.mappings() if "/libc.so" in each.path), None)
    offset = libc and _offset_of_dlsym(libc.path)
    return libc and offset and libc.start + offset


@functools.lru_cache(maxsize=4)
def _offset_of_dlsym(path: str) -> int | None:
    symbols = Elf(path).symbols(FUNCTION_KINDS)
    return next((each.address for each in symbols if each.name == "dlsym"), None)
