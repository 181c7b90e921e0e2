"""Steps by the lines of a decompiled function, with gdb's own steps by instruction."""

from __future__ import annotations

import gdb

from ..base.slices import finish
from ..gdbapi import debuggee
from ..machine_code import decoding
from ..prompt.console import console, integer_argument
from ..symbols import decompilations, view
from ..tracking.stops import stops

_LONGEST_RUN = 64


def step_lines(count: int, enters_calls: bool) -> None:
    """Ends early on leaving the function."""
    stepper = _Stepper(gdb.newest_frame().pc(), enters_calls)
    for _ in range(count):
        if not stepper.step():
            return


class _Stepper:
    def __init__(self, pc: int, enters_calls: bool) -> None:
        self._binary, function = finish(view.function_at(pc))
        self._found = decompilations.require(self._binary, function)
        self._own = self._binary.addresses(function)
        self._enters_calls = enters_calls

    def step(self) -> bool:
        """To another line, or once round a loop that is all on one. Whether it may go on."""
        pc = gdb.newest_frame().pc()
        line, seen = self._line_at(pc), set()
        while pc not in seen and self._is_within(line, pc):
            seen.add(pc)
            console.run(self._command(pc, line))
            if stops.has_reason() or not debuggee.is_paused():
                return False
            pc = gdb.newest_frame().pc()
            if pc == self._own.start:
                break  # It has called itself.
        return pc in self._own

    def _line_at(self, address: int) -> int | None:
        return self._found.line_at(address - self._binary.bias)

    def _is_within(self, line: int | None, address: int) -> bool:
        return address in self._own and self._line_at(address) in (line, None)

    def _command(self, pc: int, line: int | None) -> str:
        """One that goes as far as the next branch, or to the line's end."""
        count = 0
        for each in decoding.decode(pc, self._own.stop, _LONGEST_RUN):
            branch = decoding.branch_of(each)
            is_entered = branch is not None and branch.is_call and self._enters(branch)
            if is_entered and count == 0:
                return "stepi"
            if is_entered or not self._is_within(line, each.address):
                break
            # gdb counts each round of a repeated instruction as a step.
            if each.text.startswith("rep") and not decoding.ending_of(each):
                if count == 0:
                    return f"advance *{each.address + each.length:#x}"
                break
            count += 1
            if (branch and not branch.is_call) or decoding.ending_of(each):
                break
        return f"nexti {integer_argument(count)}" if count > 1 else "nexti"

    def _enters(self, call: decoding.Branch) -> bool:
        """As with source, `step` passes over the functions of other binaries."""
        if not self._enters_calls:
            return False
        if call.slot is not None:
            contents, slot = self._binary.image.contents, call.slot - self._binary.bias
            return not contents.is_slot(slot) or contents.pointer(slot) is not None
        return call.target is None or not (self._binary.label(call.target) or "").endswith("@plt")
