"""Lays the picture of a known design on the table, seen from above, and measures where the two agree."""

from dataclasses import dataclass

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.quads import UNIT_QUAD

TEMPLATE_WH = (56, 81)
CARD_IN_TEMPLATE = (UNIT_QUAD + 0.5) * TEMPLATE_WH - 0.5
AGREES = 0.08
"""The agreement from which a pixel is explained."""
BLACK_LEVELS = 30.0
"""Added before taking logs, so that noise in the dark isn't taken for print."""

_DETAIL_SIGMAS_PX = (0.8, 2.4)
"""Finer detail is lost to a soft lens, and coarser detail reaches across a card's edge."""
_FAINT_CONTRAST = 0.02
"""In logs of brightness. Detail under this is mostly noise, and isn't amplified."""
_NEARBY_PX = 3.5
"""The sigma over which agreement is judged: a fifth of a card is still wider."""
_EDGE_PX = 2
"""Of a template, left out: the detail there depends on what lies beside the card."""
_MOST_STEPS = 10
_SETTLED_PX = 0.15
_HOPELESS_PX = 60
"""A fit that gains fewer agreeing pixels in each of its first steps is given up."""
_STIFFNESS = np.diag([0.5, 0.5, 0.5, 15, 15, 15])
"""Against each of the motions. The table's plane is known, so a card has little to grow or shear."""
_MOTIONS = np.array(
    [
        *([[0, 0, 1], [0, 0, 0]], [[0, 0, 0], [0, 0, 1]], [[0, -1, 0], [1, 0, 0]]),
        *([[1, 0, 0], [0, 1, 0]], [[1, 0, 0], [0, -1, 0]], [[0, 1, 0], [1, 0, 0]]),
    ]
) @ np.linalg.inv(np.array([[40, 0, 27.5], [0, 40, 40], [0, 0, 1]]))
"""Two shifts, a turn, growth and two shears about a template's middle, each by a pixel at its ends."""
_STEP_GAIN = 1.5
"""Noise in the slopes makes each step too short."""
_SEARCH_PX = 7
"""How far a net's outline may be shifted to find its design."""


def detail_of(bgr: Array) -> Array:
    """Fine detail, the same in any light, with a mean square of 1 where there is some and 0 where there is none."""
    logs = cv2.LUT(bgr, np.log(np.arange(256, dtype=np.float32) + BLACK_LEVELS))
    fine, coarse = (cv2.GaussianBlur(logs, (0, 0), sigma) for sigma in _DETAIL_SIGMAS_PX)
    detail = fine - coarse
    energy = cv2.GaussianBlur(_dot(detail, detail), (0, 0), _DETAIL_SIGMAS_PX[1])
    return np.asarray(detail / np.sqrt(energy + 3 * _FAINT_CONTRAST**2)[..., None])


class BackTemplate:
    """A design's picture, of `TEMPLATE_WH`."""

    def __init__(self, bgr: Array) -> None:
        self.bgr = bgr
        inner = np.s_[_EDGE_PX:-_EDGE_PX, _EDGE_PX:-_EDGE_PX]
        inside = np.zeros(TEMPLATE_WH[::-1], np.float32)
        inside[inner] = 1
        detail = detail_of(cv2.copyMakeBorder(bgr[1:-1, 1:-1], 1, 1, 1, 1, cv2.BORDER_REPLICATE))
        self.detail = detail * inside[..., None]
        self.energy = _dot(self.detail, self.detail)
        flows = _MOTIONS @ np.vstack([np.indices(TEMPLATE_WH[::-1])[::-1].reshape(2, -1), np.ones(self.energy.size)])
        slopes = np.reshape(np.gradient(detail, axis=(1, 0)), (2, -1, 3)) * inside.reshape(-1, 1)
        jacobian = np.einsum("map,apc->mpc", flows, slopes).astype(np.float32)
        self.jacobian = jacobian.reshape(len(_MOTIONS), -1)
        self.hessians = np.einsum("mpc,npc->mnp", jacobian, jacobian)


@dataclass(frozen=True)
class Fit:
    template: BackTemplate
    pose: Array
    """The 3x3 affine map from the template to the table."""
    agreement: Array
    """At each of the template's pixels, how much detail nearby it explains. Negative where it adds some."""


def on_template(table: Array, pose: Array) -> Array:
    return cv2.warpAffine(table, pose[:2], TEMPLATE_WH, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def pose_of(quad: Array) -> Array:
    corners = np.column_stack([CARD_IN_TEMPLATE, np.ones(4)])
    return np.asarray(np.vstack([(np.linalg.pinv(corners) @ quad).T, (0, 0, 1)]))


def agreement_of(template: BackTemplate, seen: Array) -> Array:
    explained: Array = 2 * _dot(seen, template.detail) - template.energy
    return cv2.GaussianBlur(explained, (15, 15), _NEARBY_PX)


def best_shift(template: BackTemplate, table: Array, pose: Array, weights: Array) -> tuple[float, Array]:
    """A correlation, and the shifted pose that has it."""
    wide, size = _shifted(pose, -_SEARCH_PX, -_SEARCH_PX), [side + 2 * _SEARCH_PX for side in TEMPLATE_WH]
    seen = cv2.warpAffine(table, wide[:2], size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    weighted = template.detail * weights[..., None]
    _, correlation, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(seen, weighted, cv2.TM_CCORR))
    return correlation / (float((template.energy * weights).sum()) + 1), _shifted(wide, x, y)


def align(template: BackTemplate, table: Array, pose: Array, weights: Array) -> Fit:
    """Lucas-Kanade, first on the pixels in `weights`, then on those that agree, since what covers a card is unknown."""
    seen = on_template(table, pose)
    for step in range(_MOST_STEPS):
        residual = (seen - template.detail) * weights[..., None]
        motion = np.linalg.solve(template.hessians @ weights.ravel() + _STIFFNESS, template.jacobian @ residual.ravel())
        pose = pose @ np.vstack([np.eye(2, 3) - _STEP_GAIN * np.einsum("m,mij->ij", motion, _MOTIONS), (0, 0, 1)])
        seen = on_template(table, pose)
        if step:
            agreement = agreement_of(template, seen)
            weights = np.clip(2 * agreement + 0.6, 0, 1)
            if np.abs(motion).max() < _SETTLED_PX or (agreement > AGREES).sum() < _HOPELESS_PX * min(step, 2):
                break
    return Fit(template, pose, agreement)


def _shifted(pose: Array, x: float, y: float) -> Array:
    return np.asarray(pose @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]))


def _dot(first: Array, second: Array) -> Array:
    return cv2.transform(cv2.multiply(first, second), np.ones((1, 3)))
