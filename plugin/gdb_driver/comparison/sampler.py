"""What the client is told after each move."""

from __future__ import annotations

import gdb

from ..base import log
from ..base.errors import Json
from ..protocol import CapturedVariable, WalkPosition, WalkSample, WalkSampleVia
from .function_code import Code
from .graph import Graph
from .memory import Memory
from .output import Output
from .stack import Call, Stack
from .variables import Variable, Variables

# A callee can change its callers' variables. In a deep stack, only those at each end are watched.
_INNER_CALLERS = 6
_OUTER_CALLERS = 3


class Sampler:
    def __init__(self, stack: Stack, output: Output, limit: int, pins: list[Json]) -> None:
        self._stack = stack
        self._output = output
        self._pins = [(int(pin["address"], 16), pin["length"]) for pin in pins]
        self._graph = Graph(limit)
        self._variables = Variables(self._graph.layouts)
        self._variables.add_globals_of_program()
        self._callers: dict[tuple[int, int], list[Variable]] = {}
        self._outlined: set[Code] = set()
        self._globals: list[Variable] | None = None
        self._watched: list[Variable] = []
        self._previous: list[Variable] | None = None

    def sample(self, via: WalkSampleVia, coarse: bool, returned: gdb.Value | None) -> WalkSample:
        memory = Memory()
        calls = self._stack.calls
        shown = calls[: -1 - _INNER_CALLERS][:_OUTER_CALLERS] + calls[-1 - _INNER_CALLERS :]
        scopes = [(call, self._variables_of(call, memory)) for call in reversed(shown)]
        self._callers = {(call.id, call.pc): variables for call, variables in scopes}
        result = returned is not None and self._variables.of_value(
            "$return", "result", returned, ""
        )
        globals = self._watch_globals(memory)
        near = [*filter(None, [result]), *(scopes[0][1] if scopes else ())]
        far = [variable for _, variables in scopes[1:] for variable in variables]
        tiers = ([variable.root for variable in tier] for tier in (near, globals, far))
        stack_pointer = int(gdb.newest_frame().read_register("sp"))
        resent, self._previous = self._previous is not globals, globals
        capture = self._graph.capture(memory, stack_pointer, *tiers)
        capture["scopes"] = [
            {"id": call.id, "function": call.code.name, "variables": _described(variables)}
            for call, variables in scopes
        ]
        capture["globals"] = _described(globals) if resent else None
        capture["result"] = result.to_json() if result else None
        return WalkSample(
            via=via,
            coarse=coarse,
            **capture,
            position=self._position(),
            output=self._output.take(memory),
            pinned=[(memory.read(*pin) or b"").hex() for pin in self._pins] or None,
            stackPointer=hex(stack_pointer),
            threads=len(gdb.selected_inferior().threads()),
        )

    def _position(self) -> WalkPosition | None:
        call = self._stack.top
        if call is None:
            return None
        is_new = call.code not in self._outlined
        self._outlined.add(call.code)
        return WalkPosition(
            function=call.code.name,
            file=call.place[0],
            line=call.place[1],
            depth=len(self._stack.calls),
            outline=call.code.outline() if is_new else None,
        )

    def _variables_of(self, call: Call, memory: Memory) -> list[Variable]:
        if call is not self._stack.top and (call.id, call.pc) in self._callers:
            return self._callers[call.id, call.pc]
        self._variables.add_globals(call.frame.find_sal().symtab)
        variables = self._variables.of_frame(call.frame, memory, call.garbage)
        if call.constructs:
            with log.ignoring(gdb.error, ValueError):
                value = call.frame.read_var("this").dereference()
                built = self._variables.of_value("*this", "declared", value, call.id)
                if built:
                    garbage = call.garbage(built.root.spot.address, built.root.spot.layout.size)
                    others = [each for each in variables if each.name != "this"]
                    return [built._replace(root=built.root._replace(garbage=garbage)), *others]
        return variables

    def _watch_globals(self, memory: Memory) -> list[Variable]:
        """Constants are reported once, as the program starts."""
        everything = self._variables.globals
        if self._globals is None:
            self._globals = []
            return everything
        if self._globals is not everything:
            self._globals = everything
            regions = ((each, memory.region(each.root.spot.address)) for each in everything)
            self._watched = [each for each, region in regions if region and region.writable]
        return self._watched


def _described(variables: list[Variable]) -> list[CapturedVariable]:
    return [variable.to_json() for variable in variables]
