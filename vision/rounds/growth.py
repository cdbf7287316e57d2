"""Reads a pile's tops as a Dutch Pile, by Viterbi over its colour and height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from blitzcam.game.cards import COLOURS, DECK_SIZE, TOP_NUMBER
from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.logits import softmax
from blitzcam.vision.rounds.tops import BACK, MAY_AGREE, NUDGED, Top

WRONG_NUMBER = 0.01
"""The chance that a number is misread with confidence."""
WRONG_COLOUR = 0.002
STRAY = 0.03
"""The chance that a top is no part of the pile: a misplay, or a card in a hand."""
LAST_STRAY = 0.01
"""The same for the last top, since a misplay is taken back."""
TAKEN_BACK = 0.8
"""The same for a top between two looks at one card."""
UNSEEN = 0.03
"""The chance that a card is covered by the next before it is read."""
UNSEEN_PER_S = 0.07
"""And more for each second that the pile was hidden."""
MOST_LOST_LOGIT = 8.0
"""What later tops can take from a pile that grew: those of the gathering are no reason to doubt it."""
TURNED_TEN_ODDS = 20.0
HOPELESS_LOGIT = -9.0
"""Below this a pile is no Dutch Pile, whatever follows."""

_RISE = np.arange(TOP_NUMBER + 1)[None] - np.arange(TOP_NUMBER + 1)[:, None]
"""From the row's height to the column's."""


@dataclass(frozen=True)
class Growth:
    logit: float
    """Of a Dutch Pile against cards in any order, at the most that it has been."""
    last_logit: float
    colour: int
    heights: Array
    """(11,) The distribution of its final height."""
    path: tuple[int, ...]
    """The likeliest height after each top."""
    strays: tuple[Top, ...]

    @property
    def height(self) -> int:
        return self.path[-1] if self.path else 0


def growth_of(tops: Sequence[Top]) -> Growth:
    return _growth(tuple(tops), tops[-1].looks)


@lru_cache(maxsize=512)
def _growth(tops: tuple[Top, ...], _looks: int) -> Growth:
    """Only the last top can still be read again, so its number of looks completes the cache's key."""
    scores = np.full((len(COLOURS), TOP_NUMBER + 1), -np.inf)
    scores[:, 0] = -math.log(len(COLOURS))
    peak, steps = -math.inf, []
    for index, top in enumerate(tops):
        seen = _log_likelihoods(top)
        options = scores[:, :, None] + _log_rises(top) + seen[:, None, :]
        taken_back = 0 < index < len(tops) - 1 and tops[index - 1].belief @ tops[index + 1].belief > 0.5
        stray = math.log(LAST_STRAY if top is tops[-1] else TAKEN_BACK if taken_back else STRAY)
        nudged = index and not top.founded and top.is_face and top.belief @ tops[index - 1].belief > MAY_AGREE**2
        again = seen + math.log(NUDGED if nudged else 1)
        again[:, 0] = -np.inf
        stay, rise = scores + np.maximum(again, stray), options.max(axis=1)
        steps.append((np.where(rise > stay, options.argmax(axis=1), -1), again < stray))
        # A card that shows again says nothing about the kind of pile, as it is as likely on any.
        repeats = any(top.belief @ other.belief > 0.5 for other in tops[max(0, index - 3) : index])
        scores = np.maximum(rise, stay) - math.log(DECK_SIZE) * (repeats and top.is_face)
        best = float(scores[:, 1:].max())
        peak = max(peak, best)
        if best < HOPELESS_LOGIT:
            return Growth(best, best, 0, np.eye(TOP_NUMBER + 1)[0], (), ())
    scores[:, 0] = -np.inf
    colour, height = divmod(int(scores.argmax()), TOP_NUMBER + 1)
    path, strays = [], []
    for top, (sources, strayed) in zip(tops[::-1], steps[::-1], strict=True):
        path.append(height)
        if sources[colour, height] >= 0:
            height = int(sources[colour, height])
        elif strayed[colour, height]:
            strays.append(top)
    heights = softmax(scores.ravel()).reshape(scores.shape).sum(axis=0)
    return Growth(
        min(peak, best + MOST_LOST_LOGIT) if peak > 3 else best,
        best,
        colour,
        heights,
        tuple(path[::-1]),
        tuple(strays[::-1]),
    )


def allowing_for_misreads(beliefs: Array) -> Array:
    """(..., 40) faces from (..., 41) beliefs."""
    faces = beliefs[..., :BACK].reshape(*beliefs.shape[:-1], len(COLOURS), TOP_NUMBER)
    spread = WRONG_NUMBER * faces.mean(axis=-1, keepdims=True) + WRONG_COLOUR * faces.mean(axis=-2, keepdims=True)
    return np.asarray(faces + spread + 1e-6).reshape(*beliefs.shape[:-1], DECK_SIZE)


def _log_likelihoods(top: Top) -> Array:
    """(colours, 11) Of this top at each height, against any card."""
    seen = np.full((len(COLOURS), TOP_NUMBER + 1), 1e-9)
    seen[:, 1:] = DECK_SIZE * allowing_for_misreads(top.belief).reshape(len(COLOURS), TOP_NUMBER)
    peeping = np.array(top.shown.under[: len(COLOURS)] or 0.0) * (1 - sum(top.shown.under[len(COLOURS) :]))
    # A back that was there from the start is a turned 10 only if faces lie under it, and no backs.
    turned = np.maximum(peeping, 0.01) ** 2 if top.shown.since == -math.inf else 1.0
    seen[:, TOP_NUMBER] += top.belief[BACK] * TURNED_TEN_ODDS * turned
    return np.asarray(np.log(seen))


def _log_rises(top: Top) -> Array:
    if top.shown.since == -math.inf:
        return np.where(_RISE > 0, -math.log(TOP_NUMBER), -np.inf)
    unseen = min(0.45, UNSEEN + UNSEEN_PER_S * (top.first - top.shown.since))
    rises = (_RISE - 1) * math.log(unseen) + math.log((1 - unseen) * max(top.shown.changed, 0.1))
    return np.where(_RISE > 0, rises, -np.inf)
