"""A picture at whatever size a net needs, addressed in its full-size pixels."""

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.crops import cut
from blitzcam.vision.geometry.quads import card_length, homography
from blitzcam.vision.io.picture import Picture

_FIRST_DECODE_PX = 1500
"""Enough for most photos, and hardly slower than less: a second decode would cost as much again."""
_SMALLEST_PX = 100
"""The long side of the coarsest probe is about this."""
_MOST_SHRINK = 1.7
"""Bilinear sampling loses thin lines beyond this."""


class Pyramid:
    def __init__(self, picture: Picture) -> None:
        self.name = picture.name
        self.size = picture.size
        self._picture = picture
        self._levels: list[Array] = []

    def resized(self, scale: float) -> Array:
        size = tuple(max(1, round(side * scale)) for side in self.size)
        return cv2.resize(self._level(scale, may_decode=True), size, interpolation=cv2.INTER_LINEAR)

    def straightened(
        self, quad: Array, quad_in_crop: Array, crop_wh: tuple[int, int], *, may_decode: bool = True
    ) -> Array:
        """A crop in which a card's corners land at the given places. A sharp one may take a larger decode."""
        level = self._level(float(card_length(quad_in_crop) / max(card_length(quad), 1)), may_decode=may_decode)
        scale_xy = np.divide(level.shape[1::-1], self.size)
        return cut(level, homography(quad_in_crop, (quad + 0.5) * scale_xy - 0.5), crop_wh)

    def sampled(self, points: Array) -> Array:
        """The picture at a (h, w, 2) grid of points, as sharp as the grid's rows are fine."""
        level = self._level(1 / float(np.median(np.linalg.norm(np.diff(points, axis=1), axis=2))), may_decode=True)
        places = (points + 0.5) * np.divide(level.shape[1::-1], self.size) - 0.5
        return cv2.remap(level, places.astype(np.float32), None, cv2.INTER_LINEAR)

    def _level(self, scale: float, *, may_decode: bool) -> Array:
        wanted_px = max(self.size) * scale
        if not self._levels:
            self._decode(_FIRST_DECODE_PX)
        if may_decode and wanted_px * _MOST_SHRINK / 2 > max(self._levels[0].shape):
            self._decode(wanted_px * _MOST_SHRINK / 2)
        small_enough = (level for level in self._levels if max(level.shape[:2]) <= wanted_px * _MOST_SHRINK)
        return next(small_enough, self._levels[-1])

    def _decode(self, long_side_px: float) -> None:
        level = self._picture.at_least(round(long_side_px))
        if self._levels and level.shape == self._levels[0].shape:
            return
        self._levels = [level]
        while max(level.shape[:2]) > _SMALLEST_PX and min(level.shape[:2]) > 1:
            level = cv2.resize(level, (level.shape[1] // 2, level.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
            self._levels.append(level)
