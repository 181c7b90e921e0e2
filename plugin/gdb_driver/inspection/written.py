"""What symbols and types the names at a place in the source stand for. It needs no process."""

from __future__ import annotations

import contextlib
import re

import gdb

from ..base.errors import DriverError
from ..gdbapi import listings
from ..symbols import linespecs
from . import hover, lexical, scope
from .expressions import evaluate_pure

AGGREGATES = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
_INDIRECT = (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF, gdb.TYPE_CODE_ARRAY)
_DOMAINS = (gdb.SYMBOL_VAR_DOMAIN, gdb.SYMBOL_STRUCT_DOMAIN)
# Later gdbs keep functions and typedefs apart from variables.
_MORE_DOMAINS = ("SYMBOL_FUNCTION_DOMAIN", "SYMBOL_TYPE_DOMAIN")


def pointee(declared: gdb.Type) -> gdb.Type:
    while (actual := declared.strip_typedefs()).code in _INDIRECT:
        declared = actual.target()
    return declared.unqualified()


class Written:
    """A line of a file, or with neither, the selected frame."""

    def __init__(self, file: str | None, line: int | None) -> None:
        self._place = hover.Place(file, line or 1) if file else None
        self._block = self._place.block if self._place else _selected_block()
        self.location = linespecs.for_gdb(f"{file}:{line or 1}") if file and self._block else None

    def local(self, name: str) -> gdb.Symbol | None:
        if self._place:
            found = self._place.local(name)
            return found[0] if found else None
        around = lexical.outwards(self._block)
        return next((each for block in around for each in block if each.name == name), None)

    def is_member(self, name: str) -> bool:
        return bool(self._block and gdb.lookup_symbol(name, self._block)[1])

    def symbols(self, name: str) -> list[gdb.Symbol]:
        """The one that is seen from here, or else each file's own."""
        more = [getattr(gdb, each) for each in _MORE_DOMAINS if hasattr(gdb, each)]
        for domain in (_DOMAINS[0], *more, _DOMAINS[1]):
            if symbol := self._seen(name, domain):
                return [symbol]
            if others := gdb.lookup_static_symbols(name, domain):
                return others
        return []

    def type_symbol(self, name: str) -> gdb.Symbol | None:
        domain = gdb.SYMBOL_STRUCT_DOMAIN
        found = [self._seen(name, domain), *gdb.lookup_static_symbols(name, domain)] if name else []
        found += self.symbols(name) if name else []
        types = (each for each in found if each and each.addr_class == gdb.SYMBOL_LOC_TYPEDEF)
        return next(types, None)

    def type_of(self, text: str) -> gdb.Type:
        """Of a type's name, or of an expression."""
        for symbol in filter(None, [self.local(text), *self.symbols(text)]):
            if symbol.type:
                return symbol.type
        with contextlib.suppress(gdb.error, RuntimeError):
            return gdb.lookup_type(text, self._block) if self._block else gdb.lookup_type(text)
        if self._block:
            with contextlib.suppress(gdb.error):
                return lexical.type_of(text, self._block)
        if qualified := _qualified(text):
            return qualified
        try:
            # The selected frame may give the names of another line other meanings.
            if not self._place or self._is_here():
                return evaluate_pure(text).type
        except DriverError as error:
            raise gdb.error(str(error)) from error
        raise gdb.error(f"No type or variable {text} is known at that line.")

    def _is_here(self) -> bool:
        here = _selected_block()
        return bool(here and self._block and here.start == self._block.start)

    def _seen(self, name: str, domain: int) -> gdb.Symbol | None:
        if not self._block:
            return gdb.lookup_global_symbol(name, domain)
        symbol = gdb.lookup_symbol(name, self._block, domain)[0]
        # A local that is declared further down hides nothing yet.
        if self._place and symbol and symbol.needs_frame:
            return gdb.lookup_symbol(name, self._block.static_block, domain)[0]
        return symbol


def _selected_block() -> gdb.Block | None:
    frame = scope.current_frame()
    with contextlib.suppress(RuntimeError):
        return frame.block() if frame else None
    return None


def _qualified(name: str) -> gdb.Type | None:
    """gdb knows nothing of Rust's `use`, so a bare name is taken for the one type that has it."""
    if not re.fullmatch(r"\w+", name):
        return None
    listed = listings.of(f"info types -q ::{name}$")
    names = sorted(set(re.findall(rf"\s([\w:]+::{name});?$", listed, re.MULTILINE)))
    if len(names) > 1:
        raise gdb.error(f"Several types are named {name}: {', '.join(names[:10])}.")
    return gdb.lookup_type(names[0]) if names else None
