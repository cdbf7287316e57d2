"""What the arm net looks at: the moments round a landing, in rings about the pile. Training cuts them the same way.

Colours enter only as differences, from the table, from the moment before and from the card, so skin tones don't.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from blitzcam.vision.arrays import Array

GLANCE_PX = 160
OFFSETS = np.array(
    [-0.9, -0.75, -0.62, -0.52, -0.44, -0.37, -0.3, -0.233, -0.167, -0.1, -0.033, 0.033, 0.1, 0.2, 0.3, 0.4]
)
"""Seconds from the supposed landing."""
HEADINGS = np.exp(2j * np.pi * np.arange(48) / 48)
_RADII = np.array([0.1, 0.3, 0.5, 0.72, 0.97, 1.25, 1.6, 2, 2.45, 3, 3.6, 4.3, 5.1, 6, 7.2, 8.6])
"""In card lengths."""
SHAPE = (len(HEADINGS), len(_RADII), 3 * len(OFFSETS) + 1)


@dataclass(frozen=True)
class Glance:
    time: float
    picture: Array
    """`GLANCE_PX` long."""
    table: Array
    """The same without the arms."""


class Approach:
    """The rings about one pile."""

    def __init__(self, glances: Sequence[Glance], xy: Array, card_px: float, card_bgr: Array) -> None:
        """In the glances' pixels."""
        self._glances, self._times = glances, np.array([glance.time for glance in glances])
        points = complex(*xy) + HEADINGS[:, None] * _RADII * card_px
        self._map = np.dstack([points.real, points.imag]).astype(np.float32)
        self._inside = ((self._map > -1) & (self._map < glances[0].picture.shape[1::-1])).all(axis=2)
        self._card = card_bgr.astype(np.float32) + 12

    def at(self, time: float) -> Array:
        """(headings, radii, channels) uint8."""
        nearest = np.abs(self._times[:, None] - (time + OFFSETS)).argmin(axis=0)
        pictures = np.array([self._rings(self._glances[i].picture) for i in nearest], np.float32) + 12
        tables = np.array([self._rings(self._glances[i].table) for i in nearest], np.float32) + 12
        now, then = np.moveaxis(pictures, 3, 0).copy(), np.moveaxis(tables, 3, 0).copy()
        ratios = now / then
        shadow = (ratios.max(axis=0) < 1) & (ratios.min(axis=0) > 0.5) & (np.ptp(ratios, axis=0) < 0.09)
        unusual = _plain(np.abs(now - then).max(axis=0)) * (1 - 0.55 * shadow)
        changed = _plain(np.abs(np.diff(now, axis=1, prepend=now[:, :1])).max(axis=0))
        sums, card_sum = now.sum(axis=0), self._card.sum()
        hue_gap = ((now / sums - (self._card / card_sum)[:, None, None, None]) ** 2).sum(axis=0)
        cardlike = np.exp(-hue_gap / 0.065**2 - (np.log(sums / card_sum) / 0.7) ** 2) * np.maximum(unusual, changed)
        channels = np.concatenate([unusual, changed, cardlike, np.ones((1, *self._inside.shape))]) * self._inside
        return np.ascontiguousarray((channels * 255).astype(np.uint8).transpose(1, 2, 0))

    def _rings(self, picture: Array) -> Array:
        return cv2.remap(picture, self._map, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _plain(difference: Array) -> Array:
    """0 for noise, rising to 1."""
    return np.asarray(np.sqrt(((difference - 6) / 40).clip(0, 1)))
