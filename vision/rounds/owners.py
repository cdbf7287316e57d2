"""Whose each played card is: by the row that lost it, by each deck's having it once, and by the arm."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.logits import softmax
from blitzcam.vision.rounds.centre import Rise
from blitzcam.vision.rounds.probability import assignment, normalised
from blitzcam.vision.rounds.seats import FoundSeat
from blitzcam.vision.tracking.events import Millimetres

ARM_SIGMA_DEGREES = 24.0
"""Between an arm's heading and the direction to its seat. It comes from either shoulder, and is bent."""
WRONG_ARM = 0.005
"""The chance of each seat from which the arm seemed not to come."""
EMPTY_SEAT = 0.02
"""The prior share of a side where no row is seen, if rows are seen at others."""
SAME_CARD_TWICE = 1e-4
"""The odds that a card is nobody's, which is left when it has been read more often than there are decks."""


def arm_likelihoods(seats: Sequence[FoundSeat], rises: Sequence[Rise], places: Sequence[Millimetres]) -> Array:
    """(rises, seats) `places` are by rise."""
    return np.array([_arm(rise, at, seats) for rise, at in zip(rises, places, strict=True)]).reshape(-1, len(seats))


def allowing_for_empty_seats(logits: Array, seats: Sequence[FoundSeat]) -> Array:
    """(rises, seats)"""
    vacant = np.array([not seat.is_taken for seat in seats])
    if not vacant.any() or not len(logits):
        return logits
    # How much is played from a side tells whether anyone sits there.
    shares = np.where(vacant, EMPTY_SEAT if sum(bool(seat.rows) for seat in seats) > 1 else 1.0, 1.0)
    for _ in range(4):
        played = softmax(logits + np.log(shares)).sum(axis=0)
        shares = np.where(vacant, np.clip((played / played.mean()) ** 2 * 4, 1e-4, 1), 1.0)
    return np.asarray(logits + np.log(shares))


def owners_of(rises: Sequence[Rise], logits: Array) -> Array:
    """(rises, seats) Cards of one colour and number have different owners."""
    alike = defaultdict(list)
    for index, rise in enumerate(rises):
        alike[rise.face].append(index)
    chances = softmax(logits) + 1e-9
    for indices in alike.values():
        if len(indices) > 1:
            spare = np.full((len(indices), 1), SAME_CARD_TWICE)
            joint = assignment(np.hstack([chances[indices], spare]))
            chances[indices] = joint[:, :-1] + joint[:, -1:] * chances[indices]
    return normalised(chances)


def for_the_counts(rises: Sequence[Rise], owners: Array) -> Array:
    """(rises, players) Without the doubt that like cards are the other way round, which changes nobody's count."""
    faces = np.array([rise.face for rise in rises])
    alike, likeliest = faces[:, None] == faces, np.zeros(owners.shape)
    for index in np.argsort(-owners.max(axis=1), kind="stable").tolist():
        likeliest[index, (owners[index] * SAME_CARD_TWICE ** (alike[index] @ likeliest)).argmax()] = 1
    swapped = owners * (alike @ likeliest > 0)
    return np.asarray(owners - swapped + likeliest * swapped.sum(axis=1, keepdims=True))


def _arm(rise: Rise, at: Millimetres, seats: Sequence[FoundSeat]) -> Array:
    """The likelihood of each seat."""
    if not rise.top or not rise.top.reached or rise.top.may_be_raced:
        return np.ones(len(seats))
    headings = np.array(rise.top.reached.headings)
    towards = np.array([math.atan2(at[0] - seat.shoulder[0], seat.shoulder[1] - at[1]) for seat in seats])
    turns = towards[:, None] - np.arange(len(headings)) * math.tau / len(headings)
    closeness = np.exp((np.cos(turns) - 1) / math.radians(ARM_SIGMA_DEGREES) ** 2)
    return np.asarray(closeness @ headings + WRONG_ARM)
