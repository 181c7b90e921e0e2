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


# These keep glibc from the AVX code that gdb cannot record.
_WITHOUT_AVX = (
    "LD_BIND_NOW=1 and GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX,-AVX2,-AVX512F,-AVX512VL,-AVX512BW,"
    "-AVX_Fast_Unaligned_Load,-XSAVE,-XSAVEC"
)
_HARDWARE = "can-use-hw-watchpoints"


class SoftwareWatchpoints:
    """A hardware watchpoint sees nothing of a recording that is played, in either direction."""

    def __init__(self) -> None:
        self._persons_setting: object = None

    def follow(self, is_recording: bool) -> None:
        if is_recording == (self._persons_setting is not None):
            return
        if is_recording:
            self._persons_setting, wanted = gdb.parameter(_HARDWARE), 0
        else:
            self._persons_setting, wanted = None, self._persons_setting
        listings.of(f"set {_HARDWARE} {wanted}")
        for each in gdb.breakpoints():
            if each.enabled and each.type in (gdb.BP_WATCHPOINT, gdb.BP_HARDWARE_WATCHPOINT):
                # gdb chooses the kind anew as it enables one.
                each.enabled = False
                each.enabled = True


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
        return (
            "gdb cannot record the next instruction. Stop recording to go on. "
            f"If it is in the C library, start the program with {_WITHOUT_AVX}."
        )
