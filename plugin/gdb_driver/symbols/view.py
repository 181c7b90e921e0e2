"""A loaded binary as the user knows it: its functions at their present addresses, with notes."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from ..base import log
from ..base.errors import DriverError
from ..base.slices import Work
from ..formats import annotation_file
from ..protocol import FunctionInfo
from . import images, symbol_names
from .images import Image

if TYPE_CHECKING:
    from .function_table import Span, Table


class View:
    """Good for one request."""

    def __init__(self, image: Image, table: Table) -> None:
        self.image = image
        self.table = table
        self.bias = image.bias
        self.notes = annotation_file.load(image.identity)
        self._suffix = made_up_suffix(image)

    def span_at(self, address: int) -> Span | None:
        return self.table.span_at(address - self.bias)

    def function_at(self, address: int) -> Span | None:
        span = self.span_at(address)
        return span if span and span.is_function else None

    def addresses(self, span: Span) -> range:
        return range(span.start + self.bias, span.end + self.bias)

    def original_name(self, function: Span) -> str:
        role = self.table.roles.get(function.start)
        return function.name or role or f"sub_{function.start:x}{self._suffix}"

    def name(self, function: Span) -> str:
        return self.notes.names.get(function.start) or self.original_name(function)

    def label(self, address: int) -> str | None:
        """Such as `main+4`."""
        function = self.function_at(address)
        if function is None:
            return None
        distance = address - self.bias - function.start
        return self.name(function) + (f"+{distance}" if distance else "")

    def data_label(self, address: int) -> str | None:
        """Such as `table+8`, by the user's name for it or else by its symbol."""
        if given := self.notes.names.get(address - self.bias):
            return given
        name, distance = symbol_names.at(address) or (None, 0)
        return name and name + (f"+{distance}" if distance else "")

    def comment(self, address: int) -> str | None:
        return self.notes.comments.get(address - self.bias)

    def describe(self, function: Span) -> FunctionInfo:
        result: FunctionInfo = {
            "name": self.name(function),
            "address": hex(function.start + self.bias),
            "size": function.end - function.start,
        }
        if function.start in self.notes.names:
            result["original"] = self.original_name(function)
        elif function.name is None and function.start not in self.table.roles:
            result["unnamed"] = True
        return result


def made_up_suffix(image: Image) -> str:
    """Two binaries can each have a function at one offset, so a library's say whose they are."""
    stem = os.path.basename(image.path).partition(".")[0]
    return "" if image.is_main else "_" + re.sub(r"\W", "_", stem, flags=re.ASCII)


def of(image: Image) -> Work[View]:
    from . import function_table

    return View(image, (yield from function_table.of(image)))


def at(address: int) -> Work[View | None]:
    """None for code in no readable file, such as the vDSO or a JIT compiler's output."""
    image = images.containing(address)
    try:
        return image and (yield from of(image))
    except DriverError as error:
        log.swallowed(error)
        return None


def function_at(address: int) -> Work[tuple[View, Span]]:
    image = images.containing(address)
    view = image and (yield from of(image))
    function = view and view.function_at(address)
    if view is None or function is None:
        raise DriverError(
            "not_found", f"No known function holds {address:#x}.", remedy="list_functions"
        )
    return view, function
