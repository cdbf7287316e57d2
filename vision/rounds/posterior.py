"""Joins what the play, the piles' total and the sorting say of every player's count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.probability import NEGLIGIBLE, blurred, normalised, resized

MOST_OUTCOMES = 400
"""The likeliest sets of counts that are kept. The rest of the chance is that of being wrong."""
USUAL_SPREAD = 15
"""About how many counts a player may have, for all that is known beforehand."""

PILES_OUT_OF_VIEW = 0.01
"""The prior chance that the piles' total is useless. No simulated round shows this, so it can't be fitted."""
SORTING_OUT_OF_VIEW = 0.03
"""Likewise that only a part of the sorting was seen."""

# The chances of mistakes that neither the play nor the sorting knows it has made.
WRONG_OWNER, MISSED_PLAY, FALSE_PLAY = 0.0075, 0.006, 0.001
OWNERS_MIXED_UP = 0.01
MISSED_BACK, FALSE_BACK = 0.01, 0.005
BACK_IN_A_DOUBTFUL_SORTING = 0.05

Outcomes = tuple[Array, Array]
"""(outcomes, players) counts, and the chance of each."""


@dataclass(frozen=True)
class Counts:
    outcomes: Array
    chances: Array
    sorted_whole: bool
    """The sorting was seen, and all of it."""

    @property
    def best(self) -> list[int]:
        return list(self.outcomes[self.chances.argmax()].tolist())

    @property
    def chance(self) -> float:
        return float(self.chances.max())

    def of(self, player: int) -> Array:
        return normalised(np.bincount(self.outcomes[:, player], self.chances))


@dataclass(frozen=True)
class CountEvidence:
    """Each part is None where there is none."""

    cards: Array | None
    """(cards, players) The chance that each is in the centre and theirs."""
    total: Array | None
    backs: Sequence[Array] | None
    """By player."""
    in_order: Sequence[tuple[float, Array]] = ()
    """For each likely seating: its chance, and `cards` with the owners that the order of the backs gives. These are no
    witness by themselves."""

    @cached_property
    def played(self) -> Outcomes:
        assert self.cards is not None
        return _played(self.cards)


def join_counts(evidence: CountEvidence) -> Counts:
    cards, total = evidence.cards, evidence.total
    if evidence.backs is None:
        return Counts(*evidence.played, sorted_whole=False)
    if cards is None and total is None:
        return Counts(*_sorted(evidence.backs), sorted_whole=True)
    players, backs = len(evidence.backs), _allowing_for_slips(evidence.backs)
    outcomes, _ = _sorted(backs)
    by_play = np.zeros(len(outcomes))
    plays = [(chance, _played(each)) for chance, each in evidence.in_order]
    plays = plays or ([] if cards is None else [(1.0, evidence.played)])
    for seating, counts in plays:
        played, chances = _added([counts, *[_play_slips(players)] * 2], players)
        outcomes, by_play = _merged(np.vstack([outcomes, played]), np.concatenate([by_play, seating * chances]))
        outcomes, by_play = outcomes[outcomes.min(axis=1) >= 0], by_play[outcomes.min(axis=1) >= 0]
    table = np.array([resized(count, outcomes.max() + 1) for count in backs]) + 1e-12
    partly = 0.3 * table + 0.7 * table.cumsum(axis=1) / np.arange(1, table.shape[1] + 1)
    whole, part = (each[np.arange(players), outcomes].prod(axis=1) for each in (table, partly))
    sums = outcomes.sum(axis=1)
    total = np.zeros(1) if total is None else blurred(total, MISSED_PLAY, FALSE_PLAY)
    by_total = resized(total, sums.max() + 1)[sums] * USUAL_SPREAD * (OWNERS_MIXED_UP if plays else 1)
    all_seen = whole * (by_play + (by_total + PILES_OUT_OF_VIEW) / USUAL_SPREAD**players)
    part_seen = part * by_play * SORTING_OUT_OF_VIEW
    return Counts(outcomes, normalised(all_seen + part_seen), bool(all_seen.sum() > part_seen.sum()))


def _played(cards: Array) -> Outcomes:
    players = cards.shape[1]
    options = np.vstack([np.eye(players, dtype=int), np.zeros(players, int)])
    chances = np.column_stack([cards, np.maximum(1 - cards.sum(axis=1), 0)])
    # The cards that are all but certain are added in one step, with at most one of them wrong.
    certain = chances.max(axis=1) > 0.999
    likeliest = chances[certain].argmax(axis=1)
    wrong = np.eye(players + 1)[likeliest].T @ chances[certain] * (1 - np.eye(players + 1))
    base, slips = options[likeliest].sum(axis=0), (options[None] - options[:, None]).reshape(-1, players)
    first = np.vstack([base, base + slips]), normalised(np.append(1, wrong))
    return _added([first, *((options, card) for card in chances[~certain])], players)


def _sorted(backs: Sequence[Array]) -> Outcomes:
    unit = np.eye(len(backs), dtype=int)
    return _added(((np.outer(np.arange(len(count)), unit[i]), count) for i, count in enumerate(backs)), len(backs))


def _allowing_for_slips(backs: Sequence[Array]) -> list[Array]:
    """A sorting that is in doubt anywhere was hard to see, and is more often wrong where it seems sure too."""
    by_doubt = BACK_IN_A_DOUBTFUL_SORTING * (1 - prod(float(count.max()) for count in backs))
    return [blurred(count, MISSED_BACK + by_doubt, FALSE_BACK + by_doubt) for count in backs]


def _play_slips(players: int) -> Outcomes:
    """No mistake, or one card that is another's, missed or invented."""
    unit = np.eye(players, dtype=int)
    swaps = (unit[None] - unit[:, None]).reshape(-1, players)
    chances = [
        1,
        *[WRONG_OWNER / len(swaps)] * len(swaps),
        *[MISSED_PLAY / players] * players,
        *[FALSE_PLAY / players] * players,
    ]
    return np.vstack([np.zeros(players, int), swaps, unit, -unit]), normalised(np.array(chances))


def _added(parts: Iterable[Outcomes], players: int) -> Outcomes:
    outcomes, chances = np.zeros((1, players), int), np.ones(1)
    for steps, step_chances in parts:
        possible = step_chances > NEGLIGIBLE * step_chances.max() / 10
        sums = (outcomes[:, None] + steps[possible]).reshape(-1, players)
        outcomes, chances = _merged(sums, np.outer(chances, step_chances[possible]).ravel())
        kept = np.argsort(-chances, kind="stable")[:MOST_OUTCOMES]
        outcomes, chances = outcomes[kept], chances[kept]
    return outcomes, chances


def _merged(outcomes: Array, chances: Array) -> Outcomes:
    # Each outcome as one number, in a base above any count. That it may overflow does no harm.
    keys = outcomes @ 131 ** np.arange(outcomes.shape[1], dtype=np.int64)
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    return outcomes[firsts], np.bincount(which, chances)
