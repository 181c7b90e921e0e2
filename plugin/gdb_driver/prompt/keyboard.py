"""Types at gdb's own prompt, around whatever the person is typing.

A posted `next` runs in the background, beyond Ctrl-C; only a line that readline accepts runs in
the foreground. So for a moment gdb's standard input is swapped for a stand-in terminal that holds
our keys. The person's own keys wait in the real one, and the two can never mix.

The keys put `server driven` in front of the person's half-typed line, which so becomes the
argument of that command, and is typed back afterwards. `server` keeps it out of the history and of
Enter's repeat, and gives any question its default answer.
"""

from __future__ import annotations

import contextlib
import fcntl
import functools
import os
import re
import select
import termios
from typing import NamedTuple

import gdb

from ..base import log, paths
from ..base.errors import DriverError
from ..base.patterns import pattern
from . import pane

DRIVEN_COMMAND = "driven"

# Readline binds these in its emacs and its vi keymaps alike.
_HOME, _END, _LEFT = "\x1b[H", "\x1b[F", "\x1b[D"
# vi's command mode ignores `{` and takes `i` to start inserting; every other mode inserts them.
# The first `{` may go to a prefix key, such as Escape, that the person has just pressed.
_INSERT = "{{i"
_CURSOR = "<cursor>"
_SAVED = pattern(r"[^#]*#(.*?)(?:(\{?\{i)?<cursor>(.*))?#", re.DOTALL)
# In line mode the kernel acts on these itself, and so keeps them from readline.
_EDITING_KEYS = (termios.VERASE, termios.VWERASE, termios.VKILL, termios.VREPRINT)


class Line(NamedTuple):
    """What the person had typed, on each side of the cursor."""

    before: str = ""
    after: str = ""
    vi_command_mode: bool = False

    @staticmethod
    def from_argument(argument: str) -> Line:
        match = _SAVED.fullmatch(argument)
        if not match:
            return Line()
        before, inserted, after = match.groups()
        return Line(before, after or "", after is not None and not inserted)

    def keys(self) -> str:
        keys = re.sub("[\0-\x1f\x7f]", "\x16\\g<0>", self.before + self.after)
        keys += _LEFT * len(self.after)
        if self.vi_command_mode:
            keys += "\x1bl" if self.before else "\x1b0"
        return keys


class _StandIn:
    def __init__(self) -> None:
        self.keys, self.terminal = os.openpty()
        os.set_blocking(self.keys, False)
        self.nowhere = os.open(os.devnull, os.O_WRONLY)
        self.unsent = b""
        # The real descriptors, by the number that they were taken from.
        self.taken: dict[int, int] = {}
        # The real terminal lacks its editing keys, and only this one has the whole mode.
        self.holds_keys = False

    def take_over(self, keys: str, silently: bool) -> None:
        with log.ignoring(termios.error, OSError):
            if not self.holds_keys:
                termios.tcsetattr(self.terminal, termios.TCSANOW, termios.tcgetattr(0))
            size = fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))
            fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, size)
        for number, substitute in [(0, self.terminal), (1, self.nowhere)][: 1 + silently]:
            self.taken[number] = os.dup(number)
            os.dup2(substitute, number)
        self.unsent = keys.encode()

    def give_back(self, holds_keys: bool = False) -> None:
        """The real terminal gets the mode in which readline left the stand-in."""
        termios.tcflush(self.terminal, termios.TCIFLUSH)
        for number, real in self.taken.items():
            os.dup2(real, number)
            os.close(real)
        self.taken.clear()
        self.holds_keys = holds_keys
        with log.ignoring(termios.error):
            mode = termios.tcgetattr(self.terminal)
            for key in _EDITING_KEYS if holds_keys else ():
                mode[-1][key] = b"\0"
            termios.tcsetattr(0, termios.TCSANOW, mode)


class Keyboard:
    def __init__(self) -> None:
        self._stand_in = _StandIn()
        self._owed = Line()

    def is_typing(self) -> bool:
        return bool(self._stand_in.taken)

    def has_unsent(self) -> bool:
        return bool(self._stand_in.unsent)

    def person_is_typing(self) -> bool:
        return _readable(0)

    def type_command(self, label: str, in_tui: bool) -> None:
        """Only at the top-level prompt. `label` shows in the TUI, whose echo cannot be hidden."""
        line = f"server {DRIVEN_COMMAND} {label}" if in_tui else f"server {DRIVEN_COMMAND}"
        # After Ctrl-Z and `fg`, the terminal is in line mode although readline holds a line.
        if not (pane.is_reading_keys() or pane.uses_readline()):
            # Without readline, a half-typed line is still in the real terminal.
            keys = line
        elif in_tui and pane.cursor_line() == pane.ESCAPES.sub("", pane.prompt()).rstrip():
            keys = _INSERT + "\b" * len(_INSERT) + line
        else:
            keys = f"{_INSERT}{_CURSOR}{_HOME}{line} #{_END}#"
        self._stand_in.take_over(keys + "\n", silently=not in_tui)
        self.feed()

    def command_began(self, argument: str, holds_keys: bool) -> Line:
        """Gives the terminal back, and returns the line that the command displaced.

        With `holds_keys` a Backspace that is pressed meanwhile waits for the prompt.
        """
        self._stand_in.give_back(holds_keys)
        self._owed = Line.from_argument(argument)
        return self._owed

    def release_keys(self) -> None:
        """For when something other than the prompt may read the terminal next."""
        if self._stand_in.holds_keys and not self.is_typing():
            self._stand_in.give_back()

    def command_ended(self) -> None:
        """Ends `server`, which lasts until gdb reads a line and would let Ctrl-D quit unasked."""
        with log.ignoring(gdb.error, OSError, DriverError):
            gdb.execute(f"source {_blank_script()}", to_string=True)

    def before_prompt(self) -> None:
        """Starts to type the person's line back; `feed` sends it once readline is listening."""
        if self.is_typing():
            self._stand_in.give_back()
        if self._owed != Line() or self._stand_in.holds_keys:
            self._stand_in.take_over(self._owed.keys(), silently=False)
            self._owed = Line()

    def feed(self) -> bool:
        """Returns whether keys remain. Once none do, the terminal is the person's again."""
        if self._stand_in.unsent:
            with contextlib.suppress(BlockingIOError):
                self._stand_in.unsent = self._stand_in.unsent[
                    os.write(self._stand_in.keys, self._stand_in.unsent) :
                ]
            return True
        if _readable(self._stand_in.terminal):
            return True
        self._stand_in.give_back()
        return False


def _readable(descriptor: int) -> bool:
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return any(ready == select.POLLIN for _, ready in poll.poll(0))


keyboard = Keyboard()


@functools.lru_cache(maxsize=None)
def _blank_script() -> str:
    """A line for gdb to read, in an open file with no name, which nobody can remove."""
    path = os.path.join(paths.runtime_dir(), f"blank-{os.getpid()}")
    paths.write_atomically(path, "#\n")
    descriptor = os.open(path, os.O_RDONLY)
    paths.remove(path)
    return f"/proc/self/fd/{descriptor}"
