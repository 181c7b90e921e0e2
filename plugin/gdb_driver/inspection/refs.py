"""Handles for values that have children. No handle is ever given out twice."""

from __future__ import annotations

import itertools
import os
from collections import OrderedDict

from ..base.errors import DriverError
from .node import Node

# Scrolling through a huge array of structs in a core file must not use up gdb's memory.
_LIMIT = 200_000


class Refs:
    def __init__(self) -> None:
        self._prefix = f"{os.getpid():x}."
        self._numbers = itertools.count(1)
        # Grows at each write to memory, after which a cursor into a container is stale.
        self.revision = 0
        self._nodes: OrderedDict[str, Node] = OrderedDict()

    def add(self, node: Node) -> str:
        ref = f"{self._prefix}{next(self._numbers)}"
        self._nodes[ref] = node
        if len(self._nodes) > _LIMIT:
            self._nodes.popitem(last=False)
        return ref

    def get(self, ref: str) -> Node:
        node = self._nodes.get(ref)
        if node is None:
            raise DriverError(
                "stale_ref",
                f"The ref {ref!r} is not from this stop.",
                "Read the value again, or give its `expression`.",
            )
        return node

    def note_write(self) -> None:
        self.revision += 1

    def invalidate(self) -> None:
        self._nodes.clear()


refs = Refs()
