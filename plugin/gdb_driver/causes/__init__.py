"""Finds by experiment which change causes a symptom. Nothing here calls gdb."""
