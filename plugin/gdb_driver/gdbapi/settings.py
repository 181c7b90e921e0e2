"""Changes to gdb's settings that last only for a block."""

from __future__ import annotations

import contextlib
from typing import Any, Iterator

import gdb

NO_EFFECTS = {"may-call-functions": False, "may-write-memory": False, "input-radix": 10}


@contextlib.contextmanager
def temporary(wanted: dict[str, Any]) -> Iterator[None]:
    """Values are as `gdb.parameter` gives them, where None is `unlimited` or `auto`."""
    previous: list[tuple[str, Any]] = []
    try:
        for name, value in wanted.items():
            current = gdb.parameter(name)
            if current != value:
                previous.append((name, current))
                _assign(name, value)
        yield
    finally:
        for name, value in reversed(previous):
            _assign(name, value)


def _assign(name: str, value: Any) -> None:
    if value is None:
        value = "auto" if name == "breakpoint pending" else "unlimited"
    elif isinstance(value, bool):
        value = "on" if value else "off"
    elif isinstance(value, int):
        # Hexadecimal means the same under every input radix.
        value = hex(value)
    gdb.execute(f"set {name} {value}", to_string=True)
