"""Pretty-printers: other people's code, run on data that may be garbage."""

from __future__ import annotations

import itertools
import sys
from contextlib import contextmanager
from types import FrameType
from typing import Any, ContextManager, Iterator

import gdb

from ..base import log
from ..base.patterns import pattern
from ..gdbapi import settings
from . import standard_printers
from .node import AGGREGATES

# A printer that follows garbage links may never return. Counting lines rather than time gives the
# same answer on a busy machine.
_LINE_BUDGET = 300_000

_NEUTRAL = {
    "output-radix": 10,
    "print elements": 200,
    "print pretty": False,
    "print address": True,
    "print asm-demangle": True,
    "print symbol-filename": False,
    "may-call-functions": False,
}
BUILT_IN = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_FLT, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_CHAR)
# The printers of libstdc++ and Rust state a length only in their summaries.
_STATED_LENGTH = pattern(r"(?:of length |with |\(size=)(-?\d+)(?:, capacity| elements?$|\)$)")
# Containers whose elements lie side by side, so that any page is found by arithmetic.
_CONTIGUOUS = pattern(r"std::(__\w+::)?(vector<(?!bool,)|span<)|alloc::vec::Vec<|&(mut )?\[")


class Runaway(BaseException):
    """Not an Exception, so that a printer's own `except` lets it through."""


class PrinterError(gdb.error):
    pass


def neutral_printing() -> ContextManager[None]:
    return settings.temporary(_NEUTRAL)


@contextmanager
def contained() -> Iterator[None]:
    """Runs printer code within a budget, and turns whatever it raises into a gdb error."""
    remaining = _LINE_BUDGET

    def count(_frame: FrameType, _event: str, _argument: object) -> Any:
        nonlocal remaining
        remaining -= 1
        if remaining < 0:
            raise Runaway
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    except Runaway:
        raise PrinterError("The pretty-printer did not finish") from None
    except gdb.error:
        raise
    except Exception as error:
        raise PrinterError(f"The pretty-printer failed: {error}") from None
    finally:
        sys.settrace(previous)


def find(value: gdb.Value) -> Any:
    """The user's printer for a value, else the standard library's, else None."""
    if value.type.code in BUILT_IN:
        return None
    try:
        printer = gdb.default_visualizer(value)
        if printer is None and value.type.strip_typedefs().code in AGGREGATES:
            return standard_printers.find(value)
        return printer
    except Exception as error:
        log.swallowed(error)
        return None  # A printer that cannot even be built leaves the raw members to be shown.


def hint(printer: Any) -> str | None:
    return printer.display_hint() if hasattr(printer, "display_hint") else None


def headline(printer: Any) -> Any:
    return printer.to_string() if hasattr(printer, "to_string") else None


def stated_length(printer: Any, title: object) -> int | None:
    match = _STATED_LENGTH.search(title) if isinstance(title, str) else None
    if match is None or not hasattr(printer, "children"):
        return None
    return min(max(0, int(match.group(1))), 2**53 - 1)


def items(printer: Any) -> Iterator[tuple[Any, Any]]:
    """Each child with its name; in a map, with its key."""
    children = iter(printer.children())
    if hint(printer) != "map":
        return children
    return ((key, value) for (_, key), (_, value) in zip(children, children))


def side_by_side(printer: Any, value: gdb.Value) -> tuple[gdb.Value, int] | None:
    """A pointer to the first element, and how many there are."""
    container = value.type.strip_typedefs()
    if not _CONTIGUOUS.match(container.tag or ""):
        return None
    length = stated_length(printer, headline(printer))
    first = next(items(printer), (None, None))[1]
    base = first.address if isinstance(first, gdb.Value) else None
    if length is None or base is None:
        return None
    # The first element's own type is that of the one variant that it holds.
    if (container.tag or "").startswith("&"):
        base = base.cast(value["data_ptr"].type)
    elif (container.tag or "").startswith("alloc::"):
        base = base.cast(container.template_argument(0).pointer())
    return base, length


def item_at(printer: Any, value: gdb.Value, index: int) -> Any:
    """None if there is none."""
    with contained():
        if row := side_by_side(printer, value):
            return (row[0] + index).dereference() if 0 <= index < row[1] else None
        found = itertools.islice(items(printer), index, None) if index >= 0 else iter(())
        return next(found, (None, None))[1]
