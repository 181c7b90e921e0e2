"""Changes to gdb's settings that last only for a block."""

from __future__ import annotations

from typing import Any

import gdb

NO_EFFECTS = {"may-call-functions": False, "may-write-memory": False, "input-radix": 10}


class temporary:
    """Values are as `gdb.parameter` gives them, where None is `unlimited` or `auto`."""

    def __init__(self, wanted: dict[str, Any]) -> None:
        self._wanted = wanted
        self._previous: list[tuple[str, Any]] = []

    def __enter__(self) -> None:
        try:
            for name, value in self._wanted.items():
                current = gdb.parameter(name)
                if current != value:
                    self._previous.append((name, current))
                    _assign(name, value)
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        while self._previous:
            _assign(*self._previous.pop())


def _assign(name: str, value: Any) -> None:
    if value is None:
        value = "auto" if name == "breakpoint pending" else "unlimited"
    elif isinstance(value, bool):
        value = "on" if value else "off"
    elif isinstance(value, int):
        # Hexadecimal means the same under every input radix.
        value = hex(value)
    gdb.execute(f"set {name} {value}", to_string=True)
