"""The engine is imported on first use, so that it adds nothing to gdb's start."""

from __future__ import annotations

from ..prompt.console import console
from ..protocol import Stop, WhyResult
from ..wire.handler import action
from ..wire.request import Request


@action("why")
def why(
    *,
    request: Request,
    expression: str,
    count: int,
    go: bool = False,
    index: int = 0,
    size: int | None = None,
    frame: int | None = None,
    thread: int | None = None,
) -> WhyResult:
    from . import why

    console.echo(f"# {'go back to the write of' if go else 'who wrote'} {expression}")
    return why.why(request, expression, count, index + 1 if go else None, size, frame, thread)


@action("rewind")
def rewind(
    *, request: Request, count: int, stop_id: int | None = None, snapshot: bool = False
) -> Stop:
    from . import going_back

    console.echo(f"# rewind {count}" if stop_id is None else f"# rewind to stop {stop_id}")
    return going_back.rewind(request, count, stop_id, snapshot)


def reverse(request: Request, verb: str, count: int | None, snapshot: bool) -> Stop:
    from . import going_back

    console.echo(f"# reverse-{verb}{f' {count}' if count else ''}, by running again")
    return going_back.reverse(request, verb, count or 1, snapshot)
