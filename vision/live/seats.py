"""Where the players sit, in degrees clockwise from the bottom of the picture."""

from collections.abc import Sequence

import numpy as np

from blitzcam.vision.geometry import Array

SIDES = {"bottom": 0.0, "left": 90.0, "top": 180.0, "right": 270.0}


def seat_degrees(point_xy: Sequence[float], size_wh: Sequence[int]) -> float:
    """The seat beyond a point. Whatever the picture's shape, its corners are at 45, 135, 225 and 315."""
    return float(bearings(np.array(point_xy, float), size_wh))


def bearings(points: Array, size_wh: Sequence[int]) -> Array:
    offsets = points / size_wh - 0.5
    return np.asarray(np.degrees(np.arctan2(-offsets[..., 0], offsets[..., 1])) % 360)


def degrees_apart(first: Array, second: Array) -> Array:
    return np.asarray(np.abs((first - second + 180) % 360 - 180))
