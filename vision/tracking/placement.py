"""Whether a camera is well placed and the table well lit, judged by a still and the frames before it."""

from collections.abc import Sequence

import cv2
import numpy as np

from blitzcam.game.doubts import Code, Doubt
from blitzcam.vision.geometry.quads import card_length, squeeze
from blitzcam.vision.io.frames import Frame
from blitzcam.vision.table import Table

MOST_TILT_DEGREES = 65
"""From straight down."""
LOW_VIEW = "low-view"
"""The code of advice that is no fault: this place suits the sorting, but not the play."""

_MOST_PLAY_TILT_DEGREES = 45
"""Beyond it, hands hide too much of the play."""
_LEAST_CARD_PX = 55
"""As the length of a card of the same area. Numerals can't be read on smaller ones."""
_MOST_CARD_SHARE = 0.3
"""Of the picture's short side: with longer cards, a centre's piles don't fit."""
_MOST_FLICKER = 0.04
"""The spread of a row's brightness from frame to frame, as a share of it. Less is taken out unnoticed."""
_LEAST_FRAMES_A_SECOND = 7

_ADVICE = {
    Code.NO_CARDS: "Lay a few cards where you will play, and point the camera at them.",
    Code.TOO_DARK: "The picture is too dark. Turn on a lamp.",
    Code.GREYSCALE: "The picture has no colour. Turn off the camera's filter.",
    Code.BLURRED: "The picture is blurred. Wipe the lens, and fix the camera so that it can't shake.",
    Code.GLARE: "Glare hides some cards. Move the lamp or the camera to one side.",
    Code.CUT_OFF: "Some cards are cut off by the edge. Aim the camera at the middle of them, or raise it.",
    Code.SMALL_CARDS: "The cards are too small. Bring the camera closer.",
    Code.LARGE_CARDS: "The camera is too close to see all the piles. Raise it.",
    Code.STEEP_VIEW: "The camera looks too much from the side. Raise it, or move the cards closer to it.",
    Code.FLICKER: "The light flickers. Turn a dimmer fully up, or use another lamp.",
    Code.LOW_FRAME_RATE: "The camera gives too few pictures a second. Add light, and close other programs.",
    LOW_VIEW: "From this low, film the sorting. To follow the play, the camera must look from above.",
}


def placement_doubts(table: Table, frames: Sequence[Frame]) -> tuple[Doubt, ...]:
    """What to change; nothing if all is well. The frames are of about a second, and may be reduced."""
    faults = {warning.code: True for warning in table.warnings}
    if quads := [np.array(card.corners, float) for card in table.cards]:
        lengths, tilt = card_length(np.array(quads)), np.arccos(1 / np.median([squeeze(quad) for quad in quads]))
        faults[LOW_VIEW] = _MOST_PLAY_TILT_DEGREES < np.degrees(tilt) <= MOST_TILT_DEGREES
        faults[Code.SMALL_CARDS] = np.percentile(lengths, 20) < _LEAST_CARD_PX
        # One would say to move closer, and the other to move back.
        faults[Code.CUT_OFF] = Code.CUT_OFF in faults and not faults[Code.SMALL_CARDS]
        faults[Code.LARGE_CARDS] = np.median(lengths) > _MOST_CARD_SHARE * min(table.size)
        faults[Code.STEEP_VIEW] = np.degrees(tilt) > MOST_TILT_DEGREES
    if len(frames) > 1:
        faults[Code.FLICKER] = _flicker(frames) > _MOST_FLICKER
        faults[Code.LOW_FRAME_RATE] = len(frames) - 1 < _LEAST_FRAMES_A_SECOND * (frames[-1].time - frames[0].time)
    return tuple(
        Doubt(code, advice, needs_review=code != LOW_VIEW) for code, advice in _ADVICE.items() if faults.get(code)
    )


def _flicker(frames: Sequence[Frame]) -> float:
    """A median along each row ignores a hand."""
    greys = [cv2.resize(frame.bgr, (48, 60), interpolation=cv2.INTER_AREA).mean(axis=2) for frame in frames]
    levels = np.log(np.array(greys) + 6)
    return float(np.median(np.median(levels - levels[0], axis=2).std(axis=0)))
