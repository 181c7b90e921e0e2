"""Thin helpers over gdb's Python API, and workarounds for its faults."""
