"""Runs commands so that the pane reads as if a person had typed them."""

from __future__ import annotations

import contextlib
import os
import re
import unicodedata

import gdb

from ..base.errors import text_of
from ..base.patterns import pattern
from ..gdbapi import settings
from ..session import journal
from . import pane
from .keyboard import Line

_PAGER_SETTING = pattern(r"\s*(set|show)\s+(pag|hei)", re.MULTILINE)
_BRACKETED_PASTE_OFF = "\x1b[?2004l"

_in_tui = False
# The prompt is on the screen, with nothing after it.
_prompt_is_open = False


def begin(displaced: Line, in_tui: bool) -> None:
    global _in_tui, _prompt_is_open
    _in_tui = in_tui
    _prompt_is_open = not in_tui
    if in_tui or not os.isatty(1):
        return
    # Readline wrote this to the stand-in, as it does whenever it accepts a line.
    write(_BRACKETED_PASTE_OFF)
    if displaced.before or displaced.after:
        _erase_prompt(displaced.before)


def end() -> None:
    """gdb is about to show a new prompt."""
    if _prompt_is_open:
        _erase_prompt("")


def echo(command: str) -> None:
    """Shows and journals a command whose work the caller does by other means."""
    global _prompt_is_open
    journal.add(command)
    prompt = "" if _prompt_is_open else pane.prompt()
    _prompt_is_open = False
    write(prompt + visible(command).replace("\n", "\n>") + "\n")


def run(command: str) -> None:
    echo(command)
    execute(command)


def execute(command: str) -> None:
    """Runs a command as if typed, errors shown included, but never in the pager."""
    unpaged = {} if _PAGER_SETTING.search(command) else {"pagination": False}
    try:
        with settings.temporary(unpaged):
            gdb.execute(command, from_tty=True)
    except gdb.error as error:
        say(text_of(error))
        raise
    except KeyboardInterrupt:
        say("Quit")
        raise


def say(text: str) -> None:
    """A line of output that the debugged program may have had a hand in."""
    write(visible(text) + "\n")


def quoted(text: str) -> str:
    """One argument, for a command that splits its arguments."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def number(value: int) -> str:
    """For an argument that is an expression, and so is read in the person's input radix."""
    return str(value) if value < 8 or gdb.parameter("input-radix") == 10 else hex(value)


def visible(text: str) -> str:
    return re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f]", lambda c: f"\\x{ord(c.group()):02x}", text)


def _erase_prompt(typed: str) -> None:
    global _prompt_is_open
    _prompt_is_open = False
    try:
        columns = os.get_terminal_size(1).columns or 80
    except OSError:
        return
    lines = pane.ESCAPES.sub("", pane.prompt() + typed).split("\n")
    rows_above = sum(_width(line) // columns + 1 for line in lines) - 1
    write("\r" + (f"\x1b[{rows_above}A" if rows_above else "") + "\x1b[J")


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def write(text: str) -> None:
    if _in_tui:
        with settings.temporary({"pagination": False}):
            gdb.write(text)
        return
    # Past gdb's own streams, which would page it and copy it to the person's log.
    gdb.flush()
    with contextlib.suppress(OSError), open(1, "wb", closefd=False) as terminal:
        terminal.write(text.encode(errors="replace"))
