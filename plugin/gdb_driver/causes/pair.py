"""Two builds of one file, and where their functions differ."""

from __future__ import annotations

import difflib
import functools
import itertools
from typing import Callable, Hashable, Iterator, NamedTuple

from .build import Build, Key, Unit

# Beyond this many, aligning instructions one by one takes too long.
_LONG_FUNCTION = 400
_MAX_SLIDE = 12


class Hunk(NamedTuple):
    """A stretch of two versions of a function, as indexes of their instructions."""

    key: Key
    host: range
    donor: range
    is_same: bool = False


class Pair:
    """The host is the build that runs, and the donor the one that it gets parts of."""

    def __init__(self, host: Build, donor: Build, line_start: Callable[[int], int]) -> None:
        self.host, self.donor, self.line_start = host, donor, line_start
        self.is_aligned = host.is_laid_out_like(donor)
        self.outline_twins = functools.lru_cache(maxsize=None)(self._match_outlines)
        self.alignment = functools.lru_cache(maxsize=None)(self._align)

    def differs(self, key: Key) -> bool:
        """Whether it can be grafted, and that would change something."""
        ours, theirs = self.host.units.get(key), self.donor.units.get(key)
        if not (ours and theirs) or ours.is_code != theirs.is_code or ours.is_cold:
            return False
        if ours.size < 5 if ours.is_code else ours.size != theirs.size:
            return False
        span = slice(ours.address, ours.end)
        if self.is_aligned and self.host.image[span] == self.donor.image[span]:
            return False
        if self.host.meaning(ours) != self.donor.meaning(theirs):
            return True
        return ours.is_code and self._paths(self.host, key) != self._paths(self.donor, key)

    def hunks(self, key: Key) -> list[Hunk]:
        return [hunk for hunk in self.alignment(key) if not hunk.is_same]

    def referents(self, hunk: Hunk) -> list[Unit]:
        """The functions and variables that the host's part names."""
        host = self.host
        code = host.instructions(host.units[hunk.key])
        units = (host.unit_at(host.resolved(code[index].target or 0)) for index in hunk.host)
        return [each for each in units if each]

    def counterpart(self, key: Key, index: int) -> int:
        """The donor's instruction for one of the host's; within a hunk, that hunk's first."""
        hunk = next(each for each in self.alignment(key) if index in each.host)
        return hunk.donor.start + (index - hunk.host.start) * hunk.is_same

    @staticmethod
    def _paths(build: Build, key: Key) -> tuple[dict[int, int], list[int]]:
        unit = build.units[key]
        return build.jumps(unit), [build.index_of(unit, each) for each in build.cases(unit)]

    def _match_outlines(self, key: Key) -> tuple[dict[int, int], dict[int, int]]:
        """Which instruction is which, operands aside: from the donor's, and from the host's."""
        if key not in self.host.units or key not in self.donor.units:
            return {}, {}
        ours, theirs = (each.outline(each.units[key]) for each in (self.host, self.donor))
        twins = dict(enumerate(range(len(ours)))) if ours == theirs else _matches(ours, theirs)
        return {b: a for a, b in twins.items()}, twins

    def _align(self, key: Key) -> list[Hunk]:
        ours, theirs = (each.meaning(each.units[key]) for each in (self.host, self.donor))
        twins = _matches(ours, theirs)
        code = self.host.instructions(self.host.units[key])
        twins = _slid(
            twins, ours, theirs, lambda i: self.line_start(code[i].address) == code[i].address
        )
        # A branch that looks the same may lead somewhere else.
        jumps = [each.jumps(each.units[key]) for each in (self.host, self.donor)]
        kept = set(twins.values())
        for index, to in jumps[0].items():
            other = jumps[1].get(twins.get(index, -1))
            if to in twins and other in kept and twins[to] != other:
                del twins[index]
        hunks: list[Hunk] = []
        done = (0, 0)
        runs = itertools.groupby(
            enumerate(twins.items()), lambda x: (x[1][0] - x[0], x[1][1] - x[0])
        )
        for _, run in runs:
            (a, b), *rest = (pair for _, pair in run)
            hunks.append(Hunk(key, range(done[0], a), range(done[1], b)))
            done = a + len(rest) + 1, b + len(rest) + 1
            hunks.append(Hunk(key, range(a, done[0]), range(b, done[1]), True))
        hunks.append(Hunk(key, range(done[0], len(ours)), range(done[1], len(theirs))))
        return [each for each in hunks if each.host or each.donor]


def _slid(
    twins: dict[int, int],
    ours: list[Hashable],
    theirs: list[Hashable],
    starts_line: Callable[[int], bool],
) -> dict[int, int]:
    """Code that only one has may begin or end like its neighbour. This makes it begin a line."""
    pairs = list(twins.items())
    for at in range(1, len(pairs)):
        gap = [later - earlier - 1 for earlier, later in zip(pairs[at - 1], pairs[at])]
        if all(gap) or not any(gap) or starts_line(pairs[at - 1][0] + 1):
            continue
        for first, last, sign in _slides(at, len(pairs)):
            moved = [(a + sign * gap[0], b + sign * gap[1]) for a, b in pairs[first:last]]
            is_run = (
                pairs[last - 1][0] - pairs[first][0]
                == pairs[last - 1][1] - pairs[first][1]
                == last - first - 1
            )
            start = pairs[first][0] if sign > 0 else moved[-1][0] + 1
            if is_run and all(ours[a] == theirs[b] for a, b in moved) and starts_line(start):
                pairs[first:last] = moved
                break
    return dict(pairs)


def _slides(at: int, count: int) -> Iterator[tuple[int, int, int]]:
    """Which matches could cross the gap before the match `at`, and in which direction."""
    for length in range(1, _MAX_SLIDE):
        if at - length >= 0:
            yield at - length, at, 1
        if at + length < count:
            yield at, at + length, -1


def _matches(ours: list[Hashable], theirs: list[Hashable]) -> dict[int, int]:
    """In order. A long function is first matched by runs of instructions, which seldom repeat."""
    run = 8 if len(ours) > _LONG_FUNCTION else 1
    runs = [list(zip(*(items[at:] for at in range(run)))) for items in (ours, theirs)]
    blocks = difflib.SequenceMatcher(None, runs[0], runs[1], autojunk=run > 1).get_matching_blocks()
    twins: dict[int, int] = {}
    done = (0, 0)
    for a, b, size in [*blocks[:-1], (len(ours), len(theirs), 0)]:
        # Runs overlap, so one block may reach into the next.
        skipped = max(done[0] - a, done[1] - b, 0)
        a, b, size = a + skipped, b + skipped, size and size + run - 1 - skipped
        if run > 1 and a - done[0] <= _LONG_FUNCTION:
            between = _matches(ours[done[0] : a], theirs[done[1] : b])
            twins.update((done[0] + x, done[1] + y) for x, y in between.items())
        twins.update((a + i, b + i) for i in range(size))
        done = a + size, b + size
    return twins
