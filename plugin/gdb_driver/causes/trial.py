"""One run of a program to its end, at full speed, with its clock and random bytes pinned."""

from __future__ import annotations

import contextlib
import math
import os
import resource
import signal
import tempfile
import time
from typing import Callable, Dict, NamedTuple, Optional

from ..native import pinning, ptrace
from ..native.checkpoint import end
from ..native.launch import FIXED_ADDRESSES, start_traced
from ..native.ptrace import RIP, Memory, Registers
from ..native.tracee import OPTIONS, Ended, Event, Tracee
from .loaded import BREAKPOINT, Loaded
from .written_files import MAX_READ, WrittenFiles

SECONDS_A_TRAP = 0.0002
_PROCESSOR_CLOCK = 2
_MAX_FILE_SIZE = 1 << 30

# What to do at each address: it gives where to go on from, or None to take the trap away.
Traps = Dict[int, Callable[[Registers], Optional[int]]]
# Changes the program before it runs.
Setup = Callable[[Loaded], Optional[Traps]]


class Command(NamedTuple):
    path: str
    # With the name that the program is told it has.
    arguments: list[str]
    environment: dict[str, str]
    folder: str
    stdin: str
    # If the sides run in two copies of one tree: this side's copy, and the one to name files by.
    alias: tuple[str, str] = ("", "")


class Outcome(NamedTuple):
    # As `waitpid` gives it, or None if it did not end in time.
    status: int | None
    streams: dict[str, bytes]
    files: dict[str, bytes]
    seconds: float


class Trial:
    """`check` is called often, and raises to end it."""

    def __init__(self, command: Command, check: Callable[[], None]) -> None:
        # A child has no traps.
        self.has_forked = False
        self._command = command
        self._check = check
        self._began, self._seconds, self._work, self._pid = 0.0, 0.0, math.inf, 0

    def run(self, seconds: float, setup: Setup | None = None, work: float = math.inf) -> Outcome:
        """`work` limits its processor time, which a busy machine does not stretch."""
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            tracee = Tracee(self._start(out.fileno(), err.fileno()))
            files, self._work, self._pid = WrittenFiles(), work, tracee.pid
            self._began, self._seconds = time.monotonic(), seconds
            try:
                pinning.pin(tracee, files.before_change)
                if setup:
                    self._set_up(tracee, setup)
                status = self._finish(tracee)
            except Ended as ended:
                status = ended.status
            finally:
                taken = time.monotonic() - self._began
                end(tracee)
                written = files.take()
            streams = {"stdout": out, "stderr": err}
            texts = {name: os.pread(file.fileno(), MAX_READ, 0) for name, file in streams.items()}
            ours, theirs = self._command.alias
            named = {
                theirs + path[len(ours) :] if path.startswith(ours) else path: data
                for path, data in written.items()
            }
            return Outcome(status, texts, named, taken)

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
        # LeakSanitizer would attach to the program, which we are tracing.
        variables["LSAN_OPTIONS"] = f"{variables.get('LSAN_OPTIONS', '')}:detect_leaks=0"
        environment = [os.fsencode(f"{name}={value}") for name, value in variables.items()]
        arguments = [os.fsencode(each) for each in command.arguments]
        return start_traced(os.fsencode(command.path), arguments, environment, prepare, OPTIONS)

    def _set_up(self, tracee: Tracee, setup: Setup) -> None:
        process = Loaded(tracee, self._check)
        traps = setup(process) or {}
        process.release()
        originals = {address: tracee.memory.read(address, 1) for address in traps}
        for address in traps:
            tracee.memory.write(address, BREAKPOINT)
        self._began = time.monotonic()
        if traps:
            self._serve(tracee, traps, originals)

    def _serve(self, tracee: Tracee, traps: Traps, originals: dict[int, bytes]) -> None:
        # With no trap left, another thread may still have to tell of one.
        while (traps or len(tracee.threads) > 1) and self._has_time():
            tracee.resume_freely()
            thread, event = tracee.next_event() or (None, None)
            if thread and event is Event.SIGNAL and thread.signal == signal.SIGTRAP:
                registers = ptrace.registers(thread.tid)
                address = registers[RIP] = registers[RIP] - 1
                if address not in originals:
                    continue
                onward = traps[address](registers) if address in traps else None
                if onward is None:
                    traps.pop(address, None)
                    tracee.memory.write(address, originals[address])
                ptrace.set_pc(thread.tid, onward or address)
                thread.signal = 0
            elif event in (Event.FORK, Event.SPAWN):
                self.has_forked = True
                with contextlib.closing(Memory(tracee.newest)) as memory:
                    for address in traps:
                        memory.write(address, originals[address])
                ptrace.request(ptrace.DETACH, tracee.newest)
            elif event is Event.EXEC:
                return

    def _finish(self, tracee: Tracee) -> int | None:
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
        with contextlib.suppress(OSError):
            if time.clock_gettime(~self._pid << 3 | _PROCESSOR_CLOCK) > self._work:
                return False
        return time.monotonic() < self._began + self._seconds
