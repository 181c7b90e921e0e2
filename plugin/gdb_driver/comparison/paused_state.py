"""The state of a paused program, for comparing it as it is."""

from __future__ import annotations

import bisect

import gdb

from ..base.errors import DriverError
from ..inspection import expressions, frames, scope
from ..protocol import CaptureResult, FlowResult
from ..symbols import own_code
from .function_code import Code
from .graph import Graph
from .memory import Memory
from .variables import Variable, Variables

_MAX_FRAMES = 200


def capture(watches: list[str], limit: int, untyped: bool) -> CaptureResult:
    with scope.selected():
        frame, memory, graph = gdb.selected_frame(), Memory(), Graph(limit, untyped)
        variables = Variables(graph.layouts)
        variables.add_globals_of_program()
        variables.add_globals(frame.find_sal().symtab)
        own = variables.of_frame(frame, memory, lambda _address, _length: None)
        # With no history to go by, a variable counts as set once its declaration has been passed.
        own = [each if each.role == "unborn" else _trusted(each) for each in own]
        watched, errors = _evaluate(watches, variables)
        tiers = ([each.root for each in tier] for tier in (own + watched, variables.globals))
        changes = graph.capture(memory, int(gdb.newest_frame().read_register("sp")), *tiers)
        described = [each.to_json() for each in own + watched]
        return {
            **changes,
            "scopes": [{"id": 0, "function": frame.name() or "??", "variables": described}],
            "globals": [each.to_json() for each in variables.globals],
            "frames": frames.page_from(frame, _MAX_FRAMES)[0],
            "errors": errors,
        }


def flow() -> FlowResult:
    frame = gdb.newest_frame()
    block = own_code.own_function(frame.pc())
    if block is None:
        return {"lines": [], "index": -1}
    starts = Code(block, frame.architecture()).line_starts
    lines = [gdb.find_pc_line(start).line for start in starts]
    return {"lines": lines, "index": bisect.bisect(starts, frame.pc()) - 1}


def _trusted(variable: Variable) -> Variable:
    return variable._replace(root=variable.root._replace(garbage=None))


def _evaluate(watches: list[str], variables: Variables) -> tuple[list[Variable], dict[str, str]]:
    watched, errors = [], {}
    for expression in watches:
        try:
            value = expressions.evaluate_pure(expression)
            value.fetch_lazy()
            variable = variables.of_value(expression, "watch", value, "watch")
            if variable:
                watched.append(variable)
            else:
                errors[expression] = "optimised out"
        except (gdb.error, DriverError) as error:
            errors[expression] = str(error)
    return watched, errors
