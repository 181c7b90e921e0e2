"""Says how a re-run differed from the first run, in the program's own names."""

from __future__ import annotations

import gdb

from ..base import log
from ..base.errors import DriverError
from ..inspection import scope
from ..native.marks import Difference
from ..native.ptrace import REGISTER_NAMES
from ..symbols import symbol_names
from .journey import Journey
from .points import Point
from .source import scopes

_NAMES_SHOWN = 4
_FRAMES_SEARCHED = 50


def error(
    journey: Journey, point: Point, cause: Exception, closest: list[Difference] | None
) -> DriverError:
    place = scopes(point.mark.pc)[-1]
    where = place.function + (
        f" at {place.file.rpartition('/')[2]}:{place.line}" if place.file else ""
    )
    if not closest:
        return not_repeatable(journey, f"on its way to {where}, it {cause}", [])
    named = sorted(_name(journey, point, each) for each in closest)
    names = list(dict.fromkeys(name for rank, name in named if rank == named[0][0]))
    listed = ", ".join(names[:_NAMES_SHOWN]) + " and more" * (len(names) > _NAMES_SHOWN)
    return not_repeatable(journey, f"in {where}, it differed in {listed}", names)


def not_repeatable(journey: Journey, what: str, names: list[str]) -> DriverError:
    message = f"The program did not repeat its run: {what}."
    has_threads = any(not each.mark.alone for each in journey.points)
    if not journey.is_pinned:
        return DriverError("not_repeatable", message, remedy="make_repeatable", differed=names)
    causes = "Its threads may race, or it" if has_threads else "It"
    hint = f"{causes} may read files that it changes, the network, or the processor's own counters."
    return DriverError("not_repeatable", message, hint, differed=names)


def _name(journey: Journey, point: Point, difference: Difference) -> tuple[int, str]:
    """The lowest rank tells the user most."""
    kind, where, _ = difference.wanted
    if kind != "memory":
        return 3, f"register {REGISTER_NAMES[where] if kind == 'register' else f'xmm{where}'}"
    if where >= point.mark.sp - 128:
        local = _local_at(where) if _shares_stack(journey, point) else None
        return (0, f"`{local}`") if local else (2, "its stack")
    symbol = symbol_names.at(where) if where < journey.process.heap_start else None
    return (0, f"`{symbol[0]}`") if symbol else (1, "its heap")


def _shares_stack(journey: Journey, point: Point) -> bool:
    """Only the present stop's frames can be asked for their variables."""
    now = journey.points[-1].mark
    is_same_frame = (
        now.sp == point.mark.sp and scopes(now.pc)[0][:2] == scopes(point.mark.pc)[0][:2]
    )
    return not journey.has_ended and is_same_frame


def _local_at(address: int) -> str | None:
    frame = gdb.newest_frame()
    while frame and frame.level() < _FRAMES_SEARCHED:
        with log.ignoring(gdb.error, RuntimeError):
            block = frame.block()
            while block and not block.is_static:
                for symbol in (each for each in block if each.is_variable or each.is_argument):
                    value = symbol.value(frame)
                    start = value.address and int(value.address)
                    if start and start - 4 < address < start + value.type.sizeof:
                        return symbol.print_name
                block = block.superblock
        frame = scope.older(frame)
    return None
