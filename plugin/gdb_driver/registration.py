"""Every module that has handlers. Importing one registers them."""

from .findings import handlers as findings
from .inspection import frames, registers, variables
from .methods import breakpoints, program_setup, restoring, run_control, session_status
from .rerun import handlers as rerun


def register_rest() -> None:
    """Those that reaching a first stop does not need. The socket thread imports them."""
    from .comparison import handlers as comparison
    from .inspection import (
        declarations,
        files,
        hover,
        inferiors,
        layout,
        memory,
        statics,
        tree,
        writes,
    )
    from .machine_code import annotating, calls, decompiled, disassembly, functions, surveys
    from .methods import console_command, tracing
    from .process_memory import handlers as process_memory
    from .views import graph, image, search, table, text
