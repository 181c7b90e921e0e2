"""gdb's thread and the plugin's own, and which signals may reach them."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import threading
from typing import Callable, Iterable, Iterator

GDB_THREAD = threading.get_ident()
_set_mask: Callable[[int, Iterable[int]], set[int]] = sys.modules["_signal"].pthread_sigmask


def on_gdb_thread() -> bool:
    return threading.get_ident() == GDB_THREAD


def start_thread(work: Callable[[], None], name: str | None = None) -> None:
    # gdb's signals must reach its own thread; a new thread inherits this mask.
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        threading.Thread(target=work, name=name, daemon=True).start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


class masked:
    """A class, and without `signal`'s enums, since each step enters a dozen of these."""

    def __init__(self, how: int, number: int = signal.SIGINT) -> None:
        self._how, self._number = how, number

    def __enter__(self) -> None:
        self._previous = _set_mask(signal.SIG_BLOCK, ())
        try:
            _set_mask(self._how, (self._number,))
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        _set_mask(signal.SIG_SETMASK, self._previous)


@contextlib.contextmanager
def own_children() -> Iterator[None]:
    """For work with processes of our own. An interrupt waits, so that nothing is left half done."""
    try:
        with masked(signal.SIG_BLOCK), masked(signal.SIG_BLOCK, signal.SIGCHLD):
            yield
    finally:
        # We may have taken one that was meant for gdb.
        os.kill(os.getpid(), signal.SIGCHLD)


def gdbs_children() -> contextlib.AbstractContextManager[None]:
    """Inside `own_children`, lets gdb run its program."""
    return masked(signal.SIG_UNBLOCK, signal.SIGCHLD)


def sigint_allowed() -> contextlib.AbstractContextManager[None]:
    """Inside a `shielded` function, lets SIGINT raise KeyboardInterrupt again."""
    return masked(signal.SIG_UNBLOCK)


def resizes_held() -> contextlib.AbstractContextManager[None]:
    """At a resize readline draws its last line again, even while that line's command runs."""
    return masked(signal.SIG_BLOCK, signal.SIGWINCH)


def discard_held_sigint() -> None:
    """Inside a `shielded` function, drops a SIGINT that came too late for what it was meant for."""
    if signal.SIGINT in signal.sigpending():
        signal.sigtimedwait([signal.SIGINT], 0)
