"""Expected failures. Any other exception that escapes a handler is reported as a bug."""

from __future__ import annotations

import re
from typing import Any, Dict

Json = Dict[str, Any]


class DriverError(Exception):
    """`code` is one of protocol/errors.ts, `message` the cause and `hint` the remedy."""

    def __init__(self, code: str, message: str, hint: str | None = None, **data: Any) -> None:
        super().__init__(message)
        self.code = code
        self.hint = hint
        self.data = data

    def to_json(self) -> Json:
        return compact(code=self.code, message=str(self), hint=self.hint, data=self.data or None)


def text_of(error: object) -> str:
    """Newer versions of gdb colour parts of a message."""
    return re.sub(r"\x1b\[[\d;]*m", "", str(error))


def compact(**fields: Any) -> Json:
    """An object for the wire, where a field that does not apply is left out."""
    return {name: value for name, value in fields.items() if value is not None}
