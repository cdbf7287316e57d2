"""Tells whether a card still lies exactly where it did, which is all that tells it from an identical one on top."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from blitzcam.vision.crops import CARD_CROP_WH, CARD_IN_CROP, MASK_STRIDE, cut
from blitzcam.vision.geometry import Array, card_length
from blitzcam.vision.reader import CELL_TO_CROP, Sighting

_CARD_AREA_PX = float(np.prod(np.ptp(CARD_IN_CROP, axis=0)))
_XY = np.indices(CARD_CROP_WH[::-1], np.float32)[::-1] - CARD_IN_CROP.mean(axis=0, dtype=np.float32)[:, None, None]
_RADIUS_PX = 0.35 * float(card_length(CARD_IN_CROP))
"""Where a turn's effect is measured."""


@dataclass(frozen=True)
class Agreement:
    likeness: float
    """The correlation of the fine detail, 1 at most."""
    shift_px: float
    """How far the card seems to have moved, in an imprint's pixels. It means little where the likeness is low."""
    share: float
    """How much of the card was compared."""


@dataclass(frozen=True)
class Imprint:
    """The fine detail of a card's visible part."""

    detail: Array
    weights: Array
    to_frame: Array

    def moved(self, shift: Array) -> "Imprint":
        return replace(self, to_frame=shift @ self.to_frame)

    def compare(self, bgr: Array, within: "Imprint | None" = None, slack_px: int = 0) -> Agreement:
        """With a frame, where `within` shows too. `slack_px` allows for a camera whose move is only roughly known."""
        weights = self.weights if within is None else self.weights * self.overlap(within)
        share = float(weights.sum()) / _CARD_AREA_PX
        detail = _detail(bgr, self.to_frame)
        if slack_px:
            padded = cv2.copyMakeBorder(detail, *[slack_px] * 4, cv2.BORDER_CONSTANT)
            fits = cv2.matchTemplate(padded, self.detail * weights[..., None], cv2.TM_CCORR)
            x, y = cv2.minMaxLoc(fits)[3]
            detail = padded[y : y + CARD_CROP_WH[1], x : x + CARD_CROP_WH[0]]
        roots = np.sqrt(weights)[..., None]
        old, new = (self.detail * roots).ravel(), (detail * roots).ravel()
        old_size, new_size = np.linalg.norm(old) + 1e-3, np.linalg.norm(new) + 1e-3
        likeness = float(old @ new / old_size / new_size)
        if likeness < 0.4 or slack_px:
            return Agreement(likeness, 0.0 if slack_px else np.inf, share)
        # One step of Lucas and Kanade's method, for a slide and a turn.
        across, down = (cv2.Sobel(self.detail, -1, x, 1 - x, ksize=1) * (roots / 2) for x in (1, 0))
        turn = (down * _XY[0, ..., None] - across * _XY[1, ..., None]) / _RADIUS_PX
        slopes = np.stack([across.ravel(), down.ravel(), turn.ravel()])
        normal = slopes @ slopes.T
        step = np.linalg.solve(
            normal + np.eye(3) * (0.01 * np.trace(normal) + 1), slopes @ (new * (old_size / new_size) - old)
        )
        return Agreement(likeness, float(np.linalg.norm(step)), share)

    def overlap(self, other: "Imprint") -> Array:
        """The other's weights, in this one's pixels."""
        return cut(other.weights, np.linalg.inv(other.to_frame) @ self.to_frame, CARD_CROP_WH)


def imprint(bgr: Array, sighting: Sighting) -> Imprint:
    to_frame = sighting.from_mask @ np.linalg.inv(CELL_TO_CROP)
    mask = cv2.resize(sighting.mask.astype(np.float32), None, fx=MASK_STRIDE, fy=MASK_STRIDE)
    # The rim is left out: a finger's edge has more contrast than any print.
    weights = cv2.erode((mask > 0.6).astype(np.float32), np.ones((5, 5), np.uint8))
    return Imprint(_detail(bgr, to_frame), weights, to_frame)


def _detail(bgr: Array, to_frame: Array) -> Array:
    crop = cut(bgr, to_frame, CARD_CROP_WH).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(crop, (3, 3), 0.8) - cv2.blur(crop, (5, 5)))
