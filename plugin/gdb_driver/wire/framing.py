"""Turns the bytes of a connection into requests, within stated limits."""

from __future__ import annotations

import json
from typing import Any, Iterator, NoReturn

from ..base.errors import DriverError
from ..base.patterns import pattern

MAX_LINE_BYTES = 4 << 20
MAX_NESTING = 32

_FORMAT = 'Send one JSON object a line, such as {"id":1,"method":"ping"}.'
_STRING = pattern(rb'"[^"\\]*(?:\\.[^"\\]*)*"?')
_BRACKET = pattern(rb"[][{}]")


class LineReader:
    def __init__(self) -> None:
        self._partial = bytearray()
        self._discarding = False

    def feed(self, data: bytes) -> Iterator[bytes | None]:
        """Yields each whole line, and None once for a line that is too long."""
        *ended, rest = data.split(b"\n")
        for piece in ended:
            yield from self._add(piece)
            if self._partial.strip():
                yield bytes(self._partial)
            self._partial.clear()
            self._discarding = False
        yield from self._add(rest)

    def _add(self, piece: bytes) -> Iterator[None]:
        if self._discarding:
            return
        self._partial += piece
        if len(self._partial) > MAX_LINE_BYTES:
            self._partial.clear()
            self._discarding = True
            yield None


def parse(line: bytes | None) -> dict[str, Any]:
    if line is None:
        raise DriverError(
            "limit", f"The request is longer than {MAX_LINE_BYTES} bytes.", "Send it in parts."
        )
    if _too_deep(line):
        raise DriverError("limit", f"The request nests deeper than {MAX_NESTING} levels.", _FORMAT)
    try:
        message = _DECODER.decode(line.decode())
    except ValueError as error:
        raise DriverError("parse_error", f"The line is not JSON: {error}.", _FORMAT) from None
    if not isinstance(message, dict):
        raise DriverError("invalid_request", "The request is not a JSON object.", _FORMAT)
    if not isinstance(message.get("id"), (int, float, str, type(None))):
        raise DriverError("invalid_request", "`id` must be a number or a string.", _FORMAT)
    return message


def method_of(message: dict[str, Any]) -> str:
    method = message.get("method")
    if not isinstance(method, str):
        raise DriverError("invalid_request", "The request names no `method`.", _FORMAT)
    return method


def _too_deep(line: bytes) -> bool:
    """Checked before parsing, because deep recursion can overflow a thread's C stack."""
    if line.count(b"[") + line.count(b"{") <= MAX_NESTING:
        return False
    depth = 0
    for bracket in _BRACKET.finditer(_STRING.sub(b"", line)):
        depth += 1 if bracket.group() in b"[{" else -1
        if depth > MAX_NESTING:
            return True
    return False


def _finite(text: str) -> float:
    number = float(text)
    return number if abs(number) != float("inf") else _refuse(text)


def _refuse(text: str) -> NoReturn:
    raise ValueError(f"{text} is not a finite number")


_DECODER = json.JSONDecoder(parse_constant=_refuse, parse_float=_finite)
