"""The features by which an outline in a teaching photo is believed to be one whole card's. Their weights are fitted.

On a design that they don't know, the nets also outline half a card, or two side by side, which have a card's shape.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.refiner import Detection
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import UNIT_QUAD, share_outside, shared_area, squeeze

_CARD_PX = 96
"""Each way: it is cut out square, so that its four sides can be treated alike."""
_MARGIN_PX = 24
_SLACK_PX = 4
"""How far its edge may lie from the outline."""
_FAINT_LEVELS = 2.0
"""In CIELAB: a step under this is noise."""


def whole_back_features(
    pyramid: Pyramid, back: Detection, finds: Sequence[Detection], silhouettes: Sequence[Array]
) -> dict[str, float]:
    cards = [each for each in finds if is_part(back.quad, each.quad) and _has_table_round_it(each.quad, pyramid)]
    # A lone silhouette round it may be a mat or a box.
    hosts = silhouettes if len(silhouettes) > 1 else []
    return {
        "bias": 1.0,
        "refiner": min(back.card_logit, 11),
        "corner sigma": float(np.log(np.clip(back.corner_sigma, 0.008, 0.1) / 0.01)),
        "visibility": min(back.visibility, 0.95),
        "squeeze": float(np.log(min(squeeze(back.quad), 1.6))),
        "silhouette": float(any(map(back.has_outline, silhouettes))),
        "part of a silhouette": float(any(is_part(back.quad, host) for host in hosts)),
        "part of a card": max([0, *(min(e.card_logit, 10) * e.visibility**2 for e in cards)]),
        "small": float(np.clip(np.log(0.2 * max(pyramid.size) / back.length), 0, 1)),
        **_border_features(pyramid, back.quad),
    }


def is_part(quad: Array, whole: Array) -> bool:
    return shared_area(quad, whole) > 0.8 and shared_area(whole, quad) < 0.7


def _has_table_round_it(quad: Array, pyramid: Pyramid) -> bool:
    """The whole picture can pass for a card, with its frame for the edges."""
    return share_outside(1.2 * quad - 0.2 * quad.mean(axis=0), pyramid.size) < 0.2


def _border_features(pyramid: Pyramid, quad: Array) -> dict[str, float]:
    """A card has an edge along each side, which ends at its corners, and the same table all round."""
    size = _CARD_PX + 2 * _MARGIN_PX
    crop = pyramid.straightened(quad, UNIT_QUAD * _CARD_PX + (size - 1) / 2, (size, size), may_decode=False)
    lab = cv2.cvtColor(crop, cv2.COLOR_BGR2Lab).astype(np.float32)
    sides = np.array(
        [cv2.GaussianBlur(np.rot90(lab, turns)[: 2 * _MARGIN_PX], (0, 0), 2.5, sigmaY=0.8) for turns in range(4)]
    )
    steps = np.log(np.linalg.norm(sides[:, 2:] - sides[:, :-2], axis=-1) + _FAINT_LEVELS)
    beside = np.s_[:, _MARGIN_PX - 3 * _SLACK_PX - 2 : _MARGIN_PX - _SLACK_PX - 2, _MARGIN_PX:-_MARGIN_PX]
    edges = steps[:, _MARGIN_PX - 1 - _SLACK_PX : _MARGIN_PX - 1 + _SLACK_PX].max(axis=1)
    edges -= np.median(steps[beside].max(axis=1))
    along, past = edges[:, _MARGIN_PX + 2 * _SLACK_PX : -_MARGIN_PX - 2 * _SLACK_PX], _MARGIN_PX - 2 * _SLACK_PX
    before, after = np.median([edges[:, :past], edges[:, -past:]], axis=2) / np.median(along, axis=1).clip(min=0.5)
    clear = np.percentile(along, 15, axis=1) * _has_table_round_it(quad, pyramid)
    colours = np.median(sides[beside], axis=(1, 2))
    return {
        "faintest side": float(np.clip(clear.min(), -0.5, 1.2)),
        "sides": float(clear.clip(-0.5, 1.5).mean()),
        "two sides go on": float(np.minimum(before, np.roll(after, 2)).clip(0, 1).max()),
        "other colour beside": float(np.log1p(np.linalg.norm(colours - np.median(colours, axis=0), axis=1).max() / 10)),
    }
