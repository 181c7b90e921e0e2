"""Finds the functions and variables that only have another name in the other build."""

from __future__ import annotations

import difflib
from typing import Iterable

from .build import Build, Key


def match(one: Build, other: Build, among: Iterable[Key]) -> None:
    """Gives `other` the keys of `one`, where like code refers to names that only one has."""
    if one.units.keys() == other.units.keys():
        return
    pending = [key for key in among if key in one.units and key in other.units]
    while pending:
        key = pending.pop()
        ours, theirs = (each.instructions(each.units[key]) for each in (one, other))
        shapes = [[each.shape for each in version] for version in (ours, theirs)]
        blocks = (
            [(0, 0, len(ours))]
            if shapes[0] == shapes[1]
            else difflib.SequenceMatcher(None, shapes[0], shapes[1]).get_matching_blocks()
        )
        for start, other_start, size in blocks:
            for mine, twin in zip(ours[start : start + size], theirs[other_start:]):
                a, b = one.unit_at(mine.target or 0), other.unit_at(twin.target or 0)
                if not (a and b) or a.key in other.units or b.key in one.units:
                    continue
                if a.is_code == b.is_code:
                    other.rename(b, a.key)
                    pending += [a.key] * a.is_code
