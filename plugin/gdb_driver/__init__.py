"""The gdb side of gdb-driver. `plugin/driver.py` loads it; `plugin/README.md` is its map."""
