"""Puts some of one build's code and data into a process of the other.

The donor is mapped whole beside the host, so its constants and jump tables need no work. Only its
references to functions and variables are turned to the host's, so that there is one of each.
Addresses are those of the host's file.
"""

from __future__ import annotations

import itertools
import struct
from typing import NamedTuple, Sequence

from ..formats.x86 import JUMP, Instruction
from ..native.ptrace import PAGE
from . import detours
from .build import Key, Unit
from .loaded import Loaded
from .pair import Hunk, Pair

# Before the donor come a page for a counter, and then the code that we assemble.
_ROOM = 1 << 21


class Gate(NamedTuple):
    """The graft takes hold at an instruction of a function, once that has been passed so often."""

    key: Key
    place: int
    passes: int


class Donor:
    """The donor's image, whose functions are bound to the host as they are needed."""

    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.spare = detours.spare_address(pair.host)
        self.shift = self.spare + _ROOM
        self.image = bytearray(pair.donor.image)
        self._bound: set[Key] = set()
        self._unbound: list[Unit] = []
        self.pointers = {at: self.address_of(to, False) for at, to in pair.donor.pointers.items()}

    def address_of(self, address: int, is_used: bool = True) -> int:
        """Where one of the donor's addresses should lead."""
        theirs = self.pair.donor.unit_at(address)
        ours = theirs and self.pair.host.units.get(theirs.key)
        if theirs and ours and ours.is_code == theirs.is_code:
            is_entry = address == theirs.address and not theirs.is_cold
            if is_entry if theirs.is_code else ours.size == theirs.size:
                return ours.address + address - theirs.address
        if theirs and theirs.is_code and (is_used or not ours):
            self.use(theirs)
        return self.shift + address

    def use(self, unit: Unit) -> None:
        if unit.key not in self._bound:
            self._bound.add(unit.key)
            self._unbound.append(unit)

    def bind(self) -> None:
        while self._unbound:
            unit = self._unbound.pop()
            for each in self.pair.donor.instructions(unit):
                if each.target is None or each.width < 4:
                    continue
                is_inside = unit.address < each.target < unit.end
                to = self.shift + each.target if is_inside else self.address_of(each.target)
                origin = 0 if each.is_absolute else self.shift + each.end
                struct.pack_into("<i", self.image, each.address + each.at, to - origin)


class _Piece(NamedTuple):
    instruction: Instruction
    is_donor: bool


