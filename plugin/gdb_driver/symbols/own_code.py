"""Decides what is the user's own code, by the rule in protocol/ownCode.ts."""

from __future__ import annotations

import functools
import os

import gdb

from ..base.patterns import pattern
from ..gdbapi import filenames
from ..protocol import NOT_OWN_LIBRARY, NOT_OWN_SOURCE

# What makes `step` pass over other code. gdb's `skip` takes no pattern for a path, only globs.
SKIP_RULES = (
    "-rfunction ^(std|__gnu_cxx|__cxxabiv1|core|alloc)::",
    "-gfile /usr/include/*",
    "-gfile /usr/include/*/*",
    "-gfile /usr/include/*/*/*",
    "-gfile /usr/include/*/*/*/*",
    "-gfile /usr/include/*/*/*/*/*",
)
_SYSTEM_SOURCE = pattern(NOT_OWN_SOURCE)
_SYSTEM_LIBRARY = pattern(NOT_OWN_LIBRARY)
_COPY_OR_MOVE = pattern(r"(\w+)::(\1|operator=)\([\w:]*\1( const&|&&)\)$")


def is_own_source(symtab: gdb.Symtab | None) -> bool:
    return symtab is not None and not _SYSTEM_SOURCE.search(os.path.normpath(filenames.of(symtab)))


@functools.lru_cache(maxsize=256)
def is_own_path(path: str) -> bool:
    return not path.startswith("/usr/") and not _SYSTEM_SOURCE.search(path)


def is_own_library(objfile: gdb.Objfile, program: str) -> bool:
    name = filenames.of(objfile, "username")
    is_library = objfile.owner is None and filenames.of(objfile) != program
    return is_library and "/" in name and not _SYSTEM_LIBRARY.search(name)


def is_in_system_library(pc: int) -> bool:
    return bool(_SYSTEM_LIBRARY.search(filenames.library_at(pc)))


def is_own_frame(frame: gdb.Frame) -> bool:
    try:
        return is_own_source(frame.find_sal().symtab) and not is_in_system_library(frame.pc())
    except gdb.error:
        return False


def function_block(pc: int) -> gdb.Block | None:
    """The outermost function around `pc`, whoever's it is."""
    block = gdb.block_for_pc(pc) if pc > 0 else None
    # An inlined function lies within the block around it; a lambda only seems to.
    while block and (outer := block.superblock) and not outer.is_static:
        if block.function and not outer.start <= pc < outer.end:
            break
        block = outer
    return block


def own_function(pc: int) -> gdb.Block | None:
    """The function around `pc`, if it is the user's and has debug information."""
    block = function_block(pc)
    function = block and block.function
    if not (block and function) or _is_implicit(block, function):
        return None
    if is_in_system_library(pc) or not is_own_source(function.symtab):
        return None
    return block


def _is_implicit(block: gdb.Block, function: gdb.Symbol) -> bool:
    """The copies and moves that the compiler writes have no name for their parameter."""
    return bool(_COPY_OR_MOVE.search(function.print_name)) and not any(
        each.is_argument and each.name not in ("this", "") for each in block
    )
