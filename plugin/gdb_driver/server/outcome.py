"""Calls a handler and turns whatever it raises into an answer."""

from __future__ import annotations

import functools
import traceback
from typing import Any, Callable, NamedTuple

import gdb

from ..base import log
from ..base.errors import DriverError, text_of
from ..gdbapi import debuggee
from ..protocol import Remedy
from ..session.state import session
from ..wire.handler import NeedsPrompt
from ..wire.request import Request

_HINTS = {
    "No symbol table is loaded": "Load a program that was built with -g.",
    "No symbol": "Check the spelling, and that the name is in scope in the selected frame.",
    "syntax error": "Write the expression in the language of the selected frame.",
    "During startup program": "The program's pane says why; its file or a library may be missing.",
    "Command aborted": "gdb could not insert a breakpoint or watchpoint; its pane says which.",
    "outermost frame": "There is no caller to return to. Continue instead.",
    "Unknown syscall name": "If this gdb has no table of system calls, give the number.",
}
_REMEDIES: dict[str, Remedy] = {
    "Cannot find bounds of current function": "step_instructions",
    "while in a function called from GDB": "leave_call",
    "not defined": "find_function",
    "Undefined command": "list_commands",
    "ptrace: Operation not permitted": "allow_attaching",
    # Ubuntu's gdb loses the real errno as it prints its own advice about Yama.
    "ptrace: Inappropriate ioctl for device": "allow_attaching",
    "Reverse execution is not": "start_recording",
    "does not support this command": "start_recording",
}


class Outcome(NamedTuple):
    result: Any = None
    error: DriverError | None = None
    needs_prompt: bool = False

    def deliver(self, request: Request) -> None:
        if self.error:
            session.note_error(self.error)
            request.fail(self.error)
        else:
            request.reply(self.result)


def attempt(request: Request, work: Callable[[], Any]) -> Outcome:
    try:
        return Outcome(work())
    except NeedsPrompt:
        return Outcome(needs_prompt=True)
    except DriverError as error:
        return Outcome(error=error)
    except KeyboardInterrupt:
        return Outcome(error=request.abort_error())
    except (gdb.error, gdb.GdbError) as error:
        return Outcome(error=request.abort_error() if request.aborted else from_gdb(error))
    except Exception as error:
        return Outcome(error=from_bug(request, error))


def from_bug(request: Request, error: Exception) -> DriverError:
    log.swallowed(error)
    message = f"{request.method} failed: {error!r}"
    hint = "This is a bug in gdb-driver; please report it."
    return DriverError("internal", message, hint, trace=traceback.format_exc())


def from_gdb(error: Exception, **data: Any) -> DriverError:
    message = text_of(error)
    if "The program is not being run" in message:
        return not_running(**data)
    for cause, remedy in _REMEDIES.items():
        if cause in message:
            return DriverError("debugger_error", message, remedy=remedy, **data)
    hint = next((hint for cause, hint in _HINTS.items() if cause in message), None)
    return DriverError("debugger_error", message, hint or "Correct it and try again.", **data)


def not_running(**data: Any) -> DriverError:
    refusal = functools.partial(DriverError, "not_running", state="idle", **data)
    held = [each.num for each in gdb.inferiors() if each.pid and each != gdb.selected_inferior()]
    if held:
        return refusal(
            f"The selected process is not being run, but process {held[0]} is still paused.",
            f"Go on with it after `select --process {held[0]}`.",
            "select_held_process",
        )
    if debuggee.connection() == "core":
        return refusal("A core file cannot be resumed.", "Inspect it, or run the program anew.")
    return refusal("The program is not being run; the session is idle.", remedy="start_program")
