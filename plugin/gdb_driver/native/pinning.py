"""Gives a process the same clock, random bytes and process id in every run.

A seccomp filter hands those system calls to a thread of ours, which answers them. That holds for
any language and for static programs. The clock is kept in the process's own memory, so a forked
copy goes on from the same time.
"""

from __future__ import annotations

import contextlib
import ctypes
import errno
import fcntl
import functools
import hashlib
import os
import select
import struct
from typing import Callable, NamedTuple, Optional

from ..base import log, threads
from . import ptrace
from .process import AT_IGNORE, AT_RANDOM, AT_VDSO, Process
from .ptrace import Memory

# Above the kernel's limit, so it can never name a real process.
PID = 4194305
EPOCH = 1767225600
_SECOND = 10**9
# Each reading advances the clock, so that a loop that waits for a later time ends.
_TICK = 10**6
_CALENDAR_CLOCKS = (0, 5, 8, 11)
_RANDOM_DEVICES = (b"/dev/urandom", b"/dev/random")
_RANDOM_FILE_SIZE = 8 << 20
_MAX_RANDOM_BYTES = 1 << 25

_SYS_CLOSE, _SYS_PRCTL, _SYS_SECCOMP, _SYS_PIDFD_OPEN, _SYS_PIDFD_GETFD = 3, 157, 317, 434, 438
_SYS_KILL, _SYS_TKILL, _SYS_TGKILL, _SYS_GETPID, _SYS_GETTID = 62, 200, 234, 39, 186
_SYS_MEMFD_CREATE = 319
_NO_NEW_PRIVILEGES = 38
_NEW_LISTENER, _UNINTERRUPTED = 1 << 3, 1 << 5
_RECEIVE, _SEND, _ADD_FILE = 0xC0502100, 0xC0182101, 0x40182103
_X86_64, _ALLOW, _NOTIFY = 0xC000003E, 0x7FFF0000, 0x7FC00000

_WORKING_FOLDER = -100 & 0xFFFFFFFF
# For open, creat, unlink, rename, mkdir and their `at` forms: which arguments are each file's
# folder and name, and which are the flags that may say that it is only read.
_FILE_CHANGES: dict[int, tuple[tuple[tuple[int | None, int], ...], int | None]] = {
    2: (((None, 0),), 1),
    257: (((0, 1),), 2),
    85: (((None, 0),), None),
    87: (((None, 0),), None),
    263: (((0, 1),), None),
    83: (((None, 0),), None),
    258: (((0, 1),), None),
    82: (((None, 0), (None, 1)), None),
    264: (((0, 1), (2, 3)), None),
    316: (((0, 1), (2, 3)), None),
}

# The processes that stand for the program, rather than for a child of it.
programs: set[int] = set()


class _Call(NamedTuple):
    listener: int
    id: int
    tid: int
    number: int
    arguments: tuple[int, ...]
    memory: Memory
    clock: int

    def advance(self, by: int = _TICK) -> int:
        now = self.memory.word(self.clock) + max(by, 0)
        self.memory.write(self.clock, struct.pack("Q", now))
        return now


# An answer of None lets the kernel make the call.
_Answer = Callable[[_Call], Optional[int]]


def pin(process: Process, before_change: Callable[[str], None] | None = None) -> bool:
    """For a process at its first instruction. Returns whether its id could be pinned as well.

    `before_change` is told of each file that the process is about to write, move or remove.
    """
    tid = process.pid
    process.memory.write(process.auxv[AT_RANDOM], _random_bytes(0, 16))
    process.call(tid, _SYS_PRCTL, _NO_NEW_PRIVILEGES, 1)
    pins_id, calls = True, {*_ANSWERS, *(_FILE_CHANGES if before_change else ())}
    try:
        theirs = _install(process, {*calls, *_ID_ANSWERS}, _NEW_LISTENER | _UNINTERRUPTED)
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
        # Before Linux 5.19, a signal that we send for the process would restart its `kill`.
        pins_id, theirs = False, _install(process, calls, _NEW_LISTENER)
    handle = ptrace.checked(ptrace.libc.syscall(_SYS_PIDFD_OPEN, tid, 0))
    try:
        listener = ptrace.checked(ptrace.libc.syscall(_SYS_PIDFD_GETFD, handle, theirs, 0))
    finally:
        os.close(handle)
    process.call(tid, _SYS_CLOSE, theirs)
    programs.add(tid)
    threads.start_thread(functools.partial(_serve, listener, _hide_vdso(process), before_change))
    return pins_id


