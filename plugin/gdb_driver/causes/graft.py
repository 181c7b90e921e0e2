"""Puts some of one build's code and data into a process of the other.

The donor is mapped whole beside the host, so its constants and jump tables need no work. Only its
references to functions and variables are turned to the host's, so that there is one of each.
"""

from __future__ import annotations

import difflib
import functools
import itertools
import struct
from typing import Callable, NamedTuple

from ..formats.x86 import Instruction
from ..native.ptrace import PAGE
from .build import Build, Key, Unit

_JUMP = Instruction(0, b"\xe9\0\0\0\0", 0, 1, 4, True)
_SPARE = 1 << 20


class Hunk(NamedTuple):
    """A stretch in which two versions of a function differ, as indexes of their instructions."""

    key: Key
    host: range
    donor: range


class Piece(NamedTuple):
    instruction: Instruction
    is_donor: bool


class Pair:
    def __init__(self, host: Build, donor: Build) -> None:
        self.host, self.donor = host, donor
        # How far below the host the donor goes.
        self.shift = -((len(donor.image) + 2 * _SPARE) & -PAGE)
        self.alignment = functools.lru_cache(maxsize=None)(self._align)

    def differs(self, key: Key) -> bool:
        """Whether it can be grafted, and that would change something."""
        ours, theirs = self.host.units.get(key), self.donor.units.get(key)
        if not (ours and theirs) or ours.is_code != theirs.is_code or ".cold" in key[0]:
            return False
        if ours.size < 5 if ours.is_code else ours.size != theirs.size:
            return False
        return self.host.meaning(ours) != self.donor.meaning(theirs) or (
            ours.is_code and self.host.jumps(ours) != self.donor.jumps(theirs)
        )

    def hunks(self, key: Key) -> list[Hunk]:
        return [hunk for hunk, is_same in self.alignment(key) if not is_same]

    def _align(self, key: Key) -> list[tuple[Hunk, bool]]:
        ours, theirs = (each.meaning(each.units[key]) for each in (self.host, self.donor))
        matcher = difflib.SequenceMatcher(None, ours, theirs, autojunk=len(ours) > 3000)
        return [
            (Hunk(key, range(a, b), range(c, d)), tag == "equal")
            for tag, a, b, c, d in matcher.get_opcodes()
        ]


class Graft:
    """`whole` are taken from the donor entirely, and of the functions of `hunks` only those parts.

    Addresses are relative to the host's start in memory.
    """

    def __init__(self, pair: Pair, whole: list[Key], hunks: list[Hunk]) -> None:
        self.start = pair.shift
        self.image = bytearray(pair.donor.image) + bytes(-len(pair.donor.image) % 16)
        # What to write over the host; and the host's words that must point somewhere.
        self.writes: list[tuple[int, bytes]] = []
        self.pointers: list[tuple[int, int]] = []
        frames = pair.donor.elf.section(".eh_frame")
        self.unwind_table = frames and self.start + frames.address
        self._pair = pair
        self._host, self._donor = pair.host, pair.donor
        self._used: set[Key] = set()
        self._unbound: list[Unit] = []
        for key in whole:
            self._take(self._host.units[key], self._donor.units[key])
        for key in {hunk.key for hunk in hunks}:
            self._splice(key, hunks)
        self.pointers += [
            (self.start + at, self._bound(to, False)) for at, to in self._donor.pointers.items()
        ]
        while self._unbound:
            self._bind(self._unbound.pop())

    def _take(self, ours: Unit, theirs: Unit) -> None:
        if ours.is_code:
            self._use(theirs)
            self.writes.append(
                (ours.address, _JUMP.moved(ours.address, self.start + theirs.address))
            )
            return
        for offset in range(0, ours.size, 8):
            at = theirs.address + offset
            if at in self._donor.pointers:
                self.pointers.append((ours.address + offset, self._bound(self._donor.pointers[at])))
            elif at not in self._donor.imports:
                self.writes.append(
                    (ours.address + offset, bytes(self._donor.image[at : min(at + 8, theirs.end)]))
                )

    def _use(self, unit: Unit) -> None:
        if unit.key not in self._used:
            self._used.add(unit.key)
            self._unbound.append(unit)

    def _bound(self, address: int, is_used: bool = True) -> int:
        """Where one of the donor's addresses should lead."""
        theirs = self._donor.unit_at(address)
        ours = theirs and self._host.units.get(theirs.key)
        if theirs and ours and ours.is_code == theirs.is_code:
            is_entry = address == theirs.address and ".cold" not in theirs.key[0]
            if is_entry if theirs.is_code else ours.size == theirs.size:
                return ours.address + address - theirs.address
        if theirs and theirs.is_code and (is_used or not ours):
            self._use(theirs)
        return self.start + address

    def _bind(self, unit: Unit) -> None:
        for each in self._donor.instructions(unit):
            is_outside = each.target is not None and not unit.address < each.target < unit.end
            if each.target is not None and is_outside and each.width == 4:
                offset = self._bound(each.target) - (self.start + each.end)
                struct.pack_into("<i", self.image, each.address + each.at, offset)

    def _splice(self, key: Key, chosen: list[Hunk]) -> None:
        """Assembles a new function, of the host's instructions with the donor's in some places."""
        units = self._host.units[key], self._donor.units[key]
        versions = self._host.instructions(units[0]), self._donor.instructions(units[1])
        pieces: list[Piece] = []
        # Which piece stands for each instruction of the host, and of the donor.
        places: tuple[dict[int, int], dict[int, int]] = ({}, {})
        for hunk, is_same in self._pair.alignment(key):
            is_donor, spans = hunk in chosen, (hunk.host, hunk.donor)
            for side, span in enumerate(spans):
                keeps_order = is_same or side == is_donor
                for count, index in enumerate(span):
                    places[side][versions[side][index].address] = len(pieces) + count * keeps_order
            pieces += [Piece(versions[is_donor][index], is_donor) for index in spans[is_donor]]
        begin = self.start + len(self.image)
        sizes = (len(each.instruction.moved(0, 0)) for each in pieces)
        addresses = list(itertools.accumulate([begin, *sizes]))
        for (instruction, is_donor), address in zip(pieces, addresses):
            target = instruction.target or 0
            if (
                instruction.is_branch
                and target != units[is_donor].address
                and target in places[is_donor]
            ):
                target = addresses[places[is_donor][target]]
            elif is_donor and instruction.target is not None:
                target = self._bound(target)
            self.image += instruction.moved(address, target)
        self.image += b"\x0f\x0b"  # ud2
        self.writes.append((units[0].address, _JUMP.moved(units[0].address, begin)))

    def relocated(self, base: int, find: Callable[[str], int]) -> list[tuple[int, bytes]]:
        """All that must be written, for a host at `base`. `find` looks an imported name up."""
        image, writes = bytearray(self.image), [(base + at, data) for at, data in self.writes]
        for at, (name, addend) in self._donor.imports.items():
            struct.pack_into("<Q", image, at, (find(name) + addend) % 2**64)
        for at, to in self.pointers:
            if at < 0:
                struct.pack_into("<Q", image, at - self.start, base + to)
            else:
                writes.append((base + at, struct.pack("<Q", base + to)))
        return [(base + self.start, bytes(image)), *writes]
