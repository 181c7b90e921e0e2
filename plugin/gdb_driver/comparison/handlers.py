"""The methods that a comparison calls on each side. The work is imported only when one is."""

from __future__ import annotations

from ..base.errors import Json
from ..protocol import (
    CaptureResult,
    ExplainResult,
    FlowResult,
    LinesAtResult,
    ObserveResult,
    Origin,
    WalkOnResult,
    WalkToResult,
)
from ..wire.handler import action, read
from ..wire.request import Request


@read("capture")
def capture(*, watches: list[str], limit: int, untyped: bool) -> CaptureResult:
    from . import paused_state

    return paused_state.capture(watches, limit, untyped)


@read("flow")
def flow() -> FlowResult:
    from . import paused_state

    return paused_state.flow()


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
    origin: Origin | None = None,
    name: str = "",
) -> WalkToResult:
    from . import run

    route = run.Route(moves, refine, exhaustive, checkpoint, leap, origin, name)
    return run.walker.start(request, route, run.Watch(scrub, limit, pins), stay)


@action("walkOn")
def walk_on(*, request: Request, moves: int) -> WalkOnResult:
    from . import run

    return run.walker.go_on(request, moves)


@action("explain")
def explain(
    *,
    request: Request,
    left: Json,
    right: Json,
    synonyms: list[list[str]],
    hang_after: float,
    seconds: float,
) -> ExplainResult:
    from .explaining import explain

    return explain(request, (left, right), synonyms, hang_after, seconds)


@action("observe")
def observe(*, request: Request, launch: Json, seconds: float) -> ObserveResult:
    from .explaining import observe

    return observe(request, launch, seconds)


@action("linesAt")
def lines_at(
    *, request: Request, module: str, addresses: list[int], is_code: bool
) -> LinesAtResult:
    from .explaining import places_at

    return {"places": places_at(request, module, addresses, is_code)}
