"""The methods that a comparison calls on each side. The work is imported only when one is."""

from __future__ import annotations

from ..errors import Json
from ..request import Request
from ..rpc import action, read


@read("capture")
def capture(*, watches: list[str], limit: int, untyped: bool) -> Json:
    from . import still

    return still.capture(watches, limit, untyped)


@read("flow")
def flow() -> Json:
    from . import still

    return still.flow()


@action("walkTo")
def walk_to(
    *,
    request: Request,
    moves: int,
    refine: list[int],
    exhaustive: bool,
    scrub: bool,
    limit: int,
    pins: list[Json],
    checkpoint: str | None = None,
    stay: bool = False,
    leap: bool = False,
) -> Json:
    from . import run

    route = run.Route(moves, refine, exhaustive, checkpoint, leap)
    return run.start(request, route, run.Watch(scrub, limit, pins), stay)


@action("walkOn")
def walk_on(*, request: Request, moves: int) -> Json:
    from . import run

    return run.go_on(request, moves)
