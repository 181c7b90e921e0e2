"""Where the debug information says that a name is declared."""

from __future__ import annotations

import contextlib
import re
from typing import Iterator

import gdb

from ..base.patterns import pattern
from ..gdbapi import filenames, listings
from ..protocol import DeclarationsResult, DeclarationsResultDeclarationsItem
from ..symbols import linespecs
from ..wire.handler import Needs, read
from . import scope
from .written import AGGREGATES, Written, pointee

Declaration = DeclarationsResultDeclarationsItem

_MEMBER = pattern(r"(.+)(\.|->|::)\s*(\w+)")
_SMART_POINTER = pattern(r"std::(__\w+::)?(unique|shared)_ptr<")
_NAME = pattern(r"[A-Za-z_]\w*(::~?\w+)*")


@read("declarations", Needs.STILL)
def declarations(name: str, file: str | None = None, line: int | None = None) -> DeclarationsResult:
    with scope.selected():
        found = list(_named(name.strip(), Written(file, line)))
    places = {(each["file"], each["line"]): each for each in found}
    return {"declarations": list(places.values())}


def _named(name: str, written: Written) -> Iterator[Declaration]:
    tag = re.sub(r"^(struct|class|union|enum)\s+", "", name)
    if tag != name:
        return _of_symbol(written.type_symbol(tag))
    if _NAME.fullmatch(name):
        local = written.local(name)
        if not local and written.is_member(name):
            return _member_of("this", name, written)
        symbols = [local] if local else written.symbols(name)
        found = [each for symbol in symbols for each in _of_symbol(symbol, written)]
        found = found or [*_macros(name, written), *_functions(name)]
        if found:
            return iter(found)
    member = _MEMBER.fullmatch(name)
    return _member_of(member[1], member[3], written, member[2] == "->") if member else iter(())


def _of_symbol(symbol: gdb.Symbol | None, written: Written | None = None) -> Iterator[Declaration]:
    if symbol is None or symbol.symtab is None:
        return
    file = filenames.of_source(symbol.symtab)
    if symbol.is_function:
        # Each overload has a line of its own.
        overloads = list(_functions(symbol.name.partition("(")[0])) if "(" in symbol.name else []
        yield from overloads or [Declaration(kind="function", file=file, line=symbol.line)]
    elif symbol.line:
        is_type = symbol.addr_class == gdb.SYMBOL_LOC_TYPEDEF
        kind = "type" if is_type else "enumerator" if symbol.is_constant else "variable"
        yield Declaration(kind=kind, file=file, line=symbol.line)
    elif written and symbol.type and symbol.type.code == gdb.TYPE_CODE_ENUM:
        for each in _of_symbol(written.type_symbol(symbol.type.name or "")):
            yield {**each, "kind": "enumerator", "inner": symbol.name.rpartition("::")[2]}


def _functions(name: str) -> Iterator[Declaration]:
    try:
        # It refuses what `decode_line` could not survive.
        linespecs.require_known(name)
        places = gdb.decode_line(name)[1] or ()
    except gdb.error:
        return
    for place in places:
        block = gdb.block_for_pc(place.pc) if place.pc else None
        while block:
            symbol = block.function
            if symbol and symbol.symtab and name.rpartition("::")[2] in symbol.name:
                file = filenames.of_source(symbol.symtab)
                function = Declaration(kind="function", file=file, line=symbol.line)
                yield from list(_of_symbol(_constructed(symbol, name))) or [function]
                break
            block = block.superblock


def _constructed(function: gdb.Symbol, name: str) -> gdb.Symbol | None:
    """Outside its namespace, gdb takes the bare name of a class for its constructors."""
    owner, _, last = function.name.partition("(")[0].rpartition("::")
    if name == last == owner.rpartition("::")[2]:
        return gdb.lookup_static_symbol(
            owner, gdb.SYMBOL_STRUCT_DOMAIN
        ) or gdb.lookup_global_symbol(owner, gdb.SYMBOL_STRUCT_DOMAIN)
    return None


def _macros(name: str, written: Written) -> Iterator[Declaration]:
    """Only a program built with -g3 has them."""
    command = f"info macros {written.location}" if written.location else f"info macro {name}"
    with contextlib.suppress(gdb.error):
        defined = rf"^Defined at (.+):(\d+)\n(?:  included at .*\n)*#define {name}\b"
        for file, line in re.findall(defined, listings.of(command), re.MULTILINE):
            if int(line):
                yield Declaration(kind="macro", file=file, line=int(line))


def _member_of(
    owner: str, member: str, written: Written, is_arrow: bool = False
) -> Iterator[Declaration]:
    with contextlib.suppress(gdb.error):
        declared = pointee(written.type_of(owner))
        if is_arrow and _SMART_POINTER.match(declared.strip_typedefs().name or ""):
            declared = declared.strip_typedefs().template_argument(0)
        yield from _member_in(declared, member, written)


def _member_in(owner: gdb.Type, member: str, written: Written) -> list[Declaration]:
    actual = owner.strip_typedefs()
    if actual.code not in AGGREGATES:
        return []
    if (actual.name or "").rpartition("::")[2] == member:
        return list(_of_symbol(written.type_symbol(actual.name or "")))
    if _has_field(actual, member):
        # A struct with no tag is known only by its typedef, which comes after its members.
        return [
            {**each, "kind": "member", "inner": member}
            for each in _of_symbol(written.type_symbol(actual.name or owner.name or ""))
        ]
    bases = [field.type for field in actual.fields() if field.is_base_class and field.type]
    methods = list(_functions(f"{actual.name}::{member}")) if actual.name else []
    return methods or [each for base in bases for each in _member_in(base, member, written)]


def _has_field(owner: gdb.Type, member: str) -> bool:
    for field in owner.fields():
        inner = field.type.strip_typedefs() if field.type and not field.name else None
        if field.name == member or (
            inner and inner.code in AGGREGATES and _has_field(inner, member)
        ):
            return True
    return False
