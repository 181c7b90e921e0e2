"""The text of gdb's `info` commands, for what its Python API does not offer."""

from __future__ import annotations

from typing import Callable, TypeVar

import gdb

from . import filenames

Result = TypeVar("Result")
_pending: list[Callable[[], None]] = []


def of(command: str) -> str:
    text = filenames.spelled(lambda: gdb.execute(command, to_string=True))
    # That setting puts the command itself first.
    return text.partition("\n")[2] if gdb.parameter("trace-commands") else text


def unheard(action: Callable[[], Result]) -> Result:
    """Keeps what gdb says meanwhile from the prompt, which only a command can do."""
    results: list[Result] = []
    _pending.append(lambda: results.append(action()))
    gdb.execute(f"python __import__('sys').modules[{__name__!r}]._pending.pop()()", to_string=True)
    return results[0]
