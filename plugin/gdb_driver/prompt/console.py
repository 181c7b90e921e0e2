"""Runs commands so that the pane reads as if a person had typed them."""

from __future__ import annotations

import os
import re
import unicodedata

import gdb

from ..base import log
from ..base.errors import text_of
from ..base.patterns import pattern
from ..gdbapi import settings
from ..protocol import JournalDetails
from ..session.journal import journal
from . import pane
from .keyboard import Line

_PAGER_SETTING = pattern(r"\s*(set|show)\s+(pag|hei)", re.MULTILINE)
_SPELLED = {code: f"\\x{code:02x}" for code in (*range(9), *range(11, 32), *range(0x7F, 0xA0))}
_BRACKETED_PASTE_OFF = "\x1b[?2004l"


class Console:
    def __init__(self) -> None:
        self._in_tui = False
        # The prompt is on the screen, with nothing after it.
        self._prompt_is_open = False

    def begin(self, displaced: Line, in_tui: bool) -> None:
        self._in_tui = in_tui
        self._prompt_is_open = not in_tui
        if in_tui or not os.isatty(1):
            return
        # Readline wrote this to the stand-in, as it does whenever it accepts a line.
        self.write(_BRACKETED_PASTE_OFF)
        if displaced.before or displaced.after:
            self._erase_prompt(displaced.before)

    def end(self) -> None:
        """gdb is about to show a new prompt."""
        if self._prompt_is_open:
            self._erase_prompt("")

    def echo(self, command: str, details: JournalDetails | None = None) -> None:
        """Shows and journals a command whose work the caller does by other means."""
        journal.add(command, details)
        prompt = "" if self._prompt_is_open else pane.prompt()
        self._prompt_is_open = False
        self.write(prompt + _visible(command).replace("\n", "\n>") + "\n")

    def run(self, command: str) -> None:
        self.echo(command)
        self.execute(command)

    def execute(self, command: str) -> None:
        """Runs a command as if typed, errors shown included, but never in the pager."""
        unpaged = {} if _PAGER_SETTING.search(command) else {"pagination": False}
        try:
            with settings.temporary(unpaged):
                gdb.execute(command, from_tty=True)
        except gdb.error as error:
            self.say(text_of(error))
            raise
        except KeyboardInterrupt:
            self.say("Quit")
            raise

    def say(self, text: str) -> None:
        """A line of output that the debugged program may have had a hand in."""
        self.write(_visible(text) + "\n")

    def _erase_prompt(self, typed: str) -> None:
        self._prompt_is_open = False
        try:
            columns = os.get_terminal_size(1).columns or 80
        except OSError as error:
            log.swallowed(error)
            return
        lines = pane.ESCAPES.sub("", pane.prompt() + typed).split("\n")
        rows_above = sum(_width(line) // columns + 1 for line in lines) - 1
        self.write("\r" + (f"\x1b[{rows_above}A" if rows_above else "") + "\x1b[J")

    def write(self, text: str) -> None:
        if self._in_tui:
            with settings.temporary({"pagination": False}):
                gdb.write(text)
            return
        # Past gdb's own streams, which would page it and copy it to the person's log.
        gdb.flush()
        unwritten = text.encode(errors="replace")
        with log.ignoring(OSError):
            while unwritten:
                unwritten = unwritten[os.write(1, unwritten) :]


def quoted(text: str) -> str:
    """One argument, for a command that splits its arguments."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def integer_argument(value: int) -> str:
    """Writes an integer so that it means the same in the person's input radix."""
    return str(value) if value < 8 or gdb.parameter("input-radix") == 10 else hex(value)


def _visible(text: str) -> str:
    return text.translate(_SPELLED)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


console = Console()
