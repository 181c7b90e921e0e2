"""Collects what a console command prints, while the pane still shows it.

Everything goes through files, which keep what came before an error or a Ctrl-C. gdb's own log
copies most output. It misses a shell's and the report of a stop, so for those the standard
streams are diverted, and replayed to the pane afterwards.
"""

from __future__ import annotations

import contextlib
import os
import re
import threading
from typing import Any, Iterator

import gdb

from ..base import log, paths, threads
from ..base.patterns import pattern
from ..gdbapi import settings
from . import pane
from .console import console

MAX_OUTPUT_BYTES = 4 << 20
_TRIM_EVERY_S = 0.05

_SHELL = pattern(r"\s*(!|\||(she|shel|shell|pipe|make)\b)")
# These replace or report on gdb's streams, and so cannot run while those are being logged.
_UNLOGGABLE = pattern(r"^\s*((set|show)\s+log|(tui|lay\w*|focus|fs)\b)", re.MULTILINE)


class ConsoleOutput:
    def __init__(self, command: str) -> None:
        self._command = command
        self._scratch = os.path.join(paths.runtime_dir(), f"output-{os.getpid()}")
        self._own_log = f"{self._scratch}.log"
        self._undo = contextlib.ExitStack()
        self._log: tuple[str, int] | None = None
        self._diverted = False
        self._output = b""

    @property
    def text(self) -> str:
        text = self._output[:MAX_OUTPUT_BYTES].decode(errors="backslashreplace")
        return pane.ESCAPES.sub("", text)

    @property
    def truncated(self) -> bool:
        return len(self._output) > MAX_OUTPUT_BYTES

    def __enter__(self) -> ConsoleOutput:
        self._undo.enter_context(_kept_short(self._scratch, self._own_log))
        if _SHELL.match(self._command):
            self._undo.enter_context(self._diverting())
        elif not _UNLOGGABLE.search(self._command):
            self._undo.enter_context(self._logging())
            # The TUI draws on the standard streams.
            if not pane.in_tui():
                gdb.events.cont.connect(self._on_resume)
                self._undo.callback(gdb.events.cont.disconnect, self._on_resume)
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def _on_resume(self, _: Any) -> None:
        """By now a new program has been forked, and so will not inherit the diversion."""
        if not self._diverted:
            self._read_log()
            self._undo.enter_context(self._diverting())

    @contextlib.contextmanager
    def _logging(self) -> Iterator[None]:
        with contextlib.ExitStack() as undo:
            if gdb.parameter("logging enabled"):
                # There is one log, and it is the person's.
                path = os.path.expanduser(str(gdb.parameter("logging file")))
            else:
                path = self._own_log
                undo.callback(paths.remove, path)
                ours = {"logging file": path, "logging overwrite": True, "logging redirect": False}
                undo.enter_context(settings.temporary(ours))
                # Not `temporary`, whose own capturing would swap gdb's streams beneath the log.
                gdb.execute("set logging enabled on")
                undo.callback(gdb.execute, "set logging enabled off")
            gdb.flush()
            self._log = (path, os.path.getsize(path) if os.path.exists(path) else 0)
            undo.callback(self._read_log)
            yield

    def _read_log(self) -> None:
        if self._log:
            gdb.flush()
            (path, start), self._log = self._log, None
            self._output += _read(path, start)

    @contextlib.contextmanager
    def _diverting(self) -> Iterator[None]:
        self._diverted = True
        file = os.open(self._scratch, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        real = {number: os.dup(number) for number in (1, 2)}
        try:
            for number in real:
                os.dup2(file, number)
            yield
        finally:
            gdb.flush()
            for number, descriptor in real.items():
                os.dup2(descriptor, number)
            for descriptor in (file, *real.values()):
                os.close(descriptor)
            output = _read(self._scratch, 0)
            paths.remove(self._scratch)
            self._output += output
            console.write(output.decode(errors="replace"))


@contextlib.contextmanager
def _kept_short(*files: str) -> Iterator[None]:
    """The runtime folder is in memory, and a command such as `shell yes` would fill it."""
    done = threading.Event()

    def trim() -> None:
        while not done.wait(_TRIM_EVERY_S):
            for path in files:
                with log.ignoring(OSError), contextlib.suppress(FileNotFoundError):
                    if os.path.getsize(path) > MAX_OUTPUT_BYTES + 1:
                        os.truncate(path, MAX_OUTPUT_BYTES + 1)

    threads.start_thread(trim)
    try:
        yield
    finally:
        done.set()


def _read(path: str, start: int) -> bytes:
    try:
        with open(path, "rb") as file:
            file.seek(start)
            return file.read(MAX_OUTPUT_BYTES + 1)
    except OSError as error:
        log.swallowed(error)
        return b""
