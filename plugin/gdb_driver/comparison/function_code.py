"""What a function's machine code says about its lines, calls and loops."""

from __future__ import annotations

import bisect
import functools
import itertools
import os
import zlib
from typing import Any, Iterable, Iterator, NamedTuple

import gdb

from ..base import log, paths
from ..base.patterns import pattern
from ..gdbapi import filenames
from ..inspection import files
from ..symbols import linespecs
from ..symbols.own_code import is_own_library, is_own_path, is_own_source, own_function

# The branches of x86 and AArch64, in either syntax.
_BRANCH = pattern(
    r"(?:(?:bnd|notrack|repz) +)?"
    r"(?:(?P<call>callq?|blr?)|(?P<exit>retq?)|(?P<jump>j[a-z]+|b(?:\.\w+)?|[ct]bn?z))(?:\s+|$)"
    r"(?:(?:[wx]\w+, *(?:#\d+, *)?)?0x(?P<target>[0-9a-f]+)(?: <|\s*$))?"
)
_LANDING = pattern(r"<(__cxa_begin_catch|_*(sig)?setjmp)\b")
_OPTIMISED = pattern(r" -O(?!0)\w*(?!.* -O0)")
# A larger span is a function whose cold part lies far from the rest.
_MAX_FUNCTION_BYTES = 1 << 19
_MAX_LINE_ENTRIES = 10_000
_MAX_CALLBACKS = 200
# With more source files than this, only those that the walk has been through are known.
_MAX_EAGER_FILES = 300


class Stretch(NamedTuple):
    """Consecutive instructions; `end` is past the last."""

    start: int
    end: int

    def holds(self, pc: int) -> bool:
        return self.start <= pc < self.end


class Line(NamedTuple):
    """One unbroken stretch of a source line."""

    stretch: Stretch
    # Whom it calls, with 0 for an indirect call.
    callees: list[int]
    returns: bool
    loops: bool


class Code:
    def __init__(self, block: gdb.Block, architecture: gdb.Architecture) -> None:
        self.name: str = block.function.print_name if block.function else "??"
        self.extent = Stretch(block.start, block.end)
        self._jumps: list[tuple[Stretch, int]] = []
        self._calls: list[tuple[int, int]] = []
        self._calling_lines: set[int | None] = set()
        # Where an exception or a `longjmp` may land.
        self.catches: list[int] = []
        self._returns: list[int] = []
        self._lines: dict[int, Line] = {}
        self.line_starts: list[int] = []
        self._fingerprints: dict[int, int] = {}
        if block.end - block.start <= _MAX_FUNCTION_BYTES:
            self._scan(architecture.disassemble(block.start, block.end - 1))
        ends = {to: jump.end for jump, to in self._jumps if block.start <= to <= jump.start}
        self.loops = sorted(
            map(Stretch._make, ends.items()), key=lambda loop: loop.end - loop.start
        )
        self.calls_itself = any(callee == block.start for _, callee in self._calls)

    def outline(self) -> list[list[int]]:
        """Each line with a digest of its instructions, to match lines that have no source."""
        return [list(pair) for pair in sorted(self._fingerprints.items())]

    def line_at(self, pc: int) -> Line:
        index = bisect.bisect(self.line_starts, pc)
        if index not in self._lines:
            edges = [self.extent.start, *self.line_starts, self.extent.end]
            stretch = Stretch(edges[index], edges[index + 1])
            self._lines[index] = Line(
                stretch,
                [callee for at, callee in self._calls if stretch.holds(at)],
                any(map(stretch.holds, self._returns)),
                any(stretch.holds(loop.start) and loop.end <= stretch.end for loop in self.loops),
            )
        return self._lines[index]

    def makes_calls(self, line: int) -> bool:
        return not self.line_starts or line in self._calling_lines

    def loop_around(self, *pcs: int) -> Stretch | None:
        """The innermost loop that holds them all."""
        return next((loop for loop in self.loops if all(map(loop.holds, pcs))), None)

    def exits(self, stretch: Stretch) -> set[int]:
        targets = {to for jump, to in self._jumps if stretch.holds(jump.start)} | {stretch.end}
        return {to for to in targets if self.extent.holds(to) and not stretch.holds(to)}

    def loop_line(self, loop: Stretch) -> int:
        """Compilers put a loop's test at either end."""
        return min(gdb.find_pc_line(pc).line for pc in (loop.start, loop.end - 1))

    def _scan(self, instructions: Iterable[Any]) -> None:
        line, last = None, -1
        for instruction in instructions:
            pc, text = instruction["addr"], instruction["asm"]
            if pc > last:
                place = gdb.find_pc_line(pc)
                last = place.last or pc
                if place.line != line:
                    line = place.line
                    self.line_starts.append(pc)
            digest = self._fingerprints.get(line or 0, 0)
            self._fingerprints[line or 0] = zlib.crc32(text.partition(" ")[0].encode(), digest)
            branch = _BRANCH.match(text)
            if not branch:
                continue
            to = int(branch["target"] or "0", 16)
            if branch["call"]:
                self._calls.append((pc, to))
                self._calling_lines.add(line)
                if _LANDING.search(text):
                    self.catches.append(pc + instruction["length"])
            elif branch["exit"]:
                self._returns.append(pc)
            elif to:
                self._jumps.append((Stretch(pc, pc + instruction["length"]), to))


