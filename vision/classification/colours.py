"""The colour of each face. The faces of one photo share a light, so the sure ones show how each colour looks in it."""

from collections.abc import Sequence

import numpy as np

from blitzcam.game.cards import COLOURS
from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.suppression import Kept
from blitzcam.vision.inference.logits import softmax

SURE_COLOUR_CHANCE = 0.99

_HUE_SIGMA = 0.1
"""In logs of a channel's ratio, between two faces of one colour."""
_MOST_LOGIT = 5.0
"""Glare or shade can change a face's hue altogether."""
_UNSEEN_LOGIT = 1.0
"""The most that a colour costs of which no face is sure."""


def face_colours(faces: Sequence[Kept]) -> Array:
    """(faces, colours)"""
    logits = np.reshape([each.detection.colour_logits for each in faces], (-1, len(COLOURS)))
    hues = np.reshape([each.detection.paper_hue for each in faces], (-1, 2))
    sure = (softmax(logits) > SURE_COLOUR_CHANCE) & np.array([each.logit > 0 for each in faces], bool)[:, None]
    costs = (np.linalg.norm(hues[:, None] - hues, axis=2) / _HUE_SIGMA) ** 2 / 2
    costs = np.where(sure, costs[..., None], np.inf).min(axis=1, initial=np.inf).clip(max=_MOST_LOGIT)
    costs = np.where(sure.any(axis=0), costs, costs.min(axis=1, keepdims=True).clip(max=_UNSEEN_LOGIT))
    return softmax(logits - costs)
