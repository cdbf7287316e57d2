"""Whose arm was at a pile, and when.

An arm is anything that isn't table and runs from the pile to the picture's edge, straight or with one bend.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from blitzcam.vision.geometry import Array
from blitzcam.vision.live.motion import Moment
from blitzcam.vision.live.seats import bearings, degrees_apart

_REMEMBERED_SECONDS = 4.0
_MOST_MOMENTS = 160

# In card lengths.
_STEPS = 0.45 + np.arange(36) * 0.35
_HAND_STEPS = 4
_BEYOND = np.array([0.9, 1.2, 1.5, 1.8])
_ELBOWS = (2.8, 4.4)
_SHOULDER = 1.5
"""How far outside the picture an arm is followed to find its seat."""

_HEADINGS = np.exp(2j * np.pi * np.arange(60) / 60)
_BENDS = np.array([(0.0, 0.0)] + [(elbow, bend) for elbow in _ELBOWS for bend in (-0.8, -0.4, 0.4, 0.8)])
_BEND_COST = 0.09
"""A share of the path, for each radian."""


@dataclass(frozen=True)
class Reaches:
    """The arms at one pile over a stretch of time."""

    times: Array
    strengths: Array
    """(times, seats), 0 to 1: how plainly an arm from each seat ends at the pile."""


@dataclass(frozen=True)
class _Kept:
    time: float
    small: Array
    unusual: Array


class Arms:
    def __init__(self, seat_degrees: Sequence[float]) -> None:
        self._seats = np.array(seat_degrees)
        self._kept: deque[_Kept] = deque(maxlen=_MOST_MOMENTS)
        self._scale = 1.0

    def keep(self, moment: Moment) -> None:
        if self._kept and self._kept[-1].small.shape != moment.small.shape:
            self._kept.clear()
        self._scale = moment.scale
        self._kept.append(_Kept(moment.time, moment.small, cv2.blur(moment.unusual, (5, 5))))
        while self._kept[0].time < moment.time - _REMEMBERED_SECONDS:
            self._kept.popleft()

    def reaches(self, xy: Array, card_px: float, start: float, end: float) -> Reaches:
        kept = [each for each in self._kept if start <= each.time <= end]
        if not kept:
            return Reaches(np.zeros(0), np.zeros((0, len(self._seats))))
        shape, pile, length = kept[0].unusual.shape, complex(*xy) * self._scale, card_px * self._scale
        elbows, bends = _BENDS.T[..., None]
        shapes = np.minimum(_STEPS, elbows) + np.maximum(_STEPS - elbows, 0) * np.exp(1j * bends)
        paths = (pile + _HEADINGS[:, None, None] * shapes * length).reshape(-1, len(_STEPS))
        cells, inside = _cells(paths, shape)
        inside = np.logical_and.accumulate(inside, axis=1)
        seats = self._seat_of(paths, inside, length, shape)
        weights = (inside / np.maximum(inside.sum(axis=1, keepdims=True), 1) / 255).astype(np.float32)
        costs = np.tile(np.abs(_BENDS[:, 1]) * _BEND_COST, len(_HEADINGS))
        beyond_cells, _ = _cells(pile - _HEADINGS[:, None] * _BEYOND * length, shape)
        strengths = np.zeros((len(kept), len(self._seats)))
        for row, each in zip(strengths, kept, strict=True):
            covered = each.unusual.take(cells)
            whole = (covered * weights).sum(axis=1) - costs
            hand = covered[:, :_HAND_STEPS].mean(axis=1) / 255
            beyond = each.unusual.take(beyond_cells).mean(axis=1).repeat(len(_BENDS)) / 255
            fits = _ramp(whole, 0.35, 0.85) * _ramp(hand, 0.45, 0.9)
            for seat in range(len(row)):
                best = int(np.argmax((fits + whole * 0.3) * (seats == seat)))
                row[seat] = fits[best] * (seats[best] == seat) * (1 - 0.85 * _ramp(beyond[best], 0.15, 0.65))
        return Reaches(np.array([each.time for each in kept]), strengths)

    def pictures(self, xy: Array, card_px: float, times: Sequence[float]) -> tuple[bytes, ...]:
        """JPEGs of those times, with a ring round the pile."""
        pictures = []
        for time in times:
            picture = min(self._kept, key=lambda each: abs(each.time - time)).small.copy()
            centre, radius = (xy * self._scale).round().astype(int).tolist(), round(0.9 * card_px * self._scale)
            for colour, thickness in (((0, 0, 0), 3), ((255, 255, 255), 1)):
                cv2.circle(picture, centre, radius, colour, thickness, cv2.LINE_AA)
            pictures.append(cv2.imencode(".jpg", picture)[1].tobytes())
        return tuple(pictures)

    def _seat_of(self, paths: Array, inside: Array, length: float, shape: tuple[int, ...]) -> Array:
        rows, last = np.arange(len(paths)), inside.sum(axis=1).clip(1, len(_STEPS) - 1)
        heading = paths[rows, last] - paths[rows, last - 1]
        ends = paths[rows, last] + heading / np.abs(heading) * _SHOULDER * length
        degrees = bearings(np.column_stack([ends.real, ends.imag]), shape[::-1])
        return np.asarray(degrees_apart(degrees[:, None], self._seats).argmin(axis=1))


def _cells(points: Array, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Flat indices for complex points, and whether each is in the picture."""
    (h, w), x, y = shape, points.real.astype(int), points.imag.astype(int)
    return y.clip(0, h - 1) * w + x.clip(0, w - 1), (x >= 0) & (x < w) & (y >= 0) & (y < h)


def _ramp(values: Array, low: float, high: float) -> Array:
    return np.asarray(np.clip((values - low) / (high - low), 0, 1))
