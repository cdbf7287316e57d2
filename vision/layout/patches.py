"""Compares two photos by the patch round a card: its print, its neighbours and the table between them."""

from collections.abc import Sequence

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.geometry.pyramid import Pyramid
from blitzcam.vision.geometry.quads import CARD_QUAD, homography, project

_SIDE_PX = 112
_WIDTH_PX = 40
"""Of the card in its middle."""
_CARD_IN_PATCH = CARD_QUAD * _WIDTH_PX + (_SIDE_PX - 1) / 2
_CARD = (np.abs(np.indices((_SIDE_PX, _SIDE_PX)).T - (_SIDE_PX - 1) / 2) < CARD_QUAD[2] * _WIDTH_PX).all(axis=2)
_COARSE_SIGMAS_PX = (1.6, 4.0)
"""Detail that an outline's error doesn't hide."""
_FINE_SIGMAS_PX = (0.8, 2.0)
"""Detail that is lost if a neighbour lies a millimetre or two aside."""
_FAINT_CONTRAST = 0.02
"""In logs of brightness. Detail under this is mostly noise, and isn't amplified."""
_LEAST_DETAIL = 0.2
"""Of a patch. Any two bare surfaces are alike, so less counts as disagreement."""
_ECC_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 2e-3)
_INVERSE = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def likenesses(first: Pyramid, ours: Array, second: Pyramid, theirs: Array, decks: Sequence[str | None]) -> Array:
    """(2, ours, theirs), with theirs as it is and half turned. `decks` are those of ours, then of theirs.

    What all the cards of a deck have in common is left out.
    """
    patches = [_patch(photo, quad) for photo, quads in ((first, ours), (second, theirs)) for quad in quads]
    details = np.array([(_detail(logs, _COARSE_SIGMAS_PX) * inside)[::3, ::3] for logs, inside in patches])
    both = np.stack([details, details[:, ::-1, ::-1]]).reshape(2, len(details), -1)
    for deck in set(decks):
        own = [each == deck for each in decks]
        both[:, own] -= both[:, own].sum(axis=(0, 1)) / (2 * sum(own) + 2)
    both /= np.linalg.norm(both, axis=2, keepdims=True) + 1e-6
    return np.asarray(both[0, : len(ours)] @ both[:, len(ours) :].swapaxes(1, 2))


def agreement(first: Pyramid, quad: Array, second: Pyramid, to_second: Array) -> tuple[float, float]:
    """Up to 1, for the patch and for the card alone, once what is left of the map's error is taken out."""
    (ours, in_ours), (theirs, in_theirs) = _patch(first, quad), _patch(second, project(to_second, quad))
    inside = cv2.bitwise_and(in_ours, in_theirs)
    fixed, moving = (_detail(each, _COARSE_SIGMAS_PX) for each in (ours, theirs))
    try:
        start = np.eye(2, 3, dtype=np.float32)
        _, motion = cv2.findTransformECC(fixed, moving, start, cv2.MOTION_AFFINE, _ECC_STOP, inside, 1)
    except cv2.error:
        return 0.0, 0.0
    ours, theirs = (_detail(each, _FINE_SIGMAS_PX) for each in (ours, theirs))
    theirs, shown = (cv2.warpAffine(each, motion, ours.shape, flags=_INVERSE) for each in (theirs, inside))
    shared = np.logical_and(inside, shown)
    return _correlation(ours[shared], theirs[shared]), _correlation(ours[shared & _CARD], theirs[shared & _CARD])


def _correlation(ours: Array, theirs: Array) -> float:
    return float(ours @ theirs / max(np.linalg.norm(ours) * np.linalg.norm(theirs), _LEAST_DETAIL * len(ours), 1))


def _patch(photo: Pyramid, quad: Array) -> tuple[Array, Array]:
    """The logs of the darkest channel, which shows every ink."""
    blue, green, red = cv2.split(photo.straightened(quad, _CARD_IN_PATCH, (_SIDE_PX, _SIDE_PX)))
    return np.log(cv2.min(cv2.min(blue, green), red).astype(np.float32) + 30), _inside(photo, quad)


def _inside(photo: Pyramid, quad: Array) -> Array:
    """The part of a patch whose detail isn't that of the frame's edge."""
    to_patch, scale = homography(quad, _CARD_IN_PATCH), np.diag([*np.divide(photo.size, 200), 1])
    frame = cv2.warpPerspective(np.ones((200, 200), np.uint8), to_patch @ scale, (_SIDE_PX, _SIDE_PX))
    return cv2.erode(frame, np.ones((13, 13), np.uint8))


def _detail(logs: Array, sigmas_px: tuple[float, float]) -> Array:
    """As strong in a table's grain as at a card's edge."""
    fine, coarse = (cv2.GaussianBlur(logs, (0, 0), sigma) for sigma in sigmas_px)
    detail = fine - coarse
    return np.asarray(detail / np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 4) + _FAINT_CONTRAST**2))