def _hide_vdso(process: Process) -> int:
    """Or the C library would read the clock with no system call. The freed word is our clock."""
    stack = process.memory.read(process.stack_start, 1 << 24)
    entry = process.stack_start + stack.index(struct.pack("QQ", AT_VDSO, process.auxv[AT_VDSO]))
    process.memory.write(entry, struct.pack("QQ", AT_IGNORE, 0))
    return entry + 8


def _install(process: Process, answers: set[int], flags: int) -> int:
    load, equals, give = 0x20, 0x15, 0x06
    rules = [(load, 0, 0, 4), (equals, 0, len(answers) + 1, _X86_64), (load, 0, 0, 0)]
    rules += [(equals, len(answers) - i, 0, number) for i, number in enumerate(answers)]
    rules += [(give, 0, 0, _ALLOW), (give, 0, 0, _NOTIFY)]
    code = b"".join(struct.pack("HBBI", *rule) for rule in rules)
    with process.holding(process.pid, bytes(16) + code) as address:
        process.memory.write(address, struct.pack("HQ", len(rules), address + 16))
        return process.call(process.pid, _SYS_SECCOMP, 1, flags, address)


def _serve(listener: int, clock: int, before_change: Callable[[str], None] | None) -> None:
    """Until the last process with this filter has ended."""
    poll = select.poll()
    poll.register(listener, select.POLLIN)
    while poll.poll()[0][1] & select.POLLIN:
        # A caller that is interrupted or killed meanwhile takes its call back.
        with log.ignoring(OSError):
            notice = bytearray(80)
            fcntl.ioctl(listener, _RECEIVE, notice)
            id, tid, _, number, _, _, *arguments = struct.unpack("QIIiIQ6Q", notice)
            result = None
            # Whatever goes wrong, the caller must get an answer.
            with log.ignoring(Exception), contextlib.closing(Memory(tid)) as memory:
                call = _Call(listener, id, tid, number, (*arguments,), memory, clock)
                if before_change:
                    for path in _changed_files(call):
                        before_change(path)
                answer = _ANSWERS.get(number) or _ID_ANSWERS.get(number)
                # A child that has become another program is left alone.
                if answer and memory.word(clock - 8) == AT_IGNORE:
                    result = answer(call)
            value, error = max(result or 0, 0), min(result or 0, 0)
            fcntl.ioctl(listener, _SEND, struct.pack("QqiI", id, value, error, result is None))
    os.close(listener)


def _changed_files(call: _Call) -> list[str]:
    names, flags = _FILE_CHANGES.get(call.number, ((), None))
    if flags is not None and not call.arguments[flags] & os.O_ACCMODE:
        return []
    paths = []
    for folder, name in names:
        number = _WORKING_FOLDER if folder is None else call.arguments[folder] & 0xFFFFFFFF
        start = f"/proc/{call.tid}/" + ("cwd" if number == _WORKING_FOLDER else f"fd/{number}")
        path = os.fsdecode(call.memory.read(call.arguments[name], 4096).partition(b"\0")[0])
        paths.append(path if path.startswith("/") else os.path.join(os.readlink(start), path))
    return paths


def _random_bytes(seed: int, size: int) -> bytes:
    return hashlib.shake_128(b"%d" % seed).digest(size)


def _fill(call: _Call, address: int, *words: int) -> int:
    if address:
        call.memory.write(address, struct.pack(f"{len(words)}q", *words))
    return 0


