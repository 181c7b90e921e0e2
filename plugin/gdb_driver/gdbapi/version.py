"""gdb's version, for the few differences that cannot be asked about."""

from __future__ import annotations

import re

import gdb


def major() -> int:
    # A distribution may put its name first, as in "Fedora Linux 13.2-3.fc38".
    found = re.search(r"(\d+)\.\d", gdb.VERSION)
    assert found, gdb.VERSION
    return int(found.group(1))
