"""Prepares pdb for gdb-driver. `pdb.json` runs this in the debugged interpreter, with a token.

It changes the class, so that it also holds for the debugger that `breakpoint()` creates.
"""

from __future__ import annotations

import pdb
import reprlib
import signal
import sys
import threading
from types import FrameType
from typing import Any

_interaction: Any = pdb.Pdb.interaction

_summary = reprlib.Repr()
_summary.maxstring = _summary.maxother = 200
_summary.maxlist = _summary.maxtuple = _summary.maxset = _summary.maxdict = 20


def install(token: str) -> None:
    def get_prompt(debugger: Any) -> str:
        return vars(debugger)["prompt"].replace("(Pdb)", f"(Pdb {token})")

    def set_prompt(debugger: Any, prompt: str) -> None:
        vars(debugger)["prompt"] = prompt

    commands = (do_show_locals, do_show_value, do_select_frame)
    additions = (interaction, postloop, sigint_handler, *commands)
    members: dict[str, Any] = {addition.__name__: addition for addition in additions}
    for name, member in {**members, "prompt": property(get_prompt, set_prompt)}.items():
        setattr(pdb.Pdb, name, member)


def interaction(debugger: Any, frame: FrameType | None, traceback: object) -> None:
    """After an uncaught exception, `restart` would end pdb. Returning restarts the program too."""
    try:
        _interaction(debugger, frame, traceback)
    except pdb.Restart:
        if frame is not None:
            raise


def postloop(debugger: Any) -> None:
    """pdb catches Ctrl-C only during `continue`; during a step it would end the program."""
    debuggers: Any = pdb.Pdb
    if threading.current_thread() is threading.main_thread() and not debugger.nosigint:
        previous = signal.signal(signal.SIGINT, debugger.sigint_handler)
        debuggers._previous_sigint_handler = debuggers._previous_sigint_handler or previous


def sigint_handler(debugger: Any, _signal: int, frame: FrameType | None) -> None:
    """Pauses at the program's next line, where pdb's own handler may pause inside pdb."""
    if debugger.allow_kbdint:
        raise KeyboardInterrupt
    sys.settrace(None)
    debugger.message("\nProgram interrupted. (Use 'cont' to resume).")
    caller = frame
    while caller:
        if caller.f_code.co_name == "trace_dispatch":
            frame = caller.f_back
        caller = caller.f_back
    debugger.set_trace(frame)


def do_show_locals(debugger: Any, _: str) -> None:
    """show_locals
    Print the selected frame's variables, each with its type and a summary."""
    variables = getattr(debugger, "curframe_locals", None) or debugger.curframe.f_locals
    for name, value in list(variables.items()):
        if not name.startswith("__"):
            debugger.message(f"{name}: {type(value).__name__} = {_one_line(value)}")


def do_show_value(debugger: Any, expression: str) -> None:
    """show_value expression
    Print the type and the value of the expression."""
    try:
        value = debugger._getval(expression)
    except BaseException:
        return  # pdb has printed the error.
    try:
        debugger.message(f"({type(value).__name__}) {value!r}")
    except Exception as error:
        debugger.error(f"{type(error).__name__}: {error}")


def do_select_frame(debugger: Any, level: str) -> None:
    """select_frame level
    Select a frame; 0 is the innermost."""
    if level.isdigit() and int(level) < len(debugger.stack):
        debugger._select_frame(len(debugger.stack) - 1 - int(level))
    else:
        debugger.error(f"There is no frame {level}")


def _one_line(value: object) -> str:
    try:
        return " ".join(_summary.repr(value).splitlines())
    except Exception as error:
        return f"<{type(error).__name__}>"
