"""Programs that another tool has to start, and whose gdb stub we then connect to.

gdb's `run`, `start` and `starti` are replaced, so that they mean the same to the person and to
every client.
"""

from __future__ import annotations

import ctypes
import glob
import os
import re
import shlex
import signal
import subprocess
import time
from typing import Literal

import gdb

from ..base import log, paths
from ..base.errors import DriverError
from ..gdbapi import debuggee, listings, settings
from ..session.registry_file import registry_file
from . import logpoints
from .program_terminal import program_terminal

START_S = 60
_SIGNAL_AT_PARENTS_DEATH = 1


class Stub:
    name: Literal["valgrind", "qemu"]

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def prepare(self) -> None:
        """Checks that the tool can be used, before the session comes to depend on it."""

    def command(self, environment: dict[str, str]) -> list[str]:
        """The words that go before the program. It may change the program's environment."""
        raise NotImplementedError

    def address(self, pid: int) -> str | None:
        """What `target remote` takes, once the tool is listening."""
        raise NotImplementedError

    @property
    def prefix(self) -> str:
        """Files whose paths start with this are removed when the tool ends."""
        return os.path.join(paths.runtime_dir(), f"{self.name}-{registry_file.session_id}")

    def want(self, wanted: bool, is_pinned: bool) -> None:
        if is_pinned or debuggee.stub not in (None, self.name):
            other = "repeatable" if is_pinned else f"under {debuggee.stub}"
            message = f"A run under {self.name} cannot be {other}."
            raise DriverError("invalid_params", message, "Give one of them.")
        if wanted == bool(debuggee.stub):
            return
        if not wanted:
            message = f"A session cannot leave {self.name}."
            raise DriverError("unsupported", message, "Start another without it.")
        self.prepare()
        debuggee.stub = self.name
        if gdb.parameter("sysroot") == "target:":
            # Its libraries are on this machine.
            gdb.execute("set sysroot")
        _Launcher("run", ("continue",), self)
        _Launcher("start", ("tbreak -qualified main", "continue"), self)
        _Launcher("starti", (), self)
        gdb.events.gdb_exiting.connect(lambda _: self._end())

    def launch(self) -> None:
        if gdb.selected_inferior().pid:
            with settings.temporary({"confirm": False}):
                gdb.execute("kill", to_string=True)
        self._end()
        logpoints.on_new_process()
        program_terminal.on_new_process()
        process = self.process = self._start()
        deadline = time.monotonic() + START_S
        while not (address := self.address(process.pid)):
            if process.poll() is not None or time.monotonic() > deadline:
                raise gdb.GdbError(f"{self.name} did not start. The program's output says why.")
            time.sleep(0.01)
        # It may answer only once it has read the program's symbols.
        with settings.temporary({"remotetimeout": START_S, "suppress-cli-notifications": True}):
            gdb.execute(f"target remote {address}", to_string=True)

    def _end(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        for file in glob.glob(f"{glob.escape(self.prefix)}-*"):
            paths.remove(file)

    def _start(self) -> subprocess.Popen[bytes]:
        """As gdb would: through a shell, with its arguments, wrapper, directory and terminal."""
        listed = re.findall(
            r"^([^\s=]+)=(.*?)(?=\n[^\s=]+=|\n?\Z)", listings.of("show environment"), re.M | re.S
        )
        environment = dict(listed)
        terminal, folder = (str(gdb.parameter(name) or "") for name in ("inferior-tty", "cwd"))
        words = [
            f"exec <>{shlex.quote(terminal)} >&0 2>&0;" if terminal else "",
            f"cd {shlex.quote(os.path.expanduser(folder))} &&" if folder else "",
            f"exec {gdb.parameter('exec-wrapper') or ''}",
            shlex.join([*self.command(environment), debuggee.program() or ""]),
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


class _Launcher(gdb.Command):
    """Start the program under valgrind or qemu, as this session was set up to."""

    def __init__(self, name: str, then: tuple[str, ...], stub: Stub) -> None:
        super().__init__(name, gdb.COMMAND_RUNNING, gdb.COMPLETE_FILENAME)
        self._then, self._stub = then, stub

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        if argument:
            gdb.execute(f"set args {argument}")
        self._stub.launch()
        for command in self._then:
            gdb.execute(command)


def fit_watchpoints() -> None:
    """Where a stub has none, gdb would accept a watchpoint and then refuse to continue."""
    with log.ignoring(gdb.error):
        packet = f"2,{int(gdb.parse_and_eval('(unsigned long) $sp')):x},1"
        answer = listings.of(f"maint packet Z{packet}")
        if 'received: ""' in answer:
            gdb.execute("set can-use-hw-watchpoints 0")
        elif 'received: "OK"' in answer:
            listings.of(f"maint packet z{packet}")
