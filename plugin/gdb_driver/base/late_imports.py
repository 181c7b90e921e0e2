"""Lets a session outlive its package, which may be upgraded, removed or unmounted under it.

Modules that few sessions need are imported late. So their source is read at the start, and they
are imported from that.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from typing import Any, Iterator


class _Module(SourceFileLoader):
    """Python still uses cached bytecode, if that has the time and size of the kept source."""

    def __init__(self, name: str, path: str) -> None:
        super().__init__(name, path)
        with open(path, "rb", buffering=0) as file:
            self._source = file.readall()
            self._stats = {"mtime": os.fstat(file.fileno()).st_mtime, "size": len(self._source)}

    def get_data(self, path: str) -> bytes:
        return self._source if path == self.path else super().get_data(path)

    def path_stats(self, path: str) -> Any:
        return self._stats

    def set_data(self, path: str, data: Any, *, _mode: int = 0o666) -> None:
        # Or the cache's folders would bring a removed package back.
        if os.path.exists(self.path):
            super().set_data(path, data, _mode=_mode)


class _Finder:
    def __init__(self, modules: Iterator[_Module]) -> None:
        self._modules = {module.name: module for module in modules}

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        module = self._modules.get(fullname)
        if not module:
            return None
        spec = ModuleSpec(
            fullname, module, origin=module.path, is_package=module.is_package(fullname)
        )
        spec.has_location = True
        return spec


def keep(package: str, folder: str) -> None:
    sys.meta_path.insert(0, _Finder(_not_imported(package, folder)))


def _not_imported(package: str, folder: str) -> Iterator[_Module]:
    for file in os.listdir(folder):
        stem, extension = os.path.splitext(file)
        name = package if stem == "__init__" else f"{package}.{stem}"
        path = os.path.join(folder, file)
        if extension == ".py" and name not in sys.modules:
            yield _Module(name, path)
        elif not extension and os.path.exists(os.path.join(path, "__init__.py")):
            yield from _not_imported(name, path)
