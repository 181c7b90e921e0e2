"""The diagnostic log that GDB_DRIVER_LOG=FILE turns on, in the format of electron/platform/log.ts.

Whatever may hold the program's data goes only in `data` and in an error's `message`, so that a
bug report can leave those out.
"""

from __future__ import annotations

import json
import os
import time
import traceback
from typing import Any

from .clock import timestamp
from .errors import DriverError, Json, compact

# Absolute, since gdb's `cd` moves the whole process.
_FILE = os.environ.get("GDB_DRIVER_LOG") and os.path.abspath(os.environ["GDB_DRIVER_LOG"])
# A pipe that nobody reads must not hold gdb up.
_APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NONBLOCK


def write(
    kind: str, name: str, id: Any = None, error: Json | None = None, data: Any = None
) -> None:
    """Appends one line, in one write, so that the lines of several processes never mix."""
    if not _FILE:
        return
    origin = {"time": timestamp(time.time()), "pid": os.getpid(), "source": "plugin"}
    entry = compact(**origin, kind=kind, name=name, id=id, error=error, data=data)
    try:
        with open(os.open(_FILE, _APPEND, 0o600), "wb", buffering=0) as file:
            file.write(json.dumps(entry, separators=(",", ":"), default=repr).encode() + b"\n")
    except OSError:
        pass  # A log that cannot be written must not stop the debugger.


def refusal(method: str, id: Any, error: DriverError) -> None:
    """Records a reply that is an error."""
    write("reply", method, id, {"code": error.code, "message": str(error)}, error.data or None)


def swallowed(error: BaseException) -> None:
    """Records an error that the caller goes on without, named for the function that caught it."""
    trace = error.__traceback__
    if _FILE and trace:
        module = trace.tb_frame.f_globals["__name__"].partition(".")[2]
        code = error.code if isinstance(error, DriverError) else type(error).__name__
        details = {
            "code": code,
            "message": str(error),
            "stack": "".join(traceback.format_tb(trace)),
        }
        write("error", f"{module}.{trace.tb_frame.f_code.co_name}", error=details)


class ignoring:
    """As `contextlib.suppress`, and logs the error. An expected answer needs only `suppress`."""

    def __init__(self, *kinds: type[BaseException]) -> None:
        self._kinds = kinds

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if not isinstance(error, self._kinds):
            return False
        swallowed(error)
        return True
