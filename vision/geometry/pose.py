"""A card's place, size, foreshortening and angle as the seven numbers that the detector gives for each cell.

They are the offset to the centre, the log of the size, two for the squeeze, and the cosine and sine of twice
the angle. Doubling makes a half turn, which leaves the outline as it was, leave the numbers so too.
"""

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import CARD_QUAD, axes, rotation

DETECTOR_STRIDE = 4
"""Pixels to a cell of the detector's answer."""
UNIT_PX = 40
"""A card's width at the working size, which keeps the numbers near 0."""


def encode(quads: Array, points: Array) -> Array:
    """(n, 7) from (n, 4, 2) quads, each seen from one of (n, 2) points."""
    matrix = axes(quads)
    radians = np.arctan2(matrix[:, 1, 0] - matrix[:, 0, 1], matrix[:, 0, 0] + matrix[:, 1, 1])
    size = np.sqrt(np.abs(np.linalg.det(matrix)))
    squeeze = matrix @ rotation(-radians) / size[:, None, None]
    offset = (quads.mean(axis=1) - points) / UNIT_PX
    shape = [np.log(size / UNIT_PX), (squeeze[:, 0, 0] - squeeze[:, 1, 1]) / 2, squeeze[:, 0, 1]]
    return np.column_stack([offset, *shape, np.cos(2 * radians), np.sin(2 * radians)])


def decode(poses: Array, points: Array) -> Array:
    dx, dy, log_size, a, b, cos, sin = poses.T
    c = np.sqrt(1 + a**2 + b**2)
    squeeze = np.stack([c + a, b, b, c - a], axis=-1).reshape(-1, 2, 2)
    matrix = squeeze @ rotation(np.arctan2(sin, cos) / 2) * (np.exp(log_size) * UNIT_PX)[:, None, None]
    centres = points + np.column_stack([dx, dy]) * UNIT_PX
    return np.asarray(CARD_QUAD @ matrix.transpose(0, 2, 1) + centres[:, None])


def cell_centres(cells_xy: Array) -> Array:
    return np.asarray(cells_xy * DETECTOR_STRIDE + (DETECTOR_STRIDE - 1) / 2)
