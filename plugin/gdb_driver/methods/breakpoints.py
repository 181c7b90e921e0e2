"""Sets, changes and deletes breakpoints, also while the program runs."""

from __future__ import annotations

import gdb

from ..base.errors import DriverError, text_of
from ..gdbapi import debuggee, settings
from ..inspection import expressions, naming
from ..prompt.console import console
from ..protocol import Breakpoint, BreakpointsResult, Done, JournalDetails
from ..symbols import linespecs
from ..tracking import conditions
from ..tracking.breakpoint_table import breakpoint_table
from ..tracking.logpoints import Logpoint
from ..tracking.stops import stops
from ..wire.handler import Needs, NeedsPrompt, action, read
from ..wire.request import Request
from .following import followed

_WATCH_COMMANDS = {"write": "watch", "read": "rwatch", "any": "awatch"}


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
    anchor: str | None = None,
) -> Breakpoint:
    if log_message and temporary:
        message = "A logpoint cannot be temporary, because it never stops."
        raise DriverError("invalid_params", message, "Use `trace` to log a number of hits.")
    _require_editable(request)
    location = linespecs.for_gdb(followed(location, anchor) if anchor else location)
    if not pending:
        linespecs.require_known(location)
    verb = "tbreak" if temporary else "break"
    if log_message:
        details = JournalDetails(logpoint={"location": location, "message": log_message})
        console.echo(f"drive logpoint {location} -- {log_message}", details)
        created = Logpoint(location, log_message)
    elif request.at_prompt:
        is_plain = not (condition and expressions.needs_printers(condition))
        with settings.temporary({"breakpoint pending": True}):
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
        _edit(created, None if enabled else False, condition, ignore_count)
    except Exception:
        created.delete()
        raise
    return breakpoint_table.describe(created)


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
    return breakpoint_table.describe(
        _create(f"{_WATCH_COMMANDS[access]} {option}{expression}", condition)
    )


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
        _edit(created, None, condition, None)
    except gdb.error:
        created.delete()
        raise
    return breakpoint_table.describe(created)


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
    if log_message:
        if not isinstance(breakpoint, Logpoint):
            raise DriverError(
                "invalid_params",
                f"Breakpoint {number} is not a logpoint.",
                "Delete it, and set it again with a log message.",
            )
        breakpoint.message = log_message
    _edit(breakpoint, enabled, condition, ignore_count)
    return breakpoint_table.describe(breakpoint)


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


def follow_edits(request: Request) -> None:
    """Moves each breakpoint to where its line is in a new build. gdb can only set it anew."""
    for old in breakpoint_table.describe_all():
        anchor, was = old.get("anchor"), old["location"]
        try:
            place = old["locations"][0] if old["locations"] else {}
            is_in_place = anchor and followed(was, anchor) in (
                was,
                f"{place.get('file')}:{place.get('line')}",
            )
            if not anchor or is_in_place:
                continue
            new = set_breakpoint(
                request=request,
                location=was,
                anchor=anchor,
                enabled=old["enabled"],
                pending=True,
                condition=old.get("condition"),
                ignore_count=old["ignoreCount"] or None,
                temporary=old["temporary"],
                log_message=old.get("logMessage"),
                commands=old.get("commands"),
            )
        except (gdb.error, DriverError) as error:
            if old["enabled"]:
                console.run(f"disable {old['number']}")
                stops.warn(f"Breakpoint {old['number']} is disabled. {text_of(error)}")
        else:
            console.run(f"delete {old['number']}")
            moved = f"{new['location']}, and is now number {new['number']}"
            stops.warn(f"Breakpoint {old['number']} has followed its line to {moved}.")


def _create(command: str, condition: str | None) -> gdb.Breakpoint:
    before = {each.number for each in breakpoint_table.visible()}
    console.run(f"{command} if {condition}" if condition else command)
    for each in breakpoint_table.visible():
        if each.number not in before:
            return each
    raise DriverError("debugger_error", f"`{command}` set nothing.", "The pane shows gdb's answer.")


def _edit(
    breakpoint: gdb.Breakpoint, enabled: bool | None, condition: str | None, skips: int | None
) -> None:
    number, own = breakpoint.number, isinstance(breakpoint, Logpoint)
    if condition is not None:
        console.echo(f"condition {number} {condition}".strip())
        setattr(
            breakpoint,
            "when" if own else "condition",
            (condition if own else conditions.for_gdb(condition)) or None,
        )
    if skips is not None:
        console.echo(f"ignore {number} {skips}")
        breakpoint.ignore_count = skips
    if enabled is not None:
        console.echo(f"{'enable' if enabled else 'disable'} {number}")
        breakpoint.enabled = enabled
    breakpoint_table.on_change()


def _require_editable(request: Request, *chosen: gdb.Breakpoint) -> None:
    """gdb can patch the code of a local process while it runs, but nothing else."""
    if not debuggee.local_pid() or any(each.type != gdb.BP_BREAKPOINT for each in chosen):
        _require_prompt(request)


def _require_prompt(request: Request) -> None:
    if not request.at_prompt:
        raise NeedsPrompt
