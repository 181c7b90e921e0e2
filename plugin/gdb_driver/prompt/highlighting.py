"""gdb colours a whole source file to print one line of it, which for a huge one takes seconds."""

from __future__ import annotations

import os
from typing import Iterable

import gdb

from ..base import paths
from .console import console

HUGE_BYTES = 2 << 20


class Highlighting:
    def __init__(self) -> None:
        self._spared = False

    def spare_huge_files(self, files: Iterable[str | None]) -> None:
        """Only once, so that the person can turn it on again."""
        if self._spared:
            return
        huge = next((path for path in set(files) if path and _size(path) > HUGE_BYTES), None)
        if huge and gdb.parameter("style sources"):
            self._spared = True
            gdb.execute("set style sources off")
            name = os.path.basename(huge)
            console.say(
                f"gdb-driver: colouring {name} would take seconds, so `style sources` is off."
            )


def _size(path: str) -> int:
    name = paths.on_disk(path)
    return os.path.getsize(name) if os.path.isfile(name) else 0


highlighting = Highlighting()
