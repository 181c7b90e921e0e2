# pyright: reportMissingImports=false
"""Takes angr's C apart into lines, keeping what each name stands for and where its code is."""

from __future__ import annotations

import re
from typing import Any

from angr.analyses.decompiler.structured_codegen import c
from angr.knowledge_plugins.functions import Function
from angr.sim_variable import SimMemoryVariable, SimStackVariable
from line_map import Line

_LABEL = re.compile(r"LABEL_(?:0x)?([0-9a-f]+)")


class Listing:
    def __init__(self, codegen: Any, binary: Any, bias: int) -> None:
        self.lines = [Line()]
        self._function = codegen.cfunc
        self._binary = binary
        self._bias = bias
        self._variables: dict[Any, list[dict[str, Any]]] = {}
        for text, node in self._function.c_repr_chunks():
            for index, piece in enumerate(text.split("\n")):
                if index:
                    self.lines.append(Line())
                if piece:
                    self._add(piece, node)
        while not self.lines[-1].parts:
            self.lines.pop()

    def variables(self, branches: set[int]) -> dict[str, dict[str, Any]]:
        """Gives each local a key that depends only on the code. Returns where each is used."""
        manager = self._function.variable_manager
        uses: dict[Any, set[int]] = {variable: set() for variable in self._variables}
        for variable in manager.get_variables():
            found = uses.get(manager.unified_variable(variable) or variable, set())
            accesses = (each.location.ins_addr for each in manager.get_variable_accesses(variable))
            found.update(each - self._bias for each in accesses if each)
        arguments = [each.unified_variable or each.variable for each in self._function.arg_list]
        keyed: dict[str, dict[str, Any]] = {}
        for variable, parts in self._variables.items():
            if variable in arguments:
                key = f"argument {arguments.index(variable)}"
            else:
                key = (
                    f"{variable.loc_repr(self._binary.arch)} at {min(uses[variable], default=0):#x}"
                )
            while key in keyed:
                key += "+"
            arrival = variable.loc_repr(self._binary.arch) if variable in arguments else ""
            home = "stack" if isinstance(variable, SimStackVariable) else arrival
            # All that a condition reads is put down to its branch, which reads none of it.
            keyed[key] = {"home": home, "uses": sorted(uses[variable] - branches)}
            for part in parts:
                part["key"] = key
        return keyed

    def _add(self, text: str, node: Any) -> None:
        line = self.lines[-1]
        line.is_header |= node is self._function
        address = (getattr(node, "tags", None) or {}).get("ins_addr")
        if address and isinstance(node, (c.CVariable, c.CLoop, c.CIfElse, c.CSwitchCase)):
            line.tests.add(address - self._bias)
        elif address and isinstance(node, (c.CStatement, c.CFunctionCall)):
            line.statements.add(address - self._bias)
        elif address:
            line.expressions.add(address - self._bias)
        for part in self._parts(text, node):
            if len(part) == 1 and line.parts and len(line.parts[-1]) == 1:
                line.parts[-1]["text"] += part["text"]
            else:
                line.parts.append(part)

    def _parts(self, text: str, node: Any) -> list[dict[str, Any]]:
        if node is self._function:
            return [self._placed("function", text, node.addr)]
        if isinstance(node, c.CFunctionCall) and node.callee_func and text.strip("., ()"):
            return [self._placed("function", text, node.callee_func.addr)]
        if isinstance(node, c.CVariable):
            return [self._variable(text, node)]
        if isinstance(node, c.CConstant) and isinstance(node.value, int):
            return self._constant(text, node)
        return [
            {"text": _LABEL.sub(lambda match: f"label_{int(match[1], 16) - self._bias:x}", text)}
        ]

    def _variable(self, text: str, node: Any) -> dict[str, Any]:
        variable = node.unified_variable or node.variable
        if isinstance(variable, SimMemoryVariable) and not isinstance(variable, SimStackVariable):
            return self._placed("data", text, variable.addr)
        if not text.isidentifier() and isinstance(variable, SimStackVariable):
            text = f"stack_{abs(variable.offset):x}"
        part = {"text": text, "kind": "variable"}
        self._variables.setdefault(variable, []).append(part)
        return part

    def _constant(self, text: str, node: Any) -> list[dict[str, Any]]:
        section = self._binary.find_section_containing(node.value) if node.value > 0 else None
        if section is None:
            return [{"text": text}]
        if text.endswith('"'):
            return [self._placed("string", text, node.value)]
        if any(isinstance(each, Function) for each in (node.reference_values or {}).values()) or (
            section.is_executable and self._bias
        ):
            return [self._placed("function", text, node.value)]
        if section.is_executable:
            return [{"text": text}]
        return [{"text": "&"}, self._placed("data", text, node.value)]

    def _placed(self, kind: str, text: str, address: Any) -> dict[str, Any]:
        if not (isinstance(address, int) and self._binary.contains_addr(address)):
            return {"text": text}
        offset = address - self._bias
        # angr's own names spell an address at which only angr has the binary.
        if kind != "string" and (f"{address:x}" in text or text == str(address)):
            text = f"{'sub' if kind == 'function' else 'data'}_{offset:x}"
        return {"text": text, "kind": kind, "offset": offset}
