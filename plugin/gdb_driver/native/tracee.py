"""A process of ours under ptrace: its threads, and the events that stop them."""

from __future__ import annotations

import contextlib
import enum
import os
import signal

from . import ptrace
from .process import Process
from .ptrace import ALL_CHILDREN, ORIG_RAX, RAX

# Mark system calls; report forks, vforks, threads and execs; die with the tracer.
OPTIONS = 0x1 | 0x2 | 0x4 | 0x8 | 0x10 | 0x100000
_FORK, _VFORK, _CLONE, _EXEC = 1, 2, 3, 4
_SYSCALL_STOP = signal.SIGTRAP | 0x80
_CLONE_PARENT = 0x8000
_SYS_CLONE, _SYS_SETSID = 56, 112
_IDLE_SECONDS = 0.01
_POLLS = 100


class Event(enum.Enum):
    CALL = "a thread enters a system call"
    RETURN = "a thread leaves one"
    SIGNAL = "a thread has a signal, which it gets only if `Thread.signal` keeps it"
    THREAD = "a thread has started another, which is `Tracee.newest`"
    FORK = "a thread has made a process with memory of its own, which is `Tracee.newest`"
    SPAWN = "the same, but sharing memory until its exec"
    EXEC = "the process has become another program"
    PAUSE = "a thread has stopped, with nothing to tell"


class Ended(Exception):
    def __init__(self, status: int) -> None:
        self.status = status
        killed = os.WIFSIGNALED(status)
        super().__init__(
            f"was ended by {signal.Signals(os.WTERMSIG(status)).name}"
            if killed
            else f"exited with code {os.WEXITSTATUS(status)}"
        )


class Thread:
    def __init__(self, tid: int, number: int) -> None:
        self.tid = tid
        # In order of creation, from 1.
        self.number = number
        self.is_running = False
        # The status of a stop that has yet to be handled.
        self.pending: int | None = None
        self.signal = 0
        # The system call that it is in.
        self.call: int | None = None
        # The address that it stands at, if its arrival there has been handled.
        self.arrived: int | None = None


class Tracee(Process):
    """It leads its own session. The caller must block SIGCHLD while it waits."""

    def __init__(self, pid: int) -> None:
        super().__init__(pid)
        self.threads = {pid: Thread(pid, 1)}
        self.threads_made = 1
        self.newest = 0
        # New threads that stopped before their makers told of them.
        self._early: set[int] = set()

    def resume(self, thread: Thread, single_step: bool = False) -> None:
        number, thread.signal, thread.is_running, thread.arrived = thread.signal, 0, True, None
        # One that another thread's exit has killed will say so in the next wait.
        with contextlib.suppress(ProcessLookupError):
            kind = ptrace.SINGLE_STEP if single_step else ptrace.TO_SYSCALL
            ptrace.request(kind, thread.tid, 0, number)

    def resume_freely(self) -> None:
        """Resumes every thread that has nothing to report, with no stop at system calls."""
        for thread in self.threads.values():
            if not thread.is_running and thread.pending is None:
                number, thread.signal, thread.is_running = thread.signal, 0, True
                with contextlib.suppress(ProcessLookupError):
                    ptrace.request(ptrace.CONTINUE, thread.tid, 0, number)

    def release(self) -> None:
        """Lets it run untraced. It still ends with us."""
        self.freeze()
        self.end_with_parent(next(iter(self.threads)), True)
        for thread in self.threads.values():
            ptrace.request(ptrace.DETACH, thread.tid)

    def next_event(self, only: Thread | None = None) -> tuple[Thread, Event] | None:
        """Gives None if nothing happened for a moment."""
        while True:
            for thread in [only] if only else self.threads.values():
                if thread.pending is not None:
                    status, thread.pending = thread.pending, None
                    return thread, self._classify(thread, status)
            if not self._collect() or (only and only.tid not in self.threads):
                return None

    def freeze(self) -> None:
        """Stops every thread. What else stops one meanwhile stays pending."""
        for thread in self.threads.values():
            if thread.is_running:
                with contextlib.suppress(ProcessLookupError):
                    ptrace.request(ptrace.INTERRUPT, thread.tid)
        while any(thread.is_running for thread in self.threads.values()):
            if not self._collect() and self._leader_has_left():
                del self.threads[self.pid]

    def fork(self) -> Tracee:
        """A stopped copy of a lone thread. As our child, it is unseen by the program."""
        registers = ptrace.registers(self.pid)
        pid = self.call(self.pid, _SYS_CLONE, _CLONE_PARENT | signal.SIGCHLD)
        os.waitpid(pid, ALL_CHILDREN)
        ptrace.set_registers(pid, registers)
        copy = Tracee(pid)
        copy.threads_made = self.threads_made
        copy.threads[pid].arrived = self.threads[self.pid].arrived
        copy.call(pid, _SYS_SETSID)
        return copy

    def kill(self) -> None:
        """Ends it with whatever it has started, and reaps it."""
        self.close()
        # Once reaped, its pid still cannot go to another process while its group has members.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-self.pid, ALL_CHILDREN)

    def await_newest(self) -> None:
        """Waits for the first stop of a new thread or process."""
        if self.newest in self._early:
            self._early.remove(self.newest)
        else:
            os.waitpid(self.newest, ALL_CHILDREN)

    def _collect(self) -> bool:
        # Waiting for any child would take the events of gdb's own program.
        for attempt in range(_POLLS + 1):
            # Most events come sooner than a sleeping processor wakes.
            if attempt == _POLLS:
                signal.sigtimedwait([signal.SIGCHLD], _IDLE_SECONDS)
            tid, status = os.waitpid(-self.pid, ALL_CHILDREN | os.WNOHANG)
            if tid:
                break
        else:
            return False
        if not os.WIFSTOPPED(status):
            self.threads.pop(tid, None)
            if tid == self.pid:
                raise Ended(status)
        elif tid in self.threads:
            self.threads[tid].is_running, self.threads[tid].pending = False, status
        else:
            self._early.add(tid)
        return True

    def _classify(self, thread: Thread, status: int) -> Event:
        number, event = os.WSTOPSIG(status), status >> 16
        if number == _SYSCALL_STOP:
            if thread.call is not None:
                return Event.RETURN
            registers = ptrace.registers(thread.tid)
            if ptrace.signed(registers[RAX]) != -38:
                return Event.PAUSE
            thread.call = registers[ORIG_RAX]
            return Event.CALL
        if not event:
            thread.signal = number
            return Event.SIGNAL
        if event in (_FORK, _VFORK, _CLONE):
            self.newest = ptrace.event_message(thread.tid)
            self.await_newest()
            if not os.path.exists(f"/proc/{self.pid}/task/{self.newest}"):
                return Event.SPAWN if event == _VFORK else Event.FORK
            self.threads_made += 1
            self.threads[self.newest] = Thread(self.newest, self.threads_made)
            return Event.THREAD
        return Event.EXEC if event == _EXEC else Event.PAUSE

    def _leader_has_left(self) -> bool:
        """After `pthread_exit` in `main`, the kernel tells nothing until the last thread ends."""
        state = self.file("stat").rpartition(b")")[2].split()[0]
        return self.pid in self.threads and len(self.threads) > 1 and state == b"Z"
