"""Serves gdb-driver's protocol from inside gdb.

gdb -q -x driver.py --args PROGRAM     in any terminal, or
(gdb) source driver.py                 in a gdb that is already running
"""


def _load_gdb_driver() -> None:
    # gdb runs this file in the namespace that GEF and the user's scripts share: leave it clean.
    import os
    import sys

    # A script that is sourced by another Python script inherits that one's `__file__`.
    folder = os.path.dirname(os.path.realpath(sys._getframe().f_code.co_filename))
    sys.path.insert(0, folder)
    try:
        from gdb_driver import loading
    finally:
        sys.path.remove(folder)
    loading.start()


_load_gdb_driver()
del _load_gdb_driver
