"""The text of gdb's `info` commands, for what its Python API does not offer."""

from __future__ import annotations

import gdb


def of(command: str) -> str:
    try:
        return gdb.execute(command, to_string=True) or ""
    except UnicodeDecodeError as error:
        # One path that is not UTF-8 must not cost the whole listing.
        return error.object.decode("utf-8", "backslashreplace")
