"""Finds the instructions and the pointers that refer to a range of addresses."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, Iterator, NamedTuple

from ..base import log
from ..base.errors import DriverError
from ..base.slices import Pace, Work
from ..inspection.memory import try_read
from ..protocol import ReferenceKind
from ..symbols import images, view
from ..symbols.view import View
from . import decoding

if TYPE_CHECKING:
    from ..formats.uses import Machine, Use
    from ..symbols.function_table import Span

_STUB_SUFFIX = "@plt"


class Found(NamedTuple):
    binary: View
    address: int
    target: int
    kind: ReferenceKind


def find(
    owner: View, targets: range, enough: int | None = None, name: str | None = None
) -> Work[list[Found]]:
    """Those in the executable, then those in the owner; in each, code before data.

    With a `name`, imports of that count too, whichever library has come to provide it.
    """
    binaries = [owner]
    if not owner.image.is_main:
        with log.ignoring(DriverError):  # A process can be debugged without its executable.
            binaries.insert(0, (yield from view.of(images.executable())))
    names = _exported_names(owner, targets) | ({name} if name else set())
    found: list[Found] = []
    for binary in binaries:
        wanted = _with_aliases(binary, binary is owner, targets, names)
        yield from _search_code(binary, wanted, found, enough)
        if enough is None or len(found) < enough:
            found += sorted(
                _pointers(binary, wanted, names, targets.start), key=lambda each: each.address
            )
    return found


def _exported_names(owner: View, targets: range) -> set[str]:
    """What other binaries, and the loader's tables, know it by."""
    start = targets.start - owner.bias
    contents, function = owner.image.contents, owner.function_at(targets.start)
    names = {each.name for each in contents.dynamic_symbols if each.address == start > 0}
    if contents.is_slot(start) and start in contents.relocations.names:
        names.add(contents.relocations.names[start])
    if function and function.start == start and (function.name or "").endswith(_STUB_SUFFIX):
        imports = contents.relocations.names
        names.update(imports[each] for each in _slots_of(owner, function) if each in imports)
    return names


def _slots_of(binary: View, stub: Span) -> Iterator[int]:
    return (
        each.target for each in _uses(binary, stub) if binary.image.contents.is_slot(each.target)
    )


def _with_aliases(binary: View, is_owner: bool, targets: range, names: set[str]) -> list[range]:
    """In the file's addresses: the targets, the slots that hold them, and those slots' stubs."""
    contents, bias = binary.image.contents, binary.bias
    wanted = [range(targets.start - bias, targets.stop - bias)] if is_owner else []
    slots = {at for at, name in contents.relocations.names.items() if name in names}
    slots.update(at for each in wanted for at, _ in contents.pointers_into(each))
    slots = {*filter(contents.is_slot, slots), *_filled_slots(binary, targets)}
    wanted += [range(each, each + 1) for each in slots]
    names = names | {name for at, name in contents.relocations.names.items() if at in slots}
    wanted += [range(each, each + 1) for each in _stubs(binary, slots, names)]
    # The executable has a copy of each variable of a library's that it uses.
    copies = [] if is_owner else [each for each in contents.dynamic_symbols if each.name in names]
    return wanted + [
        range(each.address, each.address + len(targets)) for each in copies if each.address
    ]


def _stubs(binary: View, slots: set[int], names: set[str]) -> Iterator[int]:
    for section in binary.table.code if slots else ():
        stubs = binary.table.spans(section.address, section.end) if ".plt" in section.name else ()
        for stub in stubs:
            name, is_stub, _ = (stub.name or "").partition(_STUB_SUFFIX)
            # That of a function which is chosen at start-up has no name of its own.
            is_chosen = name.startswith("*") and not slots.isdisjoint(_slots_of(binary, stub))
            if is_stub and (name in names or is_chosen):
                yield stub.start


def _filled_slots(binary: View, targets: range) -> Iterator[int]:
    """Only the running program knows which variant of `strlen` it has chosen."""
    elf = binary.image.elf
    for section in binary.image.contents.sections:
        if section.name.startswith(".got") and elf.word_size == 8:
            start = section.address + binary.bias
            words = struct.iter_unpack(
                elf.order + "Q", try_read(start, start + section.size // 8 * 8) or b""
            )
            yield from (
                section.address + 8 * index
                for index, (value,) in enumerate(words)
                if value in targets
            )


def _search_code(
    binary: View, wanted: list[range], found: list[Found], enough: int | None
) -> Work[None]:
    from ..formats import machines

    machine = machines.of(binary.image.elf)
    if machine:
        spans = yield from _suspects(binary, machine, wanted)
    else:
        spans = list(binary.table.spans(0, 2**64))
    pace = Pace("Finding references", len(spans))
    for index, span in enumerate(spans):
        if enough is not None and len(found) >= enough:
            return
        if (span.name or "").endswith(_STUB_SUFFIX):
            continue
        uses = _uses(binary, span) if machine else (yield from _branches(binary, span, pace))
        for count, (address, target, kind, is_indirect) in enumerate(uses):
            if any(target in each for each in wanted):
                # A call through a variable reads that variable.
                is_read = is_indirect and not binary.image.contents.is_slot(target)
                kind = "data" if is_read else kind
                found.append(Found(binary, address + binary.bias, target + binary.bias, kind))
            if count % 256 == 0:
                yield from pace.tick(index)


def _suspects(binary: View, machine: Machine, wanted: list[range]) -> Work[list[Span]]:
    spans: set[Span] = set()
    pace = Pace("Searching the code", len(wanted))
    for index, targets in enumerate(wanted):
        for section in binary.table.code:
            for address in machine.suspects(binary.image.contents, section, targets):
                spans.update(binary.table.spans(address, address + 1))
                yield from pace.tick(index)
    return sorted(spans, key=lambda span: span.start)


def _uses(binary: View, span: Span) -> Iterator[Use]:
    from ..formats import machines

    machine = machines.of(binary.image.elf)
    return machine.uses(binary.image.contents, range(span.start, span.end)) if machine else iter(())


def _branches(binary: View, span: Span, pace: Pace) -> Work[list[Use]]:
    """For a processor that only gdb can decode."""
    from ..formats.uses import Use

    uses = []
    for instruction in (yield from decoding.decode_all(binary.addresses(span), pace)):
        branch = decoding.branch_of(instruction)
        if branch and branch.target is not None:
            kind = "call" if branch.is_call else "jump"
            uses.append(Use(instruction.address - binary.bias, branch.target - binary.bias, kind))
    return uses


def _pointers(binary: View, wanted: list[range], names: set[str], named: int) -> Iterator[Found]:
    contents, bias = binary.image.contents, binary.bias
    pointers = {
        at: named - bias for at, name in contents.relocations.names.items() if name in names
    }
    for targets in wanted:
        pointers.update(contents.pointers_into(targets))
    for at, target in pointers.items():
        if not contents.is_slot(at):
            yield Found(binary, at + bias, target + bias, "pointer")
