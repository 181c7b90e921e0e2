"""The handlers that survey a binary. Each loads its code when it is first asked for."""

from __future__ import annotations

from ..base.slices import Work
from ..protocol import CfgResult, ProtectionsResult, StringsResult, XrefsResult
from ..symbols import images, view
from ..wire.handler import Needs, read
from . import locations


@read("strings", Needs.STILL)
def strings(
    min_length: int,
    start: int,
    count: int,
    filter: str = "",
    all: bool = False,
    library: str | None = None,
) -> Work[StringsResult]:
    from . import texts

    return texts.strings(_image(library), filter, min_length, all, start, count)


@read("xrefs", Needs.STILL)
def xrefs(location: str, start: int, count: int, whole: bool = False) -> Work[XrefsResult]:
    from . import cross_references

    return cross_references.xrefs(location.strip(), start, count, whole)


@read("cfg", Needs.STILL)
def cfg(location: str | None = None, instructions: bool = False) -> Work[CfgResult]:
    from . import control_flow

    binary, function = yield from view.function_at((yield from locations.resolve_or_pc(location)))
    blocks = yield from control_flow.blocks(binary, function)
    described = yield from control_flow.describe(binary, blocks, instructions)
    return {"function": binary.describe(function), "blocks": described}


@read("protections", Needs.STILL)
def protections(library: str | None = None) -> ProtectionsResult:
    from ..formats import hardening

    image = _image(library)
    return {"binary": image.path, "protections": hardening.protections(image.contents)}


def _image(library: str | None) -> images.Image:
    return images.library(library) if library else images.executable()