class Graft:
    """`whole` are taken from the donor entirely, and of the functions of `hunks` only those."""

    def __init__(
        self, donor: Donor, whole: Sequence[Key], hunks: Sequence[Hunk], gate: Gate | None = None
    ) -> None:
        self._donor, self._pair, self._gate = donor, donor.pair, gate
        self._host, self._theirs = donor.pair.host, donor.pair.donor
        self._code = bytearray()
        self._snippets: dict[int, list[detours.Snippet]] = {}
        # What to write over the host; and the host's words that must point somewhere.
        self._writes: list[tuple[int, bytes]] = []
        self._pointers: list[tuple[int, int]] = []
        for key in whole:
            self._take(self._host.units[key], self._theirs.units[key])
        for key in {hunk.key for hunk in hunks}:
            self._splice(key, {hunk for hunk in hunks if hunk.key == key})
        code, jumps = detours.assemble(self._host, self._snippets, self._here)
        self._code += code
        self._writes += jumps
        donor.bind()

    def insert(self, process: Loaded) -> None:
        donor, base = self._donor, process.bias(self._host)
        image = bytearray(donor.image)
        for at, to in donor.pointers.items():
            struct.pack_into("<Q", image, at, base + to)
        for at, (name, addend) in self._theirs.imports.items():
            # A library's variable may have been copied into the executable.
            unit = self._theirs.unit_at(self._theirs.pointers.get(at, 0))
            found = 0 if unit and unit.is_code else process.find(name, self._host)
            if found or not unit:
                struct.pack_into("<Q", image, at, (found + addend) % 2**64)
        process.map(base + donor.spare, _ROOM + self._theirs.extent.stop)
        first = self._theirs.extent.start
        process.memory.write(base + donor.shift + first, bytes(image[first:]))
        counter = struct.pack("<Q", self._gate.passes if self._gate else 0).ljust(PAGE, b"\0")
        process.memory.write(base + donor.spare, counter + self._code)
        for at, data in self._writes:
            process.memory.write(base + at, data)
        for at, to in self._pointers:
            process.memory.write(base + at, struct.pack("<Q", base + to))
        if frames := self._theirs.elf.section(".eh_frame"):
            process.register_frames(base + donor.shift + frames.address)

    @property
    def _here(self) -> int:
        return self._donor.spare + PAGE + len(self._code)

    def _take(self, ours: Unit, theirs: Unit) -> None:
        if ours.is_code:
            self._donor.use(theirs)
            self._divert(ours, 0, self._donor.shift + theirs.address)
            return
        for offset in range(0, ours.size, 8):
            at = theirs.address + offset
            if at in self._theirs.pointers:
                to = self._donor.address_of(self._theirs.pointers[at])
                self._pointers.append((ours.address + offset, to))
            elif at not in self._theirs.imports:
                size = min(8, theirs.end - at)
                data = bytes(self._theirs.image[at : at + size]).ljust(size, b"\0")
                self._writes.append((ours.address + offset, data))

    def _divert(self, unit: Unit, index: int, to: int) -> None:
        """A function with a gate is left only there."""
        address, gate = self._host.instructions(unit)[index].address, self._gate
        if gate and gate.key == unit.key:
            if gate.place == index:
                self._snippets[address] = [detours.gate(self._donor.spare, to)]
        else:
            self._writes.append((address, JUMP.moved(address, to)))

    def _splice(self, key: Key, chosen: set[Hunk]) -> None:
        """Assembles a new function, of the host's instructions with the donor's in some places."""
        units = self._host.units[key], self._theirs.units[key]
        pieces, places = self._pieces(key, chosen)
        sizes = (len(each.instruction.moved(0, 0)) for each in pieces)
        addresses = list(itertools.accumulate([self._here, *sizes]))
        for (instruction, is_donor), address in zip(pieces, addresses):
            target = instruction.target or 0
            is_inner = target != units[is_donor].address and target in places[is_donor]
            if instruction.is_branch and is_inner:
                target = addresses[places[is_donor][target]]
            elif is_donor and instruction.target is not None:
                target = self._donor.address_of(target)
            self._code += instruction.moved(address, target)
        self._code += b"\x0f\x0b"  # ud2
        # A jump table leads back into the original: the donor's, or the host's, which is then left
        # again just before each hunk.
        code = self._host.instructions(units[0])
        exits: set[int | None] = {self._gate.place if self._gate and self._gate.key == key else 0}
        if self._host.cases(units[0]):
            self._donor.use(units[1])
            exits.update(detours.place_before(self._host, units[0], lead_in(h)) for h in chosen)
        done = 0
        for index in sorted(each for each in exits if each is not None):
            if code[index].address >= done:
                done = code[index].address + len(JUMP.code)
                piece = places[0][code[index].address] if index else 0
                self._divert(units[0], index, addresses[piece])

    def _pieces(self, key: Key, chosen: set[Hunk]) -> tuple[list[_Piece], list[dict[int, int]]]:
        """Also which piece stands for each instruction of the host, and of the donor."""
        versions = [each.instructions(each.units[key]) for each in (self._host, self._theirs)]
        taken = {versions[1][index].address for hunk in chosen for index in hunk.donor}
        pieces: list[_Piece] = []
        places: list[dict[int, int]] = [{}, {}]
        for hunk in self._pair.alignment(key):
            is_donor, spans = hunk in chosen, (hunk.host, hunk.donor)
            for side, span in enumerate(spans):
                keeps_order = hunk.is_same or side == is_donor
                for count, index in enumerate(span):
                    places[side][versions[side][index].address] = len(pieces) + count * keeps_order
            for count, index in enumerate(spans[is_donor]):
                # A branch into the donor's code must be the donor's too.
                twin = versions[1][hunk.donor[count]] if hunk.is_same else None
                if twin and twin.is_branch and twin.target in taken:
                    pieces.append(_Piece(twin, True))
                else:
                    pieces.append(_Piece(versions[is_donor][index], is_donor))
        return pieces, places


def lead_in(hunk: Hunk) -> int:
    """The host's first instruction of a hunk; if it has none, the one before."""
    return hunk.host.start if hunk.host else max(hunk.host.start - 1, 0)
