"""Machine code that tests and counts inside the program, at about the program's own speed.

Five bytes at the chosen address become a jump to a trampoline. That runs the probes, then copies of
the instructions that the jump covers, and jumps back.

Other code may jump to one of those instructions, and no analysis can find every such jump. So the
trampoline is placed where the jump's own offset has a byte that traps at the start of each. Whoever
handles that trap sends the thread on to the copy: see `landings`.
"""

from __future__ import annotations

import itertools
import struct
from typing import Collection, Iterator, NamedTuple, Protocol

from . import ptrace
from .marks import SCRIBBLE, Condition
from .ptrace import PAGE, RAX, RCX, RSP

JUMP_SIZE = 5
# Code, then data, on separate pages: a write near running code is very slow.
SIZE = 3 * PAGE
DATA = 2 * PAGE
BREAKPOINT = 0xCC

# Each raises SIGTRAP or SIGILL in 64-bit code. As an offset's top byte, the first lead to places
# that neither the heap nor later mappings grow into.
_TRAPS_NEAR_STACK = (0x06, 0x07, 0x82, 0x9A, BREAKPOINT)
_TRAPS = (BREAKPOINT, 0xD4, 0x9A, 0x61, 0x60)
_PREFIXES = bytes([0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65, 0x66, 0x67, 0xF0, 0xF2, 0xF3])
_REX = bytes(range(0x40, 0x50))
_RED_ZONE = 128
# The processor's number for each register, in ptrace's order.
_ENCODING = (15, 14, 13, 12, 5, 3, 11, 10, 9, 8, 0, 1, 2, 6, 7)


class Unsafe(Exception):
    """These instructions cannot be moved."""


class Instruction(NamedTuple):
    address: int
    code: bytes
    # What an operand relative to the pc refers to.
    refers_to: int | None = None

    @property
    def end(self) -> int:
        return self.address + len(self.code)

    @property
    def opcode(self) -> bytes:
        return self.code.lstrip(_PREFIXES).lstrip(_REX)

    @property
    def is_call(self) -> bool:
        first, *rest = self.opcode or b"\x90"
        return first == 0xE8 or (first == 0xFF and rest[0] >> 3 & 7 in (2, 3))

    @property
    def target(self) -> int | None:
        """Where a direct jump or call leads."""
        opcode = self.opcode or b"\x90"
        if opcode[0] == 0xEB or 0x70 <= opcode[0] <= 0x7F:
            size = 1
        elif opcode[0] in (0xE8, 0xE9) or b"\x0f\x80" <= opcode[:2] <= b"\x0f\x8f":
            size = len(opcode) - 1 - (opcode[0] == 0x0F)
        else:
            return None
        return self.end + int.from_bytes(opcode[-size:], "little", signed=True)

    @property
    def repeats(self) -> bool:
        """Whether it is `rep movs` or `rep stos`, in the middle of which a thread can stop."""
        return 0xF3 in self.code[:-1] and self.opcode in (b"\xa4", b"\xa5", b"\xaa", b"\xab")


class Decoder(Protocol):
    def at(self, address: int) -> Instruction | None: ...

    def before(self, address: int) -> Instruction | None: ...


class Probe(NamedTuple):
    # It traps if all the conditions of any one list hold.
    alternatives: list[list[Condition]]
    # The address of a number to take one from. It also traps when that becomes zero.
    counter: int | None = None


class Place(NamedTuple):
    """Where the parts for one covered instruction are."""

    original: int
    probe: int
    # After a fault in a condition, go on from here.
    give_up: int
    trap: int
    copy: int


def covered(address: int, decoder: Decoder, labels: Collection[int]) -> list[Instruction]:
    """What a jump must replace to cover `address`, but none of the often used `labels`."""
    start = address
    while any(start < label < start + JUMP_SIZE for label in labels):
        earlier = decoder.before(start)
        if not earlier or start in labels or earlier.address + JUMP_SIZE <= address:
            raise Unsafe
        start = earlier.address
    instructions: list[Instruction] = []
    end = start
    while end < start + JUMP_SIZE:
        instruction = decoder.at(end)
        if instruction is None:
            raise Unsafe
        instructions.append(instruction)
        end = instruction.end
    return instructions


