"""The quad of a card's silhouette."""

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import squeeze

_STRAIGHT_SHARE = 0.002
"""Of an outline's length: a side that bows less is straight, and a rounded corner bows more."""


def quad_of(contour: Array) -> tuple[Array, float]:
    """The quad along the four longest sides of (n, 1, 2) points, and the share of it that they fill."""
    hull = cv2.convexHull(contour).astype(np.float32)
    points = cv2.approxPolyDP(hull, _STRAIGHT_SHARE * cv2.arcLength(hull, True), True)[:, 0].astype(float)
    if len(points) < 4:
        return np.zeros((4, 2)), 0.0
    starts = np.column_stack([points, np.ones(len(points))])
    lines = np.cross(starts, np.roll(starts, -1, axis=0))
    sides = lines[np.sort(np.argsort(np.hypot(*lines[:, :2].T))[-4:])]
    crossings = np.cross(sides, np.roll(sides, -1, axis=0))
    if not crossings[:, 2].all():
        return np.zeros((4, 2)), 0.0
    quad = upright(crossings[:, :2] / crossings[:, 2:])
    areas = cv2.contourArea(contour), cv2.contourArea(quad.astype(np.float32))
    return quad, min(areas) / max(*areas, 1)


def upright(corners: Array) -> Array:
    """Four corners in any order as a quad, the way round that supposes the least slant."""
    quad = corners[np.argsort(np.arctan2(*(corners - corners.mean(axis=0)).T[::-1]))].astype(float)
    return np.asarray(min(quad, np.roll(quad, 1, axis=0), key=squeeze))
