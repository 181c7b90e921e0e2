"""Keeps the state, the journal and the record true to what gdb is doing, whoever caused it."""

from __future__ import annotations

import os

import gdb

from ..base import paths, processes
from ..base.errors import DriverError, Json, compact
from ..base.patterns import pattern
from ..gdbapi import debuggee, event_loop, filenames, gef
from ..prompt import history, pane
from ..session import control_lock, journal, registry_file
from ..session.state import session
from ..wire import events
from . import breakpoint_table, logpoints, stops

_ASKS_FIRST = pattern(r"(t?b|br|t?break|d|del|delete)\b")

# What the socket thread may know of the target. It is replaced whole.
facts: Json = {}
# The program that was launched, if an `exec` has put another in its place.
replaced: str | None = None

_first_entry = 0
_action_stop: Json | None = None
_prompt_follows_action = False
_journalled_run = 0
_persons_command_failed = False
_prompted = False


def look_around(serving: bool) -> bool:
    """For a posted event. Returns whether gdb is at its top-level prompt with nothing running."""
    nested = event_loop.is_nested()
    if not (serving or nested):
        stops.follow_threads()
    if debuggee.is_running():
        if not serving:
            _journal_person()
        _note_facts()
        if session.state != "interrupting" and stops.resumed:
            session.enter("running")
        elif stops.calls:
            # Newer versions of gdb count the thread as running during a call into the program.
            session.enter("executing", only_from="idle")
        return False
    if serving:
        return False
    if nested is None:
        nested = not pane.shows_prompt()
    if not nested:
        # A program that ran in the background stops with no new prompt.
        if _prompted or stops.has_news() or session.state != "idle":
            _catch_up()
        return True
    if pane.is_reading_keys() or not pane.uses_readline():
        session.enter("waiting", pane.question())
    elif session.state in ("idle", "waiting"):
        session.enter("executing")
    return False


def before_prompt() -> None:
    global _prompt_follows_action, _persons_command_failed, _prompted
    gef.adopt_stop_hook()
    if _prompt_follows_action:
        _prompt_follows_action = False
        return
    _persons_command_failed = event_loop.command_failed()
    if session.state == "starting":
        history.skip_past()
        session.enter("running" if debuggee.is_running() else "idle")
        registry_file.update(ready=True)
    stops.follow_threads()
    stops.draw_context()
    _catch_up()
    # The prompt's own hook has yet to run, and may change things again.
    _prompted = True


def on_resume() -> None:
    """A new process must be on record while it runs, in case gdb dies first."""
    inferior = gdb.selected_inferior()
    if inferior.pid != facts.get("programPid"):
        _note_facts()
        if inferior.num not in stops.forked:
            logpoints.on_new_process()


def begin_action() -> None:
    global _first_entry, _action_stop
    _first_entry, _action_stop = journal.size(), None
    session.enter("executing")


def settle_action() -> None:
    """For a handler that answers with the stop."""
    global _action_stop
    stops.follow_threads()
    stops.draw_context()
    breakpoint_table.announce()
    _action_stop = stops.settle() or _action_stop


def end_action(error: DriverError | None) -> None:
    global _prompt_follows_action
    settle_action()
    if error or not debuggee.is_running():
        _prompt_follows_action = True
        journal.finish(_first_entry, error, _action_stop)
    _rest()


def _catch_up() -> None:
    """With whatever the person did."""
    global _prompted, _persons_command_failed
    _prompted = False
    _journal_person()
    stops.draw_context()
    changed_breakpoints = breakpoint_table.announce()
    stop = stops.settle()
    if not debuggee.is_running():
        journal.finish(0, None if stop or changed_breakpoints else _persons_error(), stop)
    _persons_command_failed = False
    _rest()


def _persons_error() -> DriverError | None:
    """For a command that had no effect that we can see."""
    if _persons_command_failed:
        return DriverError("debugger_error", "gdb refused it; the pane says why.")
    if _ASKS_FIRST.match(journal.last_command):
        return DriverError("cancelled", "It changed nothing.")
    return None


def _journal_person() -> None:
    global _journalled_run
    new_run = (
        stops.resumed and stops.author == control_lock.TERMINAL and _journalled_run != stops.runs
    )
    history.journal_new_lines(resumed=new_run)
    if new_run:
        _journalled_run, stops.command = stops.runs, journal.last_command


def _rest() -> None:
    _note_facts()
    session.enter("running" if debuggee.is_running() else "idle")


def _note_facts() -> None:
    global facts
    known = facts
    pid, program, connection = (
        gdb.selected_inferior().pid,
        debuggee.program(),
        debuggee.connection(),
    )
    recording = not debuggee.is_running() and gdb.current_recording() is not None
    facts = compact(
        programPid=pid or None,
        program=program,
        connection=connection,
        recording=known.get("recording", False) if debuggee.is_running() else recording,
    )
    if facts == known:
        return
    if known and facts["recording"] != known["recording"]:
        events.publish("changed", what="recording")
    registry_file.update(
        program=program,
        child=processes.identify(pid) if connection == "launched" else None,
        attached=processes.identify(pid) if connection == "attached" else None,
    )


def on_load(objfile: gdb.Objfile) -> None:
    """Notes the program's age as it is loaded, so that a client can tell stale source."""
    global replaced
    stops.note_change("symbols")
    path = filenames.of(objfile)
    if path != debuggee.program():
        return
    if path != facts.get("program"):
        replaced = (replaced or facts.get("program")) if stops.resumed else None
    if os.path.exists(paths.on_disk(path)):
        registry_file.update(programTime=os.stat(paths.on_disk(path)).st_mtime * 1000)
