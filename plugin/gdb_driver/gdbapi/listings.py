"""The text of gdb's `info` commands, for what its Python API does not offer."""

from __future__ import annotations

import gdb

from . import filenames


def of(command: str) -> str:
    text = filenames.spelled(lambda: gdb.execute(command, to_string=True))
    # That setting puts the command itself first.
    return text.partition("\n")[2] if gdb.parameter("trace-commands") else text
