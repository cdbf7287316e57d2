"""Joins what the play, the piles' total and the sorting say of every player's count."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.fitted import fitted
from blitzcam.vision.rounds.probability import NEGLIGIBLE, blurred, normalised, resized

MOST_OUTCOMES = 400
"""The likeliest sets of counts that are kept. The rest of the chance is that of being wrong."""
USUAL_SPREAD = 15
"""About how many counts a player may have, for all that is known beforehand."""

PILES_OUT_OF_VIEW = 0.01
"""The prior chance that the piles' total is useless. No simulated round shows this, so it can't be fitted."""
SORTING_OUT_OF_VIEW = 0.03
"""Likewise that only a part of the sorting was seen."""
MOST_SLIP = 0.5
"""With a greater chance of each further card, a count would say nothing."""

Slips = Mapping[str, float]
"""The fitted chances of the mistakes that neither the play nor the sorting knows it has made, by name."""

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

    def chance_of(self, counts: Sequence[int]) -> float:
        return float(self.chances[(self.outcomes == counts).all(axis=1)].sum())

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

    @cached_property
    def played(self) -> Outcomes:
        assert self.cards is not None
        return _played(self.cards)


def join_counts(evidence: CountEvidence, slips: Slips | None = None) -> Counts:
    cards, total, slips = evidence.cards, evidence.total, slips or fitted()["slips"]
    if evidence.backs is None:
        return Counts(*evidence.played, sorted_whole=False)
    if cards is None and total is None:
        return Counts(*_sorted(evidence.backs), sorted_whole=True)
    players, backs = len(evidence.backs), _allowing_for_slips(evidence.backs, slips)
    outcomes, _ = _sorted(backs)
    by_play = np.zeros(len(outcomes))
    if cards is not None:
        played, chances = _added([evidence.played, *[_play_slips(players, slips)] * 2], players)
        outcomes, by_play = _merged(np.vstack([outcomes, played]), np.concatenate([by_play, chances]))
        outcomes, by_play = outcomes[outcomes.min(axis=1) >= 0], by_play[outcomes.min(axis=1) >= 0]
    table = np.array([resized(count, outcomes.max() + 1) for count in backs]) + 1e-12
    partly = 0.3 * table + 0.7 * table.cumsum(axis=1) / np.arange(1, table.shape[1] + 1)
    whole, part = (each[np.arange(players), outcomes].prod(axis=1) for each in (table, partly))
    sums = outcomes.sum(axis=1)
    total = np.zeros(1) if total is None else blurred(total, slips["missed_play"], slips["false_play"])
    by_total = resized(total, sums.max() + 1)[sums] * USUAL_SPREAD * (1 if cards is None else slips["owners_mixed_up"])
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


def _allowing_for_slips(backs: Sequence[Array], slips: Slips) -> list[Array]:
    """A sorting that is in doubt anywhere was hard to see, and is more often wrong where it seems sure too."""
    by_doubt = slips["back_in_a_doubtful_sorting"] * (1 - prod(float(count.max()) for count in backs))
    under, over = (min(slips[name] + by_doubt, MOST_SLIP) for name in ("missed_back", "false_back"))
    return [blurred(count, under, over) for count in backs]


def _play_slips(players: int, slips: Slips) -> Outcomes:
    """No mistake, or one card that is another's, missed or invented."""
    unit = np.eye(players, dtype=int)
    swaps = (unit[None] - unit[:, None]).reshape(-1, players)
    chances = [
        1,
        *[slips["wrong_owner"] / len(swaps)] * len(swaps),
        *[slips["missed_play"] / players] * players,
        *[slips["false_play"] / players] * players,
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
