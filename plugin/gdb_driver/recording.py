"""Why a run under `record` stopped short. gdb says so in the pane, but not in the stop event."""

from __future__ import annotations

import gdb

from . import listings

_was_replaying = False


def obstacle() -> str | None:
    """To be asked at each stop, because the answer depends on the one before."""
    global _was_replaying
    is_recording = gdb.current_recording() is not None
    was_replaying = _was_replaying
    _was_replaying = is_recording and "Replay mode" in listings.of("info record")
    if not is_recording or "It stopped" in listings.of("info program"):
        return None
    if _was_replaying:
        return "This is the start of the recording."
    if was_replaying:
        return "This is the end of the recording. Going on adds to it."
    return "gdb cannot record the next instruction. Stop recording to go on."
