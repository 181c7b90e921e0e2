"""Disassembly, calls and the list of functions."""
