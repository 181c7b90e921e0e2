"""Sets breakpoints again where their code now is: in a new session, or in a new build.

gdb cannot move a breakpoint, so one that follows its line gets a new number.
"""

from __future__ import annotations

import contextlib
import os
from typing import Callable

import gdb

from ..base.errors import DriverError, text_of
from ..gdbapi import debuggee, filenames, listings, settings
from ..prompt.console import console
from ..protocol import Anchor, Breakpoint, JournalDetails, RestoreBreakpointsResult, SavedBreakpoint
from ..symbols import linespecs
from ..tracking import anchoring, dprintfs
from ..tracking.breakpoint_table import Unbound, breakpoint_table
from ..tracking.logpoints import Logpoint
from ..tracking.stops import stops
from ..wire.handler import Needs, NeedsPrompt, action
from ..wire.request import Request
from .breakpoint_edits import WATCH_COMMANDS, Echo, edit, quietly

_FAILURES = (gdb.error, DriverError)
_UNPAGED = {"pagination": False}
_SETTINGS = ("kind", "location", "condition", "logMessage", "printf", "commands", "access")


@action("restoreBreakpoints", Needs.NOTHING)
def restore(*, request: Request, breakpoints: list[SavedBreakpoint]) -> RestoreBreakpointsResult:
    if not request.at_prompt:
        raise NeedsPrompt
    warnings: list[str] = []
    # An init file, or a second session's copy, may have set the same one already.
    present = {_identity(each, each["location"]) for each in breakpoint_table.describe_all()}
    for wanted in breakpoints:
        name = f"The {wanted['kind']} on {wanted['location']}"
        if "thread" in wanted and not debuggee.is_paused():
            warnings.append(f"{name} is disabled: its thread {wanted.pop('thread')} is gone.")
            wanted["enabled"] = False
        try:
            location = _location_of(wanted)
            if _identity(wanted, location) in present:
                continue
            present.add(_identity(wanted, location))
            _require_code(wanted, location)
            number = _create(wanted, location, console.echo)
        except _FAILURES as error:
            Unbound(wanted, text_of(error))
            warnings.append(f"{name} is kept, but unbound. {text_of(error)}")
            continue
        if wanted.get("number", number) != number:
            warnings.append(f"{name} was number {wanted.get('number')}, and is now {number}.")
    return {"warnings": warnings}


def rebind(unbound: Unbound, echo: Echo) -> int:
    """Returns the number of the breakpoint that takes its place. Raises if there still is none."""
    wanted: SavedBreakpoint = {**unbound.wanted, "enabled": unbound.enabled}
    try:
        location = _location_of(wanted)
        _require_code(wanted, location)
        number = _create(wanted, location, echo)
    except _FAILURES as error:
        unbound.reason = text_of(error)
        breakpoint_table.on_change(unbound)
        raise
    unbound.delete()
    return number


def on_load(objfile: gdb.Objfile) -> None:
    """gdb has loaded a binary, whoever asked for it, and none of its code has run yet."""
    path, has_process = filenames.of(objfile), bool(gdb.selected_inferior().pid)
    is_program = path == debuggee.program()
    if is_program and has_process:
        return

    def is_its_own(anchor: Anchor | None) -> bool:
        library = anchor and anchor.get("library")
        return library == path if library else is_program

    for each in breakpoint_table.unbound():
        # gdb has debug registers to offer only once there is a process.
        has_register = has_process and each.wanted.get("hardware")
        if is_its_own(each.wanted.get("anchor")) or has_register or _defines(objfile, each.wanted):
            with contextlib.suppress(*_FAILURES), settings.temporary(_UNPAGED):
                rebind(each, quietly)
    moved: list[str] = []
    # By now gdb may have disabled those that it could not set again.
    for old in breakpoint_table.as_last_described():
        live, anchor = breakpoint_table.get(old["number"]), old.get("anchor")
        is_bound = live and not isinstance(live, Unbound)
        if is_bound and anchor and is_its_own(anchor) and not anchoring.is_current(anchor):
            with settings.temporary(_UNPAGED):
                _follow(old, anchor, moved.append)
    if moved:
        more = f", and {len(moved) - 3} more" if len(moved) > 3 else ""
        stops.warn(f"Breakpoints have followed their lines: {', '.join(moved[:3])}{more}.")


def _defines(objfile: gdb.Objfile, wanted: SavedBreakpoint) -> bool:
    """A function may have moved into a library."""
    symbol = objfile.lookup_global_symbol(wanted["location"])
    return symbol is not None and symbol.is_function


