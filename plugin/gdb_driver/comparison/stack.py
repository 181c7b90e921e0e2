"""The calls of the user's own functions that are in progress, kept up to date move by move."""

from __future__ import annotations

import itertools

import gdb

from ..base import log
from ..base.patterns import pattern
from ..gdbapi import filenames
from ..inspection import scope
from ..protocol import LoopFrame, LoopFrameLoopsItem, WalkSampleVia
from .function_code import Code, Program, Stretch
from .graph import RED_ZONE

_CONSTRUCTOR = pattern(r"(?:^|::)(\w+)(?:<.*>)?::\1\(")
_MAX_FRAME_BYTES = 1 << 20
_MAX_UNWOUND = 200


class Call:
    def __init__(self, id: int, frame: gdb.Frame, base: int, code: Code) -> None:
        self.id = id
        self.frame = frame
        self.base = base
        self.code = code
        self.pc = 0
        self.place: tuple[str, int] = ("", 0)
        self.kept_line = False
        # Completed iterations of each loop that it is in, and the loop that has just come round.
        self.laps: dict[Stretch, int] = {}
        self.lapped: Stretch | None = None
        # Whether it has been followed from its start, so that `laps` is right.
        self.followed = False
        # Otherwise: how often each loop had begun its body when the walk began, if that is known.
        self.laps_before: dict[Stretch, int | None] = {}
        self.recursive = code.calls_itself
        # What its frame, and the object that it constructs, held when it began.
        self._garbage: list[tuple[int, bytes]] = []

    @property
    def constructs(self) -> bool:
        return bool(_CONSTRUCTOR.search(self.code.name))

    def begin(self) -> None:
        self.followed = True
        low = max(int(self.frame.read_register("sp")) - RED_ZONE, self.base - _MAX_FRAME_BYTES)
        with log.ignoring(gdb.error, ValueError):
            self._remember(low, self.base - low)
            if self.constructs:
                this = self.frame.read_var("this")
                self._remember(int(this), min(this.type.target().sizeof, _MAX_FRAME_BYTES))

    def garbage(self, address: int, length: int) -> bytes | None:
        for start, held in self._garbage:
            if start <= address and address + length <= start + len(held):
                return held[address - start : address - start + length]
        return None

    def move_to(self, frame: gdb.Frame, counts: bool) -> None:
        pc, place = frame.pc(), frame.find_sal()
        self.kept_line = place.line == self.place[1]
        self.place = (filenames.of_source(place.symtab), place.line) if place.symtab else self.place
        if not counts:
            return
        self.lapped = self.code.loop_around(pc, self.pc) if pc <= self.pc else None
        self.pc = pc
        self.laps = {loop: laps for loop, laps in self.laps.items() if loop.holds(pc)}
        self.laps_before = {loop: n for loop, n in self.laps_before.items() if loop.holds(pc)}
        if self.lapped:
            self.laps[self.lapped] = self.laps.get(self.lapped, 0) + 1

    def loops_around(self) -> list[Stretch]:
        """The outermost comes first."""
        return [loop for loop in reversed(self.code.loops) if loop.holds(self.pc)]

    def describe(self) -> LoopFrame:
        loops: list[LoopFrameLoopsItem] = [
            {"line": self.code.loop_line(loop), "iteration": self.laps.get(loop, 0) + max(first, 1)}
            for loop in self.loops_around()
            if (first := 1 if self.followed else self.laps_before.get(loop)) is not None
        ]
        file, line = self.place
        return LoopFrame(
            level=self.frame.level(),
            function=self.frame.name() or self.code.name,
            file=file,
            line=line,
            pc=hex(self.pc),
            loops=loops or None,
        )

    def _remember(self, address: int, length: int) -> None:
        self._garbage.append((address, bytes(gdb.selected_inferior().read_memory(address, length))))


class Stack:
    def __init__(self, program: Program) -> None:
        self.calls: list[Call] = []
        # The program is in a library's code, called by the newest call.
        self.in_library = False
        self._program = program
        self._ids = itertools.count()

    @property
    def top(self) -> Call | None:
        return self.calls[-1] if self.calls else None

    def update(self) -> WalkSampleVia:
        """Catches up with the program, and says how it moved: by a line, a call or a return."""
        frame: gdb.Frame | None = real_frame()
        base = base_of(real_frame())
        before = self.top
        while self.top and self.top.base < base:
            self.calls.pop()
        entered: list[Call] = []
        for _ in range(_MAX_UNWOUND):
            if frame is None:
                break
            if self.top and self.top.base <= base_of(frame):
                if self.top.code is self._program.code_of(frame):
                    # Coming back from a call is not a lap; going into it was counted.
                    stayed = self.top is before and not (self.in_library or frame.level())
                    self.top.move_to(
                        frame, counts=stayed or frame.pc() != self.top.pc or bool(entered)
                    )
                    break
                self.calls.pop()
            code = self._program.code_of(frame)
            if code:
                entered.append(Call(next(self._ids), frame, base_of(frame), code))
                entered[-1].move_to(frame, counts=True)
            frame = caller_of(frame)
        for call in reversed(entered):
            call.recursive |= any(each.code is call.code for each in self.calls[-50:])
            self.calls.append(call)
        self.in_library = not self.top or self.top.base != base
        return "call" if entered else "line" if self.top is before else "return"

    def describe(self, count: int) -> list[LoopFrame]:
        return [call.describe() for call in reversed(self.calls[-count:])]


def real_frame() -> gdb.Frame:
    """The newest frame that is not inlined."""
    frame = gdb.newest_frame()
    while frame.type() == gdb.INLINE_FRAME:
        frame = frame.older() or frame
    return frame


def caller_of(frame: gdb.Frame) -> gdb.Frame | None:
    caller = scope.older(frame)
    while caller and caller.type() in (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME):
        caller = scope.older(caller)
    return caller


def base_of(frame: gdb.Frame) -> int:
    """The caller's stack pointer, which names a call for as long as it lasts."""
    caller = caller_of(frame)
    return int(caller.read_register("sp")) if caller else 1 << 64
