"""Reads and writes of the program's state. Importing a module registers its handlers."""

from . import (
    expressions,
    files,
    frames,
    memory,
    processes,
    refs,
    registers,
    snapshot,
    statics,
    tree,
    values,
    variables,
    writes,
)

__all__ = [
    "expressions",
    "files",
    "frames",
    "memory",
    "processes",
    "refs",
    "registers",
    "snapshot",
    "statics",
    "tree",
    "values",
    "variables",
    "writes",
]
