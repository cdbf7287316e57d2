"""The point by which a card is found: the middle of what shows of a face, or of a back's print."""

import cv2
import numpy as np

from blitzcam.models.training.scene_cache import INKED_BIT
from blitzcam.vision.arrays import Array

_BARE_PAPER_WEIGHT = 0.03


def anchors(marks: Array, is_face: Array) -> tuple[Array, Array, Array]:
    """Each card's (n, 2) anchor in the pixels of `marks`, and how many pixels of it and of its print show."""
    owners, inked = marks & (INKED_BIT - 1), marks >= INKED_BIT
    even = cv2.morphologyEx(
        owners, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=(0,)
    )
    depth = cv2.distanceTransform((even == 0).astype(np.uint8), cv2.DIST_L2, 3) + 0.5
    rows, columns = np.nonzero(owners)
    card, depth, ink = owners[rows, columns] - 1, depth[rows, columns], inked[rows, columns]
    weight = np.where(is_face[card], depth**3, (ink + _BARE_PAPER_WEIGHT) * np.sqrt(depth))
    total, x, y, shown, printed = (
        np.bincount(card, values, len(is_face)) for values in (weight, weight * columns, weight * rows, None, ink)
    )
    points = np.column_stack([x, y]) / np.maximum(total, 1e-9)[:, None]
    for i in np.flatnonzero(shown):
        # The middle of an L-shaped part may lie on the card that covers it.
        if owners[round(points[i, 1]), round(points[i, 0])] != i + 1:
            own = np.flatnonzero(card == i)
            nearest = own[np.argmin(np.hypot(columns[own] - points[i, 0], rows[own] - points[i, 1]) - 1.2 * depth[own])]
            points[i] = columns[nearest], rows[nearest]
    return points, shown, printed
