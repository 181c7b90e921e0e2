"""Keeps the state, the journal and the record true to what gdb is doing, whoever caused it."""

from __future__ import annotations

import os
from typing import NamedTuple

import gdb

from ..base import paths, processes
from ..base.errors import DriverError
from ..base.patterns import pattern
from ..gdbapi import debuggee, filenames
from ..gdbapi.event_loop import EventLoop
from ..gdbapi.gef import gef
from ..inspection import scope
from ..inspection.callers import callers
from ..prompt import pane
from ..prompt.history import TypedHistory
from ..protocol import ChangedEvent, DebuggerStatusConnection, Stop
from ..session.control_lock import TERMINAL
from ..session.journal import journal
from ..session.registry_file import registry_file
from ..session.state import session
from ..wire.events import events
from . import logpoints
from .breakpoint_table import breakpoint_table
from .program_terminal import program_terminal
from .reverse_execution import SoftwareWatchpoints
from .stops import stops

_ASKS_FIRST = pattern(r"(t?b|br|t?break|d|del|delete)\b")


class Facts(NamedTuple):
    """What the socket thread may know of the program."""

    pid: int | None = None
    program: str | None = None
    connection: DebuggerStatusConnection | None = None
    recording: bool | None = None


class Observer:
    def __init__(self) -> None:
        self.facts = Facts()
        # The program that was launched, if an `exec` has put another in its place.
        self.replaced: str | None = None
        self.event_loop = EventLoop()
        self._history = TypedHistory()
        self._software_watchpoints = SoftwareWatchpoints()
        self._first_entry = 0
        self._action_stop: Stop | None = None
        self._settled_at: tuple[object, ...] | None = None
        self._prompt_follows_action = False
        self._journalled_run = 0
        self._persons_command_failed = False
        self._prompted = False

    def look_around(self, serving: bool) -> bool:
        """Updates the state from a posted event. Returns whether gdb is idle at its top prompt."""
        nested = self.event_loop.is_nested()
        if not (serving or nested):
            stops.follow_threads()
        if debuggee.is_running():
            if not serving:
                self._journal_person()
            self._note_facts()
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
            if self._prompted or stops.has_news() or session.state != "idle":
                self._catch_up()
            return True
        if pane.is_reading_keys() or not pane.uses_readline():
            session.enter("waiting", pane.question())
        elif session.state in ("idle", "waiting"):
            session.enter("executing")
        return False

    def before_prompt(self) -> None:
        gef.adopt_stop_hook()
        if self._prompt_follows_action:
            self._prompt_follows_action = False
            return
        self._persons_command_failed = self.event_loop.command_failed()
        if session.state == "starting":
            self._history.skip_past()
            session.enter("running" if debuggee.is_running() else "idle")
            registry_file.update(ready=True)
        stops.follow_threads()
        stops.draw_context()
        self._catch_up()
        # The prompt's own hook has yet to run, and may change things again.
        self._prompted = True

    def on_resume(self) -> None:
        """A new process must be on record while it runs, in case gdb dies first."""
        inferior = gdb.selected_inferior()
        if inferior.pid != self.facts.pid:
            self._note_facts()
            if inferior.num not in stops.forked:
                logpoints.on_new_process()
                breakpoint_table.on_new_code()
                program_terminal.on_new_process()

    def begin_action(self) -> None:
        self._first_entry, self._action_stop = journal.size(), None
        self._settled_at = None
        session.enter("executing")

    def settle_action(self) -> None:
        """For a handler that answers with the stop."""
        stops.follow_threads()
        stops.draw_context()
        breakpoint_table.announce()
        stop = stops.settle()
        if stop:
            self._action_stop, self._settled_at = stop, _whereabouts()

    def end_action(self, error: DriverError | None) -> None:
        if debuggee.is_dying() or (error and stops.exit_follows(error)):
            return
        if error or stops.has_news() or not self._settled_at or self._settled_at != _whereabouts():
            self.settle_action()
        else:
            breakpoint_table.announce()
            stops.forget_snapshot()
        if error or not debuggee.is_running():
            self._prompt_follows_action = True
            journal.finish(self._first_entry, error, self._action_stop)
        self._rest()

    def _catch_up(self) -> None:
        """With whatever the person did."""
        self._prompted = False
        callers.forget()
        self._journal_person()
        stops.draw_context()
        changed_breakpoints = breakpoint_table.announce()
        stop = stops.settle()
        if not debuggee.is_running():
            journal.finish(0, None if stop or changed_breakpoints else self._persons_error(), stop)
        self._persons_command_failed = False
        self._rest()

    def _persons_error(self) -> DriverError | None:
        """For a command that had no effect that we can see."""
        if self._persons_command_failed:
            return DriverError("debugger_error", "gdb refused it; the pane says why.")
        if _ASKS_FIRST.match(journal.last_command):
            return DriverError("cancelled", "It changed nothing.")
        return None

    def _journal_person(self) -> None:
        new_run = stops.resumed and stops.author == TERMINAL and self._journalled_run != stops.runs
        self._history.journal_new_lines(resumed=new_run)
        if new_run:
            self._journalled_run = stops.runs
            stops.resumed_by(journal.last_command)

    def _rest(self) -> None:
        self._note_facts()
        if debuggee.is_running():
            session.enter("running")
        else:
            self._software_watchpoints.follow(bool(self.facts.recording))
            session.enter("idle")

    def _note_facts(self) -> None:
        known = self.facts
        pid, program, connection = (
            gdb.selected_inferior().pid,
            debuggee.program(),
            debuggee.connection(),
        )
        recording = known.recording if debuggee.is_running() else gdb.current_recording()
        self.facts = Facts(pid or None, program, connection, bool(recording))
        if self.facts == known:
            return
        if known.recording not in (None, self.facts.recording):
            events.publish(ChangedEvent(event="changed", what="recording"))
        registry_file.update(
            program=program,
            child=processes.identify(pid) if connection == "launched" else None,
            attached=processes.identify(pid) if connection == "attached" else None,
        )

    def on_load(self, objfile: gdb.Objfile) -> None:
        """Notes the program's age as it is loaded, so that a client can tell stale source."""
        stops.note_change("symbols")
        callers.forget()
        path = filenames.of(objfile)
        if path != debuggee.program():
            return
        breakpoint_table.on_new_code()
        if path != self.facts.program:
            self.replaced = (self.replaced or self.facts.program) if stops.resumed else None
        if os.path.exists(paths.on_disk(path)):
            registry_file.update(programTime=os.stat(paths.on_disk(path)).st_mtime * 1000)


def _whereabouts() -> tuple[object, ...]:
    """If this is as it was when a step settled, and there is no news, once is enough."""
    return journal.size(), gdb.breakpoints(), debuggee.selected_thread(), scope.current_frame()


observer = Observer()
