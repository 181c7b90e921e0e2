"""Prepares pdb for gdb-driver. `pdb.json` runs this in the debugged interpreter, with a token.

It changes the class, so that it also holds for the debugger that `breakpoint()` creates.
"""

from __future__ import annotations

import bdb
import contextlib
import os
import pdb
import runpy
import signal
import sys
import threading
from types import FrameType
from typing import Any

_interaction: Any = pdb.Pdb.interaction
_dispatch_call: Any = pdb.Pdb.dispatch_call
_lookupmodule: Any = pdb.Pdb.lookupmodule
_default: Any = pdb.Pdb.default

_values = runpy.run_path(os.path.join(os.path.dirname(__file__), "pdb_values.py"))


def install(token: str) -> None:
    def get_prompt(debugger: Any) -> str:
        return vars(debugger)["prompt"].replace("(Pdb)", f"(Pdb {token})")

    def set_prompt(debugger: Any, prompt: str) -> None:
        vars(debugger)["prompt"] = prompt

    commands = (do_show_value, do_select_frame, *(_values[it] for it in _values if it[:3] == "do_"))
    additions = (
        interaction,
        default,
        postloop,
        sigint_handler,
        dispatch_call,
        lookupmodule,
        *commands,
    )
    members: dict[str, Any] = {addition.__name__: addition for addition in additions}
    for name, member in {**members, "prompt": property(get_prompt, set_prompt)}.items():
        setattr(pdb.Pdb, name, member)


def interaction(debugger: Any, frame: FrameType | None, traceback: object) -> None:
    """After an uncaught exception, `restart` would end pdb. Returning restarts the program too."""
    uncaught = sys.exc_info()[0]
    if frame is None and uncaught:
        # The traceback names it too, but among any number of lines of its message.
        debugger.message(f"--Uncaught {uncaught.__name__}--")
    try:
        _interaction(debugger, frame, traceback)
    except pdb.Restart:
        if frame is not None:
            raise


def default(debugger: Any, line: str) -> None:
    """Runs a statement. Before Python 3.13, `where` or `up` would undo what it assigned."""
    _default(debugger, line)
    if sys.version_info < (3, 13):
        with contextlib.suppress(ImportError, AttributeError):
            import ctypes

            ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(debugger.curframe), 0)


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
    if debugger.__dict__.pop("has_taken_signal", False):
        return
    sys.settrace(None)
    debugger.message("\nProgram interrupted. (Use 'cont' to resume).")
    caller = frame
    while caller:
        if caller.f_code.co_name == "trace_dispatch":
            frame = caller.f_back
        caller = caller.f_back
    # `set_trace` would add pdb's own frames to the bottom of the stack.
    bottom = debugger.botframe
    debugger.set_trace(frame)
    debugger.botframe = bottom


def dispatch_call(debugger: Any, frame: FrameType, argument: object) -> object:
    """A second Ctrl-C finds the program blocked in a call, and pauses it at that call's line."""
    if frame.f_code is not sigint_handler.__code__:
        return _dispatch_call(debugger, frame, argument)
    if debugger.stop_here(frame):
        if not _is_editing_line():
            debugger.interaction(frame.f_back, None)
        if debugger.quitting:
            raise bdb.BdbQuit
        debugger.has_taken_signal = True
    return None


def lookupmodule(debugger: Any, filename: str) -> str | None:
    """pdb looks along `sys.path` alone, which starts at the script's folder and not at this one."""
    found = _lookupmodule(debugger, filename)
    return found or (os.path.abspath(filename) if os.path.isfile(filename) else None)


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


def _is_editing_line() -> bool:
    """A prompt inside the program's own `input` would end it: readline cannot be entered twice."""
    try:
        import ctypes

        # The terminal's mode would not tell: libedit restores it for a signal.
        return bool(ctypes.c_void_p.in_dll(ctypes.pythonapi, "_PyOS_ReadlineTState"))
    except (ImportError, ValueError):
        return True
