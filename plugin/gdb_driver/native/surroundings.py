"""Makes a re-run's system calls tell it what they told the first run.

It gets the first run's process id and typed input, and its terminal seems to be the real one.
"""

from __future__ import annotations

import copy
import ctypes
import os
import struct

from . import ptrace
from .files import Terminal
from .launch import Launch, is_terminal
from .marks import Noise
from .process import AT_BASE
from .ptrace import ARGUMENTS, MASK, ORIG_RAX, RAX, RDI, RDX, RSI, Registers
from .tracee import Thread, Tracee

_READ, _WRITE, _FSTAT, _FSTATAT, _STATX, _FCNTL, _GETRANDOM = 0, 1, 5, 262, 332, 72, 318
_WRITES = (_WRITE, 18, 20, 296)
_OWN_ID = (39, 186, 218)  # getpid, gettid and set_tid_address
# How many of a call's first arguments name a process: kill, tkill, tgkill and the two sigqueues.
_TARGETS = {62: 1, 200: 1, 234: 2, 129: 1, 297: 2}
# Which argument each kind of `stat` fills, and with how much.
_STATS = {4: (1, 144), _FSTAT: (1, 144), 6: (1, 144), _FSTATAT: (2, 144), _STATX: (4, 256)}
# A fork would lose what these set up: alarm, setitimer, timer_create and flock.
_NOT_INHERITED = (37, 38, 222, 73)
_SET_LOCK = (6, 7, 37, 38)
# A smaller number in a `stat` could as well be a loop's counter.
_UNUSUAL = 1 << 16


class Astray(Exception):
    """The run has done something that the first did not. The text says what."""


class Progress:
    """What a run has done so far, which a checkpoint hands on to its copies."""

    def __init__(self) -> None:
        self.inputs_read = 0
        self.writes = 0
        self.noise = Noise()
        self.can_fork = True
        # The loader keeps timings on its stack, so no moment before this could be found again.
        self.has_left_loader = False
        self.has_heap_key = False

    def copy(self) -> Progress:
        twin = copy.copy(self)
        twin.noise = self.noise.copy()
        return twin


class Surroundings:
    def __init__(
        self,
        tracee: Tracee,
        launch: Launch,
        terminal: Terminal,
        inputs: list[bytes],
        progress: Progress,
    ) -> None:
        self.progress = progress
        # The id that the first run had at this time, and how often it had written by the next stop.
        self.pid = launch.pid
        self.max_writes: int | None = None
        self._tracee = tracee
        self._launch = launch
        self._terminal = terminal
        self._inputs = inputs
        # Each thread's registers as it made its call, and the answer if we give that ourselves.
        self._calls: dict[Thread, tuple[Registers, int | None]] = {}
        terminal.seem_readable(progress.inputs_read < len(inputs))

    def on_call(self, thread: Thread) -> None:
        number, registers = thread.call, ptrace.registers(thread.tid)
        changed, answer = list(registers), None
        if number == _READ and is_terminal(self._path(registers[RDI])):
            answer = self._type_input(registers[RSI], registers[RDX])
        elif number in _WRITES:
            self.progress.writes += 1
            is_alone = self._tracee.threads_made == 1
            if is_alone and self.max_writes is not None and self.progress.writes > self.max_writes:
                raise Astray("went on to write more than the first run had by then")
            if number == _WRITE and self._path(registers[RDI]) == self._terminal.path:
                answer = registers[RDX]
            self._terminal.drain()
        elif number in _TARGETS:
            # Above all, it must not signal the first run.
            for index in ARGUMENTS[: _TARGETS[number]]:
                if registers[index] & 0xFFFFFFFF in (self.pid, self._launch.pid):
                    changed[index] = self._tracee.pid
        elif number in _NOT_INHERITED or (number == _FCNTL and registers[RSI] in _SET_LOCK):
            self.progress.can_fork = False
        if answer is not None:
            changed[ORIG_RAX] = MASK
        if changed != registers:
            ptrace.set_registers(thread.tid, changed)
        self._calls[thread] = registers, answer

    def on_return(self, thread: Thread) -> Registers:
        """Gives the registers, with the call's arguments and its result."""
        number, thread.call = thread.call, None
        registers = ptrace.registers(thread.tid)
        asked, answer = self._calls.pop(thread)
        changed = list(registers)
        if answer is not None:
            changed[RAX], changed[ORIG_RAX] = answer, asked[ORIG_RAX]
        elif number in _OWN_ID and registers[RAX] == self._tracee.pid:
            changed[RAX] = self.pid
        elif number in _TARGETS:
            changed[RDI], changed[RSI] = asked[RDI], asked[RSI]
        elif number in _STATS and not registers[RAX]:
            self._on_stat(number, registers)
        elif number == _GETRANDOM and (registers[RSI], registers[RDX]) == (8, os.GRND_NONBLOCK):
            self._on_heap_key(registers[RDI])
        if changed != registers:
            ptrace.set_registers(thread.tid, changed)
        return changed

    def real_path(self, number: int) -> str | None:
        """What the first run has where this one has a stand-in."""
        path = self._path(number)
        if path == os.devnull:
            return self._launch.redirected.get(number)
        return self._launch.terminal if path in (self._terminal.path, "/dev/tty") else None

    def _path(self, number: int) -> str:
        return self._tracee.link(f"fd/{number & 0xFFFFFFFF}")

    def _type_input(self, address: int, size: int) -> int | None:
        if self.progress.inputs_read == len(self._inputs):
            if len(self._tracee.threads) > 1:
                return None
            raise Astray("asked for more typed input than is known of the first run")
        typed = self._inputs[self.progress.inputs_read][:size]
        self.progress.inputs_read += 1
        self._terminal.seem_readable(self.progress.inputs_read < len(self._inputs))
        self._tracee.memory.write(address, typed)
        return len(typed)

    def _on_stat(self, number: int, registers: Registers) -> None:
        argument, size = _STATS[number]
        address, memory = registers[ARGUMENTS[argument]], self._tracee.memory
        is_of_descriptor = number == _FSTAT or (
            number == _FSTATAT and not memory.word(registers[RSI], 1)
        )
        real = is_of_descriptor and self.real_path(registers[RDI] & 0xFFFFFFFF)
        status = ctypes.create_string_buffer(size)
        if real and not ptrace.libc.syscall(4, os.fsencode(real), status):
            memory.write(address, status.raw)
        for index, (cell,) in enumerate(struct.iter_unpack("I", memory.read(address, size))):
            if cell >= _UNUSUAL:
                self.progress.noise.cells[address + 4 * index] = cell

    def _on_heap_key(self, address: int) -> None:
        """glibc's first `malloc` draws a number, into its own data, to mark free blocks with."""
        tracee = self._tracee
        if tracee.auxv.get(AT_BASE):
            is_its = any(
                each.start <= address < each.end + (1 << 16) and "/libc." in each.path
                for each in tracee.mappings()
            )
        else:
            is_its = address < tracee.heap_start
        if is_its and not self.progress.has_heap_key:
            self.progress.has_heap_key = True
            self.progress.noise.values.update(
                struct.unpack("II", self._tracee.memory.read(address, 8))
            )