def _follow(old: Breakpoint, anchor: Anchor, note_move: Callable[[str], None]) -> None:
    number, wanted = old["number"], _saved(old)
    try:
        location = _location_of(wanted)
        if location == old["location"] or "offset" in anchor:
            _require_code(wanted, location)
            if "line" in anchor and not anchoring.is_edited_since_build(anchor):
                breakpoint_table.set_anchor(number, None)
            return
        note_move(f"{number} is now {_create(wanted, location, quietly)} at {_brief(location)}")
    except _FAILURES as error:
        kept = Unbound(wanted, text_of(error))
        if not (old.get("hardware") and "hardware" in kept.reason):
            stops.warn(
                f"Breakpoint {number}, at {_brief(old['location'])}, is kept unbound as number "
                f"{kept.number}. {kept.reason}"
            )
    breakpoint_table.find(number).delete()


def _location_of(wanted: SavedBreakpoint) -> str:
    location, anchor = wanted["location"], wanted.get("anchor")
    found = anchoring.follow(location, anchor) if anchor else location
    if found != location and anchor and anchoring.is_edited_since_build(anchor):
        name = os.path.basename(anchor.get("file") or "")
        stops.warn(f"{name} was edited after the build, so its breakpoints may be on other code.")
    return found


def _require_code(wanted: SavedBreakpoint, location: str) -> None:
    """gdb would let it wait for a library, although it was in the program itself."""
    anchor = wanted.get("anchor")
    # While a program is on the move, a command that fails would crash gdb 13.
    if anchor and not ({"library", "offset"} & set(anchor) or gdb.selected_inferior().pid):
        linespecs.require_known(location)


def _create(wanted: SavedBreakpoint, location: str, echo: Echo) -> int:
    created = _new(wanted, location, echo)
    try:
        if isinstance(created, gdb.Breakpoint):
            if "thread" in wanted and debuggee.is_paused():
                created.thread = wanted["thread"]
            if commands := wanted.get("commands"):
                echo(f"commands {created.number}\n{commands.strip()}\nend", None)
                created.commands = commands
        enabled, skips = None if wanted["enabled"] else False, wanted["ignoreCount"] or None
        edit(created, enabled, wanted.get("condition"), skips, echo)
    except Exception:
        created.delete()
        raise
    anchor = wanted.get("anchor")
    # Until the next build, the file does not say what is at that line of this one.
    if anchor and location == wanted["location"] and anchoring.is_edited_since_build(anchor):
        breakpoint_table.set_anchor(created.number, anchor)
    return created.number


def _new(wanted: SavedBreakpoint, location: str, echo: Echo) -> gdb.Breakpoint | dprintfs.Dprintf:
    kind, temporary = wanted["kind"], bool(wanted.get("temporary"))
    if message := wanted.get("logMessage"):
        details = JournalDetails(logpoint={"location": location, "message": message})
        echo(f"drive logpoint {location} -- {message}", details)
        return Logpoint(location, message)
    if kind == "breakpoint":
        hardware = wanted.get("hardware")
        if hardware and not gdb.selected_inferior().pid:
            raise DriverError(
                "not_running", "A hardware breakpoint waits for the program to start."
            )
        echo(f"{'t' * temporary}{'h' if hardware else ''}break {location}", None)
        type = gdb.BP_HARDWARE_BREAKPOINT if hardware else gdb.BP_BREAKPOINT
        return gdb.Breakpoint(location, type, temporary=temporary)
    command = {
        "watchpoint": f"{WATCH_COMMANDS[wanted.get('access') or 'write']} {location}",
        "catchpoint": f"{'t' * temporary}catch {location}",
        "logpoint": f"dprintf {location},{wanted.get('printf')}",
    }[kind]
    echo(command, None)
    with settings.temporary({"breakpoint pending": True}):
        console.say(listings.of(command).rstrip())
    return breakpoint_table.get(dprintfs.last_number()) or dprintfs.Dprintf(dprintfs.last_number())


def _saved(described: Breakpoint) -> SavedBreakpoint:
    dropped = ("pending", "hits", "locations", "unbound", "thread")
    return {name: value for name, value in described.items() if name not in dropped}  # pyright: ignore[reportReturnType]


def _identity(wanted: SavedBreakpoint | Breakpoint, location: str) -> tuple[object, ...]:
    return tuple(location if name == "location" else wanted.get(name) for name in _SETTINGS)


def _brief(location: str) -> str:
    return location if location.startswith("*") else os.path.basename(location).replace("'", "")
