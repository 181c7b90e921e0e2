"""Gives each instruction to the line that it is part of, as a compiler's line table would.

The decompiler knows the instruction of each statement and expression. Those that only prepare a
statement come before it, in its block. An expression may have been computed long before its line,
so only a statement shows that a line is being run.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Any, Dict, List

Claims = Dict[int, List[int]]
_TESTS = ("if (", "else if (", "while (", "} while (", "for (", "switch (")
_JUMPS = ("return", "break", "continue", "goto")


class Line:
    def __init__(self) -> None:
        self.parts: list[dict[str, Any]] = []
        self.statements: set[int] = set()
        self.expressions: set[int] = set()
        # These count only if they are branches.
        self.tests: set[int] = set()
        self.is_header = False

    @property
    def text(self) -> str:
        return "".join(part["text"] for part in self.parts).strip()


def assign(lines: list[Line], blocks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    anchors, hints = _claims(lines, blocks)
    _add_bare_tests(lines, blocks, anchors)
    header = next(index for index, line in enumerate(lines) if line.is_header)
    ranges: list[list[list[int]]] = [[] for _ in lines]
    for block in blocks:
        addresses = block["instructions"]
        owners = _owners(block, anchors, hints, lines)
        if block is blocks[0]:
            claimed = [each in anchors or each in hints for each in addresses]
            prologue = claimed.index(True) if any(claimed) else len(addresses)
            owners[:prologue] = [[header]] * prologue
        for address, end, indices in zip(addresses, [*addresses[1:], block["end"]], owners):
            for runs in (ranges[index] for index in indices):
                # A block of its own may be jumped to, so it starts a new run.
                if runs and runs[-1][1] == address != addresses[0]:
                    runs[-1][1] = end
                else:
                    runs.append([address, end])
    entries = [runs[0][0] if runs else None for runs in ranges]
    entries[header] = blocks[0]["instructions"][0]
    return [
        {"parts": line.parts, "entry": entry, "ranges": runs}
        for line, entry, runs in zip(lines, entries, ranges)
    ]


def _claims(lines: list[Line], blocks: list[dict[str, Any]]) -> tuple[Claims, Claims]:
    """The lines that an instruction is the statement of, and those that it is an expression of."""
    tests = {each["instructions"][-1] for each in blocks if each["exit"] in ("branch", "table")}
    jumps = {each["instructions"][-1] for each in blocks if each["exit"] == "jump"}
    returns = {each["instructions"][-1] for each in blocks if each["exit"] == "return"}
    anchors: Claims = defaultdict(list)
    hints: Claims = defaultdict(list)
    for index, line in enumerate(lines):
        # A `goto` or the like is often only the other way out of a test, and has no instruction.
        if line.text.startswith(("goto", "break", "continue")):
            claimed = line.statements & jumps
        elif line.text.endswith(":"):
            claimed = set()
        else:
            claimed = line.statements - tests
        if line.text.startswith(_TESTS):
            branches = (line.statements | line.expressions | line.tests) & tests
            # Each `else if` also has the address of the first `if`.
            claimed |= branches - anchors.keys() if line.text.startswith("else") else branches
        for address in claimed:
            anchors[address].append(index)
        for address in line.expressions:
            hints[address].append(index)
    for address in returns:
        # Several `return`s share one epilogue, which is then the closing brace's.
        if len(anchors[address]) != 1:
            anchors[address] = [len(lines) - 1]
    return dict(anchors), dict(hints)


def _add_bare_tests(lines: list[Line], blocks: list[dict[str, Any]], anchors: Claims) -> None:
    """A test of a plain variable has no address, but is the one branch to what it guards."""
    claimed = {
        index: address for address in sorted(anchors, reverse=True) for index in anchors[address]
    }
    starts = {each: block["instructions"][0] for block in blocks for each in block["instructions"]}
    for index in reversed(range(len(lines) - 2)):
        body = index + 1 + (lines[index + 1].text == "{")
        if index in claimed or body not in claimed or not lines[index].text.startswith(_TESTS[:2]):
            continue
        ways = [each for each in blocks if starts.get(claimed[body]) in each["successors"]]
        if (
            len(ways) == 1
            and ways[0]["exit"] == "branch"
            and ways[0]["instructions"][-1] not in anchors
        ):
            claimed[index] = ways[0]["instructions"][-1]
            anchors[claimed[index]] = [index]


def _owners(
    block: dict[str, Any], anchors: Claims, hints: Claims, lines: list[Line]
) -> list[list[int]]:
    addresses = block["instructions"]
    claims = {each: anchors[each] for each in addresses if each in anchors}
    last = max((each for each in claims if claims[each] != [len(lines) - 1]), default=-1)
    # What follows the block's last statement is on the way to a `return` or the like.
    for each in addresses:
        found = hints.get(each, [])
        if (
            each > last
            and each not in claims
            and len(found) == 1
            and lines[found[0]].text.startswith(_JUMPS)
        ):
            claims[each] = found
    if block["exit"] == "jump" and max(claims, default=-1) == last != addresses[-1] and claims:
        following = claims[last][0] + 1
        if len(claims[last]) == 1 and _is_bare_jump(lines, following, claims[last][0]):
            claims[addresses[-1]] = [following]
    owners, owner = [], claims[max(claims)] if claims else []
    for each in reversed(addresses):
        owner = claims.get(each, owner)
        owners.append(owner)
    return owners[::-1]


def _is_bare_jump(lines: list[Line], index: int, before: int) -> bool:
    """Whether a line leaves the same run of statements as the line before it."""

    def indent(line: Line) -> int:
        text = line.parts[0]["text"] if line.parts else ""
        return len(text) - len(text.lstrip())

    return (
        index < len(lines)
        and lines[index].text.startswith(_JUMPS)
        and indent(lines[index]) == indent(lines[before])
    )
