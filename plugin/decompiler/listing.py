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
_STRUCTURE = ("{", "}", "else", "do")


class Listing:
    def __init__(self, codegen: Any, binary: Any, bias: int) -> None:
        self.lines = [Line()]
        self._function = codegen.cfunc
        self._binary = binary
        self._bias = bias
        self._variables: dict[str, set[Any]] = {}
        for text, node in self._function.c_repr_chunks():
            for index, piece in enumerate(text.split("\n")):
                if index:
                    self.lines.append(Line())
                if piece:
                    self._add(piece, node)
        while not self.lines[-1].parts:
            self.lines.pop()
        for line in self.lines:
            if line.text in _STRUCTURE:
                line.statements.clear()
                line.expressions.clear()

    def uses(self) -> dict[str, list[int]]:
        manager = self._function.variable_manager
        unified = {each: key for key, variables in self._variables.items() for each in variables}
        found: dict[str, set[int]] = {key: set() for key in self._variables}
        for variable in manager.get_variables():
            key = unified.get(manager.unified_variable(variable) or variable)
            for access in manager.get_variable_accesses(variable) if key else ():
                if key and access.location.ins_addr:
                    found[key].add(access.location.ins_addr - self._bias)
        return {key: sorted(addresses) for key, addresses in found.items()}

    def _add(self, text: str, node: Any) -> None:
        line = self.lines[-1]
        line.is_header |= node is self._function
        address = (getattr(node, "tags", None) or {}).get("ins_addr")
        if address and not isinstance(node, c.CVariable):
            is_statement = isinstance(node, (c.CStatement, c.CFunctionCall))
            (line.statements if is_statement else line.expressions).add(address - self._bias)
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
        key = (
            f"stack{variable.offset:+}"
            if isinstance(variable, SimStackVariable)
            else str(variable.ident)
        )
        self._variables.setdefault(key, set()).add(variable)
        return {"text": text, "kind": "variable", "key": key}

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
