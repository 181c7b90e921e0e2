"""The addresses that AArch64 code names.

An address takes two instructions, which may be far apart: `adrp` gives its page, and an `add` or
a load the rest. So the registers that hold known addresses are followed through the function.
"""

from __future__ import annotations

import re
import struct
from typing import Dict, Iterator

from .contents import Contents
from .elf import Section
from .uses import Use

Known = Dict[int, int]

_PAGE = 4096
# gcc reaches neighbouring variables from one anchor, which may be in an earlier page or the next.
_ANCHOR_BEFORE, _ANCHOR_AFTER = 2 * _PAGE, 256
_SURVIVE_CALLS = range(19, 30)
_ZERO_OR_STACK = 31
_START_WORDS = 24
_NOP, _LANDING = 0xD503201F, 0xD503245F


def _signed(word: int, shift: int, bits: int) -> int:
    field = word >> shift & (1 << bits) - 1
    return field - (field >> bits - 1 << bits)


def _is_call(word: int) -> bool:
    return word >> 26 == 0x25 or word & 0xFEFFF000 == 0xD63F0000


def _is_indirect_jump(word: int) -> bool:
    return word & 0xFEFFF000 == 0xD61F0000


def _falls_through(word: int) -> bool:
    return not (word >> 26 == 0x05 or word >> 16 == 0xD65F or _is_indirect_jump(word))


def _branch_target(word: int, pc: int) -> int | None:
    if word >> 26 & 0x1F == 0x05:  # b, bl
        return pc + 4 * _signed(word, 0, 26)
    if word >> 24 == 0x54 or word >> 25 & 0x3F == 0x1A:  # b.cond, cbz
        return pc + 4 * _signed(word, 5, 19)
    if word >> 25 & 0x3F == 0x1B:  # tbz
        return pc + 4 * _signed(word, 5, 14)
    return None


def _relative_target(word: int, pc: int) -> int | None:
    """That of `adr`, `adrp` or a load of a literal."""
    if word >> 24 & 0x1F == 0x10:
        offset = _signed(word, 5, 19) << 2 | word >> 29 & 3
        return (pc & -_PAGE) + offset * _PAGE if word >> 31 else pc + offset
    return pc + 4 * _signed(word, 5, 19) if word >> 24 & 0x3B == 0x18 else None


def _is_page(word: int) -> bool:
    return word >> 24 & 0x9F == 0x90


def _offset(word: int) -> int | None:
    """What an `add`, a `sub`, a load or a store adds to its base register."""
    is_vector = word >> 26 & 1
    if word >> 23 in (0x122, 0x1A2):
        return (
            (word >> 10 & 0xFFF) * (_PAGE if word >> 22 & 1 else 1) * (-1 if word >> 30 & 1 else 1)
        )
    if word >> 24 & 0x3B == 0x39:
        return (word >> 10 & 0xFFF) << (4 if is_vector and word >> 23 & 1 else word >> 30)
    if word & 0x3B200C00 == 0x38000000:
        return _signed(word, 12, 9)
    if word >> 23 & 0x77 == 0x52:  # A pair.
        return _signed(word, 15, 7) << 2 + (word >> 30 if is_vector else word >> 31)
    return None


def _written(word: int) -> tuple[int, ...]:
    """The general registers that it changes."""
    first, base, group = word & 31, word >> 5 & 31, word >> 25 & 0xF
    if group & 0x5 == 0x4:  # Loads and stores.
        is_pair, is_general = word >> 27 & 7 == 5, not word >> 26 & 1
        is_single = word >> 27 & 7 == 7
        moves_base = word >> 23 & 1 if is_pair else word & 0x3B200400 == 0x38000400
        loads = word >> 22 & 1 if is_pair else word >> 22 & 3 or not is_single
        is_atomic = word & 0x3B200C00 == 0x38200000
        loaded = (first, word >> 10 & 31) if is_pair else (first,)
        return (loaded if is_general and (loads or is_atomic) else ()) + (base,) * bool(moves_base)
    if group & 0x7 == 0x7:  # Vectors and floats: only conversions and moves out of them.
        return (
            (first,)
            if word & 0x5F22FC00 == 0x1E200000
            or word & 0x9FE0EC00 == 0x0E002C00
            or word & 0x5F27FC00 == 0x1E260000
            else ()
        )
    if group & 0xE == 0xA:  # Branches and the system: only `mrs`.
        return (first,) if word >> 20 == 0xD53 else ()
    is_conditional_compare = word >> 21 & 0x1FF == 0x1D2
    return () if is_conditional_compare else (first,)


def _target(word: int, pc: int, known: Known) -> int | None:
    base = known.get(word >> 5 & 31)
    offset = None if base is None else _offset(word)
    return _relative_target(word, pc) if base is None or offset is None else base + offset


