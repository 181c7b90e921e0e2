"""The terminal that gdb runs in, as far as the plugin can see it."""

from __future__ import annotations

import contextlib
import os
import re
import termios
from typing import Callable, Iterator

import gdb

from ..base import log
from ..base.patterns import pattern
from ..protocol import QUESTION_PROMPTS, Question

ESCAPES = pattern(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()].|.)|[\x01\x02]")


def prompt() -> str:
    """As last shown, colours included."""
    try:
        return str(gdb.parameter("prompt")).replace("\x01", "").replace("\x02", "")
    except UnicodeError as error:
        log.swallowed(error)
        return "(gdb) "


def in_tui() -> bool:
    try:
        return "not active" not in gdb.execute("info win", to_string=True)
    except gdb.error:
        return False


def is_reading_keys() -> bool:
    """Readline takes the terminal out of line mode for as long as it wants input."""
    try:
        return not termios.tcgetattr(0)[3] & termios.ICANON
    except termios.error:
        return False


@contextlib.contextmanager
def modes_kept(only_if: Callable[[], bool]) -> Iterator[None]:
    """A full-screen program that is killed leaves the terminal raw."""
    modes = termios.tcgetattr(0) if os.isatty(0) else None
    try:
        yield
    finally:
        if modes and only_if():
            termios.tcsetattr(0, termios.TCSANOW, modes)


def resume_output() -> None:
    """Undoes a Ctrl-S, under which gdb would block at its next word. Safe from any thread."""
    with log.ignoring(termios.error):
        # Alone, the second undoes only the first.
        termios.tcflow(2, termios.TCOOFF)
        termios.tcflow(2, termios.TCOON)


def uses_readline() -> bool:
    # `gdb.parameter("editing")` is off until somebody sets it.
    return gdb.execute("show editing", to_string=True).rstrip().endswith("on.")


def question() -> Question:
    """What a nested prompt is asking. Only the screen knows."""
    line = cursor_line()
    for cause, shape in QUESTION_PROMPTS.items():
        if re.search(shape, line or ""):
            return Question(cause=cause, text=line)
    return Question(cause="question", text=line)


def completion_question() -> Question | None:
    """Before and within a long list of completions, readline waits outside gdb's event loop."""
    line = cursor_line() if is_reading_keys() else None
    if line and line.endswith("--More--"):
        return {"cause": "pager", "text": line}
    return {"cause": "question", "text": line} if line and line.endswith("(y or n)") else None


def shows_prompt() -> bool:
    """True also where there is no screen to read."""
    line = cursor_line()
    return line is None or line.startswith(ESCAPES.sub("", prompt()).split("\n")[-1].rstrip())


def cursor_line() -> str | None:
    pane = os.environ.get("TMUX_PANE", "")
    row = tmux("display-message", "-p", "-t", pane, "#{cursor_y}")
    shown = row and tmux("capture-pane", "-p", "-J", "-t", pane, "-E", row.strip())
    return shown.splitlines()[-1].rstrip() if shown else None


def tmux(*arguments: str) -> str | None:
    """Asks the tmux server that hosts this gdb, if one does."""
    if not (os.environ.get("TMUX") and os.environ.get("TMUX_PANE")):
        return None
    import subprocess

    try:
        done = subprocess.run(
            ["tmux", "-u", *arguments], stdin=subprocess.DEVNULL, capture_output=True, timeout=2
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        log.swallowed(error)
        return None
    return done.stdout.decode(errors="replace")