class Program:
    """The user's own code. It outlives a run, so it holds none of gdb's symbols."""

    def __init__(self, path: str, main: gdb.Symbol) -> None:
        self.main = main.name
        # gcc records its options; other compilers do not say.
        self.optimised = bool(_OPTIMISED.search(main.symtab.producer or ""))
        self._identity = _identify(path)
        self._functions: dict[tuple[int, int], Code] = {}
        self._callbacks: dict[str, list[int]] = {}

    def is_current(self, path: str) -> bool:
        return self._identity == _identify(path)

    def code_of(self, frame: gdb.Frame) -> Code | None:
        """None for a library's frame."""
        block = own_function(frame.pc() - bool(frame.level()))
        if block is None:
            return None
        key = (block.start, block.end)
        if key not in self._functions:
            self._functions[key] = Code(block, frame.architecture())
        return self._functions[key]

    def callbacks(self, pc: int) -> list[int]:
        """Where each function's body starts; if there are too many, in that source file alone."""
        symtab = gdb.find_pc_line(pc).symtab
        name = filenames.of_source(symtab) if symtab else ""
        if name not in self._callbacks:
            near = [symtab] if symtab else []
            self._callbacks[name] = _bodies([*near, *own_symtabs()]) or _bodies(near)
        return self._callbacks[name]


def _bodies(symtabs: list[gdb.Symtab]) -> list[int]:
    addresses = (each.pc for symtab in symtabs for each in symtab.linetable())
    entries = list(itertools.islice(addresses, _MAX_LINE_ENTRIES))
    blocks = map(own_function, set(entries) if len(entries) < _MAX_LINE_ENTRIES else ())
    starts = {block.start for block in blocks if block}
    bodies = [(gdb.find_pc_line(start).last or start) + 1 for start in starts]
    return bodies if len(bodies) <= _MAX_CALLBACKS else []


def own_symtabs() -> Iterator[gdb.Symtab]:
    """The source files of the program and of the user's own libraries."""
    program = filenames.of(gdb.selected_inferior().progspace)
    own = [filenames.of(each) for each in gdb.objfiles() if is_own_library(each, program)]
    for location in _own_locations(_identify(program), *map(_identify, own)):
        with log.ignoring(gdb.error):
            for place in gdb.decode_line(location)[1] or ():
                if place.symtab and is_own_source(place.symtab):
                    yield place.symtab


@functools.lru_cache(maxsize=2)
def _own_locations(_program: tuple[str, int], *libraries: tuple[str, int]) -> list[str]:
    """A line of each file, which is the only way to ask gdb for its symbols."""
    listed = files.source_files(0, _MAX_EAGER_FILES * 10)["files"]
    paths = set(filter(is_own_path, listed))
    if libraries:
        everything = files.source_files(0, _MAX_EAGER_FILES * 100, all=True)["files"]
        paths.update(filter(os.path.isfile, filter(is_own_path, everything)))
    if len(paths) > _MAX_EAGER_FILES:
        return []
    tails = map(linespecs.nameable_tail, sorted(paths))
    return [f"'{tail}':{_line_with_code(tail)}" for tail in tails]


def _line_with_code(path: str) -> int:
    """Newer versions of gdb refuse any other line; the older ones that lack this call do not."""
    execute_mi = getattr(gdb, "execute_mi", None)
    with log.ignoring(gdb.error):
        entries = execute_mi("-symbol-list-lines", path)["lines"] if execute_mi else []
        return next(filter(None, (int(each["line"]) for each in entries)), 1)
    return 1


def _identify(path: str) -> tuple[str, int]:
    try:
        return path, os.stat(paths.on_disk(path)).st_mtime_ns
    except OSError as error:
        log.swallowed(error)
        return path, 0
