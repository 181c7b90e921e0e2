"""The protections that a binary was built with."""

from __future__ import annotations

import struct

from ..protocol import Protection
from .contents import Contents
from .machines import ARM64, X86_64

_INTERPRETER, _STACK, _RELRO = 3, 0x6474E551, 0x6474E552
_BIND_NOW, _FLAGS, _FLAGS_1 = 24, 30, 0x6FFFFFFB
_FLAG_NOW, _FLAG_1_NOW, _FLAG_1_PIE = 0x8, 0x1, 0x8000000
# The note's property, and what its two lowest bits promise.
_BRANCH_PROPERTIES = {
    X86_64: (0xC0000002, "indirect branch tracking", "a shadow stack"),
    ARM64: (0xC0000000, "branch target identification", "signed return addresses"),
}
_STATIC = "Linked statically, so libc's own checks cannot be told from the program's"


def protections(contents: Contents) -> list[Protection]:
    elf, tags = contents.elf, contents.dynamic_tags()
    segments = elf.segment_flags()
    names = {each.name for each in contents.dynamic_symbols if each.name}
    has_symbols = elf.section(".symtab") is not None
    return [
        _position(
            elf.is_relocatable,
            _INTERPRETER in segments or bool(tags.get(_FLAGS_1, 0) & _FLAG_1_PIE),
        ),
        _stack(segments.get(_STACK)),
        _relro(_RELRO in segments, tags),
        _canary(names),
        _fortify(names),
        _branches(contents),
        Protection(
            name="stripped",
            state="no" if has_symbols else "yes",
            detail="It has a symbol table" if has_symbols else "It has no symbol table",
        ),
    ]


def _position(is_relocatable: bool, is_program: bool) -> Protection:
    if not is_relocatable:
        return Protection(name="pie", state="no", detail="Its addresses are fixed")
    detail = "It is loaded at a random address" if is_program else "It is a shared library"
    return Protection(name="pie", state="yes", detail=detail)


def _stack(flags: int | None) -> Protection:
    if flags is None:
        detail = "It does not say, so the kernel's default holds"
        return Protection(name="nx", state="unknown", detail=detail)
    if flags & 1:
        return Protection(name="nx", state="no", detail="It asks for an executable stack")
    return Protection(name="nx", state="yes", detail="Its stack cannot be executed")


def _relro(has_segment: bool, tags: dict[int, int]) -> Protection:
    if not has_segment:
        return Protection(name="relro", state="no", detail="Its relocated data stays writable")
    if _BIND_NOW in tags or tags.get(_FLAGS, 0) & _FLAG_NOW or tags.get(_FLAGS_1, 0) & _FLAG_1_NOW:
        detail = "Its global offset table is read-only once loaded"
        return Protection(name="relro", state="yes", detail=detail)
    detail = "The slots of the functions that it imports stay writable"
    return Protection(name="relro", state="partial", detail=detail)


def _canary(names: set[str]) -> Protection:
    if not names:
        return Protection(name="canary", state="unknown", detail=_STATIC)
    if "__stack_chk_fail" in names:
        return Protection(name="canary", state="yes", detail="It uses __stack_chk_fail")
    return Protection(name="canary", state="no", detail="No function checks a stack canary")


def _fortify(names: set[str]) -> Protection:
    if not names:
        return Protection(name="fortify", state="unknown", detail=_STATIC)
    checked = sorted(each for each in names if each.startswith("__") and each.endswith("_chk"))
    if not checked:
        return Protection(name="fortify", state="no", detail="It calls no checked function of libc")
    rest = f" and {len(checked) - 3} more" if len(checked) > 3 else ""
    return Protection(name="fortify", state="yes", detail=f"It uses {', '.join(checked[:3])}{rest}")


def _branches(contents: Contents) -> Protection:
    elf = contents.elf
    if elf.machine not in _BRANCH_PROPERTIES:
        return Protection(name="branches", state="unknown", detail="Not known for this processor")
    wanted, *features = _BRANCH_PROPERTIES[elf.machine]
    section = elf.section(".note.gnu.property")
    note, at, bits = elf.contents(section) if section else b"", 16, 0
    while at + 12 <= len(note):
        kind, size, value = struct.unpack_from(elf.order + "III", note, at)
        bits |= value if kind == wanted else 0
        at += 8 + (size + 7 & -8)
    marked = [each for index, each in enumerate(features) if bits >> index & 1]
    if not marked:
        return Protection(
            name="branches", state="no", detail=f"Not marked for {' or '.join(features)}"
        )
    state = "yes" if marked == features else "partial"
    return Protection(name="branches", state=state, detail=f"Marked for {' and '.join(marked)}")
