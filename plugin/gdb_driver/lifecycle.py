"""Starts the plugin, connects it to gdb's events, and cleans up when gdb exits."""

from __future__ import annotations

import json
import os
from typing import Any

import gdb

from .base import log, paths
from .base.errors import DriverError
from .gdbapi import filenames, safe_exit
from .gdbapi.gef import gef
from .inspection.callers import callers
from .inspection.refs import refs
from .methods import prompt_commands, restoring
from .prompt import pane
from .prompt.keyboard import keyboard
from .rerun.recorder import recorder
from .server.listener import Server
from .server.scheduler import scheduler
from .session.journal import journal
from .session.registry_file import registry_file
from .session.state import session
from .tracking.breakpoint_news import breakpoint_news
from .tracking.breakpoint_table import breakpoint_table
from .tracking.interrupts import forwarding
from .tracking.observer import observer
from .tracking.stops import stops


def start() -> None:
    if registry_file.sock:
        gdb.write(f"gdb-driver is already listening on {registry_file.sock}\n")
        return
    # `drive spawn` names the session. A gdb started from this one must not inherit the name.
    spawned_as = os.environ.pop("GDB_DRIVER_SESSION", None)
    session_id = spawned_as or "a" + os.urandom(3).hex()[1:]
    try:
        sock = os.path.abspath(
            os.environ.get("GDB_DRIVER_SOCK") or f"{paths.runtime_dir()}/{session_id}.sock"
        )
        journal.open_file(paths.session_file(session_id, "journal"))
        server = Server(sock)
    except (DriverError, OSError) as error:
        log.swallowed(error)
        gdb.write(f"gdb-driver cannot start: {error} {getattr(error, 'hint', '')}\n", gdb.STDERR)
        return

    filenames.prefer_utf8()
    for name in ("GDB_DRIVER_SOCK", "GDB_DRIVER_SESSION"):
        gdb.execute(f"unset environment {name}")
    registry_file.create(session_id, sock, adopted=not spawned_as)
    prompt_commands.define()
    _connect_events()
    gdb.events.gdb_exiting.connect(lambda _: _finish(session_id, sock, bool(spawned_as)))
    gdb.events.gdb_exiting.connect(lambda event: safe_exit.skip_destructors(event.exit_code))
    server.start()
    log.write("note", "started", data={"session": session_id, "gdb": gdb.VERSION})
    if not spawned_as:
        gdb.write(f"gdb-driver: session {session_id} is listening on {sock}\n")


def _connect_events() -> None:
    def on_target_event(event: Any) -> None:
        """Whoever causes one, a look from the event loop follows."""
        if isinstance(event, gdb.ExitedEvent):
            stops.on_exit(event)
        elif not stops.resumed and stops.thread_in_view.is_beside_view(event):
            stops.on_event_beside_view(event)
        elif isinstance(event, gdb.ContinueEvent):
            was_resumed = stops.resumed
            stops.on_resume(event)
            observer.on_resume()
            if was_resumed:
                return
        else:
            stops.on_stop(event)
            if isinstance(event, gdb.BreakpointEvent):
                # Its commands may do anything.
                callers.forget()
                keyboard.release_keys()
        if not scheduler.active:
            scheduler.wake()

    recorder.connect()
    events = gdb.events
    for registry in (events.cont, events.stop, events.exited):
        registry.connect(forwarding(on_target_event))
    for registry in (
        events.breakpoint_created,
        events.breakpoint_modified,
        events.breakpoint_deleted,
    ):
        registry.connect(forwarding(breakpoint_table.on_change))
    for registry in (events.memory_changed, events.register_changed):
        registry.connect(lambda _: stops.note_change("values"))
    events.breakpoint_modified.connect(forwarding(stops.hits.on_modified))
    events.memory_changed.connect(lambda _: refs.note_write())
    events.new_inferior.connect(stops.on_new_inferior)
    events.inferior_call.connect(stops.on_call)
    events.new_objfile.connect(lambda event: observer.on_load(event.new_objfile))
    events.new_objfile.connect(lambda event: restoring.on_load(event.new_objfile))
    events.before_prompt.connect(observer.event_loop.note_prompt)
    events.before_prompt.connect(scheduler.before_prompt)
    stops.hits.recount()
    breakpoint_table.on_new_code()
    gef.adopt_stop_hook()
    for objfile in gdb.objfiles():
        observer.on_load(objfile)


def _finish(session_id: str, sock: str, spawned: bool) -> None:
    keyboard.release_keys()
    registry_file.stop_mending()
    paths.remove(sock)
    breakpoint_news.flush()
    if spawned:
        registry_file.update(ended=True)
        _release_panes(session_id)
    else:
        for suffix in ("debugger.json", "journal"):
            paths.remove(paths.session_file(session_id, suffix))
    session.enter("ended")


def _release_panes(session_id: str) -> None:
    """The panes remain after a crash, for its last output. After `quit` they would be litter."""
    try:
        with open(paths.session_file(session_id, "json"), encoding="utf-8") as file:
            placement = json.load(file)["placement"]
    except (OSError, ValueError, KeyError) as error:
        log.swallowed(error)
        return
    in_users_window = not placement.get("tmuxSocket", "").startswith(paths.runtime_dir())
    if placement["host"] == "tmux" and in_users_window:
        pane.tmux("set-option", "-p", "-t", placement["pane"], "remain-on-exit", "off")
        if "programPane" in placement:
            pane.tmux("kill-pane", "-t", placement["programPane"])
