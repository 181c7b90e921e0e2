"""What the debug information says of an address, with no frame of gdb's to ask."""

from __future__ import annotations

import functools
from typing import NamedTuple

import gdb

from ..gdbapi import filenames
from ..protocol import Frame
from ..symbols import symbol_names
from ..symbols.own_code import function_block, is_in_system_library, is_own_source
from .code import Code, NativeFrame

_PLT_SUFFIX = "@plt"


class Scope(NamedTuple):
    """A function, inlined or not, and the line that it is at."""

    function: str
    file: str | None
    line: int
    is_own: bool


def scopes(pc: int) -> list[Scope]:
    """The outermost comes first."""
    sal = gdb.find_pc_line(pc)
    symtab, line = sal.symtab, sal.line
    outermost = function_block(pc)
    if not (outermost and outermost.function):
        return [_scope(symbol_at(pc) or "??", symtab, line, False)]
    may_be_own = not is_in_system_library(pc)
    found = []
    block = gdb.block_for_pc(pc)
    while block:
        if function := block.function:
            found.append(_scope(_plain_name(function), symtab, line, may_be_own))
            if (block.start, function.name) == (outermost.start, outermost.function.name):
                break
            # gdb gives an inlined function the place of its call.
            symtab, line = function.symtab, function.line
        block = block.superblock
    return found[::-1]


def depth_before(pc: int) -> int:
    """How many inlined functions deep a thread at `pc` is, less those that it is only entering."""
    block, depth = gdb.block_for_pc(pc), len(scopes(pc)) - 1
    earlier = set()
    outer = gdb.block_for_pc(pc - 1)
    while outer:
        earlier.add((outer.start, outer.end, outer.function and outer.function.line))
        outer = outer.superblock
    while block and depth:
        if block.function:
            if block.start != pc and (block.start, block.end, block.function.line) in earlier:
                break
            depth -= 1
        block = block.superblock
    return depth


def symbol_at(pc: int) -> str | None:
    found = symbol_names.at(pc)
    return found[0] if found else None


def describe(stack: list[NativeFrame]) -> tuple[list[Frame], int | None]:
    """Also gives the index of the innermost frame in the user's own code."""
    frames: list[Frame] = []
    own = None
    for native in stack:
        within = scopes(native.doing)
        for depth, scope in reversed(list(enumerate(within))):
            own = len(frames) if own is None and scope.is_own else own
            frames.append(
                Frame(
                    level=len(frames),
                    function=scope.function,
                    pc=hex(native.pc),
                    file=scope.file,
                    line=scope.line or None,
                    library=filenames.library_at(native.pc) or None,
                    inlined=depth > 0 or None,
                )
            )
        if within[0].function == "main":
            break
    return frames, own


def called_name(code: Code, return_address: int) -> str | None:
    """As the source has it: `memcpy`, where the library's own name is that of a variant."""
    call = code.before(return_address)
    name = symbol_at(call.target) if call and call.is_call and call.target else None
    return name[: -len(_PLT_SUFFIX)] if name and name.endswith(_PLT_SUFFIX) else None


def entry_of(code: Code, pc: int) -> int | None:
    """Where the function begins. With a cold part, that need not be its lowest address."""
    block = function_block(pc)
    if block and block.function:
        return int(block.function.value().address or block.start)
    function = code.function_at(pc)
    return function and function.start


def rows(code: Code, pc: int) -> dict[int, int]:
    """The start and end of each row of the line table in the function around `pc`."""
    found = {}
    for part in filter(None, map(code.function_at, {pc, entry_of(code, pc) or pc})):
        found.update(_rows_between(code, part.start, part.end))
    return found


@functools.lru_cache(maxsize=64)
def _rows_between(_code: Code, address: int, end: int) -> dict[int, int]:
    found = {}
    while address < end:
        sal = gdb.find_pc_line(address)
        if not sal.last or sal.last < address:
            break
        if sal.line and sal.pc == address:
            found[address] = sal.last + 1
        address = sal.last + 1
    return found


def starts_row(address: int) -> bool:
    return gdb.find_pc_line(address).pc == address


def is_statement(address: int) -> bool:
    """Optimised code has rows at which gdb never stops. It lists only the others for a line."""
    sal = gdb.find_pc_line(address)
    entries = sal.symtab.linetable().line(sal.line) if sal.symtab else None
    return any(entry.pc == address for entry in entries or ())


def _scope(function: str, symtab: gdb.Symtab | None, line: int, may_be_own: bool) -> Scope:
    file = filenames.of_source(symtab) if symtab and line else None
    return Scope(function, file, line if file else 0, may_be_own and is_own_source(symtab))


def _plain_name(function: gdb.Symbol) -> str:
    """As in a backtrace, without C++'s list of parameters."""
    name, depth = function.print_name, 0
    if ")" not in name:
        return name
    for index in range(name.rindex(")"), 0, -1):
        depth += {")": 1, "(": -1}.get(name[index], 0)
        if not depth:
            return name if "::" in name[name.rindex(")") :] else name[:index]
    return name
