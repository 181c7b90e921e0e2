"""Chooses what to debug, and lets go of it."""

from __future__ import annotations

import os
import shlex
import signal
from typing import Callable

import gdb

from ..base import log
from ..base.errors import DriverError
from ..findings.hooks import has_leak_checker, hooks
from ..gdbapi import debuggee, listings, settings, version
from ..prompt.console import console, integer_argument, quoted
from ..prompt.console_output import ConsoleOutput
from ..protocol import ChangedEvent, Done, Stop
from ..rerun.recorder import recorder
from ..session.registry_file import registry_file
from ..tracking.observer import observer
from ..tracking.program_terminal import program_terminal
from ..tracking.stops import stops
from ..wire.events import events
from ..wire.handler import Blocked, action
from ..wire.request import Request


@action("configure")
def configure(
    *,
    args: list[str] | None = None,
    cwd: str | None = None,
    env: dict[str, str] | None = None,
    stdin: str | None = None,
    tty: str | None = None,
    repeatable: bool | None = None,
    pause_on_errors: bool | None = None,
    valgrind: bool | None = None,
    qemu: bool | None = None,
    emulator: str | None = None,
    sysroot: str | None = None,
    stop_at_entry: bool | None = None,
) -> Done:
    if sysroot:
        _set("sysroot", sysroot)
    if qemu or debuggee.stub == "qemu":
        from . import emulation

        emulation.qemu.emulator = emulator or emulation.qemu.emulator
        emulation.qemu.want(qemu is not False, is_pinned=bool(repeatable))
    if valgrind or debuggee.stub == "valgrind":
        from ..findings.valgrind import memcheck

        memcheck.want(valgrind is not False, is_pinned=bool(repeatable))
    if tty:
        program_terminal.use(tty)
    if cwd:
        _set("cwd", cwd)
    _set_environment(env or {})
    _spare_leak_checker()
    if pause_on_errors is not None:
        hooks.want(pause_on_errors)
    registry_file.configure(
        args=args,
        cwd=cwd,
        stdin=stdin,
        repeatable=repeatable,
        pauseOnErrors=pause_on_errors,
        valgrind=valgrind,
        stopAtEntry=stop_at_entry,
        sysroot=sysroot,
        env={**registry_file.configured.get("env", {}), **(env or {})},
    )
    if args is not None or stdin is not None:
        _set_arguments(
            registry_file.configured.get("args", []), registry_file.configured.get("stdin")
        )
    return {}


@action("loadProgram")
def load_program(*, request: Request, path: str) -> Done:
    request.interrupt_on_abort()
    console.run(f"file {quoted(path)}")
    # Or the pane would go on showing the lines of the last build.
    gdb.execute("maint flush source-cache", to_string=True)
    registry_file.configure(program=debuggee.program())
    # The new build may have a sanitizer that the last had not.
    _spare_leak_checker()
    hooks.look_at_program()
    return {}


@action("attach")
def attach(*, request: Request, pid: int) -> Stop:
    return _open(request, f"attach {integer_argument(pid)}")


@action("openCore")
def open_core(*, request: Request, path: str) -> Stop:
    # From gdb 16 on, `core-file` reads quotes; before, it takes the rest of the line.
    reads_quotes = version.major() >= 16
    return _open(request, f"core-file {quoted(path) if reads_quotes else path}", _run_core)


@action("connect")
def connect(*, request: Request, address: str) -> Stop:
    from ..tracking.stubs import fit_watchpoints

    stop = _open(request, f"target remote {address}")
    fit_watchpoints()
    return stop


@action("detach")
def detach() -> Stop:
    _require_independent()
    _survive_hangup()
    console.run("detach")
    return _settled()


@action("kill")
def kill() -> Stop:
    console.run("kill")
    return _settled()


@action("mapSource")
def map_source(*, from_: str, to: str) -> Done:
    console.run(f"set substitute-path {quoted(from_)} {quoted(to)}")
    registry_file.add_source_mapping({"from": from_, "to": to})
    events.publish(ChangedEvent(event="changed", what="symbols"))
    return {}


@action("quit", blocked=Blocked.INSIST)
def quit(*, request: Request, mode: str | None = None) -> Done:
    if mode == "detach":
        _require_independent()
    if mode == "kill":
        registry_file.update(ended=True)
        request.reply({})
        os.kill(os.getpid(), signal.SIGKILL)
    for inferior in gdb.inferiors():
        if inferior.pid:
            if inferior != gdb.selected_inferior():
                console.run(f"inferior {inferior.num}")
            _let_go(mode)
    console.echo("quit")
    request.reply({})
    gdb.execute("quit")
    return {}


