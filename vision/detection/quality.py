"""Faults of the photo as a whole, each with what to change."""

from collections.abc import Sequence

import cv2
import numpy as np

from blitzcam.game.doubts import Code, Doubt
from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.refiner import Detection
from blitzcam.vision.geometry.pyramid import Pyramid

_OVERVIEW_PX = 400
"""The long side at which a picture without cards is judged."""
_CARD_MIDDLE = np.s_[18:78, 20:60]
"""The part of a refiner's crop that is well inside the card."""

_LEAST_CHROMA = 6
"""Levels between a pixel's channels. JPEG leaves up to this in a grey picture."""
_LEAST_BRIGHTNESS = 52
"""Of 255, for the brightest pixel at a card. Below it, inks drown in noise."""
_LEAST_CARD_PX = 46
"""The length under which numerals are misread."""
_LEAST_SHARPNESS = 1.05
"""About that of a card blurred by 2% of its length."""
_LEAST_OVERVIEW_SHARPNESS = 0.8
"""Lower, since a table has less detail than a card."""
_FLAT_SHARE = 0.004
"""Of the brightest level: a gradient weaker than this is noise."""
_BURNT_LEVEL = 249
"""Of 255, in every channel: the sensor is saturated."""
_BURNT_BACK_SHARE = 0.3
"""Of a back, saturated, from which its drawing is partly lost."""
_BURNT_FACE_SHARE = 0.5
"""Of a face's middle, which is a white medallion anyway."""
_WHITE_PAPER_LEVEL = 227
"""Where most backs' paper is brighter, white is how the photo was exposed, not glare."""
_VEIL_LEVELS = 50
"""Of 255: more than inks differ by in their darkest channel."""


def picture_doubts(
    pyramid: Pyramid, cards: Sequence[Detection], least_sharpness: float = _LEAST_SHARPNESS
) -> list[Doubt]:
    """`cards` are those that the result lists."""
    overview = pyramid.resized(min(1, _OVERVIEW_PX / max(pyramid.size)))
    middles = [card.crop[_CARD_MIDDLE] for card in cards]
    doubts = []
    if not cards:
        advice = (
            "No Dutch Blitz or Ligretto card was found. Hold the camera above the cards, and let them fill the picture."
        )
        doubts.append(Doubt(Code.NO_CARDS, advice))
    # A black design is no sign of a dark room, so its margin and the table beside it count too.
    dark = (np.median([c.crop.max() for c in cards]) if cards else np.percentile(overview, 99.5)) < _LEAST_BRIGHTNESS
    if dark:
        doubts.append(Doubt(Code.TOO_DARK, "The photo is too dark. Turn on a lamp, or use the flash."))
    elif _is_grey(overview, middles):
        doubts.append(
            Doubt(Code.GREYSCALE, "The photo has no colour, which tells the cards apart. Turn off the camera's filter.")
        )
    if cards and np.median([card.length for card in cards]) < _LEAST_CARD_PX:
        doubts.append(Doubt(Code.SMALL_CARDS, "The cards are too small. Move closer, or take several photos."))
    elif not dark and _is_blurred(overview, [card.crop for card in cards], least_sharpness):
        doubts.append(Doubt(Code.BLURRED, "The photo is blurred. Tap the cards to focus, and hold the camera still."))
    if burnt := _burnt(cards, middles):
        doubts.append(
            Doubt(Code.GLARE, "Glare hides some cards. Turn off the flash, or step to one side of the lamp.", burnt)
        )
    return doubts


def sharpness(bgr: Array) -> float:
    """The strength of the finest detail beside that of coarser detail, in the direction where it is least."""
    plane = np.minimum(np.minimum(bgr[..., 0], bgr[..., 1]), bgr[..., 2]).astype(np.float32)
    fine = cv2.GaussianBlur(plane, (0, 0), 0.6)
    coarse = cv2.GaussianBlur(plane, (0, 0), 2.5)
    strengths = [(np.diff(fine, 2, axis).std(), np.diff(coarse, 1, axis).std()) for axis in (0, 1)]
    # A plain or striped design has no detail to lose in some direction, and is no sign of blur.
    flat = _FLAT_SHARE * float(bgr.max())
    return float(min((detail / (broad + 0.2) for detail, broad in strengths if broad > flat), default=np.inf))


def _is_grey(overview: Array, middles: Sequence[Array]) -> bool:
    return all(np.ptp(part, axis=2).max() < _LEAST_CHROMA for part in (overview[::3, ::3], *middles))


def _is_blurred(overview: Array, crops: Sequence[Array], least_sharpness: float) -> bool:
    if crops:
        # A soft design has nothing sharp but the card's edge.
        sharpest = [max(sharpness(crop[_CARD_MIDDLE]), sharpness(crop)) for crop in crops[:: len(crops) // 15 + 1]]
        return bool(np.median(sharpest) < least_sharpness)
    return min(overview.shape[:2]) > 8 and overview.std() > 10 and sharpness(overview) < _LEAST_OVERVIEW_SHARPNESS


def _burnt(cards: Sequence[Detection], middles: Sequence[Array]) -> tuple[int, ...]:
    """Cards that are largely pure white, with print paler than the others', unless paper is that white all over."""
    if not cards:
        return ()
    shares = np.array([cv2.inRange(m, np.full(3, _BURNT_LEVEL), np.full(3, 255)).mean() / 255 for m in middles])
    ink, paper = np.transpose([np.percentile(m[::2, ::2].min(axis=2), (2, 98)) for m in middles])
    faces = np.array([card.is_face for card in cards])
    white_paper = not faces.all() and np.median(paper[~faces]) > _WHITE_PAPER_LEVEL
    limits = np.where(faces, _BURNT_FACE_SHARE, np.inf if white_paper else _BURNT_BACK_SHARE)
    return tuple(np.flatnonzero((shares > limits) & (ink > np.median(ink) + _VEIL_LEVELS)).tolist())
