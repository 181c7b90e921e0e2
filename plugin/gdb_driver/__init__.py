"""The gdb side of gdb-driver. `plugin/driver.py` loads it; docs/architecture.md has its map."""
