"""Expected failures. Any other exception that escapes a handler is reported as a bug."""

from __future__ import annotations

import re
from typing import Any, Dict, Mapping, TypeVar, cast

from ..protocol import REMEDY_HINTS, ErrorCode, Remedy

Json = Dict[str, Any]
Fields = TypeVar("Fields", bound=Mapping[str, object])


class DriverError(Exception):
    """`message` is the cause and `hint` the remedy.

    Where front ends word the remedy differently, `remedy` names it in protocol/remedies.ts.
    """

    def __init__(
        self,
        code: ErrorCode,
        message: str,
        hint: str | None = None,
        remedy: Remedy | None = None,
        **data: Any,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.hint = hint or (remedy and REMEDY_HINTS[remedy])
        self.remedy = remedy
        self.data = data

    def to_json(self) -> Json:
        return compact(
            code=self.code,
            message=str(self),
            hint=self.hint,
            remedy=self.remedy,
            data=self.data or None,
        )


def text_of(error: object) -> str:
    """An error's message, without the colours that newer versions of gdb add."""
    return re.sub(r"\x1b\[[\d;]*m", "", str(error))


def compact(**fields: Any) -> Json:
    """A JSON object that has no type in `protocol`, without the fields that are None."""
    return {name: value for name, value in fields.items() if value is not None}


def without_none(fields: Fields) -> Fields:
    """Drops the fields that are None, for a typed object that is written as `{**other, ...}`."""
    return cast(Fields, compact(**fields))
