"""A pinhole camera over the table."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_QUAD, card_length, project, rotation


@dataclass(frozen=True)
class Camera:
    matrix: Array
    """3x4, from card widths on and above the table to pixels."""
    size_wh: tuple[int, int]

    def plane(self, height: float = 0) -> Array:
        """The 3x3 map to pixels from the plane at that height."""
        return np.column_stack([self.matrix[:, :2], self.matrix[:, 3] + height * self.matrix[:, 2]])

    def card_px(self, xy: Array) -> Array:
        """How long cards look at (..., 2) places on the table."""
        return card_length(project(self.plane(), xy[..., None, :] + CARD_QUAD))

    def scaled(self, factor: float) -> "Camera":
        size = (round(self.size_wh[0] * factor), round(self.size_wh[1] * factor))
        return replace(self, matrix=np.diag([factor, factor, 1]) @ self.matrix, size_wh=size)


def aim(rng: Generator, points: Array, size_wh: tuple[int, int], tilt_degrees: float, fill: float) -> Camera:
    """A camera in whose frame the (n, 2) table points take up the share `fill` of the width or height."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    roll = rng.normal(0, 0.12) if rng.random() < 0.75 else rng.uniform(-np.pi, np.pi)
    span = np.ptp(points, axis=0)
    if (span[0] > span[1]) != (size_wh[0] > size_wh[1]):
        roll += np.pi / 2
    distance = max(span.max(), 4) * rng.uniform(1.0, 1.9)
    cos, sin = np.cos(np.radians(tilt_degrees)), np.sin(np.radians(tilt_degrees))
    to_table = np.eye(4)
    to_table[:2, :2], to_table[:2, 3] = rotation(roll), -rotation(roll) @ middle
    matrix = np.array([[1, 0, 0, 0], [0, cos, -sin, 0], [0, -sin, -cos, distance]]) @ to_table
    seen = project(matrix[:, [0, 1, 3]], points)
    focal = fill * (size_wh / np.ptp(seen, axis=0)).min()
    slack = np.abs(size_wh - focal * np.ptp(seen, axis=0)) / 2
    shift = (
        np.divide(size_wh, 2) - focal * (seen.min(axis=0) + seen.max(axis=0)) / 2 + rng.uniform(-0.6, 0.6, 2) * slack
    )
    return Camera(np.array([[focal, 0, shift[0]], [0, focal, shift[1]], [0, 0, 1]]) @ matrix, size_wh)
