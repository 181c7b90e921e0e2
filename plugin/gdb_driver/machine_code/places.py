"""The registers and stack slots that an instruction names, read from its text in AT&T's syntax."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..base.patterns import pattern

_X86_REGISTER = pattern(r"%(?:(r\d+)[dwb]?|[re]?([abcd])[xl]|[re]?(si|di|bp)l?)\b")
_X86_SLOT = pattern(r"(?:-?0x[0-9a-f]+)?\(%r[bs]p\)")
_X86_READS_ONLY = pattern(r"(cmp|test|bt[lqw]?\s|push|call|j|notrack|bnd|nop)")
_ARM_REGISTER = pattern(r"\b[wx](\d+)\b")
_ARM_SLOT = pattern(r"\[(?:sp|x29)(?:, #-?\d+)?\]$")
_ARM_READS_ONLY = pattern(r"(st|c[cb]|cm|tb|tst|b(\.|r|l|\s)|prfm)")
_KEPT_BY_CALLS = {"b", "bp", "r12", "r13", "r14", "r15", *map(str, range(19, 30))}


class Effect(NamedTuple):
    """A register goes by one name, whatever its width, and a slot by its operand."""

    written: str | None
    read: list[str]
    slot: str | None = None
    # It only copies what it reads.
    is_copy: bool = False


def register(name: str) -> str | None:
    match = _ARM_REGISTER.fullmatch(name) or _X86_REGISTER.fullmatch(f"%{name}")
    return match and "".join(match.groups(""))


def survives_calls(place: str) -> bool:
    return place in _KEPT_BY_CALLS or place.endswith((")", "]"))


def effect_of(instruction: str, is_arm: bool) -> Effect:
    text = re.split(r"<|# |//", instruction)[0].strip()
    return _arm_effect(text) if is_arm else _x86_effect(text)


def _arm_effect(text: str) -> Effect:
    match = _ARM_SLOT.search(text)
    slot, names = match and match[0], _ARM_REGISTER.findall(_ARM_SLOT.sub("", text))
    is_copy = bool(re.match(r"mov\s+\w+, \w+$", text) or (slot and text.startswith(("ldr", "str"))))
    if slot and text.startswith("st"):
        return Effect(slot, names, slot, is_copy)
    read = [*names, slot] if slot else names
    if names and not _ARM_READS_ONLY.match(text):
        return Effect(names[0], read[1:], slot, is_copy)
    return Effect(None, read, slot)


def _x86_effect(text: str) -> Effect:
    match = _X86_SLOT.search(text)
    slot, rest = match and match[0], _X86_SLOT.sub("", text)
    names = ["".join(each) for each in _X86_REGISTER.findall(rest)]
    last = re.split(r"[, ]", text)[-1]
    written = slot if last == slot else register(last[1:])
    read = [*names, slot] if slot else names
    if written is None or _X86_READS_ONLY.match(text):
        return Effect(None, read, slot)
    if text.startswith(("mov", "lea", "pop ")):
        read.remove(written)
    return Effect(written, read, slot, text.startswith("mov") and "(" not in rest)