def _origin(clock: int) -> int:
    return EPOCH * _SECOND if clock in _CALENDAR_CLOCKS else 0


def _clock_gettime(call: _Call) -> int:
    clock, address = call.arguments[:2]
    return _fill(call, address, *divmod(_origin(clock) + call.advance(), _SECOND))


def _gettimeofday(call: _Call) -> int:
    _fill(call, call.arguments[1], 0)
    return _fill(call, call.arguments[0], *divmod(EPOCH * 10**6 + call.advance() // 1000, 10**6))


def _time(call: _Call) -> int:
    now = EPOCH + call.advance() // _SECOND
    _fill(call, call.arguments[0], now)
    return now


def _times(call: _Call) -> int:
    ticks = call.advance() // 10**7
    _fill(call, call.arguments[0], ticks, 0, 0, 0)
    return ticks


def _getrusage(call: _Call) -> int:
    return _fill(call, call.arguments[1], *divmod(call.advance() // 1000, 10**6), *[0] * 16)


def _sleep(call: _Call, clock: int, is_deadline: int, address: int) -> None:
    length = call.memory.word(address) * _SECOND + call.memory.word(address + 8)
    call.advance(min(length - (_origin(clock) + call.advance(0) if is_deadline else 0), 2**50))


def _getrandom(call: _Call) -> int:
    size = min(call.arguments[1], _MAX_RANDOM_BYTES)
    call.memory.write(call.arguments[0], _random_bytes(call.advance(), size))
    return size


@functools.lru_cache(maxsize=None)
def _random_file() -> int:
    # Not every build of Python has `os.memfd_create`.
    file = ptrace.checked(ptrace.libc.syscall(_SYS_MEMFD_CREATE, b"pinned-random", 1))
    os.write(file, _random_bytes(-1, _RANDOM_FILE_SIZE))
    return file


def _open(call: _Call, path: int, flags: int) -> int | None:
    if call.memory.read(path, 16).partition(b"\0")[0] not in _RANDOM_DEVICES or flags & os.O_WRONLY:
        return None
    with open(f"/proc/self/fd/{_random_file()}", "rb", buffering=0) as file:
        file.seek(int.from_bytes(_random_bytes(call.advance(), 2), "little") * 8)
        gift = struct.pack("QIIII", call.id, 0, file.fileno(), 0, flags & os.O_CLOEXEC)
        return fcntl.ioctl(call.listener, _ADD_FILE, bytearray(gift))


def _program_of(tid: int) -> int | None:
    return next((pid for pid in list(programs) if os.path.exists(f"/proc/{pid}/task/{tid}")), None)


def _send_signal(call: _Call) -> int | None:
    """Does it for the process, with its real id."""
    count = 2 if call.number == _SYS_TGKILL else 1
    targets, pid = [each & 0xFFFFFFFF for each in call.arguments[:count]], _program_of(call.tid)
    if not pid or PID not in targets:
        return None
    real = [pid if each == PID else each for each in targets]
    failed = ptrace.libc.syscall(call.number, *real, call.arguments[count] & 0xFF)
    return -ctypes.get_errno() if failed else 0


_ANSWERS: dict[int, _Answer] = {
    228: _clock_gettime,
    96: _gettimeofday,
    201: _time,
    100: _times,
    98: _getrusage,
    35: lambda call: _sleep(call, 1, False, call.arguments[0]),
    230: lambda call: _sleep(call, *call.arguments[:3]),
    318: _getrandom,
    2: lambda call: _open(call, *call.arguments[:2]),
    257: lambda call: _open(call, *call.arguments[1:3]),
}
_ID_ANSWERS: dict[int, _Answer] = {
    _SYS_GETPID: lambda call: PID if _program_of(call.tid) else None,
    _SYS_GETTID: lambda call: PID if call.tid in programs else None,
    _SYS_KILL: _send_signal,
    _SYS_TKILL: _send_signal,
    _SYS_TGKILL: _send_signal,
}
