"""The instructions that use a decompiled variable.

The decompiler knows only some, since it folds most instructions into larger expressions.
"""

from __future__ import annotations

from ..base.slices import finish
from ..formats import machines
from ..symbols.function_table import Span
from ..symbols.view import View
from . import control_flow, decoding, places
from .control_flow import Block
from .places import Effect


def find(binary: View, function: Span, home: str, known: list[int]) -> list[int]:
    """`home` is `stack`, or the register that an argument arrives in. Addresses are the file's."""
    blocks = finish(control_flow.blocks(binary, function))
    is_arm = binary.image.elf.machine == machines.ARM64
    effects = {
        each.address: places.effect_of(each.text, is_arm)
        for block in blocks
        for each in block.instructions
    }
    found = {each + binary.bias for each in known} & effects.keys()
    if home == "stack":
        slots = [slot for each in sorted(found) if (slot := effects[each].slot)]
        slot = max(slots, key=slots.count, default=None)
        found = {each for each, effect in effects.items() if effect.slot == slot} if slot else found
    elif register := places.register(home):
        found |= _copies(blocks, effects, register)
    return sorted(each - binary.bias for each in found)


def _copies(blocks: list[Block], effects: dict[int, Effect], register: str) -> set[int]:
    """Those that read a place which, on every way to them, holds the register's first value."""
    by_start = {block.start: block for block in blocks}
    held_at: dict[int, frozenset[str]] = {}
    pending = [(blocks[0].start, frozenset([register]))]
    while pending:
        start, held = pending.pop()
        if start not in by_start or (start in held_at and held_at[start] <= held):
            continue
        held = held & held_at.get(start, held)
        for each in by_start[start].instructions:
            held_at[each.address], effect = held, effects[each.address]
            branch = decoding.branch_of(each)
            if branch and branch.is_call:
                held = frozenset(filter(places.survives_calls, held))
            elif effect.written:
                is_copied = effect.is_copy and not held.isdisjoint(effect.read)
                held = held | {effect.written} if is_copied else held - {effect.written}
        pending += [(each, held) for each in by_start[start].exit.targets]
    return {each for each, held in held_at.items() if not held.isdisjoint(effects[each].read)}
