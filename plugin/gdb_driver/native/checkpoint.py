"""A frozen copy of a run, from which any number of runs can go on."""

from __future__ import annotations

from . import files, pinning
from .launch import Descriptor, Launch
from .process import AT_RANDOM
from .surroundings import Progress
from .tracee import OPTIONS, Tracee


class Checkpoint:
    def __init__(
        self, frozen: Tracee, descriptors: list[Descriptor], progress: Progress, edits: int
    ) -> None:
        self.progress = progress
        # How many of its point's edits it has had.
        self.edits = edits
        self._frozen = frozen
        self._descriptors = descriptors

    @classmethod
    def at_start(cls, launch: Launch, is_pinned: bool) -> Checkpoint:
        frozen = Tracee(launch.start(OPTIONS))
        try:
            if is_pinned:
                pinning.pin(frozen)
            frozen.memory.write(frozen.auxv[AT_RANDOM], launch.random)
        except BaseException:
            frozen.kill()
            raise
        streams = [each for each in launch.streams if each.number not in launch.redirected]
        return cls(frozen, streams, Progress(), 0)

    def thaw(self, terminal: files.Terminal) -> Tracee:
        tracee = self._frozen.fork()
        pinning.programs.add(tracee.pid)
        try:
            files.make_private(tracee, self._descriptors, terminal.path)
        except BaseException:
            end(tracee)
            raise
        return tracee

    def discard(self) -> None:
        end(self._frozen)


def end(tracee: Tracee) -> None:
    pinning.programs.discard(tracee.pid)
    tracee.kill()
