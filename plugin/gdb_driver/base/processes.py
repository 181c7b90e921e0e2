"""What /proc says of gdb's children. Safe from any thread; without /proc it knows nothing."""

from __future__ import annotations

import os
import re
import signal

from . import log
from .errors import Json, compact


def identify(pid: int) -> Json:
    """The start time tells a process from a later one with the same pid."""
    fields = _stat(pid)
    return compact(pid=pid, started=fields[19] if fields else None)


def is_free(pid: int) -> bool:
    """Whether it is alive, and not held by a debugger."""
    fields = _stat(pid)
    return bool(fields) and fields[0] not in "ZXt"


def shell_children() -> list[int]:
    """What a `shell` command is running. A debugged program has a process group of its own."""
    group = str(os.getpgrp())
    parents = {}
    for pid in _numbered("/proc"):
        fields = _stat(pid)
        if fields and fields[0] != "Z" and fields[2] == group:
            parents[pid] = int(fields[1])
    found = [os.getpid()]
    for ancestor in found:
        found.extend(pid for pid, parent in parents.items() if parent == ancestor)
    return found[1:]


def hides_sigint(pid: int) -> bool:
    """Whether a SIGINT could escape gdb: every thread blocks it, or one takes it in `sigwait`."""
    threads = [f"/proc/{pid}/task/{tid}" for tid in _numbered(f"/proc/{pid}/task")]
    # For as long as a thread waits for a signal, its mask does not show that one as blocked.
    if any("sigtimedwait" in _read(f"{thread}/wchan") for thread in threads):
        return True
    masks = [_signal_mask(thread, "SigBlk") for thread in threads]
    return bool(masks) and all(mask >> (signal.SIGINT - 1) & 1 for mask in masks)


def name_of_signal(number: int) -> str:
    """Python has no names for the real-time signals."""
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"SIG{number}"


def send_signal(pid: int, number: int) -> None:
    with log.ignoring(OSError):
        os.kill(pid, number)


def _signal_mask(folder: str, name: str) -> int:
    match = re.search(rf"^{name}:\s*(\w+)", _read(f"{folder}/status"), re.MULTILINE)
    return int(match.group(1), 16) if match else 0


def _stat(pid: int) -> list[str]:
    """The fields after the name, which may itself hold spaces and parentheses."""
    return _read(f"/proc/{pid}/stat").rpartition(")")[2].split()


def _numbered(folder: str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    except OSError:
        return []


def _read(path: str) -> str:
    try:
        with open(path, encoding="latin-1") as file:
            return file.read()
    except OSError:
        return ""
