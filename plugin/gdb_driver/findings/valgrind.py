"""Runs the program under memcheck, whose gdbserver pauses it at each error."""

from __future__ import annotations

import glob
import re
import shlex
import shutil
import subprocess

import gdb

from ..base import log
from ..base.errors import DriverError
from ..gdbapi import debuggee, listings
from ..tracking.stops import stops
from ..tracking.stubs import START_S, Stub

# The user's VALGRIND_OPTS come after these, and so prevail.
_DEFAULTS = "-q --track-origins=yes --leak-check=full --show-leak-kinds=definite --num-callers=40"
_REQUIRED = "--tool=memcheck --vgdb=yes --vgdb-error=0 --fullpath-after="
_END_S = 1


class Memcheck(Stub):
    name = "valgrind"
    _errors = 0

    def prepare(self) -> None:
        if not (shutil.which("valgrind") and shutil.which("vgdb")):
            raise DriverError(
                "missing_tool",
                "Cannot find valgrind and its vgdb.",
                "Install them, as with `apt install valgrind`.",
            )
        stops.has_new_error = self._has_new_error

    def command(self, environment: dict[str, str]) -> list[str]:
        environment["VALGRIND_OPTS"] = f"{_DEFAULTS} {environment.get('VALGRIND_OPTS', '')}"
        valgrind = shutil.which("valgrind") or "valgrind"
        return [valgrind, *_REQUIRED.split(), f"--vgdb-prefix={self.prefix}"]

    def address(self, pid: int) -> str | None:
        if not glob.glob(f"{glob.escape(self.prefix)}-from-vgdb-to-{pid}-*"):
            return None
        relay = shlex.join(["vgdb", f"--vgdb-prefix={self.prefix}", f"--pid={pid}"])
        return f"| {relay} --wait={START_S} 2>/dev/null"

    def launch(self) -> None:
        self._errors = 0
        super().launch()

    def last_error(self) -> str:
        return listings.of("monitor v.info last_error")

    def await_exit(self) -> None:
        """Its list of leaks may come after gdb has heard of the exit."""
        if self.process:
            with log.ignoring(subprocess.TimeoutExpired):
                self.process.wait(_END_S)

    def _has_new_error(self) -> bool:
        """One arrives as a SIGTRAP, which gdb cannot tell from the end of a step."""
        if debuggee.connection() != "valgrind":
            return False
        known = self._errors
        with log.ignoring(gdb.error):
            shown = re.search(r"n_errs_shown (\d+)", listings.of("monitor v.info n_errs_found"))
            self._errors = int(shown[1]) if shown else known
        return self._errors > known


memcheck = Memcheck()
