"""Journals what the person types, which only gdb's command history tells."""

from __future__ import annotations

import re

from ..base.patterns import pattern
from ..gdbapi import listings
from ..session.control_lock import TERMINAL
from ..session.journal import journal

_LINE = pattern(r"^ *(\d+)  (.*)$", re.MULTILINE)
_UNRECORDED = "# resumed at the prompt, by a command that is not in gdb's history"


class TypedHistory:
    def __init__(self) -> None:
        self._last_number = 0
        self._last_line = ""

    def skip_past(self) -> None:
        """What is there at the start comes from the history file."""
        self._last_number = max(_recent(""), default=0)

    def journal_new_lines(self, resumed: bool) -> None:
        """`resumed` says that the program was resumed and no command accounts for it yet."""
        lines = _recent("")
        # `show commands` prints ten lines, around a given number.
        for number in range(self._last_number + 5, min(lines, default=0) + 4, 10):
            lines.update(_recent(hex(number)))
        new = [lines[number] for number in sorted(lines) if number > self._last_number]
        self._last_number = max(lines, default=0)
        if not new and resumed:
            # A bare Enter repeats the last command, and is not recorded.
            new = [self._last_line if lines and self._last_line else _UNRECORDED]
        for line in new:
            journal.add(line, by=TERMINAL)
            self._last_line = line


def _recent(around: str) -> dict[int, str]:
    shown = listings.of(f"show commands {around}")
    return {int(number): line for number, line in _LINE.findall(shown)}
