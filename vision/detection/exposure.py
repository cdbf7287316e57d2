"""Evens out a picture's light for the detector, which misses dim ink."""

import math

import cv2
import numpy as np

from blitzcam.vision.arrays import Array

_BRIGHT_LEVEL = 190
"""Of 255. A picture whose highlights are darker is brightened to this."""
_PAPER_LEVEL = 225
_CELL_PX = 8
_REACH_CELLS = 21
"""Nearly three cards, so that some white is within reach of each."""


def brightened(bgr: Array) -> Array:
    brightest = np.percentile(bgr[::4, ::4], 99.5)
    return cv2.convertScaleAbs(bgr, alpha=_BRIGHT_LEVEL / max(brightest, 20)) if brightest < _BRIGHT_LEVEL else bgr


def flat_fielded(bgr: Array) -> Array:
    """With the lightest paper nearby made white, whatever shadow or lamp it lies under."""
    cells = cv2.resize(bgr, [math.ceil(side / _CELL_PX) for side in bgr.shape[1::-1]], interpolation=cv2.INTER_AREA)
    white = cv2.GaussianBlur(cv2.dilate(cells, np.ones((_REACH_CELLS, _REACH_CELLS))), (0, 0), _REACH_CELLS / 3.5)
    # No lamp is as coloured as a cloth, and there is only noise to bring out of a black table.
    white = np.maximum(white, white.max(axis=2, keepdims=True) // 2).clip(min=50)
    return cv2.divide(bgr, cv2.resize(white, bgr.shape[1::-1]), scale=_PAPER_LEVEL)
