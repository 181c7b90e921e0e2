"""Functions, disassembly and notes on them. Importing a module registers its handlers."""

from . import annotations, calls, disassembly, functions, notes

__all__ = ["annotations", "calls", "disassembly", "functions", "notes"]
