"""Every module that has handlers. Importing one registers them."""

from .comparison import handlers as comparison
from .findings import handlers as findings
from .inspection import (
    declarations,
    files,
    frames,
    hover,
    inferiors,
    layout,
    memory,
    registers,
    statics,
    tree,
    variables,
    writes,
)
from .machine_code import annotating, calls, decompiled, disassembly, functions, surveys
from .methods import (
    breakpoints,
    console_command,
    program_setup,
    restoring,
    run_control,
    session_status,
    tracing,
)
from .process_memory import handlers as process_memory
from .rerun import handlers as rerun
from .views import graph, image, search, table, text
