"""`command`: runs any console command, shown in the pane and captured for the caller."""

from __future__ import annotations

import time

import gdb

from ..base.errors import DriverError
from ..base.patterns import pattern
from ..gdbapi import listings, settings
from ..prompt import pane
from ..prompt.console import console
from ..prompt.console_output import ConsoleOutput
from ..protocol import CommandResult, CompleteResult
from ..server.outcome import from_gdb
from ..tracking.observer import observer
from ..tracking.stops import stops
from ..wire.handler import Needs, action, read
from ..wire.request import Request

MAX_COMPLETIONS = 200

_INTERACTIVE = pattern(r"\s*(pi|python-interactive|shell|!|guile-repl|gr|edit(\s.*)?)\s*")
_QUIT = pattern(r"\s*(q|qui|quit|exit)(\s+\d+)?\s*")


@action("command")
def command(*, request: Request, text: str) -> CommandResult:
    if _INTERACTIVE.fullmatch(text):
        raise DriverError(
            "unsupported",
            f"`{text.strip()}` would wait for typed input.",
            remedy="type_in_pane",
        )
    if _QUIT.fullmatch(text):
        # gdb does not come back to answer, or to clear away a capture.
        request.reply(CommandResult(output="", durationMs=0))
        console.run(text)
    request.interrupt_on_abort()
    began, stop_before = time.monotonic(), stops.latest.get("stopId")
    failure: BaseException | None = None
    console.echo(text)
    with ConsoleOutput(text) as printed, pane.modes_kept(only_if=lambda: bool(request.aborted)):
        try:
            console.execute(text)
        except (gdb.error, KeyboardInterrupt) as error:
            failure = error
    if isinstance(failure, gdb.error) and not request.aborted:
        raise from_gdb(failure, output=printed.text)

    observer.settle_action()
    return CommandResult(
        output=printed.text,
        truncated=printed.truncated or None,
        timedOut=request.aborted == "timeout" or None,
        interrupted=bool(failure or request.aborted) or None,
        stop=stops.latest if stops.latest.get("stopId") != stop_before else None,
        durationMs=round((time.monotonic() - began) * 1000, 1),
    )


@read("complete", Needs.STILL)
def complete(*, text: str) -> CompleteResult:
    with settings.temporary({"max-completions": MAX_COMPLETIONS}):
        lines = listings.of(f"complete {text}").splitlines()
    completions = [line for line in lines if "*** List may be truncated" not in line]
    return {"completions": completions, "more": len(completions) < len(lines)}
