"""The saved names and comments of one binary, shared by every session that debugs it."""

from __future__ import annotations

import functools
import json
import os
import time
from contextlib import contextmanager
from typing import Iterator, NamedTuple

from ..base import paths, xdg
from ..base.errors import DriverError

VERSION = 2
# An older release would drop what it does not know, so it may have only files without variables.
_WITHOUT_VARIABLES = 1


class Variable(NamedTuple):
    name: str
    # The instructions that use it, so that disassembly needs no decompiler to show it.
    uses: list[int]


class Notes:
    """Keyed by addresses in the file, which stay put when the binary is loaded elsewhere."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}
        self.comments: dict[int, str] = {}
        # By function, and then by what the decompiler knows the variable by.
        self.variables: dict[int, dict[str, Variable]] = {}
        self.warning: str | None = None
        self.is_damaged = False

    def offset_of(self, name: str) -> int | None:
        return next((offset for offset, given in self.names.items() if given == name), None)


_NONE = Notes()


def exists() -> bool:
    """False until the user first annotates anything, which keeps stepping free of all this."""
    return os.access(_folder(), os.F_OK)


def load(identity: str | None) -> Notes:
    path = _path(identity)
    try:
        status = os.stat(path or "")
    except OSError:
        return _NONE
    return _cached(path, status.st_ino, status.st_mtime_ns, status.st_size)


@contextmanager
def editing(identity: str | None, binary: str) -> Iterator[Notes]:
    """Reads, changes and writes under a lock, so that no session loses another's edit."""
    import fcntl

    path = _path(identity)
    if path is None:
        raise DriverError(
            "unsupported",
            f"{binary} has neither a build id nor a file to recognise it by.",
            "Annotate the executable or one of its libraries.",
        )
    try:
        os.makedirs(_folder(), mode=0o700, exist_ok=True)
        with open(os.path.join(_folder(), "lock"), "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            notes = _read(path)
            if notes.warning and not notes.is_damaged:
                raise DriverError("io_error", notes.warning, "It has been left as it is.")
            yield notes
            if notes.is_damaged:
                aside = f"{path}.damaged-{time.time_ns()}"
                os.rename(path, aside)
                notes.warning = (
                    f"The saved names and comments were damaged, and are now in {aside}."
                )
            paths.write_atomically(path, _encode(notes, binary))
    except OSError as error:
        raise DriverError(
            "io_error", f"Cannot save {path}: {error.strerror}.", "Check $XDG_STATE_HOME."
        ) from None


@functools.lru_cache(maxsize=None)
def _folder() -> str:
    return os.path.join(xdg.state_dir(), "annotations")


def _path(identity: str | None) -> str | None:
    return identity and os.path.join(_folder(), f"{identity}.json")


@functools.lru_cache(maxsize=32)
def _cached(path: str, *_version: int) -> Notes:
    return _read(path)


def _read(path: str) -> Notes:
    notes = Notes()
    try:
        with open(path, encoding="utf-8") as file:
            saved = json.load(file)
        if saved["version"] > VERSION:
            notes.warning = f"{path} was saved by a newer gdb-driver; upgrade to use it."
        else:
            notes.names, notes.comments = _decode(saved["names"]), _decode(saved["comments"])
            notes.variables = {
                int(function, 16): {key: _variable(**each) for key, each in variables.items()}
                for function, variables in saved.get("variables", {}).items()
            }
    except FileNotFoundError:
        pass
    except OSError as error:
        notes.warning = f"Cannot read {path}: {error.strerror}."
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        notes.warning = f"{path} is damaged; the next name or comment sets it aside."
        notes.is_damaged = True
    return notes


def _decode(saved: dict[str, object]) -> dict[int, str]:
    texts = {int(offset, 16): text for offset, text in saved.items() if isinstance(text, str)}
    if len(texts) != len(saved):
        raise ValueError
    return texts


def _variable(name: object, uses: list[str]) -> Variable:
    if not isinstance(name, str):
        raise ValueError
    return Variable(name, [int(each, 16) for each in uses])


def _encode(notes: Notes, binary: str) -> str:
    names, comments = (
        {hex(offset): text for offset, text in sorted(texts.items())}
        for texts in (notes.names, notes.comments)
    )
    saved = {"version": _WITHOUT_VARIABLES, "binary": binary, "names": names, "comments": comments}
    variables = {
        hex(function): {
            key: {"name": name, "uses": [hex(each) for each in uses]}
            for key, (name, uses) in named.items()
        }
        for function, named in sorted(notes.variables.items())
        if named
    }
    if variables:
        saved.update(version=VERSION, variables=variables)
    return json.dumps(saved, indent=2) + "\n"
