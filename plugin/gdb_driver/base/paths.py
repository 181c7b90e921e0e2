"""Where gdb-driver keeps things. electron/platform/paths.ts must agree."""

from __future__ import annotations

import contextlib
import os
import stat

from . import log, xdg
from .errors import DriverError
from .patterns import pattern

_ODD_BYTE = pattern(r"\\x([89a-f][0-9a-f])")


def runtime_dir() -> str:
    base = xdg.folder("XDG_RUNTIME_DIR")
    return _private(os.path.join(base, "gdb-driver") if base else f"/tmp/gdb-driver-{os.getuid()}")


def session_file(session_id: str, suffix: str) -> str:
    return os.path.join(_private(os.path.join(runtime_dir(), "sessions")), f"{session_id}.{suffix}")


def write_atomically(path: str, text: str) -> None:
    """A reader sees the old content or the new, never a part."""
    scratch = f"{path}.{os.getpid()}.tmp"
    try:
        descriptor = os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(scratch, path)
    except OSError:
        remove(scratch)
        raise


def remove(path: str) -> None:
    with log.ignoring(OSError), contextlib.suppress(FileNotFoundError):
        os.unlink(path)


def changed_at(path: str | None) -> int:
    """In nanoseconds, or 0 if there is no such file."""
    try:
        return os.stat(on_disk(path or "")).st_mtime_ns
    except OSError:
        return 0


def on_disk(path: str) -> bytes:
    """The bytes of a file name that gdb gave, in which each that is not UTF-8 reads `\\xe9`.

    With no locale, a newer gdb's Python takes file names to be ASCII.
    """
    try:
        name = os.fsencode(path)
    except UnicodeEncodeError:
        name = path.encode(errors="surrogateescape")
    if b"\\x" not in name or os.path.lexists(name):
        return name
    text = _ODD_BYTE.sub(lambda byte: chr(int(byte[1], 16)), name.decode("latin-1"))
    return text.encode("latin-1")


def is_private(path: str) -> bool:
    info = os.lstat(path) if os.path.lexists(path) else None
    return bool(
        info
        and stat.S_ISDIR(info.st_mode)
        and info.st_uid == os.getuid()
        and not info.st_mode & 0o077
    )


def _private(path: str) -> str:
    """Whoever can enter the folder can run commands as the user."""
    os.makedirs(path, mode=0o700, exist_ok=True)
    if not is_private(path):
        raise DriverError(
            "unsafe",
            f"{path} is not a private folder of yours, so it cannot hold debugger sockets.",
            "Remove it, or set XDG_RUNTIME_DIR to a folder of your own.",
        )
    return path
