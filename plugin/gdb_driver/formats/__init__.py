"""Readers and writers of files: ELF, unwind tables, annotations. Nothing here calls gdb."""
