"""A function's basic blocks, and the ways between them."""

from __future__ import annotations

import functools
from typing import NamedTuple

from ..base.errors import DriverError
from ..base.patterns import pattern
from ..base.slices import Pace, Work
from ..formats import machines
from ..formats.contents import Contents
from ..protocol import BasicBlock, BasicBlockExit
from ..symbols.function_table import Span
from ..symbols.view import View
from . import decoding, disassembly, operands
from .decoding import Instruction
from .jump_tables import Tables

_MOST_BYTES = 1 << 18
_LARGEST_CALLEE = 8 << 10
_PAGE = 500
_PADDING = pattern(r"(?:(?:data16|cs) +)*(?:nop[lw]?\b.*|xchg +%ax,%ax|int3|udf\s.*)")
_NEVER_RETURNS = pattern(
    r"(abort|_?exit|_Exit|quick_exit|pthread_exit|v?errx?|_?(sig)?longjmp|__longjmp_chk"
    r"|__(stack_chk|assert|assert_perror|chk|fortify)_fail|__cxa_(re)?throw|__cxa_bad_\w+"
    r"|__cxa_throw_\w+|_Unwind_Resume|std::(terminate|__throw_\w+)\(.*"
    r"|core::panicking::panic\w*|core::(option|result)::(unwrap|expect)_failed)(@plt)?"
)


class Exit(NamedTuple):
    kind: BasicBlockExit
    targets: tuple[int, ...] = ()


class Block(NamedTuple):
    instructions: list[Instruction]
    exit: Exit

    @property
    def start(self) -> int:
        return self.instructions[0].address

    @property
    def end(self) -> int:
        return self.instructions[-1].address + self.instructions[-1].length


def blocks(binary: View, function: Span) -> Work[list[Block]]:
    addresses = binary.addresses(function)
    if len(addresses) > _MOST_BYTES:
        raise DriverError(
            "limit",
            f"{binary.name(function)} has {len(addresses):,} bytes; the most is {_MOST_BYTES:,}.",
            "Disassemble it a page at a time.",
        )
    pace = Pace("Disassembling", len(addresses))
    code = yield from decoding.decode_all(addresses, pace, flavor="att")
    notes = operands.Notes(binary, addresses.start)
    exits: dict[int, Exit] = {}
    for each in code:
        exits[each.address] = _exit_of(each, binary, addresses, notes)
        yield from pace.tick(each.address - addresses.start)
    yield from _add_tables(binary, function, code, exits)

    labels = {target for each in exits.values() if each.kind != "next" for target in each.targets}
    found: list[Block] = []
    current: list[Instruction] = []
    for each in code:
        # Only padding follows a jump with no way to it.
        if not current and each.address not in labels and found and _is_padding(each, found[-1]):
            continue
        current.append(each)
        exit, end = exits[each.address], each.address + each.length
        if exit.kind != "next" or end in labels or each is code[-1]:
            is_last = exit.kind == "next" and each is code[-1]
            found.append(Block(current, Exit("stop") if is_last else exit))
            current = []
    return found


def _is_padding(instruction: Instruction, before: Block) -> bool:
    return instruction.address not in before.exit.targets and bool(
        _PADDING.fullmatch(instruction.text)
    )


def _exit_of(instruction: Instruction, binary: View, own: range, notes: operands.Notes) -> Exit:
    following = instruction.address + instruction.length
    branch = decoding.branch_of(instruction)
    if branch is None:
        ending = decoding.ending_of(instruction)
        return Exit(ending) if ending else Exit("next", (following,))
    referent = notes.referent(instruction.address) if branch.slot else None
    if branch.is_call:
        returns = (
            may_return(binary, branch.target)
            if branch.target
            else not _NEVER_RETURNS.fullmatch(referent["text"] if referent else "")
        )
        return Exit("next", (following,)) if returns else Exit("stop")
    if branch.target is None:
        return Exit("tail" if referent else "unknown")
    if branch.is_conditional:
        return Exit("branch", (branch.target, following))
    return Exit("jump" if branch.target in own else "tail", (branch.target,))


def may_return(binary: View, address: int) -> bool:
    callee = binary.function_at(address)
    if callee is None or callee.start + binary.bias != address:
        return True
    if _NEVER_RETURNS.fullmatch(callee.name or ""):
        return False
    return _may_return(binary.image.contents, range(callee.start, callee.end))


@functools.lru_cache(maxsize=4096)
def _may_return(contents: Contents, code: range) -> bool:
    machine = machines.of(contents.elf)
    return machine is None or len(code) > _LARGEST_CALLEE or machine.may_return(contents, code)


def _add_tables(
    binary: View, function: Span, code: list[Instruction], exits: dict[int, Exit]
) -> Work[None]:
    """A switch within a case can be worked out only once the way to that case is known."""
    unknown = [index for index, each in enumerate(code) if exits[each.address].kind == "unknown"]
    if not unknown:
        return
    tables, pace = Tables(binary, function, code), Pace("Reading jump tables", len(unknown))
    for each in code:
        tables.connect(each.address, exits[each.address].targets)
    while True:
        before = list(unknown)
        for index in before:
            if cases := tuple(tables.cases(index)):
                exits[code[index].address] = Exit("table", cases)
                tables.connect(code[index].address, cases)
                unknown.remove(index)
            yield from pace.tick(len(before) - len(unknown))
        if unknown == before:
            return


def describe(binary: View, found: list[Block], with_instructions: bool) -> Work[list[BasicBlock]]:
    starts = {each.start for each in found}
    addresses = [each.address for block in found for each in block.instructions]
    listed, pace = {}, Pace("Disassembling", len(addresses))
    for index in range(0, len(addresses) if with_instructions else 0, _PAGE):
        run = decoding.decode(
            addresses[index], addresses[index : index + _PAGE][-1] + 1, 16 * _PAGE
        )
        page = disassembly.page([each.address for each in run], binary, None)
        listed.update((int(each["address"], 16), each) for each in page)
        yield from pace.tick(index)
    return [
        BasicBlock(
            start=hex(block.start),
            end=hex(block.end),
            successors=[hex(each) for each in dict.fromkeys(block.exit.targets) if each in starts],
            exit=block.exit.kind,
            leaves=next((hex(each) for each in block.exit.targets if each not in starts), None),
            instructions=[listed[each.address] for each in block.instructions] if listed else None,
        )
        for block in found
    ]