def _after(word: int, pc: int, known: Known) -> Known:
    if _is_call(word):
        return {each: value for each, value in known.items() if each in _SURVIVE_CALLS}
    value = None
    if word >> 26 & 7 == 4:  # `adr`, `adrp`, `add` and `sub`, among others.
        value = _target(word, pc, known)
    elif word & 0xFFE0FFE0 == 0xAA0003E0:  # mov
        value = known.get(word >> 16 & 31)
    if value is not None and word & 31 != _ZERO_OR_STACK:
        return {**known, word & 31: value}
    lost = _written(word) if known else ()
    if any(each in known for each in lost):
        return {each: value for each, value in known.items() if each not in lost}
    return known


def _follow(words: list[int], start: int) -> list[Known | None]:
    """What is known before each instruction, on every path to it."""
    states: list[Known | None] = [None] * len(words)
    at_table: Known = {}
    labels = {_branch_target(word, start + 4 * index) for index, word in enumerate(words)}
    unlabelled = [index for index in range(1, len(words)) if start + 4 * index not in labels]
    for root in (0, *unlabelled, *range(len(words))):
        if states[root] is not None or (root and words[root] == _NOP):
            continue
        # What no branch leads to is a case of a table, or else a handler of exceptions.
        pending = [(root, at_table)]
        while pending:
            index, known = pending.pop()
            if not 0 <= index < len(words):
                continue
            word, pc, earlier = words[index], start + 4 * index, states[index]
            if earlier is not None:
                known = dict(known.items() & earlier.items())
                if len(known) == len(earlier):
                    continue
            states[index] = known
            known = _after(word, pc, known)
            target = _branch_target(word, pc)
            if target is not None and not _is_call(word):
                pending.append(((target - start) // 4, known))
            if _falls_through(word):
                pending.append((index + 1, known))
            elif _is_indirect_jump(word):
                at_table = {**at_table, **known}
    return states


def _words(contents: Contents, start: int, size: int) -> list[int]:
    data = contents.read(start, size)
    return list(struct.unpack_from(f"<{len(data) // 4}I", data))


def uses(contents: Contents, code: range) -> Iterator[Use]:
    words = _words(contents, code.start, len(code))
    for index, known in enumerate(_follow(words, code.start) if words else ()):
        word, pc = words[index], code.start + 4 * index
        if (target := _branch_target(word, pc)) is not None:
            yield Use(pc, target, "call" if _is_call(word) else "jump")
        elif not _is_page(word) and (target := _target(word, pc, known or {})) is not None:
            yield Use(pc, target, "data")


_RELATIVE_OPCODES = bytes(
    top
    for top in range(256)
    if _branch_target(top << 24, 0) is not None or _relative_target(top << 24, 0) is not None
)


def suspects(contents: Contents, section: Section, targets: range) -> Iterator[int]:
    data = contents.of(section)
    near = range(targets.start - _ANCHOR_BEFORE - _PAGE, targets.stop + _ANCHOR_AFTER)
    is_code = any(each.is_code for each in [contents.section_at(targets.start)] if each)
    for match in re.finditer(b"[%s]" % re.escape(_RELATIVE_OPCODES), data[3::4]):
        at = 4 * match.start()
        word, pc = int.from_bytes(data[at : at + 4], "little"), section.address + at
        target = _relative_target(word, pc)
        if target is None:
            if is_code and (_branch_target(word, pc) or 0) in targets:
                yield pc
        elif target in near:
            yield pc


def may_return(contents: Contents, code: range) -> bool:
    words = _words(contents, code.start, len(code))
    for index, word in enumerate(words):
        target = None if _is_call(word) else _branch_target(word, code.start + 4 * index)
        if (target not in code) if target is not None else not _falls_through(word):
            return True
    return not words or (_falls_through(words[-1]) and not _is_call(words[-1]))


def first_argument(contents: Contents, start: int) -> int | None:
    known: Known = {}
    for index, word in enumerate(_words(contents, start, 4 * _START_WORDS)):
        pc = start + 4 * index
        if _is_call(word):
            return _past_wrapper(contents, known[0]) if 0 in known else None
        slot = _target(word, pc, known) if word >> 22 == 0x3E5 else None  # ldr
        known = _after(word, pc, known)
        if slot is not None and (value := contents.pointer(slot)):
            known = {**known, word & 31: value}
    return None


def _past_wrapper(contents: Contents, address: int) -> int:
    """A static glibc passes a stub that branches to `main`."""
    first, second, *_ = [*_words(contents, address, 8), 0, 0]
    if first in (_NOP, _LANDING) and second >> 26 == 0x05:
        return _branch_target(second, address + 4) or address
    return (first >> 26 == 0x05 and _branch_target(first, address)) or address
