"""Follows what gdb and the program do, whoever causes it, and announces it."""
