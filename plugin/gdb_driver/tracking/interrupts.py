"""Stops the program or gdb, and keeps a stray SIGINT out of the plugin's own bookkeeping."""

from __future__ import annotations

import functools
import re
import signal
from typing import Any, Callable

import gdb

from ..base import processes, threads
from ..gdbapi import debuggee
from .stops import stops


def pause_program(forcefully: bool = False) -> None:
    """Interrupts the program, with SIGSTOP if it blocks SIGINT, waits for it or would be passed it.

    Safe from any thread, and harmless if the program has stopped meanwhile.
    """
    run = stops.runs

    def pause() -> None:
        if run != stops.runs or not (debuggee.is_running() or stops.calls):
            return
        pid = debuggee.local_pid()
        if debuggee.emulator_pid and debuggee.connection() == "qemu":
            # qemu does not listen to gdb while the program runs, but reports any signal.
            stops.expect_signal("SIGINT")
            processes.send_signal(debuggee.emulator_pid, signal.SIGINT)
        elif pid and (forcefully or processes.hides_sigint(pid) or not _sigint_only_pauses()):
            stops.expect_signal("SIGSTOP")
            processes.send_signal(pid, signal.SIGSTOP)
        else:
            stops.expect_signal("SIGINT")
            gdb.execute("interrupt")

    gdb.post_event(pause)


def _sigint_only_pauses() -> bool:
    """After the person's `handle SIGINT pass`, our signal would go on to end the program."""
    row = gdb.execute("info signals SIGINT", to_string=True)
    return re.search(r"^SIGINT\s+Yes\s+\w+\s+No\b", row, re.MULTILINE) is not None


def abort_command(forcefully: bool) -> None:
    """Does what Ctrl-C would. Only while gdb is busy: at the prompt it drops the person's line."""
    for pid in processes.shell_children():
        processes.send_signal(pid, signal.SIGTERM if forcefully else signal.SIGINT)
    if forcefully:
        # Or a read, such as that of Python's `input`, would be restarted. gdb's handler undoes it.
        signal.siginterrupt(signal.SIGINT, True)
    signal.pthread_kill(threads.GDB_THREAD, signal.SIGINT)


def shielded(function: Callable[..., None]) -> Callable[..., None]:
    """For what gdb calls: a SIGINT waits until the function is done."""

    def held(*arguments: Any) -> None:
        with threads.masked(signal.SIG_BLOCK):
            try:
                function(*arguments)
            except gdb.error as error:
                if not stops.exit_follows(error):
                    raise

    return functools.wraps(function)(forwarding(held))


def forwarding(function: Callable[..., Any]) -> Callable[..., Any]:
    """Python swallows a Ctrl-C that lands in a callback. It was meant for the program."""

    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except KeyboardInterrupt:
            pause_program()

    return call
