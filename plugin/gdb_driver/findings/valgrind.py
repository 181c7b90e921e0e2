"""Runs the program under memcheck, whose gdbserver pauses it at each error.

valgrind must start the program itself, so `run`, `start` and `starti` are replaced. They then mean
the same to the person and to every client.
"""

from __future__ import annotations

import ctypes
import glob
import os
import re
import shlex
import shutil
import signal
import subprocess
import time

import gdb

from ..base import log, paths
from ..base.errors import DriverError
from ..gdbapi import debuggee, listings, settings
from ..session.registry_file import registry_file
from ..tracking import logpoints
from ..tracking.program_terminal import program_terminal
from ..tracking.stops import stops

# The user's VALGRIND_OPTS come after these, and so prevail.
_DEFAULTS = "-q --track-origins=yes --leak-check=full --show-leak-kinds=definite --num-callers=40"
_REQUIRED = "--tool=memcheck --vgdb=yes --vgdb-error=0 --fullpath-after="
_SIGNAL_AT_PARENTS_DEATH = 1
_START_S, _END_S = 60, 1


class _Launcher(gdb.Command):
    """Start the program under valgrind's memcheck."""

    def __init__(self, name: str, then: tuple[str, ...], memcheck: Memcheck) -> None:
        super().__init__(name, gdb.COMMAND_RUNNING, gdb.COMPLETE_FILENAME)
        self._then, self._memcheck = then, memcheck

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        if argument:
            gdb.execute(f"set args {argument}")
        self._memcheck.launch()
        for command in self._then:
            gdb.execute(command)


class Memcheck:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._errors = 0

    def want(self, wanted: bool, is_pinned: bool) -> None:
        if is_pinned:
            raise DriverError(
                "invalid_params", "A run under valgrind cannot be repeatable.", "Give one of them."
            )
        if wanted == debuggee.uses_valgrind:
            return
        if not wanted:
            raise DriverError(
                "unsupported", "A session cannot leave valgrind.", "Start another without it."
            )
        if not (shutil.which("valgrind") and shutil.which("vgdb")):
            raise DriverError(
                "missing_tool",
                "Cannot find valgrind and its vgdb.",
                "Install them, as with `apt install valgrind`.",
            )
        debuggee.uses_valgrind = True
        # Its libraries are this machine's.
        gdb.execute("set sysroot")
        _Launcher("run", ("continue",), self)
        _Launcher("start", ("tbreak -qualified main", "continue"), self)
        _Launcher("starti", (), self)
        stops.has_new_error = self._has_new_error
        gdb.events.gdb_exiting.connect(lambda _: self._end())

    def launch(self) -> None:
        if gdb.selected_inferior().pid:
            with settings.temporary({"confirm": False}):
                gdb.execute("kill", to_string=True)
        self._end()
        self._errors = 0
        logpoints.on_new_process()
        program_terminal.on_new_process()
        process = self._process = _start()
        deadline = time.monotonic() + _START_S
        while not glob.glob(f"{glob.escape(_prefix())}-from-vgdb-to-{process.pid}-*"):
            if process.poll() is not None or time.monotonic() > deadline:
                raise gdb.GdbError("valgrind did not start. The program's output says why.")
            time.sleep(0.01)
        relay = shlex.join(["vgdb", f"--vgdb-prefix={_prefix()}", f"--pid={process.pid}"])
        # It answers only once it has read the program's symbols.
        with settings.temporary({"remotetimeout": _START_S, "suppress-cli-notifications": True}):
            gdb.execute(f"target remote | {relay} --wait={_START_S} 2>/dev/null", to_string=True)

    def last_error(self) -> str:
        return listings.of("monitor v.info last_error")

    def await_exit(self) -> None:
        """Its list of leaks may come after gdb has heard of the exit."""
        if self._process:
            with log.ignoring(subprocess.TimeoutExpired):
                self._process.wait(_END_S)

    def _has_new_error(self) -> bool:
        """One arrives as a SIGTRAP, which gdb cannot tell from the end of a step."""
        if debuggee.connection() != "valgrind":
            return False
        known = self._errors
        with log.ignoring(gdb.error):
            shown = re.search(r"n_errs_shown (\d+)", listings.of("monitor v.info n_errs_found"))
            self._errors = int(shown[1]) if shown else known
        return self._errors > known

    def _end(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        for pipe in glob.glob(f"{glob.escape(_prefix())}-*"):
            paths.remove(pipe)


def _prefix() -> str:
    return os.path.join(paths.runtime_dir(), f"vgdb-{registry_file.session_id}")


def _start() -> subprocess.Popen[bytes]:
    """As gdb would: through a shell, with its arguments, wrapper, directory and terminal."""
    listed = re.findall(
        r"^([^\s=]+)=(.*?)(?=\n[^\s=]+=|\n?\Z)", listings.of("show environment"), re.M | re.S
    )
    environment = dict(listed)
    environment["VALGRIND_OPTS"] = f"{_DEFAULTS} {environment.get('VALGRIND_OPTS', '')}"
    terminal, folder = (str(gdb.parameter(name) or "") for name in ("inferior-tty", "cwd"))
    words = [
        f"exec <>{shlex.quote(terminal)} >&0 2>&0;" if terminal else "",
        f"cd {shlex.quote(os.path.expanduser(folder))} &&" if folder else "",
        f"exec {gdb.parameter('exec-wrapper') or ''}",
        shlex.quote(shutil.which("valgrind") or "valgrind"),
        _REQUIRED,
        shlex.join([f"--vgdb-prefix={_prefix()}", debuggee.program() or ""]),
        str(gdb.parameter("args") or ""),
    ]
    prctl = ctypes.CDLL(None).prctl

    def prepare() -> None:
        # It would wait for gdb for ever.
        prctl(_SIGNAL_AT_PARENTS_DEATH, signal.SIGKILL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])

    return subprocess.Popen(
        ["/bin/sh", "-c", " ".join(words)],
        env=environment,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=prepare,
    )


memcheck = Memcheck()
