"""Tells gdb's outermost event loop from a nested one.

A question, the pager, a multi-line block and a scripted run each wait in an event loop of their
own, where posted events run as usual, and no API says so. But such a loop sits more than a dozen
C frames deeper than the outermost one, which the C library's `backtrace` can count. Where it
cannot, as on musl, the pane's cursor line alone decides.
"""

from __future__ import annotations

from typing import Callable

import gdb

from ..base import log

# The outermost loop's depth varies by a frame or two with how Python happens to make its calls.
_TOLERANCE = 6
# A prompt is up to 2 frames deeper than an event after an error, and 9 or more after a success.
_UNWOUND = 5
_MAX_FRAMES = 96


def _load_counter() -> Callable[[], int] | None:
    try:
        import ctypes

        backtrace = ctypes.PyDLL(None).backtrace  # pyright: ignore[reportArgumentType]
    except (ImportError, OSError, AttributeError) as error:
        log.swallowed(error)
        return None
    frames = (ctypes.c_void_p * _MAX_FRAMES)()
    return lambda: backtrace(frames, _MAX_FRAMES)


class EventLoop:
    def __init__(self) -> None:
        self._count_frames = _load_counter()
        self._outermost = _MAX_FRAMES
        self._at_prompt = _MAX_FRAMES
        self._at_event: int | None = None

    def is_nested(self) -> bool | None:
        """For a posted event. None where frames cannot be counted."""
        if not self._count_frames:
            return None
        depth = self._count_frames()
        self._outermost = min(self._outermost, depth)
        return depth > self._outermost + _TOLERANCE

    def note_prompt(self, *_: object) -> None:
        """Connect this itself to `before_prompt`, ahead of whatever calls `command_failed`."""
        self._at_prompt = self._count_frames() if self._count_frames else _MAX_FRAMES

    def command_failed(self) -> bool:
        """For a `before_prompt` handler: an error unwinds the stack before the prompt is shown."""
        gdb.post_event(self._note_event)
        return self._at_event is not None and self._at_prompt <= self._at_event + _UNWOUND

    def _note_event(self) -> None:
        # Before 3.11 each Python call takes C frames, so this and `note_prompt` are equally deep.
        if self._count_frames:
            self._at_event = min(self._count_frames(), self._at_event or _MAX_FRAMES)
