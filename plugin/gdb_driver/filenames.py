"""File names on their way between gdb and the disk, whatever the locale and their bytes."""

from __future__ import annotations

import os

import gdb

_ASCII = ("ANSI_X3.4-1968", "US-ASCII", "ASCII")


def prefer_utf8() -> None:
    """With no locale, as in a container, gdb would refuse to hand Python any other letter."""
    if gdb.host_charset() in _ASCII:
        for name in ("host-charset", "target-charset"):
            if gdb.parameter(name) == "auto":
                gdb.execute(f"set {name} UTF-8", to_string=True)


def of(owner: gdb.Progspace | gdb.Objfile, attribute: str = "filename") -> str:
    """Spelled as in `listings`. Empty if there is none."""
    try:
        return getattr(owner, attribute) or ""
    except UnicodeDecodeError as error:
        return error.object.decode("utf-8", "backslashreplace")


def on_disk(path: str) -> bytes:
    """With no locale, the Python of a newer gdb takes file names to be ASCII."""
    try:
        return os.fsencode(path)
    except UnicodeEncodeError:
        return path.encode(errors="surrogateescape")
