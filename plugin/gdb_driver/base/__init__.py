"""Errors, files, processes and threads. Nothing here calls gdb."""
