"""The kernel's calls on one stopped thread, and a process's memory.

They work only from the thread that is the tracer. That is gdb's own, for its program and for ours.
"""

from __future__ import annotations

import ctypes
import os
import signal
import struct
from typing import List, Tuple

# The order of `struct user_regs_struct`.
# fmt: off
REGISTER_NAMES = (
    "r15", "r14", "r13", "r12", "rbp", "rbx", "r11", "r10", "r9", "r8", "rax", "rcx", "rdx", "rsi",
    "rdi", "orig_rax", "rip", "cs", "eflags", "rsp", "ss", "fs_base",
)
(
    R15, R14, R13, R12, RBP, RBX, R11, R10, R9, R8, RAX, RCX, RDX, RSI, RDI, ORIG_RAX, RIP, _,
    EFLAGS, RSP, _, FS_BASE,
) = range(22)
# fmt: on
ARGUMENTS = (RDI, RSI, RDX, R10, R8, R9)
Registers = List[int]
# The general registers, and the floats.
ThreadState = Tuple[Registers, bytes]

MASK = 2**64 - 1
PAGE = 4096
SYSCALL = b"\x0f\x05"
ALL_CHILDREN = 0x40000000

PEEK_USER, POKE_USER, CONTINUE, SINGLE_STEP, DETACH, TO_SYSCALL = 3, 6, 7, 9, 17, 24
SEIZE, INTERRUPT = 0x4206, 0x4207
_GET_REGISTERS, _SET_REGISTERS, _GET_FLOATS, _SET_FLOATS, _GET_MESSAGE = 12, 13, 14, 15, 0x4201
_REGISTERS = struct.Struct("27Q")
_DEBUG_REGISTERS = 848
_TRAP_FLAG = 0x100
# What the kernel leaves in rax of a call that it has yet to make, or will make again.
_UNFINISHED = (-38, -512, -513, -514, -516)

libc = ctypes.CDLL(None, use_errno=True)
libc.ptrace.argtypes = (ctypes.c_long, ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p)
libc.ptrace.restype = ctypes.c_long
_fetched = ctypes.create_string_buffer(512)


def checked(result: int) -> int:
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def request(kind: int, tid: int, address: int = 0, data: object = 0) -> None:
    checked(libc.ptrace(kind, tid, address, data))


def _fetch(kind: int, tid: int, size: int) -> bytes:
    checked(libc.ptrace(kind, tid, 0, _fetched))
    return _fetched.raw[:size]


def registers(tid: int) -> Registers:
    return list(_REGISTERS.unpack(_fetch(_GET_REGISTERS, tid, _REGISTERS.size)))


def set_registers(tid: int, values: Registers) -> None:
    request(_SET_REGISTERS, tid, 0, _REGISTERS.pack(*values))


def set_pc(tid: int, pc: int) -> None:
    request(POKE_USER, tid, RIP * 8, pc)


def floats(tid: int) -> bytes:
    """The x87 and SSE registers, as `fxsave` lays them out."""
    return _fetch(_GET_FLOATS, tid, 512)


def state(tid: int) -> ThreadState:
    return registers(tid), floats(tid)


def set_floats(tid: int, state: bytes) -> None:
    request(_SET_FLOATS, tid, 0, state)


def event_message(tid: int) -> int:
    return int.from_bytes(_fetch(_GET_MESSAGE, tid, 8), "little")


def debug_register(tid: int, number: int) -> int:
    return libc.ptrace(PEEK_USER, tid, _DEBUG_REGISTERS + 8 * number, 0)


def set_debug_register(tid: int, number: int, value: int) -> None:
    request(POKE_USER, tid, _DEBUG_REGISTERS + 8 * number, value)


def signed(value: int) -> int:
    return value - (value >> 63 << 64)


def is_within_call(values: Registers) -> bool:
    return signed(values[ORIG_RAX]) >= 0 and signed(values[RAX]) in _UNFINISHED


def before_call(values: Registers) -> Registers:
    """The same thread outside the kernel: if it is within a system call, about to make it."""
    outside = list(values)
    if is_within_call(values):
        outside[RAX], outside[RIP] = values[ORIG_RAX], values[RIP] - len(SYSCALL)
    outside[ORIG_RAX] = MASK
    outside[EFLAGS] &= ~_TRAP_FLAG
    return outside


def step(tid: int) -> None:
    """Runs one instruction. A signal that comes between is sent again afterwards."""
    held = []
    while True:
        request(SINGLE_STEP, tid)
        status = os.waitpid(tid, ALL_CHILDREN)[1]
        if not os.WIFSTOPPED(status):
            raise ProcessLookupError(f"Process {tid} has ended.")
        if status >> 8 == signal.SIGTRAP:
            break
        if os.WSTOPSIG(status) in (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGSYS):
            raise OSError(f"Process {tid} got {signal.Signals(os.WSTOPSIG(status)).name}.")
        # These two come from the closing of a terminal of ours.
        if not status >> 16 and os.WSTOPSIG(status) not in (signal.SIGHUP, signal.SIGCONT):
            held.append(os.WSTOPSIG(status))
    for number in held:
        libc.syscall(200, tid, number)  # tkill


class Memory:
    """Reads and writes past page protections, and past what gdb has cached or inserted."""

    def __init__(self, pid: int) -> None:
        self._file = os.open(f"/proc/{pid}/mem", os.O_RDWR)

    def read(self, address: int, size: int) -> bytes:
        """As much as is mapped from there on."""
        try:
            return os.pread(self._file, size, address)
        except (OSError, OverflowError):
            return b""

    def word(self, address: int, size: int = 8) -> int:
        return int.from_bytes(self.read(address, size), "little")

    def write(self, address: int, data: bytes) -> None:
        if os.pwrite(self._file, data, signed(address)) != len(data):
            raise OSError(f"The memory at {address:#x} is not mapped.")

    def close(self) -> None:
        os.close(self._file)