def _let_go(mode: str | None) -> None:
    connection = debuggee.connection()
    if connection == "core":
        return
    attached = gdb.selected_inferior().was_attached and connection not in (
        "launched",
        debuggee.stub,
    )
    # A process that has already gone is no reason to stay.
    with log.ignoring(gdb.error):
        if mode == "detach" or (mode is None and attached):
            _survive_hangup()
            console.run("detach")
        else:
            console.run("kill")


def _require_independent() -> None:
    if debuggee.connection() == "qemu":
        raise DriverError(
            "unsupported", "qemu ends with this session.", "Use `continue` or `kill`."
        )
    if debuggee.connection() == "valgrind":
        raise DriverError(
            "unsupported",
            "A program under valgrind would wait for this session at its next error.",
            "Use `continue` or `kill`.",
        )
    journey = recorder.journey
    if journey and journey.is_pinned and not journey.has_ended:
        raise DriverError(
            "unsupported",
            "A repeatable program gets its clock from this session, and cannot run without it.",
            remedy="start_unpinned",
        )


def _survive_hangup() -> None:
    """A program that we launched loses its terminal with the session, and would die of that."""
    journey, thread = recorder.journey, debuggee.selected_thread()
    if journey and thread and thread.inferior.pid in debuggee.handed_over:
        with log.ignoring(OSError):
            journey.process.end_with_parent(thread.inferior.pid, False)
    if debuggee.connection() == "launched":
        with log.ignoring(gdb.error), settings.temporary({"language": "c"}):
            gdb.parse_and_eval(f"((void *(*)(int, long)) signal)({signal.SIGHUP.value}, 1)")


def _run_core(command: str) -> None:
    console.echo(command)
    with ConsoleOutput(command) as printed:
        console.execute(command)
    if "core file may not match" in printed.text:
        stops.warn("The core may come from another program or build, so this may be wrong.")


def _open(request: Request, command: str, run: Callable[[str], None] = console.run) -> Stop:
    request.interrupt_on_abort()
    if debuggee.connection() not in (None, "core"):
        raise DriverError(
            "unsupported",
            "This session already has a live program.",
            remedy="end_program_first",
        )
    with stops.intending("open"):
        run(command)
    return _settled()


def _settled() -> Stop:
    observer.settle_action()
    return stops.current()


def _spare_leak_checker() -> None:
    """LeakSanitizer cannot work under ptrace, and would make a correct program fail."""
    if has_leak_checker():
        theirs = listings.of("show environment LSAN_OPTIONS").partition(" = ")[2].strip()
        if not theirs.endswith("detect_leaks=0"):
            _set("environment", f"LSAN_OPTIONS={theirs}{theirs and ':'}detect_leaks=0")


def _set_arguments(arguments: list[str], stdin: str | None) -> None:
    words = [shlex.quote(word) for word in arguments] + (["<", shlex.quote(stdin)] if stdin else [])
    if words != arguments:
        _require_shell()
    _set("args", " ".join(words))


def _require_shell() -> None:
    """Without it, gdb would pass quotes and redirections on as arguments, and skip a wrapper."""
    if not gdb.parameter("startup-with-shell"):
        console.run("set startup-with-shell on")


def _set_environment(variables: dict[str, str]) -> None:
    for name in variables:
        if not name or "=" in name or any(character.isspace() for character in name):
            raise DriverError(
                "invalid_params", f"{name!r} cannot name a variable.", "Give each as NAME=VALUE."
            )
    # `set environment` would trim these, and would preload the shell that starts the program.
    wrapped = {
        name: value
        for name, value in variables.items()
        if not value or value != value.strip() or name in ("LD_PRELOAD", "SHELL")
    }
    for name, value in variables.items():
        if name not in wrapped:
            _set("environment", f"{name}={value}")
    if wrapped:
        _require_shell()
        assignments = " ".join(shlex.quote(f"{name}={value}") for name, value in wrapped.items())
        _set("exec-wrapper", f"{gdb.parameter('exec-wrapper') or ''} env {assignments}".strip())


def _set(setting: str, value: str) -> None:
    """A line break would start another command, but survives as an escape inside `eval`."""
    command = f"set {setting} {value}"
    if "\n" in command or "\r" in command:
        command = "eval " + quoted(command).replace("%", "%%").replace("\n", "\\n").replace(
            "\r", "\\r"
        )
    console.run(command)
