"""A decompiled function as the user knows it: at its present addresses, with their names."""

from __future__ import annotations

from ..protocol import Decompilation as Rendered
from ..protocol import DecompiledLine, DecompiledToken, DecompiledTokenKind
from ..symbols.decompilations import Decompilation, Line, Part
from ..symbols.function_table import Span
from ..symbols.view import View

_KINDS: tuple[DecompiledTokenKind, ...] = ("function", "variable", "data", "string")


def render(binary: View, function: Span, found: Decompilation, address: int) -> Rendered:
    comments: dict[int, list[str]] = {}
    for offset, text in sorted(binary.notes.comments.items()):
        if function.start <= offset < function.end:
            comments.setdefault(_nearest_line(found, offset), []).append(text)
    return Rendered(
        function=binary.describe(function),
        lines=[
            _line(binary, function, line, comments.get(index, []))
            for index, line in enumerate(found.lines)
        ],
        index=_nearest_line(found, address - binary.bias),
        warning=_warning([each + binary.bias for each in found.missing]),
    )


def _warning(missing: list[int]) -> str | None:
    if not missing:
        return None
    others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
    return (
        f"The decompiler left out the block at {missing[0]:#x}{others}. The disassembly has it all."
    )


def _nearest_line(found: Decompilation, offset: int) -> int:
    """Some instructions, such as a jump between two blocks, are part of no line."""
    line = found.line_at(offset)
    before = [
        (each.start, index)
        for index, one in enumerate(found.lines)
        for each in one.ranges
        if each.start <= offset
    ]
    return max(before, default=(0, 0))[1] if line is None else line


def _line(binary: View, function: Span, line: Line, comments: list[str]) -> DecompiledLine:
    text, tokens = "", []
    for part in line.parts:
        name = name_of(binary, function, part)
        if part.kind in _KINDS:
            address = None if part.offset is None else hex(part.offset + binary.bias)
            # Clients count in UTF-16.
            start = len(text.encode("utf-16-le", "replace")) // 2
            tokens.append(DecompiledToken(start=start, text=name, kind=part.kind, address=address))
        text += name
    bias = binary.bias
    return DecompiledLine(
        text=f"{text}  // {'; '.join(comments)}" if comments else text,
        address=None if line.entry is None else hex(line.entry + bias),
        ranges=[
            {"start": hex(each.start + bias), "end": hex(each.stop + bias)} for each in line.ranges
        ]
        or None,
        tokens=tokens or None,
    )


def name_of(binary: View, function: Span, part: Part) -> str:
    if part.key is not None:
        given = binary.notes.variables.get(function.start, {}).get(part.key)
        return given.name if given else part.text
    if part.offset is None or part.kind == "string":
        return part.text
    address = part.offset + binary.bias
    if part.kind == "function":
        callee = binary.function_at(address)
        is_known = callee is not None and callee.start == part.offset
        name = binary.name(callee) if callee and is_known else part.text
        # The call brings its own arguments.
        return _without_parameters(name.replace("@plt", ""))
    label = binary.data_label(address)
    return label if label and "+" not in label else part.text


def _without_parameters(name: str) -> str:
    depth = 0
    for index in range(name.rfind(")"), -1, -1):
        depth += {")": 1, "(": -1}.get(name[index], 0)
        if depth == 0:
            return name[:index] if index and "::" not in name[name.rfind(")") :] else name
    return name
