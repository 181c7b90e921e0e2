"""The commands that the plugin adds to gdb's prompt."""

from __future__ import annotations

from typing import Callable

import gdb

from ..prompt.keyboard import DRIVEN_COMMAND
from ..protocol import JournalDetails
from ..server.scheduler import scheduler
from ..session.control_lock import TERMINAL, control_lock
from ..session.journal import journal
from ..tracking import logpoints


def define() -> None:
    _command(
        DRIVEN_COMMAND, "Used by gdb-driver to run its clients' requests.", scheduler.run_typed
    )
    _command(
        "drive",
        "Share this gdb through gdb-driver.",
        lambda _: gdb.execute("help drive"),
        prefix=True,
    )
    _command("drive take-control", "Refuse the actions of scripts, agents and windows.", _take)
    _command("drive release-control", "Let every client act again.", _release)
    _command(
        "drive logpoint",
        "Print a message at a location, and go on.\n"
        "Usage: drive logpoint LOCATION -- MESSAGE\n"
        "Each {expression} in MESSAGE is filled in.",
        _logpoint,
    )


def _command(name: str, help: str, run: Callable[[str], object], prefix: bool = False) -> None:
    class Command(gdb.Command):
        __doc__ = help

        def invoke(self, argument: str, from_tty: bool) -> None:
            self.dont_repeat()
            run(argument)

    Command(name, gdb.COMMAND_SUPPORT, prefix=prefix)


def _take(_: str) -> None:
    control_lock.hand_to(TERMINAL)
    gdb.write("You have control: other clients can only read, until `drive release-control`.\n")


def _release(_: str) -> None:
    control_lock.hand_to(None)
    gdb.write("Control is released.\n")


def _logpoint(argument: str) -> None:
    location, _, message = argument.partition(" -- ")
    if not message:
        raise gdb.GdbError("Usage: drive logpoint LOCATION -- MESSAGE")
    logpoints.Logpoint(location, message)
    details = JournalDetails(logpoint={"location": location, "message": message})
    journal.explain(f"drive logpoint {argument}", details)
