"""The decompiler's results, which it leaves in a cache that every session shares.

plugin/decompiler/worker.py writes them. Their addresses are those in the binary's file.
"""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, NamedTuple

from ..base import log, xdg
from ..base.errors import DriverError
from .view import View

if TYPE_CHECKING:
    from .function_table import Span

# Raise it with any change to what the worker writes.
VERSION = 1


class Part(NamedTuple):
    """A run of a line's text. `key` tells a local variable, and `offset` anything else."""

    text: str
    kind: str | None = None
    offset: int | None = None
    key: str | None = None


class Variable(NamedTuple):
    """`home` is `stack`, the register that an argument arrives in, or else empty."""

    home: str
    uses: list[int]


class Line(NamedTuple):
    parts: list[Part]
    entry: int | None
    ranges: list[range]


class Decompilation(NamedTuple):
    lines: list[Line]
    variables: dict[str, Variable]
    # The blocks that the decompiler did not get to.
    missing: list[int]

    def line_at(self, offset: int) -> int | None:
        return next(
            (
                index
                for index, line in enumerate(self.lines)
                if any(offset in each for each in line.ranges)
            ),
            None,
        )


def path_of(binary: View, function: Span) -> str:
    if binary.image.identity is None:
        raise DriverError(
            "unsupported",
            f"Cannot read {binary.image.path}.",
            "This needs the file on gdb's machine.",
        )
    name = f"{function.start:x}-{function.end:x}.v{VERSION}.json"
    return os.path.join(xdg.cache_dir(), "decompiled", binary.image.identity, name)


def load(binary: View, function: Span) -> Decompilation | None:
    """None for a damaged one too, which is then made again."""
    with log.ignoring(OSError, ValueError, TypeError, KeyError, AttributeError):
        with open(path_of(binary, function), encoding="utf-8") as file:
            saved = json.load(file)
        lines = [
            Line(
                [Part(**part) for part in line["parts"]],
                line["entry"],
                [range(*each) for each in line["ranges"]],
            )
            for line in saved["lines"]
        ]
        return Decompilation(
            lines,
            {key: Variable(**each) for key, each in saved["variables"].items()},
            list(saved["missing"]),
        )
    return None


def require(binary: View, function: Span) -> Decompilation:
    found = load(binary, function)
    if found is None:
        raise DriverError(
            "not_found",
            f"{binary.name(function)} has not been decompiled.",
            remedy="decompile_first",
        )
    return found
