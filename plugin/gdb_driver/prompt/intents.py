"""What a gdb command sets out to do, for one that reaches us only as the text that was typed."""

from __future__ import annotations

import re
from typing import Literal

from ..base.patterns import pattern

# `run` goes on until something stops it, and `open` attaches or connects.
Intent = Literal["run", "step", "finish", "trace", "open"]

_COMMANDS: dict[Intent, re.Pattern[str]] = {
    "run": pattern(r"(c|cont|continue|r|run)\b"),
    "finish": pattern(r"(reverse-)?fin(i|is|ish)?\s*$"),
    "open": pattern(r"(attach|tar(get)?)\b"),
}


def intent_of(command: str) -> Intent:
    """For a command that has resumed the program. gdb 13 does not say why a run ended."""
    for intent, spellings in _COMMANDS.items():
        if spellings.match(command):
            return intent
    return "step"
