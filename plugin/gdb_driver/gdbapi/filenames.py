"""File names on their way between gdb and the disk, whatever the locale and their bytes."""

from __future__ import annotations

from typing import Callable

import gdb

_ASCII = ("ANSI_X3.4-1968", "US-ASCII", "ASCII")


def prefer_utf8() -> None:
    """With no locale, as in a container, gdb would refuse to hand Python any other letter."""
    if gdb.host_charset() in _ASCII:
        for name in ("host-charset", "target-charset"):
            if gdb.parameter(name) == "auto":
                gdb.execute(f"set {name} UTF-8", to_string=True)


def spelled(read: Callable[[], str | None]) -> str:
    """Text from gdb, with each byte that is not UTF-8 as `\\xe9`. Empty if there is none."""
    try:
        return read() or ""
    except UnicodeDecodeError as error:
        return error.object.decode("utf-8", "backslashreplace")


def of(owner: gdb.Progspace | gdb.Objfile | gdb.Symtab, attribute: str = "filename") -> str:
    return spelled(lambda: getattr(owner, attribute))


def of_source(symtab: gdb.Symtab) -> str:
    return spelled(symtab.fullname)


def library_at(pc: int) -> str:
    return spelled(lambda: gdb.solib_name(pc))
