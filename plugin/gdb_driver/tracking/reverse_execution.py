"""The limits of a run under `record`. gdb tells them in the pane, but not in the stop event."""

from __future__ import annotations

import gdb

from ..base.errors import DriverError
from ..gdbapi import listings


def require_history() -> None:
    """After going back through an empty recording, gdb 18 crashes at the next step."""
    if gdb.current_recording() and "No instructions" in listings.of("info record"):
        message = "Nothing has been recorded yet, so there is nowhere to go back to."
        raise DriverError("unsupported", message, "Step or continue first.")


class RecordingLimits:
    def __init__(self) -> None:
        self._was_replaying = False

    def obstacle(self) -> str | None:
        """To be asked at each stop, because the answer depends on the one before."""
        is_recording = gdb.current_recording() is not None
        was_replaying = self._was_replaying
        self._was_replaying = is_recording and "Replay mode" in listings.of("info record")
        if not is_recording or "It stopped" in listings.of("info program"):
            return None
        if self._was_replaying:
            return "This is the start of the recording."
        if was_replaying:
            return "This is the end of the recording. Going on adds to it."
        return "gdb cannot record the next instruction. Stop recording to go on."
