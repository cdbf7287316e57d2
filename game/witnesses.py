"""When a count may be written down unseen: two witnesses that were read apart agree, and none says otherwise."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

Kind = Literal["play", "sorting", "spread", "piles", "rules", "person"]
"""A `spread` is of backs or of slid-out stacks. `piles` is their total, face up.

By the `rules`, one Blitz Pile ends empty.
"""

Cards = Mapping[str | None, int]
"""By player's name, with None for nobody's."""

_SAME_CARDS = frozenset({"play", "piles"})
"""The plays are the piles' own cards, so that the two agree proves nothing."""


@dataclass(frozen=True)
class Witness:
    """What it gives by itself, before any other has corrected it."""

    kind: Kind
    cards: Cards | int
    """Or only their total."""

    def agrees_with(self, cards: Cards) -> bool:
        if isinstance(self.cards, int):
            return self.cards == sum(cards.values())
        return Counter(self.cards) == Counter(cards)


@dataclass(frozen=True)
class Verdict:
    agreeing: tuple[Kind, ...]
    differing: tuple[Kind, ...]

    @property
    def is_sure(self) -> bool:
        """A person has the last word. No camera's count is right often enough to stand alone."""
        if "person" in self.agreeing:
            return True
        return len(self.agreeing) > 1 and set(self.agreeing) != _SAME_CARDS and not self.differing


def verdict_on(cards: Cards, witnesses: Iterable[Witness]) -> Verdict:
    agrees = {witness.kind: witness.agrees_with(cards) for witness in witnesses}
    return Verdict(tuple(kind for kind in agrees if agrees[kind]), tuple(kind for kind in agrees if not agrees[kind]))
