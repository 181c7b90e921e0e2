"""Runs a program for another processor under qemu-user."""

from __future__ import annotations

import os

import gdb

from ..base.errors import DriverError
from ..gdbapi import debuggee
from ..tracking import stubs


class Qemu(stubs.Stub):
    name = "qemu"
    emulator: str | None = None

    def prepare(self) -> None:
        if not self.emulator:
            raise DriverError(
                "invalid_params", "No emulator is named.", "Start the session with `qemu`."
            )

    def command(self, environment: dict[str, str]) -> list[str]:
        sysroot = str(gdb.parameter("sysroot") or "")
        # These are for the program's loader, and would also act on qemu's own.
        for_loader = [name for name in environment if name.startswith("LD_")]
        passed = [word for name in for_loader for word in ("-E", f"{name}={environment.pop(name)}")]
        libraries = ["-L", sysroot] if sysroot else []
        return [self.emulator or "", "-g", self._socket, *libraries, *passed]

    def address(self, pid: int) -> str | None:
        return self._socket if os.path.exists(self._socket) else None

    def launch(self) -> None:
        super().launch()
        debuggee.emulator_pid = self.process and self.process.pid
        stubs.fit_watchpoints()

    @property
    def _socket(self) -> str:
        """Not a port, which any user of this machine could connect to."""
        return f"{self.prefix}-stub"


qemu = Qemu()
