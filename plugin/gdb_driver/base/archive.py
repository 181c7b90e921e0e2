"""Imports a package from one file of bytecode, which is read whole at the start.

That is quicker than a file for each module. And a session outlives its package, which may be
upgraded, removed or unmounted before a module that few sessions need is imported.
"""

from __future__ import annotations

import contextlib
import marshal
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Dict, Iterator, Tuple

from . import xdg

# By module: its source's path within the package, time of change and size. That time is the
# inode's, since a store such as Nix's gives every file of every version one time of modification.
_Sources = Dict[str, Tuple[str, int, int]]


class _Importer:
    def __init__(self, folder: str, sources: _Sources, code: dict[str, bytes]) -> None:
        self._folder, self._sources, self._code = folder, sources, code

    def find_spec(self, fullname: str, path: object = None, _: object = None) -> ModuleSpec | None:
        if fullname not in self._sources:
            return None
        origin = self._folder + self._sources[fullname][0]
        is_package = origin.endswith("/__init__.py")
        return ModuleSpec(fullname, self, origin=origin, is_package=is_package)  # pyright: ignore[reportArgumentType]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self._folder + self._sources[module.__name__][0]
        exec(marshal.loads(self._code[module.__name__]), vars(module))


def install(package: str, folder: str) -> None:
    sources = dict(_sources(package, folder, ""))
    path = _path(package, folder)
    code = _read(path, sources)
    if code is None:
        code = {name: _compiled(folder + file) for name, (file, _, _) in sources.items()}
        _write(path, marshal.dumps((sys.version, sources, code)))
    sys.meta_path.insert(0, _Importer(folder, sources, code))  # pyright: ignore[reportArgumentType]


def _sources(package: str, folder: str, within: str) -> Iterator[tuple[str, tuple[str, int, int]]]:
    for entry in os.scandir(folder + within):
        file = f"{within}/{entry.name}"
        if file.endswith(".py") and entry.name[:-3].isidentifier():
            name = package if entry.name == "__init__.py" else f"{package}.{entry.name[:-3]}"
            status = entry.stat()
            yield name, (file, status.st_ctime_ns, status.st_size)
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _sources(f"{package}.{entry.name}", folder, file)


def _path(package: str, folder: str) -> str:
    home = os.path.join(folder, "__pycache__")
    is_writable = os.access(home if os.path.isdir(home) else folder, os.W_OK)
    if sys.dont_write_bytecode or sys.pycache_prefix or not is_writable:
        home = xdg.cache_dir()
    return os.path.join(home, f"{package}.{sys.implementation.cache_tag}.archive")


def _read(path: str, sources: _Sources) -> dict[str, bytes] | None:
    """None if it is missing, damaged or out of date."""
    with contextlib.suppress(OSError, EOFError, ValueError, TypeError), open(path, "rb") as file:
        version, compiled_from, code = marshal.loads(file.read())
        return code if (version, compiled_from) == (sys.version, sources) else None


def _compiled(path: str) -> bytes:
    with open(path, "rb") as file:
        return marshal.dumps(compile(file.read(), path, "exec", dont_inherit=True, optimize=0))


def _write(path: str, content: bytes) -> None:
    """Where that fails, the next start only compiles again."""
    scratch = f"{path}.{os.getpid()}.tmp"
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        try:
            with open(scratch, "wb") as file:
                file.write(content)
            os.replace(scratch, path)
        finally:
            os.unlink(scratch)
