"""The text of gdb's `info` commands, for what its Python API does not offer."""

from __future__ import annotations

import gdb


def of(command: str) -> str:
    try:
        text = gdb.execute(command, to_string=True) or ""
    except UnicodeDecodeError as error:
        # One path that is not UTF-8 must not cost the whole listing.
        text = error.object.decode("utf-8", "backslashreplace")
    # That setting puts the command itself first.
    return text.partition("\n")[2] if gdb.parameter("trace-commands") else text
