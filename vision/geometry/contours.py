"""The quad of a card's silhouette."""

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import squeeze


def quad_of(contour: Array) -> tuple[Array, float]:
    """The tightest quad round (n, 1, 2) points, and the share of it that they fill. Rounded corners fill 99%."""
    hull = cv2.convexHull(contour)
    if len(hull) < 4:
        return np.zeros((4, 2)), 0.0
    corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
    return upright(corners), cv2.contourArea(contour) / max(cv2.contourArea(corners), 1)


def upright(corners: Array) -> Array:
    """Four corners in any order as a quad, the way round that supposes the least slant."""
    quad = corners[np.argsort(np.arctan2(*(corners - corners.mean(axis=0)).T[::-1]))].astype(float)
    return np.asarray(min(quad, np.roll(quad, 1, axis=0), key=squeeze))
