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


class _Graph(angr.analyses.CFGFast):
    """angr takes a function that leaves the regions for one that never returns, and would drop
    the code after each call to it."""

    def __init__(self, never_return: set[int], **options: Any) -> None:
        self._never_return = never_return
        super().__init__(**options)

    def _determine_function_returning(self, func: Any, all_funcs_completed: bool = False) -> bool:
        is_final = self.project.is_hooked(func.addr) and self.project.hooked_by(func.addr).NO_RET
        return (
            not (is_final and not func.name.startswith("Unresolvable"))
            and func.addr not in self._never_return
        )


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
    starts = [first for first, _ in regions]
    # The imports that those call say the most about their parameters.
    stubs = (each for each in main.sections if each.name.startswith(".plt"))
    stubs = [range(each.min_addr, each.max_addr + 1) for each in stubs]
    regions = [each for each in regions if not any(each[0] in stub for stub in stubs)]
    regions += [(each.start, each.stop) for each in stubs]
    graph = project.analyses[_Graph].prep()(
        {each + bias for each in job["neverReturn"]},
        regions=regions,
        function_starts=starts,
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
        raise result.errors[-1].exc_value if result.errors else RuntimeError("it produced no code")
    listing = Listing(result.codegen, main, bias)
    branches = {each["instructions"][-1] for each in job["blocks"] if each["exit"] == "branch"}
    variables = listing.variables(branches)
    covered = [
        range(each.addr - bias, each.addr - bias + each.size)
        for each in project.kb.functions[start].blocks
    ]
    missing = [
        block["instructions"][0]
        for block in job["blocks"]
        if not any(block["instructions"][-1] in each for each in covered)
        and (block["exit"] != "stop" or len(block["instructions"]) > 1)
    ]
    return {
        "lines": assign(listing.lines, job["blocks"]),
        "variables": variables,
        "missing": missing,
    }
