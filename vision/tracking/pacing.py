"""Which frames are worth following, and when the video has a gap in it."""

import math

from blitzcam.vision.tracking.events import Gap
from blitzcam.vision.tracking.motion import Moment

FRAMES_A_SECOND = 15
"""More would show nothing new of a hand."""

_EARLY_SHARE = 0.3
"""Of the time between frames: by this much a frame may come early."""
_LONGEST_REPEAT_SECONDS = 0.22
"""A camera at five frames a second may send each of them several times."""
_GAP_SECONDS = 0.4
"""A card can be laid in this time."""
_STILL_SHARE = 0.0002
_BUSY_SHARE = 0.004
_JUMP_SHARE = 0.04
"""Of the picture: what moves between two frames when nothing does, when a hand does, and when no hand could."""


class Pacer:
    def __init__(self) -> None:
        self._due = -math.inf
        self._time = self._changed_at = math.inf
        self._was_busy = False
        self._copies = 0
        """Since anything moved: how many more frames were copies than weren't."""

    def is_due(self, time: float) -> bool:
        return time >= self._due - _EARLY_SHARE / FRAMES_A_SECOND

    def wants(self, time: float) -> bool:
        """Takes the frame of that time, if it is due."""
        step = 1 / FRAMES_A_SECOND
        if not self.is_due(time):
            return False
        self._due = max(self._due + step, time + (1 - _EARLY_SHARE) * step)
        return True

    def is_repeat(self, moment: Moment) -> bool:
        """In a repeated frame, a card in the air would seem at rest."""
        just_now = moment.time < self._changed_at + _LONGEST_REPEAT_SECONDS
        return self._was_busy and just_now and bool(moment.moving.mean() < _STILL_SHARE)

    def gap_before(self, moment: Moment) -> Gap | None:
        """A frozen picture looks like a still table, but has no noise, and hands stop and start at full speed."""
        share, skipped = float(moment.moving.mean()), moment.time > self._time + _GAP_SECONDS
        since, was_busy = self._time if skipped and not self._was_busy else self._changed_at, self._was_busy
        self._time = moment.time
        if share < _STILL_SHARE:
            self._copies += 1 if moment.is_copy else -1
            return None
        unseen, self._copies = skipped or self._copies >= 0, 0
        self._changed_at, self._was_busy = moment.time, share > _BUSY_SHARE
        abrupt = self._was_busy and (was_busy or skipped or share > _JUMP_SHARE)
        return Gap(moment.time, since) if unseen and abrupt and moment.time > since + _GAP_SECONDS else None
