"""Turns the variables in scope into roots of the graph."""

from __future__ import annotations

from typing import Callable, Iterator, NamedTuple

import gdb

from ..base import log
from ..gdbapi import filenames
from ..gdbapi.debuggee import language
from ..inspection.node import address_of
from ..inspection.statics import is_stored
from ..protocol import CapturedVariable, CapturedVariableRole
from ..symbols import own_code
from . import function_code, layouts
from .graph import Root, Spot
from .layouts import Layout, Layouts
from .memory import Memory

_UNREADABLE = (gdb.error, ValueError, TypeError, OverflowError)

# What an address held before the variable there was initialised, if that is known.
GarbageLookup = Callable[[int, int], "bytes | None"]


class Variable(NamedTuple):
    name: str
    role: CapturedVariableRole
    root: Root
    declared: tuple[str, int] | None = None

    def to_json(self) -> CapturedVariable:
        file, line = self.declared or (None, None)
        return CapturedVariable(
            name=self.name, role=self.role, block=self.root.id, file=file, line=line
        )


class Variables:
    def __init__(self, known: Layouts) -> None:
        self.globals: list[Variable] = []
        self._layouts = known
        self._units: set[tuple[int, int]] = set()
        self._global_ids: set[str] = set()
        self._facts: dict[tuple[int, str], tuple[Layout | None, bool]] = {}

    def of_value(
        self, name: str, role: CapturedVariableRole, value: gdb.Value, owner: object
    ) -> Variable | None:
        """`owner` tells apart values that have the same name and no address."""
        try:
            return Variable(
                name, role, _root(value, self._layouts.of(value.type), f"{owner}{name}")
            )
        except _UNREADABLE as error:
            log.swallowed(error)
            return None

    def of_frame(self, frame: gdb.Frame, memory: Memory, garbage: GarbageLookup) -> list[Variable]:
        found: dict[str, Variable] = {}
        line = frame.find_sal().line
        for block, symbol in _symbols(frame):
            if symbol.name in found or symbol.name.startswith("__"):
                continue
            with log.ignoring(*_UNREADABLE):
                layout, has_initialiser = self._facts_of(block, symbol)
                role = _role(symbol, line, has_initialiser)
                if layout is None and role == "unborn":
                    continue
                value = symbol.value(frame) if layout else _sized_value(symbol, frame)
                layout = layout or self._layouts.of(value.type)
                root = _root(value, layout, f"{frame.level()}{symbol.name}")
                if role in ("unborn", "declared") and layout.links and root.held is None:
                    earlier = role == "declared" and garbage(root.spot.address, layout.size)
                    root = root._replace(
                        garbage=earlier or memory.read(root.spot.address, layout.size)
                    )
                declared = _declared_at(symbol) if role == "static" else None
                found[symbol.name] = Variable(symbol.name, role, root, declared)
        return list(found.values())

    def add_globals_of_program(self) -> None:
        for symtab in function_code.own_symtabs():
            self.add_globals(symtab)

    def add_globals(self, symtab: gdb.Symtab | None) -> None:
        if symtab is None or not own_code.is_own_source(symtab):
            return
        statics = symtab.static_block()
        if (statics.start, statics.end) in self._units:
            return
        self._units.add((statics.start, statics.end))
        added = []
        for symbol in (*symtab.global_block(), *statics):
            if _is_own_global(symbol):
                variable = self._global(symbol)
                if variable and variable.root.id not in self._global_ids:
                    self._global_ids.add(variable.root.id)
                    added.append(variable)
        self.globals = self.globals + sorted(added, key=lambda variable: variable.declared or ())

    def _global(self, symbol: gdb.Symbol) -> Variable | None:
        try:
            variable = self.of_value(
                symbol.name.partition("[abi:")[0], "global", symbol.value(), ""
            )
        except _UNREADABLE as error:
            log.swallowed(error)
            return None
        return variable and variable._replace(declared=_declared_at(symbol))

    def _facts_of(self, block: gdb.Block, symbol: gdb.Symbol) -> tuple[Layout | None, bool]:
        """Its layout, unless that varies, and whether its declaration has code."""
        key = (block.start, f"{symbol.name} {symbol.line}")
        if key not in self._facts:
            type = symbol.type
            layout = None if type is None or type.dynamic else self._layouts.of(type)
            has_code = _has_code(symbol)
            self._facts[key] = (layout, has_code)
        return self._facts[key]


def _declared_at(symbol: gdb.Symbol) -> tuple[str, int]:
    return filenames.of_source(symbol.symtab), symbol.line


def _root(value: gdb.Value, layout: Layout, name: str) -> Root:
    # gdb gives the address of what a reference refers to, not its own.
    address = None if layout.kind == "reference" else address_of(value)
    if address is None:
        return Root(f"={name}.{layout.id}", Spot(0, layout, 1), held=layouts.pack(value))
    spot = Spot(address, layout, 1)
    return Root(spot.id, spot)


def _sized_value(symbol: gdb.Symbol, frame: gdb.Frame) -> gdb.Value:
    """gdb seeks the length of a variable-length array in the selected frame."""
    selected = gdb.selected_frame()
    frame.select()
    try:
        return symbol.value(frame)
    finally:
        selected.select()


def _role(symbol: gdb.Symbol, line: int, has_initialiser: bool) -> CapturedVariableRole:
    if symbol.is_argument:
        return "argument"
    if symbol.addr_class == gdb.SYMBOL_LOC_STATIC:
        return "static"
    if has_initialiser and language() == "rust":
        return "bound"
    if symbol.line >= line:
        return "unborn"
    return "initialised" if has_initialiser else "declared"


def _symbols(frame: gdb.Frame) -> Iterator[tuple[gdb.Block, gdb.Symbol]]:
    try:
        block = frame.block()
    except RuntimeError:
        return
    while block and not block.is_static:
        yield from ((block, each) for each in block if each.is_variable or each.is_argument)
        block = None if block.function else block.superblock


def _is_own_global(symbol: gdb.Symbol) -> bool:
    return (
        is_stored(symbol)
        and own_code.is_own_source(symbol.symtab)
        and not symbol.name.startswith("__")
    )


def _has_code(symbol: gdb.Symbol) -> bool:
    try:
        return symbol.symtab is not None and symbol.symtab.linetable().has_line(symbol.line)
    except RuntimeError:
        # An included file with only declarations has no table of lines.
        return False
