"""The user's names and comments where the rest of the plugin needs them: locations and frames."""

from __future__ import annotations

import os
import re

import gdb

from ..base import log
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..base.slices import finish
from ..formats import annotation_file
from ..gdbapi.debuggee import language
from . import images, view

NAME = pattern(r"[A-Za-z_]\w*(?:(?:::|\.)\w+)*", re.ASCII)
MADE_UP_NAME = pattern(r"sub_([0-9a-f]+)(_\w*)?")
_ROLES = ("main", "_start")
_ADDRESS = pattern(r"\*?\s*(0x[0-9a-fA-F]+)")

# Padding in an ELF header: always mapped, never read and never executed.
_HEADER_PADDING = 12
_PAGE = 4096
# Finding the functions of a larger program would hold up its first stop.
_MOST_SCANNED_BYTES = 16 << 20

# Where each name that a breakpoint uses led, so that the breakpoint outlives a renaming.
_bound: dict[str, tuple[str, str | None, int]] = {}


def resolve(name: str) -> int | None:
    """The present address of a function that the user named, or of a `sub_1a2b`."""
    if name in _ROLES and (address := _by_role(name)):
        return address
    made_up = MADE_UP_NAME.fullmatch(name)
    if not made_up and not (NAME.fullmatch(name) and annotation_file.exists()):
        return None
    for image in images.loaded():
        with log.ignoring(DriverError):
            if not made_up:
                offset = annotation_file.load(image.identity).offset_of(name)
            elif view.made_up_suffix(image) == (made_up[2] or ""):
                offset = _function_start(image, int(made_up[1], 16))
            else:
                continue
            if offset is not None:
                _bound[name] = (image.path, image.objfile.build_id, offset)
                return offset + image.bias
    return None


def location_of(name: str) -> str | None:
    """A breakpoint location that follows its binary when that is relocated.

    `name` is such a function's, or an address in an executable that has yet to be relocated.
    """
    if address := _ADDRESS.fullmatch(name):
        return _by_offset(int(address[1], 16))
    found = resolve(name)
    if found is None:
        return None
    if language() == "rust":  # Where a string in an expression needs a process to hold it.
        return _by_offset(found) or f"*{found:#x}"
    return f'*$_driver_address("{name}")'


def location_in(image: images.Image, offset: int) -> str:
    """A breakpoint location for an address in a binary's file, wherever that comes to be loaded."""
    if image.is_main:
        return f"*$_driver_address({offset:#x})" if image.elf.is_relocatable else f"*{offset:#x}"
    name = f"{re.sub(r'[^A-Za-z0-9.]', '_', os.path.basename(image.path))}+{offset:#x}"
    _bound[name] = (image.path, image.objfile.build_id, offset)
    return f'*$_driver_address("{name}")'


def is_parked(address: int) -> bool:
    """Whether a breakpoint waits there for its library."""
    return address == _parking_place()


def for_frame(frame: gdb.Frame, pc: int) -> tuple[str | None, str | None]:
    """The user's name for a frame's function, and the comment at its pc."""
    if not annotation_file.exists():
        return None, None
    with log.ignoring(DriverError):
        image = images.containing(pc)
        saved = image and annotation_file.load(image.identity)
        if image and saved and (saved.names or saved.comments):
            # A caller's pc is past its call, which may have been the function's last instruction.
            function = finish(view.of(image)).function_at(pc - (frame.level() > 0))
            is_named = function is not None and frame.type() != gdb.INLINE_FRAME
            name = saved.names.get(function.start) if function and is_named else None
            return name, saved.comments.get(pc - image.bias)
    return None, None


def name_of_unnamed(address: int) -> str | None:
    """What the disassembly calls a function of the program that has no symbol."""
    with log.ignoring(DriverError):
        image = images.containing(address)
        if image and image.is_main and image.end - image.start < _MOST_SCANNED_BYTES:
            program = finish(view.of(image))
            function = program.function_at(address)
            return function and program.name(function)
    return None


def _by_role(name: str) -> int | None:
    with log.ignoring(DriverError):
        image = images.executable()
        if not (image.elf.section(".symtab") or image.debug_objfiles()):
            roles = finish(view.of(image)).table.roles
            return next((at + image.bias for at, role in roles.items() if role == name), None)
    return None


def _by_offset(address: int) -> str | None:
    image = None if gdb.selected_inferior().pid else images.containing(address)
    with log.ignoring(DriverError):
        if image and image.is_main and image.elf.is_relocatable:
            return f"*$_driver_address({address - image.bias:#x})"
    return None


def _parking_place() -> int:
    return images.executable().start // _PAGE * _PAGE + _HEADER_PADDING


def _function_start(image: images.Image, offset: int) -> int | None:
    function = finish(view.of(image)).function_at(offset + image.bias)
    return offset if function and function.start == offset and not function.name else None


class _AddressFunction(gdb.Function):
    """Return the address of a function that was named in gdb-driver, or of a sub_XXXX.

    Usage: break *$_driver_address("NAME")
    Given an address in the executable's file instead, return where that is in memory.
    """

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        if len(arguments) != 1:
            raise gdb.GdbError('Usage: $_driver_address("NAME")')
        # gdb calls this while it relocates a program, before any event says that it has.
        images.forget()
        try:
            address = self._address(arguments[0])
        finally:
            images.forget()
        return gdb.Value(address)

    def _address(self, argument: gdb.Value) -> int:
        if argument.type.code == gdb.TYPE_CODE_INT:
            return int(argument) + images.executable().bias
        name = argument.string()
        address = resolve(name)
        if address is not None:
            return address
        if name not in _bound:
            raise gdb.GdbError(f'No function is named "{name}".')
        path, build_id, offset = _bound[name]
        for image in images.loaded():
            if image.path != path:
                continue
            if image.objfile.build_id != build_id:
                raise gdb.GdbError(f'"{name}" was named in another build of {path}.')
            return offset + image.bias
        # gdb would disable the breakpoint on an error, so it waits here until its library loads.
        return _parking_place()


_AddressFunction("_driver_address")
