"""One side of a comparison: it walks the program and reports its state. The core compares."""

from . import handlers

__all__ = ["handlers"]
