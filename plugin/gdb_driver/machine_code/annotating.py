"""Naming functions and commenting on addresses."""

from __future__ import annotations

from ..base.errors import DriverError
from ..base.slices import finish
from ..formats import annotation_file
from ..prompt.console import console
from ..protocol import ChangedEvent, CommentResult, NameFunctionResult, NameVariableResult
from ..symbols import annotations, images, view
from ..wire.events import events
from ..wire.handler import action
from . import locations


@action("nameFunction")
def name_function(location: str, name: str) -> NameFunctionResult:
    binary, function = finish(view.function_at(finish(locations.resolve(location))))
    if name == binary.original_name(function):
        name = ""
    if name and (not annotations.NAME.fullmatch(name) or annotations.MADE_UP_NAME.fullmatch(name)):
        raise DriverError(
            "invalid_params",
            f"{name!r} would not work as a breakpoint location.",
            "Use letters, digits and `_`, joined by `::` or `.` if you like, and not sub_ADDRESS.",
        )
    with annotation_file.editing(binary.image.identity, binary.image.path) as notes:
        if name and (
            notes.offset_of(name) not in (None, function.start)
            or binary.table.named(name)
            or name in binary.table.roles.values()
        ):
            raise DriverError(
                "invalid_params", f"Another function is called {name}.", "Choose another name."
            )
        _put(notes.names, function.start, name)
    binary.notes = notes
    _announce(f"name {binary.original_name(function)}", name)
    return NameFunctionResult(**binary.describe(function), warning=notes.warning)


@action("comment")
def comment(location: str, text: str) -> CommentResult:
    address = finish(locations.resolve(location))
    image = images.containing(address)
    if image is None:
        raise DriverError(
            "not_found",
            f"{address:#x} is in neither the executable nor a library.",
            "Comments are saved per binary, so the stack and the heap cannot have them.",
        )
    with annotation_file.editing(image.identity, image.path) as notes:
        _put(notes.comments, address - image.bias, text)
    _announce(f"comment {address:#x}", text)
    return CommentResult(address=hex(address), warning=notes.warning)


@action("nameVariable")
def name_variable(variable: str, name: str, location: str | None = None) -> NameVariableResult:
    from ..symbols import decompilations
    from . import variable_uses
    from .pseudocode import name_of

    binary, function = finish(view.function_at(finish(locations.resolve_or_pc(location))))
    found = decompilations.require(binary, function)
    parts = (
        part for line in found.lines for part in line.parts if part.kind not in (None, "string")
    )
    named = {name_of(binary, function, part): part for part in parts}
    variables = [each for each, part in named.items() if part.kind != "function"]
    if variable not in variables:
        raise DriverError(
            "not_found",
            f"{binary.name(function)} has no variable {variable!r}.",
            f"It has {', '.join(variables) or 'none'}.",
        )
    if name and not (name.isascii() and name.isidentifier()):
        raise DriverError(
            "invalid_params", f"{name!r} is not a name in C.", "Use letters, digits and `_`."
        )
    part = named[variable]
    with annotation_file.editing(binary.image.identity, binary.image.path) as notes:
        is_global_taken = part.key is None and (
            notes.offset_of(name) is not None or binary.table.named(name)
        )
        if name and name != variable and (name in named or is_global_taken):
            raise DriverError(
                "invalid_params", f"Something else is called {name}.", "Choose another name."
            )
        if part.key is None:
            _put(notes.names, part.offset or 0, name)
        elif name:
            uses = variable_uses.find(binary, function, *found.variables[part.key])
            given = annotation_file.Variable(name, uses)
            notes.variables.setdefault(function.start, {})[part.key] = given
        else:
            notes.variables.get(function.start, {}).pop(part.key, None)
    binary.notes = notes
    _announce(f"name {variable} in {binary.name(function)}", name)
    return NameVariableResult(name=name_of(binary, function, part), warning=notes.warning)


def _put(texts: dict[int, str], offset: int, text: str) -> None:
    if text:
        texts[offset] = text
    else:
        texts.pop(offset, None)


def _announce(subject: str, text: str) -> None:
    """gdb has no command for this, so the prompt and the journal get a comment line."""
    line = f"# {subject}: {text}" if text else f"# forget {subject}"
    console.echo("".join(each if each.isprintable() else "?" for each in line))
    events.publish(ChangedEvent(event="changed", what="annotations"))
