"""How a program was started, as the kernel saw it, and starting it again in just that way."""

from __future__ import annotations

import contextlib
import ctypes
import os
import re
import signal
import stat
from typing import Callable, NamedTuple

from . import ptrace
from .process import AT_EXECFN, AT_RANDOM, Process

FIXED_ADDRESSES = 0x40000


class Descriptor(NamedTuple):
    number: int
    path: str
    mode: int
    flags: int
    position: int

    @property
    def is_terminal(self) -> bool:
        return is_terminal(self.path)


def is_terminal(path: str) -> bool:
    return path.startswith(("/dev/pts/", "/dev/tty"))


def descriptor(process: Process, number: int) -> Descriptor:
    info = process.file(f"fdinfo/{number}")
    position, flags = re.findall(rb"\d+", info)[:2]
    mode = os.stat(f"/proc/{process.pid}/fd/{number}").st_mode
    return Descriptor(number, process.link(f"fd/{number}"), mode, int(flags, 8), int(position))


class Launch:
    """Read from a process at its first instruction, so it covers what a shell or wrapper did."""

    def __init__(self, process: Process) -> None:
        self.pid = process.pid
        self.path = process.string(process.auxv[AT_EXECFN])
        self.executable = process.link("exe")
        self._build = _build_of(f"/proc/{self.pid}/exe")
        self.arguments = process.file("cmdline").split(b"\0")[:-1]
        self.environment = process.file("environ").split(b"\0")[:-1]
        self.folder = process.link("cwd")
        self.personality = int(process.file("personality"), 16)
        # The stack protector's value comes from these.
        self.random = process.memory.read(process.auxv[AT_RANDOM], 16)
        self.streams = [descriptor(process, n) for n in range(3) if process.link(f"fd/{n}")]
        self.terminal = next((each.path for each in self.streams if each.is_terminal), None)
        # Outputs that go to a file or a pipe.
        self.redirected = {
            each.number: each.path for each in self.streams if each.number and not each.is_terminal
        }

    def obstacle(self) -> tuple[str, str] | None:
        """Why it cannot be started again in the same way, and the remedy."""
        if not self.personality & FIXED_ADDRESSES:
            return (
                "its addresses are random",
                "Leave gdb's `disable-randomization` on. In a container, allow the `personality` "
                "call, as `--security-opt seccomp=unconfined` does.",
            )
        if any(
            each.number == 0 and (stat.S_ISFIFO(each.mode) or stat.S_ISSOCK(each.mode))
            for each in self.streams
        ):
            return "its input comes from a pipe", "Save the input in a file, and run it on that."
        if _build_of(self.executable) != self._build:
            return "its file has changed since it started", "Restart it."
        return None

    def start(self, options: int) -> int:
        """Gives a traced process at its first instruction. Its outputs lead nowhere as yet."""

        def prepare() -> None:
            os.chdir(self.folder)
            ptrace.libc.personality(self.personality)
            for each in self.streams:
                is_input = each.number == 0 and not each.is_terminal
                file = os.open(each.path if is_input else os.devnull, each.flags & os.O_ACCMODE)
                os.dup2(file, each.number)

        return start_traced(self.path, self.arguments, self.environment, prepare, options)


def start_traced(
    path: bytes,
    arguments: list[bytes],
    environment: list[bytes],
    prepare: Callable[[], None],
    options: int,
) -> int:
    """Gives a process at its first instruction, in its own session. It runs `prepare` first."""
    gate, opener = os.pipe()
    pid = os.fork()
    if not pid:
        try:
            os.setsid()
            os.read(gate, 1)
            prepare()
            os.closerange(3, 1 << 16)
            for number in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(number, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_SETMASK, ())
            ptrace.libc.execve(path, _vector(arguments), _vector(environment))
        finally:
            os._exit(127)
    try:
        ptrace.request(ptrace.SEIZE, pid, 0, options)
        os.write(opener, b"!")
        # It stops within the exec, and again on leaving that.
        if not os.WIFSTOPPED(os.waitpid(pid, ptrace.ALL_CHILDREN)[1]):
            raise OSError(f"{os.fsdecode(path)} cannot be started; it or its input may be gone.")
        ptrace.request(ptrace.TO_SYSCALL, pid)
        os.waitpid(pid, ptrace.ALL_CHILDREN)
    except BaseException:
        with contextlib.suppress(ChildProcessError):
            os.waitpid(pid, os.WNOHANG)
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, ptrace.ALL_CHILDREN)
        raise
    finally:
        os.close(gate)
        os.close(opener)
    return pid


def _vector(strings: list[bytes]) -> object:
    return (ctypes.c_char_p * (len(strings) + 1))(*strings, None)


def _build_of(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns
