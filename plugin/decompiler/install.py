"""Installs the decompiler into a Python environment of its own: `python3 install.py FOLDER`.

Prints each stage as it begins. Running it again mends an install that was cut short.
"""

from __future__ import annotations

import fcntl
import os
import subprocess
import sys
import venv

_REQUIREMENTS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "requirements.txt")
_OLDEST_PYTHON = (3, 10)


def _read(path: str) -> str | None:
    if not os.path.exists(path):
        return None
    with open(path, encoding="utf-8") as file:
        return file.read()


def _run(*command: str) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        sys.exit(done.stdout)


def install(folder: str) -> None:
    wanted = _read(_REQUIREMENTS) or ""
    # electron/core/decompiler/installation.ts looks for both.
    marker, environment = os.path.join(folder, "installed"), os.path.join(folder, "python")
    python = os.path.join(environment, "bin", "python")
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "lock"), "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _read(marker) == wanted and os.path.exists(python):
            return
        if sys.version_info < _OLDEST_PYTHON:
            sys.exit(f"It needs Python 3.10 or later, and this is {sys.version.split()[0]}.")
        if os.path.exists(marker):
            os.unlink(marker)
        print("Making a Python environment", flush=True)
        venv.create(environment, clear=True, symlinks=True, with_pip=True)
        print("Downloading angr", flush=True)
        _run(
            python,
            "-I",
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-input",
            "--no-compile",
            "--prefer-binary",
            "-r",
            _REQUIREMENTS,
        )
        print("Starting it for the first time", flush=True)
        _run(python, "-I", "-c", "import angr")
        with open(marker, "w", encoding="utf-8") as file:
            file.write(wanted)


if __name__ == "__main__":
    install(sys.argv[1])
