"""Follows a word to what it points to, and that to what it points to."""

from __future__ import annotations

import gdb

from ..base import log
from ..base.slices import finish
from ..inspection import registers
from ..inspection.expressions import evaluate_address
from ..machine_code import decoding
from ..protocol import ChainLink, PointerChain, PointersResult
from ..symbols import view
from . import address_space
from .address_space import AddressSpace

_MOST_LINKS = 6


def of_registers(start: int, count: int) -> PointersResult:
    space, values = AddressSpace(), list(_registers().items())
    chains = [_follow(space, name, value) for name, value in values[start : start + count]]
    return {"chains": chains, "more": start + count < len(values)}


def of_words(expression: str | None, start: int, count: int) -> PointersResult:
    space, values = AddressSpace(), _registers()
    first = (
        evaluate_address(expression)
        if expression
        else address_space.stack_pointer(gdb.selected_frame())
    )
    if space.word(first) is None:
        raise gdb.MemoryError(f"Cannot access memory at address {first:#x}")
    chains: list[PointerChain] = []
    for index in range(start, start + count + 1):
        address = first + index * space.word_size
        value = space.word(address)
        if value is None or len(chains) == count:
            return {"chains": chains, "more": value is not None}
        chain = _follow(space, f"+{address - first:#x}", value)
        chain["address"] = hex(address)
        chain["marks"] = [name for name, held in values.items() if held == address]
        chains.append(chain)
    return {"chains": chains, "more": False}


def _registers() -> dict[str, int]:
    """Those that are wide enough for an address."""
    frame, size = gdb.selected_frame(), gdb.lookup_type("char").pointer().sizeof
    return {
        each["name"]: int(each["value"], 16)
        for each in registers.of_group(frame, "general")
        if each["value"].startswith("0x") and frame.read_register(each["name"]).type.sizeof == size
    }


def _follow(space: AddressSpace, name: str, value: int) -> PointerChain:
    chain = PointerChain(name=name, marks=[], links=[])
    seen: list[int] = []
    while True:
        region, following = space.region_at(value), space.word(value)
        link = ChainLink(value=hex(value))
        chain["links"].append(link)
        if following is None or not (region or space.is_partial):
            return chain
        link["region"] = region.name if region else "mapped"
        if symbol := address_space.symbol_at(value):
            link["symbol"] = symbol
        if value in seen:
            return {**chain, "ends": "loop"}
        seen.append(value)
        if _is_code(value, region):
            link["code"] = True
            text = _instruction_at(value)
            return {**chain, "text": text} if text else chain
        if not space.region_at(following) and (text := address_space.text_at(value)):
            return {**chain, "text": text}
        if len(seen) == _MOST_LINKS:
            return {**chain, "ends": "limit"}
        value = following


def _is_code(address: int, region: address_space.Region | None) -> bool:
    """Constants may share a mapping with code, and a stack may be executable."""
    binary = finish(view.at(address))
    if binary:
        return binary.span_at(address) is not None
    return region is not None and "x" in region.permissions and "w" not in region.permissions


def _instruction_at(address: int) -> str | None:
    with log.ignoring(gdb.error):
        return " ".join(decoding.text_at(address, finish(view.at(address))).split())
    return None
