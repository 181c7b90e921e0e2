"""What the operands of a function's instructions refer to."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from ..inspection.strings import quote_within
from ..protocol import Referent
from ..symbols.view import View

if TYPE_CHECKING:
    from ..formats.contents import Contents

_SHOWN_CHARACTERS = 200
# With no bounds to go by, only this much code around an address is read.
_MOST_BYTES = 1 << 18


class Notes:
    """For the function that holds an address."""

    def __init__(self, binary: View | None, address: int) -> None:
        self._binary = binary
        self._targets: dict[int, int] = {}
        self._variables: dict[int, list[str]] = {}
        span = binary and binary.span_at(address)
        if binary and span:
            start = span.start if span.end - span.start < _MOST_BYTES else address - binary.bias
            code = range(start, min(span.end, start + _MOST_BYTES))
            self._targets = data_targets(binary.image.contents, code)
            for name, uses in binary.notes.variables.get(span.start, {}).values():
                for offset in uses:
                    self._variables.setdefault(offset + binary.bias, []).append(name)

    def referent(self, address: int) -> Referent | None:
        binary = self._binary
        target = binary and self._targets.get(address - binary.bias)
        return describe(binary, target + binary.bias) if binary and target else None

    def variables(self, address: int) -> list[str] | None:
        return self._variables.get(address)


@functools.lru_cache(maxsize=8)
def data_targets(contents: Contents, code: range) -> dict[int, int]:
    """By instruction, in the file's addresses."""
    from ..formats import machines

    machine = machines.of(contents.elf)
    uses = machine.uses(contents, code) if machine else ()
    return {each.address: each.target for each in uses if each.kind == "data" or each.is_indirect}


def describe(binary: View, address: int) -> Referent | None:
    contents, offset = binary.image.contents, address - binary.bias
    if contents.is_slot(offset):
        if name := contents.relocations.names.get(offset):
            return Referent(address=hex(address), kind="import", text=name)
        target = contents.pointer(offset)
        return (
            describe(binary, target + binary.bias)
            if target and not contents.is_slot(target)
            else None
        )
    section = contents.section_at(offset)
    if section is None:
        return None
    name = binary.label(address) if section.is_code else binary.data_label(address)
    text = contents.text_at(offset)
    # gdb gives the nearest symbol before an address, even one that has no size.
    is_exact = name is not None and "+" not in name
    if text and not is_exact and not (section.is_writable and (name or len(text) < 4)):
        shown = quote_within(text, _SHOWN_CHARACTERS).shown
        return Referent(address=hex(address), kind="string", text=shown)
    return Referent(address=hex(address), kind="symbol", text=name) if name else None
