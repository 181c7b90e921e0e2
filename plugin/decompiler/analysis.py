# pyright: reportMissingImports=false
"""Has angr decompile one function, looking no further than the functions that it calls."""

from __future__ import annotations

import functools
import os
from typing import Any, Callable

import angr
from line_map import assign
from listing import Listing

# Where a relocatable binary is put: no constant is likely to look like an address there.
_BASE = 0x5A5A_0000_0000
# Callees are read only to learn their parameters, so a large one is not worth its time.
_LARGEST_CALLEE, _ALL_CALLEES = 4 << 10, 32 << 10


@functools.lru_cache(maxsize=2)
def _project(path: bytes, _identity: str) -> Any:
    with open(path, "rb") as file:
        is_relocatable = file.read(18)[16] == 3
    options = {"base_addr": _BASE} if is_relocatable else {}
    return angr.Project(os.fsdecode(path), auto_load_libs=False, main_opts=options)


def decompile(job: dict[str, Any], report: Callable[..., None]) -> dict[str, Any]:
    report("Loading the binary")
    project = _project(bytes.fromhex(job["binary"]), os.path.dirname(job["output"]))
    main = project.loader.main_object
    bias = main.mapped_base - main.linked_base
    start, end = (each + bias for each in job["function"])
    # Afresh, so that a result does not depend on what was decompiled before.
    project.kb = angr.KnowledgeBase(project)

    report("Finding its blocks")
    regions, left = [(start, end)], _ALL_CALLEES
    for first, last in sorted(job["callees"], key=lambda each: each[1] - each[0]):
        if last - first <= min(_LARGEST_CALLEE, left):
            regions.append((first + bias, last + bias))
            left -= last - first
    graph = project.analyses.CFGFast(
        regions=regions,
        function_starts=[first for first, _ in regions],
        start_at_entry=False,
        symbols=False,
        function_prologues=False,
        eh_frame=False,
        force_smart_scan=False,
        force_complete_scan=False,
        normalize=True,
        data_references=True,
    )
    report("Finding the parameters of what it calls")
    project.analyses.CompleteCallingConventions(cfg=graph.model, analyze_callsites=True)
    result = project.analyses[angr.analyses.Decompiler].prep(
        progress_callback=lambda percent, **_: report("Decompiling", round(percent))
    )(project.kb.functions[start], cfg=graph.model, expr_collapse_depth=10_000)
    if result.codegen is None or result.codegen.cfunc is None:
        raise RuntimeError(result.errors[-1].exc_value if result.errors else "it produced no code")
    listing = Listing(result.codegen, main, bias)
    return {"lines": assign(listing.lines, job["blocks"]), "uses": listing.uses()}