def placements(instructions: list[Instruction]) -> Iterator[int]:
    """Addresses for the trampoline, best first, that give the jump a trap at each inner start."""
    start = instructions[0].address
    inner = {each.address - start for each in instructions[1:]}
    tops = _TRAPS_NEAR_STACK if start >> 40 == 0x7F else _TRAPS
    choices = [(0,), range(0, 256, 64), range(256)]
    choices = [_TRAPS if at in inner else free for at, free in enumerate(choices, 1)]
    for top in tops:
        for lower in itertools.islice(itertools.product(*choices), 256):
            address = start + JUMP_SIZE + struct.unpack("i", bytes([*lower, top]))[0]
            if 1 << 20 < address < 0x7FFFFF000000:
                yield address


class Trampoline:
    """With `shared`, any thread or signal handler may enter at any time.

    It then saves registers beyond the stack's red zone, as a signal would. Otherwise it saves them
    in its own data, and the program's memory stays exactly as it would be.
    """

    def __init__(
        self, instructions: list[Instruction], probes: dict[int, Probe], at: int, shared: bool
    ) -> None:
        self.start, self.end = instructions[0].address, instructions[-1].end
        self.address = at
        self.page = at & -PAGE
        self.jump = b"\xe9" + _offset(at, self.start + JUMP_SIZE)
        self.code = bytearray()
        self.places: list[Place] = []
        self._shared = shared
        for instruction in instructions:
            begin = give_up = trap = self._here
            if instruction.address in probes:
                give_up, trap = self._probe(probes[instruction.address])
            self.places.append(Place(instruction.address, begin, give_up, trap, self._here))
            self._copy(instruction)
        self.exit = self._here
        self._relative(b"\xe9", self.end)
        if self._here > self.page + DATA:
            raise Unsafe

    @property
    def arrivals(self) -> int:
        """The address of a rough count of the times that a probe has run."""
        return self.page + DATA + 16

    @staticmethod
    def spare_word(at: int) -> int:
        """An address for a counter, in the trampoline that is or will be there."""
        return (at & -PAGE) + DATA + 64

    def place_of(self, address: int) -> Place:
        return next(place for place in self.places if place.original == address)

    def landings(self) -> dict[int, int]:
        return {place.original: place.probe for place in self.places[1:]}

    def holds(self, pc: int) -> bool:
        return self.address <= pc <= self.exit

    def leave(self, tid: int) -> tuple[Place | None, bool]:
        """Moves a thread out, to the same point of the program's own code.

        Returns the place that it then stands at, if its probe has run, and whether that trapped.
        """
        while self.holds(pc := ptrace.registers(tid)[ptrace.RIP]):
            if pc == self.exit:
                ptrace.set_pc(tid, self.end)
            for place in self.places:
                trapped = place.probe < place.copy and pc in (place.trap, place.trap + 1)
                if trapped or pc in (place.probe, place.copy):
                    ptrace.set_pc(tid, place.original)
                    return (None if pc == place.probe else place), trapped
            if pc != self.exit:
                ptrace.step(tid)
        return None, False

    @property
    def _here(self) -> int:
        return self.address + len(self.code)

    def _relative(self, opcode: bytes, target: int) -> None:
        self.code += opcode + _offset(target, self._here + len(opcode) + 4)

    def _forward(self, opcode: bytes) -> int:
        self.code += opcode + bytes(4)
        return len(self.code)

    def _land(self, jumps: list[int]) -> None:
        for end in jumps:
            self.code[end - 4 : end] = _offset(len(self.code), end)

    def _saved(self, opcode: int, register: int, slot: int) -> None:
        """A move between rax or rcx and where one of them is saved."""
        if self._shared:
            self.code += bytes([0x48, opcode, 0x44 | register << 3, 0x24, 8 * slot])
        else:
            self._relative(bytes([0x48, opcode, 5 | register << 3]), self.page + DATA + 8 * slot)

    def _move_stack(self, by: int) -> None:
        self.code += b"\x48\x8d\xa4\x24" + struct.pack("i", by)  # lea rsp, [rsp + by]

    def _probe(self, probe: Probe) -> tuple[int, int]:
        if self._shared:
            self._move_stack(-_RED_ZONE - 16)
        self._saved(0x89, 0, 0)
        self._saved(0x89, 1, 1)
        self.code += b"\x9f\x0f\x90\xc0\x89\xc1"  # lahf; seto al; mov ecx, eax
        self._relative(b"\x48\xff\x05", self.arrivals)  # inc
        hits = []
        if probe.counter is not None:
            self.code += b"\x48\xb8" + struct.pack("Q", probe.counter)  # mov rax, counter
            self.code += b"\xf0" * self._shared + b"\x48\xff\x08"  # lock dec [rax]
            hits.append(self._forward(b"\x0f\x84"))
        for conditions in probe.alternatives:
            misses = [jump for each in conditions for jump in self._test(each)]
            hits.append(self._forward(b"\xe9"))
            self._land(misses)
        give_up = self._here
        self._restore()
        done = self._forward(b"\xe9")
        self._land(hits)
        self._restore()
        trap = self._here
        self.code += bytes([BREAKPOINT, 0x90])
        self._land([done])
        return give_up, trap

    def _test(self, condition: Condition) -> list[int]:
        """Returns the jumps that are taken if it fails."""
        kind, where, value = condition
        if kind == "memory":
            self.code += b"\xa1" + struct.pack("Q", where)  # mov eax, [where]
        elif kind == "xmm":
            self.code += bytes([0x66, 0x48 | where >> 3 << 2, 0x0F, 0x7E, 0xC0 | (where & 7) << 3])
        elif where in (RAX, RCX):
            self._saved(0x8B, 0, int(where == RCX))
        elif where == RSP:
            self.code += b"\x48\x8d\x84\x24" + struct.pack("i", (_RED_ZONE + 16) * self._shared)
        else:
            number = _ENCODING[where]
            self.code += bytes([0x48 | number >> 3 << 2, 0x89, 0xC0 | (number & 7) << 3])
        self.code += b"\x3d" + struct.pack("I", value & 0xFFFFFFFF)  # cmp eax, low half
        jumps = [self._forward(b"\x0f\x85")]
        self.code += b"\x48\xc1\xe8\x20\x3d" + struct.pack("I", value >> 32)  # shr rax, 32; cmp
        return [*jumps, self._forward(b"\x0f\x85")]

    def _restore(self) -> None:
        self.code += b"\x89\xc8\x04\x7f\x9e"  # mov eax, ecx; add al, 127; sahf
        self._saved(0x8B, 0, 0)
        self._saved(0x8B, 1, 1)
        if self._shared:
            for offset in range(0, 16, 4):
                self._store(offset, SCRIBBLE)
            self._move_stack(_RED_ZONE + 16)

    def _store(self, offset: int, value: int) -> None:
        self.code += b"\xc7\x44\x24" + struct.pack("<bI", offset, value)  # mov [rsp + offset]

    def _copy(self, instruction: Instruction) -> None:
        opcode = instruction.opcode
        first = opcode[0] if opcode else 0xCC
        if (target := instruction.target) is not None:
            if first == 0xE8:
                # The callee, and whoever unwinds it, must see the program's own return address.
                self._move_stack(-8)
                self._store(0, instruction.end & 0xFFFFFFFF)
                self._store(4, instruction.end >> 32)
            condition = opcode[first == 0x0F] & 0xF
            is_plain = first in (0xE8, 0xE9, 0xEB)
            self._relative(b"\xe9" if is_plain else bytes([0x0F, 0x80 | condition]), target)
        elif (
            instruction.is_call
            or first in (0xCC, 0xCD, 0xE0, 0xE1, 0xE2, 0xE3)  # int3, int, loop and jrcxz
            or opcode[:2] in (ptrace.SYSCALL, b"\xc7\xf8")  # and xbegin
        ):
            raise Unsafe
        elif instruction.refers_to is None:
            self.code += instruction.code
        else:
            self.code += _moved(instruction, instruction.refers_to, self._here)


def _moved(instruction: Instruction, target: int, to: int) -> bytes:
    """The offset follows the byte that selects addressing relative to the pc."""
    code, offset = instruction.code, _offset(target, instruction.end)
    found = [
        i for i in range(2, len(code)) if code[i : i + 4] == offset and code[i - 1] & 0xC7 == 5
    ]
    if len(found) != 1:
        raise Unsafe
    return code[: found[0]] + _offset(target, to + len(code)) + code[found[0] + 4 :]


def _offset(target: int, origin: int) -> bytes:
    if not -(2**31) <= target - origin < 2**31:
        raise Unsafe
    return struct.pack("i", target - origin)
