"""Reads and writes of the program's state: frames, values, registers and memory."""
