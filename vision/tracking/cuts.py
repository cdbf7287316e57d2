"""Notices where a recording was paused or cut. Its times run on, but a card changes with no hand near it."""

from collections import deque
from collections.abc import Iterator

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.tracking.events import Cut
from blitzcam.vision.tracking.motion import Moment

_REMEMBERED_FRAMES = 12
"""A card that changed has been read again by then."""
_LONGEST_STEP_SECONDS = 0.11
"""Between frames that are further apart, a tossed card can come from afar."""
_NEAR_SCALE = 1.8
"""Of a card's outline: the part of the table in which whatever brought it would have moved."""
_RIM_SCALE = 1.35
"""Likewise the part that the cards under it may cover."""
_CHANGED_SHARE = 0.03
_QUIET_SHARE = 0.02
_JUMP_SHARE = 0.012
"""Of the picture."""
_MARGIN = np.ones((9, 9), np.uint8)


class Cuts:
    def __init__(self) -> None:
        self._frames: deque[tuple[float, Array]] = deque(maxlen=_REMEMBERED_FRAMES)
        self._asked: list[tuple[float, Array]] = []
        self._reported: float | None = None

    def ask(self, since: float, quad: Array) -> None:
        """The card at `quad`, in steady pixels, isn't the one that was last seen there at `since`."""
        self._asked.append((since, quad))

    def see(self, moment: Moment) -> Iterator[Cut]:
        self._frames.append((moment.time, moment.moving))
        asked, self._asked = self._asked, []
        for since, quad in asked:
            times, moving = zip(*[frame for frame in self._frames if frame[0] >= since][:4], strict=True)
            if len(times) < 4:
                self.ask(since, quad)
            elif times[0] == since != self._reported and _changed_by_itself(quad * moment.scale, times, moving):
                self._reported = since
                yield Cut(times[1], since)


def _changed_by_itself(quad: Array, times: tuple[float, ...], moving: tuple[Array, ...]) -> bool:
    """In the second of four frames, and only in that one."""
    if times[1] - times[0] > _LONGEST_STEP_SECONDS:
        return False
    before, during, *after = moving
    card, rim, near = (_mask(quad, scale, during) for scale in (1, _RIM_SCALE, _NEAR_SCALE))
    if _share(during, card) < _CHANGED_SHARE or max(_share(before, rim), _share(after[0], card)) > _QUIET_SHARE:
        return False
    alone = max(_share(during, near & ~rim), *(_share(each, near) for each in after)) < _QUIET_SHARE
    # On a crowded table its neighbours change too, and the arms jump to where nothing moved before or after.
    otherwise = np.asarray(before | after[0] | after[1], np.uint8)
    jumped = (during > cv2.dilate(otherwise, _MARGIN)).mean() > _JUMP_SHARE
    return bool(alone or jumped)


def _mask(quad: Array, scale: float, like: Array) -> Array:
    corners = quad.mean(axis=0) + scale * (quad - quad.mean(axis=0))
    return cv2.fillConvexPoly(np.zeros_like(like), corners.round().astype(np.int32), (1,)) > 0


def _share(moving: Array, mask: Array) -> float:
    return float(moving[mask].sum() / (mask.sum() or 1))
