"""An instruction that names an address, and the machines whose code we can read for those."""

from __future__ import annotations

from typing import Iterator, Literal, NamedTuple, Protocol

from .contents import Contents
from .elf import Section


class Use(NamedTuple):
    address: int
    target: int
    # With `is_indirect`, a call or a jump goes to the address that is stored at `target`.
    kind: Literal["call", "jump", "data"]
    is_indirect: bool = False


class Machine(Protocol):
    def uses(self, contents: Contents, code: range, /) -> Iterator[Use]:
        """Those of a whole function, by address."""
        ...

    def suspects(self, contents: Contents, section: Section, targets: range, /) -> Iterator[int]:
        """An address in each function that may use the targets. It is quick, and misses none."""
        ...

    def may_return(self, contents: Contents, code: range, /) -> bool:
        """False if nothing but a call or a trap leads out of a function."""
        ...

    def first_argument(self, contents: Contents, start: int, /) -> int | None:
        """The address that the code from there passes to its first call."""
        ...
