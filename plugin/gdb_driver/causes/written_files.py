"""The files that a trial changes. Each is put back afterwards, so that no trial sees another's."""

from __future__ import annotations

import os
import shutil
import tempfile

from ..base import log

MAX_READ = 64 << 20


class WrittenFiles:
    def __init__(self) -> None:
        self._folder = tempfile.mkdtemp(prefix="gdb-driver-")
        # Each file's copy, or None if it did not exist.
        self._kept: dict[str, str | None] = {}

    def before_change(self, path: str) -> None:
        """Called while the program waits, from another thread."""
        path = os.path.realpath(path)
        is_special = os.path.exists(path) and not os.path.isfile(path)
        if path in self._kept or is_special or path.startswith(("/proc/", "/sys/")):
            return
        copy = os.path.join(self._folder, str(len(self._kept))) if os.path.exists(path) else None
        if copy:
            shutil.copy2(path, copy)
        self._kept[path] = copy

    def take(self) -> dict[str, bytes]:
        """What each file that is left holds."""
        found = {}
        # A new folder goes after what is in it.
        for path, copy in sorted(self._kept.items(), reverse=True):
            with log.ignoring(OSError), open(path, "rb") as file:
                found[path] = file.read(MAX_READ)
            with log.ignoring(OSError):
                if copy:
                    shutil.copy2(copy, path)
                elif path in found:
                    os.remove(path)
                elif os.path.isdir(path):
                    os.rmdir(path)
        shutil.rmtree(self._folder, ignore_errors=True)
        return dict(sorted(found.items()))
