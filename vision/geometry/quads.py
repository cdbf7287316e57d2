"""Quadrilaterals and the maps between a picture and a card.

A quad is a (4, 2) array of corners, clockwise, starting along a short side. Pixel centres are whole numbers.
"""

import cv2
import numpy as np

from blitzcam.vision.arrays import Array

CARD_ASPECT = 1.44
"""A card's length in card widths."""

UNIT_QUAD = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
CARD_QUAD = UNIT_QUAD * (1, CARD_ASPECT)


def homography(source: Array, target: Array) -> Array:
    """The 3x3 map that takes one quad to another."""
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def project(matrix: Array, points: Array) -> Array:
    """Apply a 3x3 map to (..., 2) points."""
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def rotation(radians: float | Array) -> Array:
    """The 2x2 matrix that turns clockwise in a picture, or (n, 2, 2) for n angles."""
    cos, sin = np.cos(radians), np.sin(radians)
    return np.ascontiguousarray(np.array([[cos, sin], [-sin, cos]]).T)


def axes(quads: Array) -> Array:
    """(..., 2, 2) matrices whose columns are one card width across and one along each of (..., 4, 2) quads."""
    return np.asarray(np.swapaxes(quads, -1, -2) @ (CARD_QUAD / (1, CARD_ASPECT**2)))


def card_length(quads: Array) -> Array:
    """The length of an unforeshortened card with the area of each quad."""
    diagonals = quads[..., 2:, :] - quads[..., :2, :]
    twice_area = diagonals[..., 0, 0] * diagonals[..., 1, 1] - diagonals[..., 0, 1] * diagonals[..., 1, 0]
    return np.asarray(np.sqrt(np.abs(twice_area) * (CARD_ASPECT / 2)))


def squeeze(quad: Array) -> float:
    """How much more a card with this outline is foreshortened one way than the other: 1 from straight above."""
    return float(np.linalg.cond(axes(quad)))


def half_turn(quads: Array) -> Array:
    """The same quads, starting along the other short side."""
    return quads[..., [2, 3, 0, 1], :]


def as_outline(quad: Array) -> tuple[tuple[int, int], ...]:
    """In whole pixels, starting along the upper of the two short sides."""
    upright = quad if quad[:2, 1].sum() < quad[2:, 1].sum() else half_turn(quad)
    return tuple((round(x), round(y)) for x, y in upright.tolist())


def corner_distance(first: Array, second: Array) -> Array:
    """The mean distance between matching corners, whichever end each quad starts at."""
    gaps = [np.linalg.norm(first - other, axis=-1).mean(-1) for other in (second, half_turn(second))]
    return np.asarray(np.minimum(*gaps))


def contains(quad: Array, point: Array) -> bool:
    return cv2.pointPolygonTest(quad.astype(np.float32), (float(point[0]), float(point[1])), False) >= 0


def is_convex(quad: Array) -> bool:
    """Whether the corners go clockwise round a convex shape."""
    outline = quad.astype(np.float32)
    return cv2.isContourConvex(outline) and cv2.contourArea(outline, oriented=True) > 0


def shared_area(first: Array, second: Array) -> float:
    """The share of the first convex quad that lies in the second."""
    first, second = first.astype(np.float32), second.astype(np.float32)
    return float(cv2.intersectConvexConvex(first, second)[0] / max(cv2.contourArea(first), 1e-6))


def share_outside(quad: Array, size_wh: tuple[int, int]) -> float:
    if (quad >= 0).all() and (quad < size_wh).all():
        return 0.0
    return 1 - shared_area(quad, (UNIT_QUAD + 0.5) * size_wh - 0.5)
