"""Compares the backs of one photo with each other, pixel by pixel.

All of a deck's backs are one print in one light, whoever printed them, so this needs nothing from training.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.alignment import CARD_IN_TEMPLATE, TEMPLATE_WH, detail_of
from blitzcam.vision.detection.refiner import CELL_TO_CROP, Detection
from blitzcam.vision.geometry.crops import cut
from blitzcam.vision.geometry.quads import homography

_PRINT_WH = (32, 46)
_SHIFT_PX = 2
"""The usual error of two outlines."""
_CHANCE_ENERGY = 10.0
"""Of detail. Backs that show less than this can be alike by chance."""


def print_likeness(backs: Sequence[Detection]) -> Array:
    """(backs, backs), from 0 to 1: how much of the row's print the column's repeats, either way round."""
    if not backs:
        return np.zeros((0, 0))
    details, masks = np.array([_print(back) for back in backs]).swapaxes(0, 1)
    count, others = len(backs), np.concatenate([details, details[:, ::-1, ::-1]]).reshape(2 * len(backs), -1)
    padded = np.pad(details, [(0, 0), *[(_SHIFT_PX, _SHIFT_PX)] * 2])
    shifted = sliding_window_view(padded, details.shape[1:], axis=(1, 2)).reshape(-1, others.shape[1])
    shared = (shifted @ others.T).reshape(count, -1, 2 * count).max(axis=1)
    energies = (details**2).sum(axis=(1, 2))[:, None] + masks.reshape(count, -1) @ (others**2).T
    likeness = (2 * shared / (energies + _CHANCE_ENERGY)).reshape(count, 2, count).max(axis=1)
    return np.asarray(likeness.clip(min=0) * (1 - np.eye(count)))


def _print(back: Detection) -> tuple[Array, Array]:
    """The detail of what shows of it, and where that is."""
    to_mask = np.linalg.inv(back.from_mask) @ homography(CARD_IN_TEMPLATE, back.quad)
    detail = detail_of(cut(back.crop, CELL_TO_CROP @ to_mask, TEMPLATE_WH))
    both = np.dstack([cv2.transform(detail, np.full((1, 3), 3**-0.5)), cut(back.mask, to_mask, TEMPLATE_WH)])
    grey, shown = cv2.resize(both, _PRINT_WH, interpolation=cv2.INTER_AREA).transpose(2, 0, 1)
    mask = (shown > 0.5).astype(np.float32)
    return grey * mask, mask
