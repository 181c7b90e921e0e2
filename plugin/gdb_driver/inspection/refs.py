"""Handles for values that have children. No handle is ever given out twice."""

from __future__ import annotations

import itertools
import os
from collections import OrderedDict

from ..base.errors import DriverError
from .node import Node

# Scrolling through a huge array of structs in a core file must not use up gdb's memory.
_LIMIT = 200_000

_prefix = f"{os.getpid():x}."
_numbers = itertools.count(1)
_nodes: OrderedDict[str, Node] = OrderedDict()


def add(node: Node) -> str:
    ref = f"{_prefix}{next(_numbers)}"
    _nodes[ref] = node
    if len(_nodes) > _LIMIT:
        _nodes.popitem(last=False)
    return ref


def get(ref: str) -> Node:
    node = _nodes.get(ref)
    if node is None:
        raise DriverError(
            "stale_ref",
            f"The ref {ref!r} is not from this stop.",
            "Read the value again, or give its `expression`.",
        )
    return node


def invalidate() -> None:
    _nodes.clear()
