"""Which reader suits a binary's code."""

from __future__ import annotations

from . import arm64_uses, x86_uses
from .elf import Elf
from .uses import Machine

X86_64, ARM64 = 62, 183
_MACHINES: dict[int, Machine] = {X86_64: x86_uses, ARM64: arm64_uses}


def of(elf: Elf) -> Machine | None:
    return _MACHINES.get(elf.machine)
