"""One call of one function, and whether it ran during a stretch of a re-run."""

from __future__ import annotations

from ..native import ptrace
from ..native.marks import Condition
from ..native.ptrace import RSP
from ..native.sites import Site
from . import source
from .code import Code
from .points import CallId
from .run import Run

LANDING_PAD = b"\xf3\x0f\x1e\xfa"  # endbr64
_FRAME_SETUP = b"\x55\x48\x89\xe5"  # push rbp; mov rbp, rsp
_FRAMES = 200
_OUTERMOST = 8
_MAX_BYTES_FOLLOWED = 8192


class Call:
    """`sites` tell when it begins, and when it starts a row of the line table."""

    def __init__(self, code: Code, pc: int, address: int) -> None:
        self.address = address
        self.rows = source.rows(code, pc)
        self.entry = source.entry_of(code, pc) or pc
        self.id: CallId = (self.entry, address)
        start = b"".join(each.code for each in code.between(self.entry, self.entry + 8))
        # Optimised code may have no prologue, and so its first line at its very entry.
        self.has_prologue = start.startswith((_FRAME_SETUP, LANDING_PAD + _FRAME_SETUP))
        found = {row: code.in_frame(row, address) for row in self.rows}
        self.sites = {row: conditions for row, conditions in found.items() if conditions}
        self.sites[self.entry] = [Condition("register", RSP, address - 8)]


class WaitingCalls:
    """The outer calls that have not run since they were last looked at.

    A step back over a long call can then skip all the spans that it took.
    """

    def __init__(self, run: Run, code: Code) -> None:
        self._run = run
        self._code = code
        self._sites: dict[CallId, list[Site]] = {}

    def ids(self) -> set[CallId]:
        return set(self._sites)

    def look(self) -> None:
        run = self._run
        stack = self._code.unwind(ptrace.registers(run.thread.tid), run.tracee.memory, _FRAMES)
        for frame in stack[1:][-_OUTERMOST:]:
            function = self._code.function_at(frame.doing)
            if not (frame.address and function) or (function.start, frame.address) in self._sites:
                continue
            is_small = function.end - function.start <= _MAX_BYTES_FOLLOWED
            if is_small and source.scopes(frame.doing)[0].is_own:
                self._follow(Call(self._code, frame.doing, frame.address))

    def close(self) -> None:
        for id in self.ids():
            self._drop(id)

    def _follow(self, call: Call) -> None:
        self._drop(call.id)
        self._sites[call.id] = [
            self._run.sites.add(Site(row, lambda _: self._drop(call.id), list(conditions)))
            for row, conditions in call.sites.items()
        ]

    def _drop(self, id: CallId) -> None:
        for site in self._sites.pop(id, []):
            self._run.sites.remove(site)
