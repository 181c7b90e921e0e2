"""The value of an expression as one line of the source means it, wherever the program is paused."""

from __future__ import annotations

import itertools
import os
from typing import Iterator

import gdb

from ..base.errors import DriverError
from ..gdbapi import filenames
from ..protocol import Value
from ..symbols import linespecs
from ..wire.handler import read
from . import lexical, naming, scope, values
from .expressions import evaluate_pure
from .node import Node, Style, referent

_MOST_FRAMES = 200
_MOST_LINES_AHEAD = 30
_STYLE = Style(limit=2000)


@read("hover")
def hover(expression: str, file: str, line: int) -> Value:
    with scope.selected():
        place = Place(file, line)
        meant = lexical.substituted(expression, place.spelling_of)
        return values.describe_node(Node(expression, evaluate_pure(meant), meant), _STYLE)


class Place:
    def __init__(self, file: str, line: int) -> None:
        self._line = line
        following = _blocks_from(file, line)
        self._statics = following[0].static_block if following else None
        # Within a function only: above one, the next line with code is in it.
        self._blocks = [each for each in following if _begins_by(each, line)]
        # Rust's variables come into scope only after their line.
        self._later = [each for each in _blocks_from(file, line + 1) if _begins_by(each, line)]

    @property
    def block(self) -> gdb.Block | None:
        """The innermost around the line, or else its file's."""
        return min(self._blocks, key=lambda each: each.end - each.start, default=self._statics)

    def spelling_of(self, name: str) -> str:
        """What names the same thing in the selected frame."""
        selected = _block_of(gdb.selected_frame())
        here, is_member_here = _lookup(name, selected)
        if local := self.local(name):
            symbol, block = local
            frame = _frame_within(block, name)
            is_same = frame == gdb.selected_frame() and here and _is_same(here, symbol)
            return name if is_same else _spelled(name, symbol.value(frame), frame.name())
        function = next(map(_function_of, self._blocks), None)
        if function and gdb.lookup_symbol(name, function)[1]:
            return f"{self.spelling_of('this')}->{name}"
        symbol = _lookup(name, function.superblock if function else self._statics)[0]
        if symbol and symbol.is_variable and not (here and _is_same(here, symbol)):
            source = os.path.basename(filenames.of(symbol.symtab))
            return _spelled(name, symbol.value(gdb.selected_frame()), f"'{source}'")
        if not symbol and (is_member_here or (here and (here.is_variable or here.is_argument))):
            raise _out_of_scope(name)
        return name

    def local(self, name: str) -> tuple[gdb.Symbol, gdb.Block] | None:
        def declared(blocks: list[gdb.Block]) -> Iterator[tuple[gdb.Symbol, gdb.Block]]:
            for block in itertools.chain.from_iterable(map(lexical.outwards, blocks)):
                for symbol in block:
                    if symbol.name == name and (symbol.is_variable or symbol.is_argument):
                        yield symbol, block

        found = [each for each in declared(self._blocks) if each[0].line <= self._line]
        found += [each for each in declared(self._later) if each[0].line == self._line]
        # A template has a copy of each variable in each of its instances.
        return max(
            found, key=lambda each: (each[0].line, any(_frames_within(each[1]))), default=None
        )


def _blocks_from(file: str, line: int) -> list[gdb.Block]:
    """Of the code of this line, or of the next that has some."""
    for number in range(line, line + _MOST_LINES_AHEAD):
        places = linespecs.places_of(f"{file}:{number}")
        table = places[0].symtab.linetable() if places else None
        # A line such as `for` has code in several blocks, of which gdb gives only some.
        pcs = {each.pc for each in table or () if each.line == number}
        pcs.update(each.pc for each in places if each.pc)
        if blocks := [block for block in map(gdb.block_for_pc, sorted(pcs)) if block]:
            return blocks
    return []


def _function_of(block: gdb.Block) -> gdb.Block | None:
    return next((each for each in lexical.outwards(block) if each.function), None)


def _begins_by(block: gdb.Block, line: int) -> bool:
    function = _function_of(block)
    return bool(function and function.function and function.function.line <= line)


def _lookup(name: str, block: gdb.Block | None) -> tuple[gdb.Symbol | None, bool]:
    if block is None:
        return gdb.lookup_static_symbol(name) or gdb.lookup_global_symbol(name), False
    return gdb.lookup_symbol(name, block)


def _block_of(frame: gdb.Frame) -> gdb.Block | None:
    try:
        return frame.block()
    except RuntimeError:
        return None


def _frames_within(block: gdb.Block) -> Iterator[gdb.Frame]:
    """The selected frame comes first, for a function that is on the stack several times."""
    if scope.current_frame() is None:
        return
    frame, stack = gdb.newest_frame(), [gdb.selected_frame()]
    while frame and len(stack) < _MOST_FRAMES:
        stack.append(frame)
        frame = scope.older(frame)
    for each in stack:
        around = lexical.outwards(_block_of(each))
        if any((other.start, other.end) == (block.start, block.end) for other in around):
            yield each


def _frame_within(block: gdb.Block, name: str) -> gdb.Frame:
    frame = next(_frames_within(block), None)
    if frame is None:
        raise _out_of_scope(name)
    return frame


def _is_same(one: gdb.Symbol, other: gdb.Symbol) -> bool:
    return (one.line, filenames.of(one.symtab)) == (other.line, filenames.of(other.symtab))


def _spelled(name: str, value: gdb.Value, owner: str | None) -> str:
    spelling = naming.verified(referent(value)[0], owner and f"{owner}::{name}")
    if spelling is None:
        raise _out_of_scope(name)
    return naming.operand(spelling)


def _out_of_scope(name: str) -> DriverError:
    return DriverError("not_found", f"That {name} has no value at this stop.")
