"""A re-run's open files. It has a terminal of its own, and shares no file position with another."""

from __future__ import annotations

import contextlib
import fcntl
import os
import stat
import termios

from ..base import log
from .launch import Descriptor, descriptor
from .process import Process

_SYS_OPEN, _SYS_CLOSE, _SYS_LSEEK, _SYS_DUP3 = 2, 3, 8, 292
_KEPT_FLAGS = os.O_ACCMODE | os.O_APPEND | os.O_NONBLOCK | os.O_DIRECTORY
_PLAIN_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom", "/dev/random")


def listed(process: Process) -> list[Descriptor]:
    return [descriptor(process, int(name)) for name in os.listdir(f"/proc/{process.pid}/fd")]


def can_be_copied(process: Process, descriptors: list[Descriptor]) -> bool:
    """A forked copy would share a pipe, a socket or shared memory with the original."""
    positioned = [(each.path, each.position) for each in descriptors if _has_position(each)]
    return (
        all(_has_position(d) or d.is_terminal or d.path in _PLAIN_DEVICES for d in descriptors)
        # Two that seem the same may or may not move together.
        and len(set(positioned)) == len(positioned)
        and not any(each.permissions[1::2] == "ws" for each in process.mappings())
    )


def make_private(process: Process, descriptors: list[Descriptor], terminal: str) -> None:
    """For a forked copy, with what its original had open at the time."""
    for each in descriptors:
        if each.is_terminal:
            reopen(process, process.pid, each, terminal)
        elif _has_position(each):
            reopen(process, process.pid, each, f"/proc/self/fd/{each.number}")
            process.call(process.pid, _SYS_LSEEK, each.number, each.position, os.SEEK_SET)


def reopen(process: Process, tid: int, old: Descriptor, path: str) -> None:
    """A terminal also becomes the controlling one, if the process has none and that one is free."""
    with process.holding(tid, os.fsencode(path) + b"\0") as name:
        new = process.call(tid, _SYS_OPEN, name, old.flags & _KEPT_FLAGS)
    process.call(tid, _SYS_DUP3, new, old.number, old.flags & os.O_CLOEXEC)
    process.call(tid, _SYS_CLOSE, new)


def _has_position(each: Descriptor) -> bool:
    return each.path.startswith("/") and (stat.S_ISREG(each.mode) or stat.S_ISDIR(each.mode))


class Terminal:
    """Looks like the `real` one. What is written to it is dropped."""

    def __init__(self, real: str | None) -> None:
        self._master, self._slave = os.openpty()
        os.set_blocking(self._master, False)
        self.path = os.ttyname(self._slave)
        if real:
            with log.ignoring(OSError):
                file = os.open(real, os.O_RDONLY | os.O_NOCTTY)
                size = fcntl.ioctl(file, termios.TIOCGWINSZ, bytes(8))
                os.close(file)
                fcntl.ioctl(self._master, termios.TIOCSWINSZ, size)

    def seem_readable(self, readable: bool) -> None:
        """For a program that polls before it reads. The read itself is answered elsewhere."""
        termios.tcflush(self._slave, termios.TCIFLUSH)
        if readable:
            os.write(self._master, b"\n")

    def drain(self) -> None:
        with contextlib.suppress(OSError):
            while os.read(self._master, 1 << 16):
                pass

    def close(self) -> None:
        if self._master >= 0:
            os.close(self._slave)
            os.close(self._master)
            self._master = -1
