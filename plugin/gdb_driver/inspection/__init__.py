"""Reads and writes of the program's state. Importing a module registers its handlers."""

from . import expressions, frames, refs, registers, snapshot, tree, values, variables

__all__ = ["expressions", "frames", "refs", "registers", "snapshot", "tree", "values", "variables"]
