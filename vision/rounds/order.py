"""Aligns the sorting's sequence of backs with a Dutch Pile's string of owners.

Gathering keeps a pile's order, forwards or backwards. Other sorters' cards come in between, and a card may be missing:
stuck to its neighbour, or hidden as it landed.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.dealing import MOST_HANDS
from blitzcam.vision.rounds.probability import normalised
from blitzcam.vision.rounds.sorting import Sorting

OUT_OF_ORDER = 0.2
"""The chance that a pile was broken up or mixed before it was sorted."""
ONE_OFF = 0.01
"""For each card, the chance of each of these: stuck to the last, hidden, misread, and after a false one."""


class Order:
    def __init__(self, backs: Array, hands: int) -> None:
        """`backs` is (cards, decks), true for each card's deck, in the order that `hands` sorters dealt them."""
        self._odds = (1 - ONE_OFF) * backs * len(backs) / np.maximum(backs.sum(axis=0), 1) + ONE_OFF
        between = max(1 - 1 / hands, ONE_OFF)
        ahead = np.arange(len(backs)) - np.arange(len(backs))[:, None]
        self._step = np.where(ahead > 0, (1 - between) * between ** np.maximum(ahead - 1, 0), ONE_OFF * (ahead == 0))

    @classmethod
    def of(cls, sorting: Sorting, decks: Sequence[str | None]) -> Self:
        dealt = [(time, stack.deck) for stack in sorting.likely for time, chance in stack.dealt if chance > 0.5]
        backs = [[deck == each for each in decks] for _, deck in sorted(dealt, key=lambda card: card[0])]
        return cls(np.array(backs).reshape(-1, len(decks)), sorting.hands or MOST_HANDS + 1)

    def likelihood(self, owners: Array) -> Array:
        """For each pile of (..., cards, decks) chances: how much likelier the backs are than if they were mixed."""
        ends = (self._reach(each).sum(axis=-1) for each in (owners, owners[..., ::-1, :]))
        return np.asarray(OUT_OF_ORDER + (1 - OUT_OF_ORDER) * sum(ends) / 2)

    def owners(self, owners: Array) -> Array:
        """(cards, decks) A pile's chances, once its place among the backs has been looked for."""
        cards, decks = owners.shape
        supposed = np.tile(owners, (cards, decks, 1, 1))
        supposed[np.arange(cards), :, np.arange(cards)] = np.eye(decks)
        return np.asarray(normalised(owners * self.likelihood(supposed) + 1e-300) * owners.sum(axis=1, keepdims=True))

    def _reach(self, owners: Array) -> Array:
        """(..., backs) The weight of the pile's last card being at each."""
        fits = np.moveaxis(normalised(owners + 1e-12) @ self._odds.T, -2, 0)
        weights = fits[0] / len(self._step)
        for fit in fits[1:]:
            weights = (weights @ self._step) * fit + ONE_OFF * weights
        return np.asarray(weights)
