"""Finds a lone card as a document scanner does: by its edge against the table, whatever is printed on it."""

from collections.abc import Iterator

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.contours import quad_of
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import card_length, shared_area, squeeze

_WORKING_PX = 480
_LEAST_LENGTH = 0.08
"""Of the picture's long side."""
_LEAST_FILL = 0.95
"""Of its quad, by a silhouette. A deck's is a little less than a card's, since its sides show."""
_MOST_SQUEEZE = 1.45
"""That of a square card, or of ours at 45 degrees."""
_CONTRASTS = (12, 24, 48)
"""Levels of 255 by which a card may differ from the table, or an edge from its sides."""
_STRIPE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))
"""Closes the gaps where a design's stripes have the table's colour, and run to its edge."""


def silhouettes(pyramid: Pyramid) -> list[Array]:
    """Card-shaped quads that are wholly in view, the largest first. None lies within another."""
    scale = _WORKING_PX / max(pyramid.size)
    picture, quads = pyramid.resized(scale), []
    for mask in _masks(cv2.cvtColor(cv2.GaussianBlur(picture, (0, 0), 1), cv2.COLOR_BGR2Lab)):
        contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        large = (each for each in contours if cv2.contourArea(each) > (_LEAST_LENGTH * _WORKING_PX) ** 2 / 2)
        for quad, fill in map(quad_of, large):
            in_view = ((quad > 1) & (quad < np.array(mask.shape[::-1]) - 2)).all()
            if fill > _LEAST_FILL and in_view and squeeze(quad) < _MOST_SQUEEZE:
                quads.append((quad + 0.5) / scale - 0.5)
    kept: list[Array] = []
    for quad in sorted(quads, key=lambda each: -float(card_length(each))):
        if all(shared_area(quad, larger) < 0.5 for larger in kept):
            kept.append(quad)
    return kept


def _masks(lab: Array) -> Iterator[Array]:
    """What differs from the colour round the picture's border; and what edges enclose."""
    border = np.concatenate([lab[0], lab[-1], lab[:, 0], lab[:, -1]])
    difference, disc = np.linalg.norm(lab - np.median(border, axis=0), axis=2), np.ones((3, 3))
    for contrast in _CONTRASTS:
        yield cv2.morphologyEx((difference > contrast).astype(np.uint8), cv2.MORPH_OPEN, disc)
        yield cv2.morphologyEx((difference > contrast).astype(np.uint8), cv2.MORPH_CLOSE, _STRIPE)
        yield cv2.morphologyEx(cv2.Canny(lab, contrast, 2.5 * contrast), cv2.MORPH_CLOSE, disc)
