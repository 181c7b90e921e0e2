"""Finds which change between two builds causes a symptom, by experiments. Nothing here calls gdb."""
