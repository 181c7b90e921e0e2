"""Runs the experiments of `causes` for a request, and names the places that they find."""

from __future__ import annotations

import os

import gdb

from ..base import threads
from ..base.errors import DriverError, Json
from ..causes import experiments
from ..causes.build import Build
from ..causes.loaded import module_of
from ..causes.symptom import Judge, end_of, without_addresses
from ..causes.trial import Command, Trial
from ..formats.elf import ElfError
from ..gdbapi import filenames
from ..prompt.console import console
from ..protocol import ExplainResult, Frame, ObserveResult
from ..rerun import source
from ..symbols import images, own_code, symbol_names
from ..wire.request import Request
from . import launching

_MAX_OBSERVED = 8 << 20


class _Host:
    def __init__(self, request: Request) -> None:
        self.check, self.progress = request.check, request.progress
        self._request = request

    def is_own(self, build: Build, address: int) -> bool:
        return bool(own_code.own_function(address + self._bias(build)))

    def line_start(self, build: Build, address: int) -> int:
        bias = self._bias(build)
        place = gdb.find_pc_line(address + bias)
        while place.pc and (earlier := gdb.find_pc_line(place.pc - 1)).line == place.line:
            place = earlier
        return (place.pc or address + bias) - bias

    def _bias(self, build: Build) -> int:
        with threads.gdbs_children():
            return _bias_of(self._request, build.module)


def explain(
    request: Request,
    sides: tuple[Json, Json],
    synonyms: list[list[str]],
    hang_after: float,
    seconds: float,
) -> ExplainResult:
    if os.uname().machine != "x86_64" or "x86-64" not in _architecture():
        return ExplainResult(runs=0, obstacle="experiments need x86-64")
    console.echo("# diff: run both to the end, and try each with parts of the other")
    request.interrupt_on_abort()
    left, right = (_command(side, sides[0]["program"]) for side in sides)
    commands = left._replace(alias=_roots(left.folder, right.folder)), right
    try:
        with threads.own_children():
            host = _Host(request)
            return experiments.explain(host, Judge(synonyms), commands, hang_after, seconds)
    except (OSError, ElfError) as error:
        return ExplainResult(runs=0, obstacle=f"the experiments could not be run: {error}")


def observe(request: Request, launch: Json, seconds: float) -> ObserveResult:
    if os.uname().machine != "x86_64":
        raise DriverError("unsupported", "Comparing runs needs x86-64.", "Give a test command.")
    console.echo("# bisect: run to the end")
    request.interrupt_on_abort()
    with threads.own_children():
        outcome = Trial(_command(launch, launch["program"]), request.check).run(seconds)
    texts = {
        name: without_addresses(data[:_MAX_OBSERVED]).decode(errors="backslashreplace")
        for name, data in {**outcome.streams, **outcome.files}.items()
    }
    return ObserveResult(end=end_of(outcome), texts=texts, seconds=outcome.seconds)


def places_at(request: Request, module: str, addresses: list[int], is_code: bool) -> list[Frame]:
    bias = _bias_of(request, module)
    addresses = [bias + each for each in addresses]
    return [*map(_code_at, addresses)] if is_code else [_variable_at(*addresses[:2])]


def _roots(*folders: str) -> tuple[str, str]:
    """Two folders, without the names that both end in."""
    left, right = map(os.path.realpath, folders)
    while left != right and os.path.basename(left) == os.path.basename(right):
        left, right = os.path.dirname(left), os.path.dirname(right)
    return os.path.join(left, ""), os.path.join(right, "")


def _architecture() -> str:
    return gdb.selected_inferior().architecture().name()


def _command(side: Json, name: str) -> Command:
    own = ("GDB_DRIVER_SOCK", "LINES", "COLUMNS")
    inherited = {key: value for key, value in os.environ.items() if key not in own}
    return Command(
        side["program"],
        [name, *side.get("args", [])],
        {**inherited, **side.get("env", {})},
        side.get("cwd") or os.getcwd(),
        side.get("stdin") or os.devnull,
    )


def _bias_of(request: Request, module: str) -> int:
    """gdb knows a library only once the program has started."""
    if not module:
        return images.executable().bias
    if not any(module_of(each.path) == module for each in images.loaded()):
        launching.load_libraries(request)
    return next((each.bias for each in images.loaded() if module_of(each.path) == module), 0)


def _code_at(address: int) -> Frame:
    """The innermost place in the user's own code."""
    scopes = source.scopes(address)
    scope = next((each for each in reversed(scopes) if each.is_own), scopes[0])
    return Frame(level=0, function=scope.function, file=scope.file, line=scope.line or None)


def _variable_at(address: int, user: int = 0) -> Frame:
    name = (symbol_names.at(address) or ("??", 0))[0]
    symbol = gdb.lookup_global_symbol(name) or gdb.lookup_static_symbol(name)
    block = gdb.block_for_pc(user) if user else None
    while block and not symbol and block != block.static_block:
        statics = (each for each in block if each.addr_class == gdb.SYMBOL_LOC_STATIC)
        symbol = next((each for each in statics if int(each.value().address or 0) == address), None)
        block = block.superblock
    if not (symbol and symbol.symtab):
        return Frame(level=0, function=name)
    file = filenames.of_source(symbol.symtab)
    return Frame(level=0, function=symbol.name, file=file, line=symbol.line)
