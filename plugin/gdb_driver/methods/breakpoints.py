"""Sets, changes and deletes breakpoints, also while the program runs."""

from __future__ import annotations

import contextlib
from typing import Any

import gdb

from ..base.errors import DriverError, without_none
from ..formats import anchors
from ..gdbapi import debuggee
from ..inspection import expressions, naming, subscripts
from ..prompt.console import console
from ..protocol import Breakpoint, BreakpointsResult, Done, JournalDetails
from ..symbols import linespecs
from ..tracking import dprintfs
from ..tracking.breakpoint_table import Unbound, breakpoint_table
from ..tracking.logpoints import Logpoint
from ..wire.handler import Needs, NeedsPrompt, action, read
from ..wire.request import Request
from .breakpoint_edits import WATCH_COMMANDS, edit
from .restoring import rebind


@read("breakpoints", Needs.NOTHING)
def list_breakpoints() -> BreakpointsResult:
    return {"breakpoints": breakpoint_table.describe_all()}


@action("break", Needs.NOTHING)
def set_breakpoint(
    *,
    request: Request,
    location: str,
    enabled: bool,
    pending: bool,
    condition: str | None = None,
    ignore_count: int | None = None,
    temporary: bool = False,
    log_message: str | None = None,
    thread: int | None = None,
    commands: str | None = None,
    hardware: bool = False,
    seen: dict[str, Any] | None = None,
) -> Breakpoint:
    if log_message and temporary:
        message = "A logpoint cannot be temporary, because it never stops."
        raise DriverError("invalid_params", message, "Use `trace` to log a number of hits.")
    if log_message and hardware:
        message = "A logpoint cannot use a debug register."
        raise DriverError("invalid_params", message, "Leave out `hardware`.")
    _require_editable(request)
    if hardware:
        _require_prompt(request)
    location = linespecs.for_gdb(location)
    if not pending:
        linespecs.require_known(location)
    verb = f"{'t' * temporary}{'h' * hardware}break"
    if log_message:
        details = JournalDetails(logpoint={"location": location, "message": log_message})
        console.echo(f"drive logpoint {location} -- {log_message}", details)
        created = Logpoint(location, log_message)
    elif request.at_prompt:
        is_plain = not (condition and subscripts.may_apply(condition))
        created = _create(f"{verb} {location}", condition if is_plain else None)
        condition = None if is_plain else condition
    else:
        console.echo(f"{verb} {location}")
        created = gdb.Breakpoint(location, temporary=temporary)
    try:
        if thread is not None:
            created.thread = thread
        if commands:
            console.echo(f"commands {created.number}\n{commands.strip()}\nend")
            created.commands = commands
        edit(created, None if enabled else False, condition, ignore_count, console.echo)
    except Exception:
        created.delete()
        raise
    if seen:
        lines = (line.encode(errors="replace") for line in seen["lines"])
        breakpoint_table.anchor_in(anchors.of_lines(lines, seen["start"]), created)
    return breakpoint_table.describe(created.number)


@action("watch", Needs.NOTHING)
def watch(
    *,
    request: Request,
    expression: str,
    access: str,
    by_address: bool = False,
    condition: str | None = None,
) -> Breakpoint:
    _require_prompt(request)
    if debuggee.is_paused() and expressions.for_gdb(expression) != expression:
        # gdb itself cannot index a container.
        expression = naming.verified(expressions.evaluate_pure(expression)) or expression
    option = "-location " if by_address else ""
    created = _create(f"{WATCH_COMMANDS[access]} {option}{expression}", condition)
    return breakpoint_table.describe(created.number)


@action("catch", Needs.NOTHING)
def catch(
    *,
    request: Request,
    event: str,
    filter: str = "",
    condition: str | None = None,
    temporary: bool = False,
) -> Breakpoint:
    _require_prompt(request)
    created = _create(f"{'tcatch' if temporary else 'catch'} {event} {filter}".strip(), None)
    try:
        edit(created, None, condition, None, console.echo)
    except gdb.error:
        created.delete()
        raise
    return breakpoint_table.describe(created.number)


@action("editBreakpoint", Needs.NOTHING)
def edit_breakpoint(
    *,
    request: Request,
    number: int,
    enabled: bool | None = None,
    condition: str | None = None,
    ignore_count: int | None = None,
    log_message: str | None = None,
) -> Breakpoint:
    breakpoint = breakpoint_table.find(number)
    _require_editable(request, breakpoint)
    if isinstance(breakpoint, Unbound):
        _require_prompt(request)
        if log_message and "logMessage" in breakpoint.wanted:
            breakpoint.wanted["logMessage"] = log_message
        number = _edit_unbound(breakpoint, enabled, condition, ignore_count)
        return breakpoint_table.describe(number)
    if log_message:
        if not isinstance(breakpoint, Logpoint):
            raise DriverError(
                "invalid_params",
                f"Breakpoint {number} is not a logpoint.",
                "Delete it, and set it again with a log message.",
            )
        breakpoint.message = log_message
    edit(breakpoint, enabled, condition, ignore_count, console.echo)
    return breakpoint_table.describe(number)


@action("deleteBreakpoint", Needs.NOTHING)
def delete_breakpoint(*, request: Request, number: int | None = None, all: bool = False) -> Done:
    if (number is None) != all:
        raise DriverError(
            "invalid_params", "Nothing is chosen to delete.", "Give `number` or `all`, not both."
        )
    chosen = breakpoint_table.visible() if number is None else [breakpoint_table.find(number)]
    _require_editable(request, *chosen)
    console.echo("delete" if all else f"delete {number}")
    if all:
        # This also reaches each `dprintf`, which Python cannot see.
        gdb.execute("delete")
    else:
        chosen[0].delete()
    return {}


def _edit_unbound(
    unbound: Unbound, enabled: bool | None, condition: str | None, skips: int | None
) -> int:
    """Any change but turning it off tries it again. Returns the number that it then has."""
    edit(unbound, enabled, None, None, console.echo)
    if condition is not None:
        unbound.wanted["condition"] = condition or None
        unbound.wanted = without_none(unbound.wanted)
    if skips is not None:
        unbound.wanted["ignoreCount"] = skips
    with contextlib.suppress(gdb.error, DriverError):
        if enabled is not False:
            return rebind(unbound, console.echo)
    return unbound.number


def _create(command: str, condition: str | None) -> gdb.Breakpoint:
    before = dprintfs.last_number()
    console.run(f"{command} if {condition}" if condition else command)
    created = breakpoint_table.get(dprintfs.last_number())
    if isinstance(created, gdb.Breakpoint) and created.number != before:
        return created
    raise DriverError("debugger_error", f"`{command}` set nothing.", "The pane shows gdb's answer.")


def _require_editable(request: Request, *chosen: gdb.Breakpoint | dprintfs.Dprintf) -> None:
    """gdb can patch the code of a local process while it runs, but nothing else."""
    if not debuggee.local_pid() or any(each.type != gdb.BP_BREAKPOINT for each in chosen):
        _require_prompt(request)


def _require_prompt(request: Request) -> None:
    if not request.at_prompt:
        raise NeedsPrompt
