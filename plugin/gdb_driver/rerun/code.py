"""The program's instructions and stacks. gdb knows the code, which is the same in every re-run."""

from __future__ import annotations

import functools
from typing import NamedTuple

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..formats.call_frames import RETURN_ADDRESS, CallFrames, Function
from ..native import ptrace
from ..native.marks import Condition
from ..native.ptrace import Memory, Registers
from ..native.trampoline import JUMP_SIZE, Instruction
from ..symbols import images

# ptrace's place for each of DWARF's register numbers.
_DWARF = [
    ptrace.REGISTER_NAMES.index(name)
    for name in "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip".split()  # noqa: SIM905
]
_RELATIVE = pattern(r"(?:\(%rip\)|\[rip\b).*# *0x([0-9a-f]+)")
_UNMOVABLE = pattern(r"\(bad\)|%eip|\[eip\b")
_LOOKAHEAD = 200


class NativeFrame(NamedTuple):
    """A real one: the functions inlined in it are not told apart."""

    pc: int
    # The stack pointer before the call that made it, if that is known.
    address: int | None
    # Whether `pc` lies just after what the frame is doing, as a return address does.
    is_after: bool

    @property
    def doing(self) -> int:
        return self.pc - self.is_after


class Code:
    def __init__(self) -> None:
        self._instructions: dict[int, Instruction | None] = {}
        self._tables: dict[tuple[str, int], CallFrames | None] = {}
        self._functions: dict[int, Function | None] = {}

    def at(self, address: int) -> Instruction | None:
        if address not in self._instructions:
            self._instructions[address] = _decode(address)
        return self._instructions[address]

    def before(self, address: int) -> Instruction | None:
        """Instructions can only be read forwards, from a place where one is known to start."""
        function = self.function_at(address - 1)
        start = gdb.find_pc_line(address - 1).pc or (function and function.start)
        instruction = self.at(start) if start else None
        while instruction and instruction.end < address:
            instruction = self.at(instruction.end)
        return instruction if instruction and instruction.end == address else None

    def between(self, start: int, end: int) -> list[Instruction]:
        found = []
        while start < end and (instruction := self.at(start)):
            found.append(instruction)
            start = instruction.end
        return found

    def roomy_place_after(self, address: int) -> int | None:
        """One that a thread at `address` may soon get to, where a jump covers no loop's start."""
        for _ in range(_LOOKAHEAD):
            instruction = self.at(address)
            if not instruction:
                return None
            if len(instruction.code) >= JUMP_SIZE and not instruction.is_call:
                return address
            target = instruction.target
            if target and (target <= address or instruction.is_call):
                return target
            address = target if target and instruction.opcode[0] == 0xEB else instruction.end
        return None

    def roomy_place_before(self, address: int) -> int:
        """The same, among those that a thread at `address` has just passed."""
        place = address
        for _ in range(8):
            instruction = self.before(place)
            if not instruction or instruction.target or instruction.is_call:
                break
            place = instruction.address
            if len(instruction.code) >= JUMP_SIZE:
                break
        return place

    def function_at(self, address: int) -> Function | None:
        if address not in self._functions:
            image = images.containing(address)
            table = image and self._table(image)
            self._functions[address] = table and table.function_at(address)
        return self._functions[address]

    def in_frame(self, address: int, frame: int) -> list[Condition] | None:
        """What holds when the code at `address` runs in the frame that has that address."""
        function = self.function_at(address)
        rule = function and function.rule_at(address)
        if not rule or rule.expression is not None or rule.register >= len(_DWARF):
            return None
        return [Condition("register", _DWARF[rule.register], frame - rule.offset)]

    def unwind(self, registers: Registers, memory: Memory, limit: int) -> list[NativeFrame]:
        values = {number: registers[index] for number, index in enumerate(_DWARF)}
        frames: list[NativeFrame] = []
        is_after = False
        while (pc := values[RETURN_ADDRESS]) and len(frames) < limit:
            function = self.function_at(pc - is_after)
            frames.append(NativeFrame(pc, None, is_after))
            if not function:
                break
            rule = function.rule_at(pc - is_after)
            try:
                frames[-1] = NativeFrame(pc, rule.frame_address(values, memory.word), is_after)
                values = rule.caller(values, memory.word)
            except KeyError:
                break
            is_after = not function.is_signal_frame
        return frames

    def _table(self, image: images.Image) -> CallFrames | None:
        key = image.path, image.start
        if key not in self._tables:
            self._tables[key] = None
            with log.ignoring(DriverError):
                self._tables[key] = CallFrames(image.elf, image.bias)
        return self._tables[key]


@functools.lru_cache(maxsize=1)
def code_of(_journey: object) -> Code:
    return Code()


def _decode(address: int) -> Instruction | None:
    inferior = gdb.selected_inferior()
    try:
        (decoded,) = inferior.architecture().disassemble(address)
        text, size = str(decoded["asm"]), int(decoded["length"])  # pyright: ignore[reportArgumentType]
        code = bytes(inferior.read_memory(address, size))
    except gdb.error:
        return None
    relative = _RELATIVE.search(text)
    if _UNMOVABLE.search(text) or (not relative and ("%rip" in text or "[rip" in text)):
        return None
    return Instruction(address, code, int(relative[1], 16) if relative else None)
