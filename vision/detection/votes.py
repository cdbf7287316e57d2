"""Where a known design may lie, with no net: each SIFT match between it and the table votes for a pose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.detection.alignment import TEMPLATE_WH, BackTemplate

_MOST_KEYPOINTS = 6000
_NEAREST = 2
"""Matches of each keypoint: most designs repeat themselves when turned round."""
_MOST_DISTANCE = 330
"""Between descriptors, whose length is 512."""
_SIZE_RATIO = 1.35
"""Between a keypoint on the flattened table and its match."""
_SAME_CENTRE_PX = 7
_SAME_TURN = 0.25
"""In radians, or in logs of the size."""
_LEVER_PX = 7
"""A keypoint's own direction counts as much as a second keypoint this far off."""


@dataclass(frozen=True)
class Vote:
    template: BackTemplate
    pose: Array
    points: Array
    """(n, 2): the template's keypoints that agree on it."""
    weight: float


def votes_for(templates: Sequence[BackTemplate], bgr: Array, open_part: Array | None) -> list[Vote]:
    """The heaviest first. Given a mask of where to look, `bgr` is the flattened table; otherwise cards are any size."""
    seen, descriptors = _keypoints(bgr, open_part)
    votes: list[Vote] = []
    for template in templates:
        own, known = _keypoints(template.bgr, None)
        if len(own) >= _NEAREST and len(seen):
            matches = chain(*cv2.BFMatcher().knnMatch(descriptors, known, _NEAREST))
            theirs, ours, distances = np.array([(m.queryIdx, m.trainIdx, m.distance) for m in matches], int).T
            turns, weights = seen[theirs, 1] / own[ours, 1], 1 - (distances / _MOST_DISTANCE) ** 2
            good = (weights > 0) & ((open_part is None) | (np.abs(np.log(np.abs(turns))) < np.log(_SIZE_RATIO)))
            pairs = np.column_stack([own[ours, 0], seen[theirs, 0], turns])[good]
            votes += _clusters(template, pairs, weights[good], rigid=open_part is not None)
    return sorted(votes, key=lambda vote: -vote.weight)


def _keypoints(bgr: Array, mask: Array | None) -> tuple[Array, Array]:
    """(n, 2) complex numbers, for the place and for the size and direction; and their descriptors."""
    # The darkest channel shows yellow ink as well as blue.
    grey = cv2.addWeighted(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), 0.5, np.minimum.reduce(cv2.split(bgr)), 0.5, 0)
    sift = cv2.SIFT.create(_MOST_KEYPOINTS, contrastThreshold=0.015, sigma=1.3)
    found, descriptors = sift.detectAndCompute(grey, mask)
    x, y, size, degrees = np.reshape([(*each.pt, each.size, each.angle) for each in found], (-1, 4)).T
    return np.column_stack([x + 1j * y, size * np.exp(1j * np.radians(degrees))]), descriptors


def _clusters(template: BackTemplate, pairs: Array, weights: Array, *, rigid: bool) -> Iterator[Vote]:
    source, target, turns = pairs.T
    turns = turns / np.abs(turns) if rigid else turns
    centres, free = target + (complex(*TEMPLATE_WH) / 2 - source) * turns, np.ones(len(pairs), bool)
    for first in np.argsort(-weights):
        if free[first]:
            alike = np.flatnonzero(free & (np.abs(centres - centres[first]) < _SAME_CENTRE_PX * abs(turns[first])))
            alike = alike[np.abs(turns[alike] / turns[first] - 1) < _SAME_TURN]
            free[alike] = False
            ours, theirs = source[alike].mean(), target[alike].mean()
            arms = source[alike] - ours
            turn = np.vdot(arms, target[alike] - theirs) + _LEVER_PX**2 * turns[alike].sum()
            turn /= abs(turn) if rigid else np.vdot(arms, arms) + _LEVER_PX**2 * len(alike)
            shift = theirs - ours * turn
            pose = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])
            points = np.column_stack([source[alike].real, source[alike].imag])
            yield Vote(template, pose, points, float(weights[alike].sum()))
