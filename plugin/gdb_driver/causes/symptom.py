"""What a user would see differ between two runs."""

from __future__ import annotations

import itertools
import os
import re
from typing import NamedTuple

from ..base.processes import name_of_signal
from ..protocol import Symptom, SymptomKind
from .trial import Outcome

# Twelve decimal digits are a number, unless they begin just as a fixed address does.
_ADDRESS = re.compile(rb"\b(?!(?!55555)\d{12}\b)(0x)?(0000)?(5[56]|7f)[0-9a-f]{10}\b")
# A version or a date of compilation.
_BANNER = re.compile(
    rb"\d+\.\d+\.\d+[\w.+-]*|(?i:\bv|\b(version|release):? )\d[\w.+-]*"
    rb"|\b[A-Z][a-z]{2} [ \d]\d \d{4}\b(\D{1,4}\d\d:\d\d:\d\d)?"
)
_SHOWN_BEFORE, _SHOWN = 40, 200


class Sign(NamedTuple):
    """The place of a symptom: the end, or one line of a stream or a file."""

    kind: SymptomKind
    name: str = ""
    line: int = 0
    skips_banners: bool = False


class Judge:
    """Each pair in `synonyms` is what the two sides call one thing, such as their source file."""

    def __init__(self, synonyms: list[list[str]]) -> None:
        longest_first = sorted(synonyms, key=lambda pair: -len(pair[1]))
        self._synonyms = [
            (
                re.compile(
                    rb"(?<!\w)(%s)(?!\w)" % b"|".join(re.escape(os.fsencode(n)) for n in pair)
                ),
                pair[0],
            )
            for pair in longest_first
        ]

    def first_sign(self, left: Outcome, right: Outcome) -> Sign | None:
        """A crash or a hang comes first, since it also cuts the output short."""
        if left.status != right.status and not (_has_exited(left) and _has_exited(right)):
            return Sign("exit")
        status = Sign("exit") if left.status != right.status else None
        # Two releases differ in their banners, which count only if nothing else does.
        return self._in_texts(left, right, True) or status or self._in_texts(left, right, False)

    def _in_texts(self, left: Outcome, right: Outcome, skips_banners: bool) -> Sign | None:
        texts: list[tuple[SymptomKind, str]] = [("output", name) for name in left.streams]
        texts.extend(("file", path) for path in sorted({*left.files, *right.files}))
        for kind, name in texts:
            sign = Sign(kind, name, 0, skips_banners)
            ours, theirs = (self._lines(each, sign) for each in (left, right))
            if ours != theirs:
                pairs = enumerate(itertools.zip_longest(ours, theirs))
                return sign._replace(line=next(i for i, (a, b) in pairs if a != b))
        return None

    def agree(self, sign: Sign, one: Outcome, other: Outcome) -> bool:
        """Whether they are the same up to that place, and `one` did not break down instead."""
        if sign.kind == "exit":
            return one.status == other.status
        ours, theirs = (self._lines(each, sign)[: sign.line + 1] for each in (one, other))
        return ours == theirs and (_has_exited(one) or one.status == other.status)

    def are_same(self, one: Outcome, other: Outcome) -> bool:
        """One crash is too much like another to count."""
        return _has_exited(one) and not self.tells_apart(one, other)

    def tells_apart(self, one: Outcome, other: Outcome) -> bool:
        return one.status != other.status or self._in_texts(one, other, True) is not None

    def describe(self, sign: Sign, left: Outcome, right: Outcome) -> Symptom:
        if sign.kind == "exit":
            return Symptom(kind="exit", left=end_of(left), right=end_of(right))
        whole = sign._replace(skips_banners=False)
        one, other = (
            b"".join(self._lines(each, whole)[sign.line : sign.line + 1]) for each in (left, right)
        )
        start = max(len(os.path.commonprefix([one, other])) - _SHOWN_BEFORE, 0)
        shown = [
            each[start : start + _SHOWN].decode(errors="backslashreplace") for each in (one, other)
        ]
        return Symptom(
            kind=sign.kind, name=sign.name, line=sign.line + 1, left=shown[0], right=shown[1]
        )

    def _lines(self, outcome: Outcome, sign: Sign) -> list[bytes]:
        text = (outcome.files if sign.kind == "file" else outcome.streams).get(sign.name, b"")
        for either, name in self._synonyms:
            text = either.sub(os.fsencode(name).replace(b"\\", b"\\\\"), text)
        if sign.skips_banners:
            text = _BANNER.sub(b"", text)
        return without_addresses(text).splitlines(keepends=True)


def without_addresses(text: bytes) -> bytes:
    return _ADDRESS.sub(b"ADDRESS", text)


def _has_exited(outcome: Outcome) -> bool:
    return outcome.status is not None and os.WIFEXITED(outcome.status)


def end_of(outcome: Outcome) -> str:
    if outcome.status is None:
        return "hangs"
    if os.WIFEXITED(outcome.status):
        return f"exits with status {os.WEXITSTATUS(outcome.status)}"
    return f"crashes with {name_of_signal(os.WTERMSIG(outcome.status))}"
