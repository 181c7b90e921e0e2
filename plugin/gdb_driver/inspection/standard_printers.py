"""The printers of libstdc++ and Rust, for a gdb that has not loaded them.

They are kept private, so the person's own `print` stays as they set it up. Only the toolchains'
folders are searched, never a path that the debugged file names.
"""

from __future__ import annotations

import functools
import importlib
import os
import sys
import warnings
from typing import Any, Callable, Optional

import gdb

from ..base import log
from ..gdbapi.debuggee import language

Lookup = Optional[Callable[[gdb.Value], Any]]

_GCC_FOLDERS = ("/usr/share/gcc*/python", "/usr/local/share/gcc*/python")


def find(value: gdb.Value) -> Any:
    if language() == "rust":
        lookup = _rust()
    elif (value.type.strip_typedefs().tag or "").startswith(("std::", "__gnu_")):
        lookup = _libstdcxx()
    else:
        return None
    if not lookup:
        return None
    # The printer of a `std::stack` asks gdb for that of the container inside.
    gdb.pretty_printers.append(lookup)
    try:
        return lookup(value)
    finally:
        gdb.pretty_printers.remove(lookup)


@functools.lru_cache(maxsize=None)
def _libstdcxx() -> Lookup:
    import glob

    if "libstdcxx.v6.printers" in sys.modules:
        return None  # gdb has them, so a printer that does not answer was disabled on purpose.
    folders = [folder for pattern in _GCC_FOLDERS for folder in sorted(glob.glob(pattern))[::-1]]
    return getattr(_load("libstdcxx.v6.printers", folders), "libstdcxx_printer", None)


@functools.lru_cache(maxsize=None)
def _rust() -> Lookup:
    import subprocess

    try:
        # From the root folder, so that no project's toolchain file chooses what runs.
        sysroot = subprocess.run(
            ["rustc", "--print", "sysroot"],
            cwd="/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=5,
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        log.swallowed(error)
        return None
    module = _load("gdb_lookup", [os.path.join(os.fsdecode(sysroot.strip()), "lib/rustlib/etc")])
    return getattr(module, "printer", None) or getattr(module, "lookup", None)


def _load(name: str, folders: list[str]) -> object:
    before = sys.path[:]
    sys.path[:0] = folders
    try:
        # An older toolchain's printers draw warnings from a newer Python, right into the pane.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return importlib.import_module(name)
    except Exception as error:
        log.swallowed(error)
        return None
    finally:
        sys.path[:] = before
