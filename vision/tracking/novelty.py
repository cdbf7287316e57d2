"""Finds where something new, with detail in it, has come to rest."""

from collections.abc import Iterable

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.tracking.light import FLAT
from blitzcam.vision.tracking.motion import Moment, without_specks
from blitzcam.vision.tracking.table_plane import TablePlane

_CORE_LENGTHS = 0.62
"""The side of a square that fits on a card."""
_EXAMINED_LENGTHS = 1.0
_LEAST_NEW_SHARE = 0.015
"""Of that square: a pale drawing on a white table changes little more."""
_SHARE_A_SECOND = 1.0
"""What waiting is worth. A faint card lies still, and so in time it comes before a gaudy sleeve."""
_FRESH_SECONDS = 2.0
_STALE_HASTE = 0.15
"""Where something has just moved comes before the rest of a patterned cloth, which takes seconds to search."""
_MOST_MOVING_SHARE = 0.08
_BETWEEN_LOOKS_SECONDS = 0.18
"""At one spot. Most of what pauses away from the known places is a hand."""
_LONGEST_WAIT_SECONDS = 0.75
"""The wait grows where look follows look, as on a player's chest."""
_LEAST_DETAIL_LEVELS = 7


class Novelty:
    def __init__(self, first: Moment) -> None:
        self._examined = np.full_like(first.detail, FLAT)
        """The detail that each pixel had when the detector last saw it."""
        self._bare_at_first = _is_plain(first.detail)
        self._due_at = np.full(first.moving.shape, -np.inf)
        self._waits = np.zeros(first.moving.shape)
        self._ready_at = np.full(first.moving.shape, first.time)
        self._scores = np.zeros(first.moving.shape)

    def forget(self) -> None:
        self._examined[:] = FLAT

    def update(self, moment: Moment, plane: TablePlane, known: Iterable[Array]) -> None:
        """Leaving out the quads of the known cards."""
        # On a plain table a fine, pale drawing is all that shows of a card, and elsewhere it would pass for noise.
        changed = moment.differs_from(self._examined)
        new: Array = (
            (without_specks(changed) | changed & _is_plain(self._examined)) & ~_is_plain(moment.detail) & ~moment.moving
        )
        for quad in known:
            cv2.fillConvexPoly(new, (quad * moment.scale).round().astype(np.int32), (0,))
            cv2.polylines(new, [(quad * moment.scale).round().astype(np.int32)], True, (0,), 3)
        core = np.ptp(plane.square(plane.among_cards, _CORE_LENGTHS), axis=0) * moment.scale
        side = core.round().clip(3, None).astype(int).tolist()
        shares, moving = (cv2.boxFilter(each, cv2.CV_32F, side) for each in (new, moment.moving))
        due = self._due_at < moment.time
        ready = due & (moving < _MOST_MOVING_SHARE) & (shares > _LEAST_NEW_SHARE)
        self._ready_at[~ready] = moment.time
        waited, fresh = moment.time - self._ready_at, moment.moved_at > moment.time - _FRESH_SECONDS
        self._scores = ready * (shares + np.where(fresh, 1 + waited, _STALE_HASTE * waited) * _SHARE_A_SECOND)

    def likeliest(self, moment: Moment) -> Array | None:
        """The steady pixel to examine next, by what is new round it and how long that has waited."""
        _, score, _, cell = cv2.minMaxLoc(self._scores)
        return (np.array(cell) + 0.5) / moment.scale if score else None

    def examined(self, moment: Moment, plane: TablePlane, middle: Array) -> None:
        box = moment.box(np.vstack([plane.square(middle, _EXAMINED_LENGTHS), middle]))
        np.copyto(self._examined[box], moment.detail[box], where=moment.moving[box][..., None] == 0)
        waits = self._waits[box] * (self._due_at[box] > moment.time - _LONGEST_WAIT_SECONDS)
        self._waits[box] = np.clip(waits * 1.5, _BETWEEN_LOOKS_SECONDS, _LONGEST_WAIT_SECONDS)
        self._due_at[box], self._scores[box] = moment.time + self._waits[box], 0

    def was_bare_at_first(self, moment: Moment, quad: Array) -> bool:
        return bool(self._bare_at_first[moment.box(quad)].all())

    def reopen(self, moment: Moment, quad: Array) -> None:
        """Where a card may lie that has no place."""
        self._examined[moment.box(quad)] = FLAT


def _is_plain(detail: Array) -> Array:
    contrast = cv2.transform(cv2.absdiff(detail, np.full_like(detail, FLAT)), np.ones((1, 3)) / 2)
    return np.asarray(contrast <= _LEAST_DETAIL_LEVELS)
