"""Stops the program or gdb, and keeps a stray SIGINT out of the plugin's own bookkeeping."""

from __future__ import annotations

import contextlib
import functools
import re
import signal
import threading
from typing import Any, Callable, Iterator

import gdb

from . import processes, stops, target

_GDB_THREAD = threading.get_ident()


def on_gdb_thread() -> bool:
    return threading.get_ident() == _GDB_THREAD


def start_thread(work: Callable[[], None], name: str | None = None) -> None:
    # gdb's signals must reach its own thread; a new thread inherits this mask.
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        threading.Thread(target=work, name=name, daemon=True).start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def pause_program(forcefully: bool = False) -> None:
    """Safe from any thread, and harmless if the program has stopped meanwhile."""
    run = stops.runs

    def pause() -> None:
        if run != stops.runs or not (target.is_running() or stops.calls):
            return
        pid = target.local_pid()
        if pid and (forcefully or processes.hides_sigint(pid) or not _sigint_only_pauses()):
            stops.sent_signal = "SIGSTOP"
            processes.send_signal(pid, signal.SIGSTOP)
        else:
            stops.sent_signal = "SIGINT"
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
    signal.pthread_kill(_GDB_THREAD, signal.SIGINT)


@contextlib.contextmanager
def _mask(how: int, number: int = signal.SIGINT) -> Iterator[None]:
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(how, (number,))
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def allowed() -> contextlib.AbstractContextManager[None]:
    """Inside a `shielded` function, lets SIGINT raise KeyboardInterrupt again."""
    return _mask(signal.SIG_UNBLOCK)


def resizes_held() -> contextlib.AbstractContextManager[None]:
    """At a resize readline draws its last line again, even while that line's command runs."""
    return _mask(signal.SIG_BLOCK, signal.SIGWINCH)


def discard_held() -> None:
    """Inside a `shielded` function, drops a SIGINT that came too late for what it was meant for."""
    if signal.SIGINT in signal.sigpending():
        signal.sigtimedwait([signal.SIGINT], 0)


def shielded(function: Callable[..., None]) -> Callable[..., None]:
    """For what gdb calls: a SIGINT waits until the function is done."""

    def masked(*arguments: Any) -> None:
        with _mask(signal.SIG_BLOCK):
            function(*arguments)

    return functools.wraps(function)(forwarding(masked))


def forwarding(function: Callable[..., Any]) -> Callable[..., Any]:
    """Python swallows a Ctrl-C that lands in a callback. It was meant for the program."""

    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except KeyboardInterrupt:
            pause_program()

    return call
