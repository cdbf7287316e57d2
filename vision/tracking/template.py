"""Tells whether a card still lies as it lay, which spares the nets a look."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.refiner import Detection
from blitzcam.vision.geometry.crops import cut
from blitzcam.vision.geometry.quads import UNIT_QUAD, homography, project
from blitzcam.vision.tracking.motion import Moment

_SIZE_WH = (36, 52)
"""Coarse enough that what is left of the camera's trembling doesn't show."""
_OUTLINE = (UNIT_QUAD + 0.5) * _SIZE_WH - 0.5
_Y, _X = (np.indices(_SIZE_WH[::-1], np.float32) - (np.array(_SIZE_WH[::-1])[:, None, None] - 1) / 2)[..., None]
_BLUR_PX = 7
"""Anything broader is light, not print."""
_SOFT_PX = 1.2
_PARTS = (np.s_[15:37, 7:29], np.s_[2:13, 12:24], np.s_[39:50, 12:24])
"""The middle of a card, and its two numerals."""
_LEAST_PART_SHOWN = 0.5
_BLACK_LEVEL = 20
_NOISE_POWER = 3e-5
"""Of the detail, below which a plain card has none."""
_RIM = np.ones((5, 5), np.uint8)


@dataclass(frozen=True, eq=False)
class Appearance:
    """The fine detail of a card's visible part."""

    to_steady: Array
    detail: Array
    weights: Array

    def cut_from(self, moment: Moment) -> Array:
        """The detail that a frame has where the card lay."""
        return _detail(moment, self.to_steady)

    def correlation(self, detail: Array, within: "Appearance | None" = None) -> float:
        """Only where `within` shows its card too."""
        weights = self._shared_weights(within)
        return correlation(self.detail * weights, detail * weights)

    def soft_correlation(self, detail: Array, within: "Appearance") -> float:
        """Without the finest print, which comes and goes with the focus, the noise and the bit rate."""
        weights = self._shared_weights(within)
        return correlation(*(cv2.GaussianBlur(each, (0, 0), _SOFT_PX) * weights for each in (self.detail, detail)))

    def displacement(self, before: Array, now: Array, within: "Appearance | None" = None) -> tuple[float, float]:
        """How far the print has shifted, and how far turning has moved its ends, in card widths. Both must be small."""
        mean, weights = (before + now) / 2, self._shared_weights(within)
        dy, dx = np.gradient(mean, axis=(0, 1))
        jacobian = (np.stack([dx, dy, dy * _X - dx * _Y]) * weights).reshape(3, -1)
        normal = jacobian @ jacobian.T + np.diag([1, 1, _Y.max() ** 2]) * _NOISE_POWER * mean.size / 10
        x, y, radians = np.linalg.solve(normal, jacobian @ ((before - now) * weights).ravel())
        return math.hypot(x, y) / _SIZE_WH[0], abs(radians) * _Y.max() / _SIZE_WH[0]

    def part_correlations(self, detail: Array) -> list[float]:
        """Of the middle and each numeral, or 0 for a part that was hidden."""
        shown = ((part, self.weights[part][..., None]) for part in _PARTS)
        return [
            correlation(self.detail[part] * weights, detail[part] * weights)
            if weights.mean() > _LEAST_PART_SHOWN
            else 0
            for part, weights in shown
        ]

    def _shared_weights(self, other: "Appearance | None") -> Array:
        theirs = cut(other.weights, np.linalg.inv(other.to_steady) @ self.to_steady, _SIZE_WH) if other else 1
        return np.asarray(self.weights * theirs)[..., None]


def template_of(detection: Detection, moment: Moment) -> Appearance:
    to_frame = homography(_OUTLINE, detection.quad)
    mask = cut(detection.mask.astype(np.float32), np.linalg.inv(detection.from_mask) @ to_frame, _SIZE_WH)
    # The rim is left out: a finger's edge has more contrast than any print.
    weights = cv2.erode((mask > 0.5).astype(np.float32), _RIM, borderValue=(0,))
    to_steady = homography(_OUTLINE, project(np.linalg.inv(moment.to_frame), detection.quad))
    return Appearance(to_steady, _detail(moment, to_steady), weights)


def correlation(first: Array, second: Array) -> float:
    noise = _NOISE_POWER * first.size + 1e-9
    powers = (np.vdot(first, first) + noise) * (np.vdot(second, second) + noise)
    return float((np.vdot(first, second) + noise) / np.sqrt(powers))


def _detail(moment: Moment, to_steady: Array) -> Array:
    crop = cut(moment.frame.bgr, moment.to_frame @ to_steady, _SIZE_WH, oversample=2)
    levels = cv2.log(crop + np.float32(_BLACK_LEVEL))
    return np.asarray(cv2.GaussianBlur(levels, (3, 3), 0.7) - cv2.blur(levels, (_BLUR_PX,) * 2))
