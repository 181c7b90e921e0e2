"""`command`: runs any console command, shown in the pane and captured for the caller."""

from __future__ import annotations

import contextlib
import os
import re
import time
from typing import Iterator

import gdb

from . import console, observer, pane, paths, settings, stops
from .errors import DriverError, Json, compact
from .outcome import from_gdb
from .request import Request
from .rpc import Needs, action, read

MAX_OUTPUT_BYTES = 4 << 20
MAX_COMPLETIONS = 200

# These print past gdb's own streams, so its log would miss them.
_SHELL = re.compile(r"\s*(!|\||(she|shel|shell|pipe|make)\b)")
# These replace or report on gdb's streams, and so cannot run while those are being logged.
_UNLOGGABLE = re.compile(
    r"\s*((set|show)\s+log|(tui|lay|layo|layou|layout|focus|fs)\b)", re.MULTILINE
)
_INTERACTIVE = re.compile(r"\s*(pi|python-interactive|shell|!|guile-repl|gr)\s*")


@action("command")
def command(*, request: Request, text: str) -> Json:
    if _INTERACTIVE.fullmatch(text):
        raise DriverError(
            "unsupported",
            f"`{text.strip()}` alone would wait for typed input.",
            "Give it an argument, or type it in the pane with `drive type`.",
        )
    request.interrupt_on_abort()
    began, stop_before = time.monotonic(), stops.latest.get("stopId")
    failure: BaseException | None = None
    console.echo(text)
    with _Capture(text) as capture:
        try:
            console.execute(text)
        except (gdb.error, KeyboardInterrupt) as error:
            failure = error
    if isinstance(failure, gdb.error) and not request.aborted:
        raise from_gdb(failure, output=capture.text)

    observer.settle_action()
    return compact(
        output=capture.text,
        truncated=capture.truncated or None,
        timedOut=request.aborted == "timeout" or None,
        interrupted=bool(failure or request.aborted) or None,
        stop=stops.latest if stops.latest.get("stopId") != stop_before else None,
        durationMs=round((time.monotonic() - began) * 1000, 1),
    )


@read("complete", Needs.STILL)
def complete(*, text: str) -> Json:
    with settings.temporary({"max-completions": MAX_COMPLETIONS}):
        lines = gdb.execute(f"complete {text}", to_string=True).splitlines()
    completions = [line for line in lines if "*** List may be truncated" not in line]
    return {"completions": completions, "more": len(completions) < len(lines)}


class _Capture:
    """Collects a command's output in a file, which keeps what came before an error or a Ctrl-C."""

    def __init__(self, command: str) -> None:
        self.text = ""
        self.truncated = False
        self._command = command
        self._path = os.path.join(paths.runtime_dir(), f"output-{os.getpid()}")
        self._start = 0
        self._undo = contextlib.ExitStack()

    def __enter__(self) -> _Capture:
        if _UNLOGGABLE.search(self._command):
            return self
        if _SHELL.match(self._command):
            self._undo.enter_context(self._redirected())
        elif gdb.parameter("logging enabled"):
            # There is one log, and it is the person's.
            self._path = os.path.expanduser(str(gdb.parameter("logging file")))
            self._start = os.path.getsize(self._path) if os.path.exists(self._path) else 0
            self._undo.callback(self._collect)
        else:
            self._undo.enter_context(self._logged())
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    @contextlib.contextmanager
    def _logged(self) -> Iterator[None]:
        logging = {
            "logging file": self._path,
            "logging overwrite": True,
            "logging redirect": False,
            "logging debugredirect": False,
        }
        with settings.temporary(logging):
            # Not `temporary`: capturing these two would swap gdb's streams beneath the log.
            gdb.execute("set logging enabled on")
            try:
                yield
            finally:
                gdb.execute("set logging enabled off")
                self._collect()
                paths.remove(self._path)

    @contextlib.contextmanager
    def _redirected(self) -> Iterator[None]:
        file = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        substitutes = {0: os.open(os.devnull, os.O_RDONLY), 1: file, 2: file}
        real = {number: os.dup(number) for number in substitutes}
        try:
            for number, substitute in substitutes.items():
                os.dup2(substitute, number)
            yield
        finally:
            gdb.flush()
            for number, descriptor in real.items():
                os.dup2(descriptor, number)
            for descriptor in {*real.values(), *substitutes.values()}:
                os.close(descriptor)
            self._collect()
            paths.remove(self._path)
            if self.text:
                console.say(self.text.rstrip("\n"))

    def _collect(self) -> None:
        gdb.flush()
        with contextlib.suppress(OSError), open(self._path, "rb") as file:
            file.seek(self._start)
            raw = file.read(MAX_OUTPUT_BYTES)
            self.truncated = bool(file.read(1))
            self.text = pane.ESCAPES.sub("", raw.decode(errors="backslashreplace"))
