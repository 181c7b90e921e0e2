"""Finds which function or variable of one build is which of the other, where names do not tell."""

from __future__ import annotations

import collections
import difflib
import re
from typing import Collection, Iterator

from .build import Build, Key, Unit

_MANGLED = re.compile(r"_Z[NKL]*")
_LENGTH = re.compile(r"\d+")


def match(one: Build, other: Build, ran: Collection[int], other_ran: Collection[int]) -> None:
    """Gives `other` the keys of `one`. Namesakes and renamed ones are known by who refers to them.

    `ran` and `other_ran` have the addresses of the functions that are worth looking into.
    """
    ours, theirs = _by_name(one), _by_name(other)
    twins = _sole_namesakes(ours, theirs)
    twins.update(_sole_namesakes(_strays(ours, theirs, ran), _strays(theirs, ours, other_ran)))
    taken = set(twins.values())
    loose = {unit.address for unit in one.units.values() if unit not in taken}
    pending = [pair for pair in twins.items() if pair[1].is_code and pair[1].address in ran]
    while pending and len(twins) < len(other.units):
        twin, unit = pending.pop()
        for mine, found in _referents(one, unit, other, twin, loose):
            is_renamed = mine.key.name not in theirs and found.key.name not in ours
            is_free = found not in twins and mine not in taken and mine.is_code == found.is_code
            if is_free and (is_renamed or mine.key.name == found.key.name):
                twins[found] = mine
                taken.add(mine)
                pending += [(found, mine)] * (mine.is_code and mine.address in ran)
    for name, units in theirs.items():
        rest = [each for each in units if each not in twins]
        free = [each for each in ours.get(name, ()) if each not in taken]
        if len(rest) == len(free):
            twins.update(zip(rest, free))
    other.rekey({unit: _key_of(unit, twins) for unit in other.units.values()})


def _sole_namesakes(ours: dict[str, list[Unit]], theirs: dict[str, list[Unit]]) -> dict[Unit, Unit]:
    return {
        theirs[name][0]: units[0]
        for name, units in ours.items()
        if len(units) == len(theirs.get(name, ())) == 1
    }


def _strays(
    names: dict[str, list[Unit]], others: Collection[str], ran: Collection[int]
) -> dict[str, list[Unit]]:
    """Functions that only one build has, by the name that outlasts a change of class or module."""
    found = collections.defaultdict(list)
    for name in names.keys() - others:
        found[_own_name(name)] += [each for each in names[name] if each.address in ran]
    return found


def _own_name(symbol: str) -> str:
    """The last part of a mangled name; for a closure of Rust, the last two."""
    prefix = _MANGLED.match(symbol)
    parts, at = [symbol], prefix.end() if prefix else len(symbol)
    while length := _LENGTH.match(symbol, at):
        at = length.end() + int(length[0])
        parts.append(symbol[length.end() : at])
    return "".join(parts[-2:]) if "closure$" in parts[-1] else parts[-1]


def _key_of(unit: Unit, twins: dict[Unit, Unit]) -> Key:
    return twins[unit].key if unit in twins else unit.key._replace(number=-1 - unit.key.number)


def _by_name(build: Build) -> dict[str, list[Unit]]:
    groups = collections.defaultdict(list)
    for unit in build.units.values():
        groups[unit.key.name].append(unit)
    return dict(groups)


def _referents(
    one: Build, unit: Unit, other: Build, twin: Unit, wanted: set[int]
) -> Iterator[tuple[Unit, Unit]]:
    """What like instructions of two versions of a function refer to, if any of it is `wanted`."""
    ours = one.instructions(unit)
    found = {
        i: one.unit_at(one.resolved(each.target)) for i, each in enumerate(ours) if each.target
    }
    mine = {i: each for i, each in found.items() if each and each.address in wanted}
    if not mine:
        return
    theirs = other.instructions(twin)
    shapes = [[each.shape for each in version] for version in (ours, theirs)]
    blocks = (
        [(0, 0, len(ours))]
        if shapes[0] == shapes[1]
        else difflib.SequenceMatcher(None, shapes[0], shapes[1]).get_matching_blocks()
    )
    for start, other_start, size in blocks:
        for index in filter(mine.__contains__, range(start, start + size)):
            target = theirs[index - start + other_start].target or 0
            if match := other.unit_at(other.resolved(target)):
                yield mine[index], match
