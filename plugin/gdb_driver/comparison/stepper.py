"""The moves that a walk is made of. Each leaves the program in the user's own code, or ended."""

from __future__ import annotations

import contextlib
from typing import Iterable, Iterator

import gdb

from ..base import log
from ..protocol import CRASH_SIGNALS, WalkEnd
from ..symbols import own_code
from ..tracking.stops import signal_name, stops
from ..wire.request import Request
from .function_code import Program, Stretch
from .stack import Call, Stack, base_of, caller_of, real_frame

_MAX_CATCHING_CALLS = 50
_REGISTER_RESULT_BYTES = 16


class Ended(Exception):
    def __init__(self, how: WalkEnd) -> None:
        self.how: WalkEnd = how


class _Gate(gdb.Breakpoint):
    """Stops at its nth hit in one call, whatever deeper calls of that function do."""

    def __init__(self, pc: int, frame: gdb.Frame, hits: int = 1) -> None:
        super().__init__(f"*{pc:#x}", internal=True)
        self.silent = True
        self._frame = frame
        self.left = hits

    def stop(self) -> bool:
        self.left -= real_frame() == self._frame
        return self.left <= 0


class Stepper:
    def __init__(self, program: Program, stack: Stack, request: Request) -> None:
        self.request = request
        # Addresses that end any move.
        self.checkpoints: set[int] = set()
        # What the latest move returned from its function.
        self.returned: gdb.Value | None = None
        self._program = program
        self._stack = stack
        self._thread = gdb.selected_thread()
        self._is_x86_64 = gdb.selected_inferior().architecture().name() == "i386:x86-64"
        self._has_watchpoints = self._is_x86_64

    @property
    def at_checkpoint(self) -> bool:
        return bool(self.checkpoints) and gdb.newest_frame().pc() in self.checkpoints

    def run_on(self, enter: bool) -> None:
        """To the next checkpoint, in whichever thread, or the end; with `enter`, to a function."""
        bodies = self._program.callbacks(0) if enter else []
        with _breakpoints(self._plain(pc) for pc in bodies):
            self._resume("continue")
            while not (self.at_checkpoint or gdb.newest_frame().pc() in bodies):
                self._resume("continue")
        self._thread = gdb.selected_thread()

    def line(self, call: Call, enter: bool) -> None:
        """To the next line or out of the call; with `enter`, into the user's next function."""
        line = call.code.line_at(call.pc)
        # A library may call the user's code back, as qsort does, where `step` would not stop.
        calls_library = self._stack.in_library or not all(map(own_code.own_function, line.callees))
        callbacks = self._program.callbacks(call.pc) if enter and calls_library else []
        with _breakpoints(self._plain(pc) for pc in callbacks):
            moved = False
            while not (moved and self.at_checkpoint):
                frame = real_frame()
                base = base_of(frame)
                if base < call.base:
                    if moved and enter and self._program.code_of(frame):
                        return
                    self._leave(frame, by_watchpoint=call.recursive)
                else:
                    has_left = base > call.base or not call.code.extent.holds(frame.pc())
                    if has_left or (moved and frame.find_sal().line != call.place[1]):
                        return
                    self._advance(call, frame, enter, bool(callbacks))
                moved = True

    def laps(self, call: Call, loop: Stretch, count: int | None) -> int:
        """Round the loop `count` times, or out of it, at full speed. Returns how many it made."""
        # In a loop on one line the walk stops only after calls, whose results are not yet stored.
        pc = loop.start if call.code.line_at(call.pc).loops else call.pc
        head = _Gate(pc, call.frame, count) if count else None
        with _breakpoints(filter(None, [head])):
            self._run_within(call, loop, head)
            return count - head.left if head and count else 0

    def catching(self) -> contextlib.AbstractContextManager[None]:
        """gdb stops where an exception or a `longjmp` lands only if the runtime has a probe."""
        calls = self._stack.calls[-_MAX_CATCHING_CALLS:]
        return _breakpoints(_Gate(pc, call.frame) for call in calls for pc in call.code.catches)

    def _advance(self, call: Call, frame: gdb.Frame, enter: bool, catches_calls: bool) -> None:
        line = call.code.line_at(frame.pc())
        with self._noting_return(frame) if line.returns else contextlib.nullcontext():
            # gdb would take a loop that is all on one line an instruction at a time.
            if line.loops and (not line.callees or catches_calls or not (enter or call.recursive)):
                with self._gates(call, line.stretch):
                    self._until_return(frame)
            else:
                self._resume_ours("step" if enter or call.recursive else "next")

    def _run_within(self, call: Call, loop: Stretch, head: _Gate | None) -> None:
        with self._gates(call, loop):
            while True:
                self._until_return(real_frame())
                frame = real_frame()
                base = base_of(frame)
                has_left = base > call.base or (base == call.base and not loop.holds(frame.pc()))
                if has_left or (head and head.left <= 0) or self.at_checkpoint:
                    return

    def _gates(self, call: Call, stretch: Stretch) -> contextlib.AbstractContextManager[None]:
        return _breakpoints(_Gate(pc, call.frame) for pc in call.code.exits(stretch))

    def _leave(self, frame: gdb.Frame, by_watchpoint: bool) -> None:
        """A breakpoint at the return address would be hit by every deeper call of a recursion.

        A watchpoint on the stack slot that holds that address is hit once, by the return.
        """
        if by_watchpoint and self._has_watchpoints and self._program.code_of(frame):
            base = base_of(frame)
            try:
                slot = f"*(void **){base - 8:#x}"
                watch = gdb.Breakpoint(slot, gdb.BP_WATCHPOINT, gdb.WP_ACCESS, internal=True)
                with _breakpoints([watch]):
                    watch.silent = True
                    self._resume_ours("continue")
                return
            except gdb.error as error:
                log.swallowed(error)
                self._has_watchpoints = False
        self._until_return(frame)

    def _until_return(self, frame: gdb.Frame) -> None:
        """Unlike `finish`, this leaves the value history alone. It also stops for an exception."""
        caller = caller_of(frame)
        self._resume_ours(f"until *{caller.pc():#x}" if caller else "continue")

    @contextlib.contextmanager
    def _noting_return(self, frame: gdb.Frame) -> Iterator[None]:
        try:
            finish = gdb.FinishBreakpoint(frame, internal=True)
        except ValueError:
            yield
            return
        finish.silent = True
        with _breakpoints([finish]):
            yield
            self.returned = self._in_memory(finish.return_value)

    def _in_memory(self, value: gdb.Value | None) -> gdb.Value | None:
        """gdb gives a copy of a large result, but a container can only be read in place."""
        if value is None or not self._is_x86_64 or value.type.sizeof <= _REGISTER_RESULT_BYTES:
            return value
        if value.type.strip_typedefs().code != gdb.TYPE_CODE_STRUCT:
            return value
        return gdb.newest_frame().read_register("rax").cast(value.type.pointer()).dereference()

    def _plain(self, pc: int) -> gdb.Breakpoint:
        breakpoint = gdb.Breakpoint(f"*{pc:#x}", internal=True)
        breakpoint.silent = True
        breakpoint.thread = self._thread.global_num
        return breakpoint

    def _resume_ours(self, command: str) -> None:
        self._resume(command)
        if self.at_checkpoint:
            self._thread = gdb.selected_thread()
        elif gdb.selected_thread() != self._thread and self._thread.is_valid():
            self._thread.switch()

    def _resume(self, command: str) -> None:
        if not self.request.aborted:
            gdb.execute(command, to_string=True)
        check_alive(self.request)


def check_alive(request: Request) -> None:
    if not gdb.selected_inferior().pid:
        code = gdb.convenience_variable("_exitcode")
        if code is not None:
            raise Ended({"exitCode": int(code)})
        raise Ended(WalkEnd(signal=signal_name("$_exitsignal")))
    signal = stops.last_signal()
    if signal in CRASH_SIGNALS:
        raise Ended({"signal": signal})
    if request.aborted or signal == "SIGINT":
        raise Ended({"interrupted": True})


@contextlib.contextmanager
def _breakpoints(made: Iterable[gdb.Breakpoint]) -> Iterator[None]:
    owned: list[gdb.Breakpoint] = []
    try:
        owned += made
        yield
    finally:
        for breakpoint in owned:
            if breakpoint.is_valid():
                breakpoint.delete()
