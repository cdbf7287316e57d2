"""The cheap look that every frame gets: it is steadied, its light is evened out, and what moves in it is marked.

*Steady* pixels are those of the first frame, wherever the camera has moved since.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.tracking.light import FLAT, Deflicker, detail_of
from blitzcam.vision.tracking.stabilise import Stabiliser

MAP_PX = 320
"""The long side of the maps of motion."""

_LEAST_CHANGE = 6
"""In levels of detail."""
_NOISE_MULTIPLE = 3.5
_EDGE_SHARE = 0.3
"""At an edge, the slightest tremor or change of focus makes a difference of this share of its contrast."""
_COPY_LEVELS = 6
"""Compression changes a repeated frame by no more."""
_FURNITURE_SECONDS = 0.4
"""What has lain still for this long may steady the picture."""
_SPECK = np.ones((2, 2), np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)

Box = tuple[slice, slice]


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """What is remembered of a frame for a few seconds."""

    time: float
    bgr: Array
    """Twice the size of the maps, in even light."""
    from_steady: Array
    """The 3x3 map to its pixels."""


@dataclass(frozen=True, eq=False)
class Moment:
    """One frame, and steadied maps of it."""

    frame: Frame
    to_frame: Array
    """The 3x3 map from steady pixels."""
    thumbnail: Thumbnail
    detail: Array
    tolerance: Array
    """The least change in `detail` that isn't noise."""
    moving: Array
    """uint8: 1 where something moved since the last frame."""
    is_copy: bool
    """Of the last frame, without even noise of its own."""
    moved_at: Array
    """The time at which each pixel of the maps last changed."""
    lost_share: float
    """Of the picture: how much is unlike what it was when the camera was last followed."""

    @property
    def time(self) -> float:
        return self.frame.time

    @cached_property
    def scale(self) -> float:
        """Of the maps."""
        return float(self.moving.shape[1] / self.frame.size[0])

    @cached_property
    def pyramid(self) -> Pyramid:
        return Pyramid(self.frame.picture())

    def differs_from(self, detail: Array) -> Array:
        return _differs(self.detail, detail, self.tolerance)

    def box(self, points: Array) -> Box:
        """The part of the maps round some steady pixels. It is never empty."""
        rows, columns = self.moving.shape
        (left, top), (right, bottom) = (points.min(axis=0) * self.scale).tolist(), points.max(axis=0) * self.scale
        x, y = min(max(0, int(left)), columns - 1), min(max(0, int(top)), rows - 1)
        return np.s_[y : max(y, int(bottom)) + 1, x : max(x, int(right)) + 1]


class Motion:
    def __init__(self, size_wh: tuple[int, int]) -> None:
        self._size = (max(16, size_wh[0] * MAP_PX // max(size_wh)), max(16, size_wh[1] * MAP_PX // max(size_wh)))
        self._to_map = resizing(np.divide(self._size, size_wh))
        self._deflicker, self._stabiliser = Deflicker(), Stabiliser()
        self._last: Moment | None = None
        self._anchor: Array | None = None
        self._raw: Array | None = None

    def see(self, frame: Frame) -> Moment:
        last, stabiliser = self._last, self._stabiliser
        raw = _shrunk(frame.bgr, np.multiply(self._size, 2))
        is_copy, self._raw = self._raw is not None and cv2.norm(raw, self._raw, cv2.NORM_INF) <= _COPY_LEVELS, raw
        larger = self._deflicker(raw, frame.time - last.time if last else 0)
        unsteady = detail_of(cv2.resize(larger, self._size, interpolation=cv2.INTER_AREA))
        grey = cv2.cvtColor(unsteady, cv2.COLOR_BGR2GRAY)
        followed = stabiliser.follow(grey)
        detail = cv2.warpAffine(
            unsteady, stabiliser.to_frame[:2], self._size, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, 0, (FLAT,) * 3
        )
        before = last.detail if last else detail
        tolerance = _tolerance(detail, before)
        moving = without_specks(_differs(detail, before, tolerance))
        moved_at, lost = np.where(moving, frame.time, last.moved_at if last else -np.inf), 0.0
        if followed or self._anchor is None:
            self._anchor = detail
        else:
            lost = _lost_share(detail, self._anchor, tolerance)
        if stabiliser.is_stale(frame.time):
            busy = cv2.dilate((moved_at > frame.time - _FURNITURE_SECONDS).astype(np.uint8), np.ones((9, 9)))
            stabiliser.remember(grey, 1 - busy, frame.time)
        to_map = stabiliser.to_frame @ self._to_map
        thumbnail = Thumbnail(frame.time, larger, resizing(np.array([2, 2])) @ to_map)
        to_frame = np.linalg.inv(self._to_map) @ to_map
        self._last = Moment(frame, to_frame, thumbnail, detail, tolerance, moving, is_copy, moved_at, lost)
        return self._last


def resizing(scale_xy: Array) -> Array:
    """The 3x3 map from a picture's pixels to those of a resized copy."""
    x, y = scale_xy
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def without_specks(marks: Array) -> Array:
    return cv2.morphologyEx(marks, cv2.MORPH_OPEN, _SPECK)


def _shrunk(bgr: Array, size_wh: Array) -> Array:
    """Halving is the one quick way to average pixels."""
    if bgr.shape[1] > 2 * size_wh[0]:
        bgr = cv2.resize(bgr, (bgr.shape[1] // 2, bgr.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(bgr, size_wh.tolist(), interpolation=cv2.INTER_LINEAR)


def _largest_difference(first: Array, second: Array) -> Array:
    blue, green, red = cv2.split(cv2.absdiff(first, second))
    return cv2.max(cv2.max(blue, green), red)


def _tolerance(detail: Array, before: Array) -> Array:
    noise = float(np.median(_largest_difference(detail[::6, ::6], before[::6, ::6])))
    contrast = cv2.dilate(_largest_difference(detail, np.full_like(detail, FLAT)), _NEIGHBOURS)
    return cv2.convertScaleAbs(contrast, alpha=_EDGE_SHARE, beta=max(_LEAST_CHANGE, _NOISE_MULTIPLE * min(noise, 4)))


def _differs(first: Array, second: Array, tolerance: Array) -> Array:
    return np.asarray(_largest_difference(first, second) > tolerance).view(np.uint8)


def _lost_share(detail: Array, anchor: Array, tolerance: Array) -> float:
    """Of what had detail in the anchor."""
    marked = _largest_difference(anchor, np.full_like(anchor, FLAT)) > 3 * _LEAST_CHANGE
    return float((_largest_difference(detail, anchor) > tolerance)[marked].sum() / (marked.sum() + 0.01 * marked.size))
