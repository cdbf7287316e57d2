"""Gives each back the chance of being each known deck's, or nobody's."""

from collections.abc import Collection, Sequence

import numpy as np

from blitzcam.vision.geometry import Array
from blitzcam.vision.looks import Look
from blitzcam.vision.odds import softmax
from blitzcam.vision.reader import Sighting

_SAME_PATTERN_COSINE = {False: 0.75, True: 0.85}
"""For stock and for taught decks. Beyond it, a closer match says nothing more."""
_PATTERN_WEIGHT = 22.0
_LEGIBLE_PRINT_SHARE = 0.2

_TINT_TAIL = 8.0
"""The degrees of freedom of the Student's t that tints follow."""
_UNKNOWN_LOG_LIKELIHOOD = -7.5
_ABSENT_DECK_LOG_PRIOR = -4.5
_ROUNDS = 2


def match(backs: Sequence[Sighting], looks: Sequence[Look], on_table: Collection[str] | None) -> Array:
    """(backs, looks + 1) chances; the last column is for a deck that isn't known.

    Decks that aren't on the table still compete, so that a stray card of theirs isn't given to the nearest player.
    """
    if not backs:
        return np.zeros((0, len(looks) + 1))
    patterns = pattern_fit(backs, looks)
    tints, slacks = np.array([back.tint for back in backs]), np.array([back.tint_slack for back in backs])
    centres = np.broadcast_to([look.tint for look in looks], (len(backs), len(looks), 3))
    spreads = np.broadcast_to([look.spread for look in looks], (*centres.shape, 3))
    named = np.array([on_table is None or look.deck in on_table for look in looks])
    prior = np.where(named, 0, _ABSENT_DECK_LOG_PRIOR)
    chances = _with_unknown(patterns + _tint_fit(tints, slacks, centres, spreads) + prior)
    for _ in range(_ROUNDS):
        # The other backs in the photo show which decks are in play, and how their inks look in this light.
        weights = chances[:, :-1]
        others = weights.sum(axis=0) - weights
        seen = ((weights.T @ tints)[None] - weights[..., None] * tints[:, None] + centres * 0.5) / (
            others[..., None] + 0.5
        )
        narrowed = spreads / (1 + np.minimum(others, 3))[..., None, None]
        presence = _ABSENT_DECK_LOG_PRIOR * (1 - np.minimum(others, 1)) * min(1, len(backs) / 30)
        in_play = np.where(named & (on_table is not None), 0, np.minimum(prior, presence))
        chances = _with_unknown(patterns + _tint_fit(tints, slacks, seen, narrowed) + in_play)
    return chances


def pattern_fit(backs: Sequence[Sighting], looks: Sequence[Look]) -> Array:
    """(backs, looks) log likelihoods, 0 at best. A back that shows no print fits every look."""
    embeddings = np.array([back.pattern for back in backs])
    shortfalls = [_SAME_PATTERN_COSINE[look.taught] - (embeddings @ look.patterns.T).max(axis=1) for look in looks]
    legible = np.clip([back.print_shown / _LEGIBLE_PRINT_SHARE for back in backs], 0, 1)
    return np.asarray(-_PATTERN_WEIGHT * np.maximum(0, np.transpose(shortfalls)) * legible[:, None])


def _tint_fit(tints: Array, slacks: Array, centres: Array, spreads: Array) -> Array:
    noise = (slacks[:, None, None, None] ** 2 * 0.4 + 0.02**2) * np.diag([1.5, 1, 1])
    gaps = tints[:, None] - centres
    squares = (gaps * np.linalg.solve(spreads + noise, gaps[..., None])[..., 0]).sum(axis=-1)
    return np.asarray(-(_TINT_TAIL + 3) / 2 * np.log1p(squares / _TINT_TAIL))


def _with_unknown(log_likelihoods: Array) -> Array:
    return softmax(np.column_stack([log_likelihoods, np.full(len(log_likelihoods), _UNKNOWN_LOG_LIKELIHOOD)]))
