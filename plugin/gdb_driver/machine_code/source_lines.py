"""The source lines that disassembly shows above their instructions."""

from __future__ import annotations

import functools
import os
import stat

from ..base import paths

_MAX_LENGTH = 300


def text_of(path: str, line: int) -> str | None:
    try:
        status = os.stat(paths.on_disk(path))
        lines = _lines(path, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else []
    except OSError:
        return None
    if not 0 < line <= len(lines):
        return None
    raw = lines[line - 1].rstrip(b"\r")
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("latin-1")
    return text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "..."


@functools.lru_cache(maxsize=8)
def _lines(path: str, _modified: int) -> list[bytes]:
    with open(paths.on_disk(path), "rb") as file:
        return file.read().split(b"\n")
