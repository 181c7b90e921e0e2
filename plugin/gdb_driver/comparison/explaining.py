"""Runs the experiments of `causes` for a request, and names the places that they find."""

from __future__ import annotations

import os

import gdb

from ..base import threads
from ..base.errors import DriverError, Json
from ..causes.experiments import Experiments
from ..causes.symptom import Judge, end_of, without_addresses
from ..causes.trial import Command, Trial
from ..formats.elf import ElfError
from ..gdbapi import filenames
from ..prompt.console import console
from ..protocol import ExplainResult, Frame, ObserveResult
from ..rerun import source
from ..symbols import images, symbol_names
from ..wire.request import Request

_MAX_OBSERVED = 8 << 20


def explain(
    request: Request,
    left: Json,
    right: Json,
    synonyms: list[list[str]],
    hang_after: float,
    seconds: float,
) -> ExplainResult:
    if os.uname().machine != "x86_64":
        return ExplainResult(runs=0, obstacle="experiments need x86-64")
    console.echo("# diff: run both to the end, and try each with parts of the other")
    request.interrupt_on_abort()
    name = left["program"]
    experiments = Experiments(Judge(synonyms), request.check, request.progress, seconds)
    try:
        with threads.own_children():
            return experiments.explain(_command(left, name), _command(right, name), hang_after)
    except (OSError, ElfError) as error:
        return ExplainResult(runs=0, obstacle=f"the experiments could not be run: {error}")


def observe(request: Request, launch: Json, seconds: float) -> ObserveResult:
    if os.uname().machine != "x86_64":
        raise DriverError("unsupported", "Comparing runs needs x86-64.", "Give a test command.")
    console.echo("# bisect: run to the end")
    request.interrupt_on_abort()
    with threads.own_children():
        outcome = Trial(_command(launch, launch["program"]), None, request.check).run(seconds)
    texts = {
        name: without_addresses(data[:_MAX_OBSERVED]).decode(errors="backslashreplace")
        for name, data in {**outcome.streams, **outcome.files}.items()
    }
    return ObserveResult(end=end_of(outcome), texts=texts, seconds=outcome.seconds)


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


def place_at(address: int, is_code: bool) -> Frame:
    """The innermost place in the user's own code, for an address in the executable's file."""
    address += images.executable().bias
    if is_code:
        scopes = source.scopes(address)
        scope = next((each for each in reversed(scopes) if each.is_own), scopes[0])
        return Frame(level=0, function=scope.function, file=scope.file, line=scope.line or None)
    name = (symbol_names.at(address) or ("??", 0))[0]
    symbol = gdb.lookup_global_symbol(name) or gdb.lookup_static_symbol(name)
    if not (symbol and symbol.symtab):
        return Frame(level=0, function=name)
    return Frame(level=0, function=name, file=filenames.of_source(symbol.symtab), line=symbol.line)
