"""Reads a sorting by itself: which sites are the decks' stacks, and how many cards came to each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.dealing import find_dealing
from blitzcam.vision.rounds.history import LASTING_S, History
from blitzcam.vision.rounds.landings import READING_S, StackSigns
from blitzcam.vision.rounds.probability import NEGLIGIBLE, normalised
from blitzcam.vision.rounds.rows import TableRow, row_at
from blitzcam.vision.rounds.sites import SLIDING_S, Site
from blitzcam.vision.rounds.stacks import BETWEEN_STACKS_MM, kind_of, sites_with_traits

LEAST_CHANCE = 0.003
"""Of a site that is kept as a possible stack."""
LONG_HIDDEN = 0.002
"""The chance that a stack lies behind an arm while it gets many cards."""
MOST_UNSEEN = 12


@dataclass(frozen=True, eq=False)
class DeckStack(Site):
    dealt: tuple[tuple[float, float], ...]
    """The times at which a card may have come, each with its chance."""

    @cached_property
    def cards(self) -> int:
        return round(sum(chance for _, chance in self.dealt))

    @property
    def last(self) -> float:
        return max([self.first, *(time for time, chance in self.dealt if chance > 0.5)])

    @property
    def was_turned_up(self) -> bool:
        tops = (top for pile in self.places[-1].pile.spot.piles for top in pile.tops if top.is_face)
        return any(self.last < top.first < min(self.gone_at + SLIDING_S, top.last - LASTING_S) for top in tops)


@dataclass(frozen=True)
class Sorting:
    stacks: tuple[DeckStack, ...] = ()
    """The possible ones."""
    counts: dict[str | None, Array] = field(default_factory=dict)
    hands: int = 1

    @cached_property
    def likely(self) -> list[DeckStack]:
        return [stack for stack in self.stacks if stack.cards]

    @cached_property
    def backs(self) -> dict[str | None, int]:
        return {deck: cards for deck, count in self.counts.items() if (cards := int(np.argmax(count)))}

    @property
    def first(self) -> float:
        return min((stack.first for stack in self.likely), default=math.inf)

    @property
    def last(self) -> float:
        return max((stack.last for stack in self.likely), default=-math.inf)

    @property
    def lies_together(self) -> bool:
        likely = self.likely
        near = [any(a.deck != b.deck and math.dist(a.at, b.at) < BETWEEN_STACKS_MM for b in likely) for a in likely]
        return sum(near) > len(likely) / 2

    def may_be_blitz_piles(self, size: int, rows: Sequence[TableRow], faces_laid: bool) -> bool:
        """They too are counted out face down, a deck to each, while faces are laid beside them."""
        if sum(bool(row_at(rows, stack.at)) for stack in self.likely) > len(self.likely) / 2:
            return True
        own = sum(stack.was_turned_up or bool(row_at(rows, stack.at)) for stack in self.likely)
        even = sum(len(stack.plain) <= size + 1 for stack in self.likely) > len(self.likely) / 2
        return even and (own >= len(self.likely) / 2 or (faces_laid and not self.lies_together))

    def cleared(self, by: float) -> float:
        """The share of the stacks that were gone. One that was only moved before the end has no say."""
        last = [stack for stack in self.likely if stack.gone_at > self.last - LASTING_S]
        return sum(stack.gone_at < by for stack in last) / (len(last) or 1)


def read_sorting(history: History, since: float, rows: Sequence[TableRow] = ()) -> Sorting:
    """From the backs that were laid after `since`. `rows` are where the players' own cards lay."""
    kinds = {site: kind_of(traits) for site, traits in sites_with_traits(history, since, rows).items()}
    chances = {site: kind["stack"] for site, kind in kinds.items() if kind["stack"] > LEAST_CHANCE}
    if not (likely := [site for site, chance in chances.items() if chance > 0.5]):
        return Sorting()
    evidence = StackSigns(likely, [site for site, kind in kinds.items() if kind["heap"] > 0.5], history.gaps)
    odds = {site: chance / (1 - chance + NEGLIGIBLE) for site, chance in chances.items()}
    moments = sorted(((m, site) for site in odds for m in evidence.moments(site, odds[site])), key=lambda p: p[0].time)
    plain = sorted(time for site in likely for time in (site.first - READING_S, *site.plain))
    dealing = find_dealing(tuple(moment for moment, _ in moments), tuple(evidence.signs), tuple(plain))
    dealt = [(site, moment.time, chance) for (moment, site), chance in zip(moments, dealing.chances, strict=True)]
    stacks = (DeckStack(site.places, tuple((t, p) for at, t, p in dealt if at is site)) for site in chances)
    counts = dict(dealing.counts)
    for site in likely:
        unseen = _cards_unseen(site, likely)
        counts[site.deck] = np.convolve(
            counts[site.deck], normalised((unseen / (1 + unseen)) ** np.arange(MOST_UNSEEN))
        )
    return Sorting(tuple(stacks), counts, dealing.hands)


def _cards_unseen(stack: Site, stacks: Sequence[Site]) -> float:
    """How many may have come long before it was first seen. They widen the count, and leave its likeliest value."""
    if any(other.deck == stack.deck and other.first < stack.first for other in stacks):
        return 0.0
    # A deck that is common later on is unlikely to have had no card for long.
    rest = np.array([time for other in stacks if other is not stack for time in (other.first, *other.plain)])
    earlier, odds = int((rest < stack.first).sum()), len(stack.plain) / ((rest > stack.first).sum() + 3)
    hidden = min(LONG_HIDDEN * (1 + odds) ** min(earlier / 2, 50), earlier * odds)
    return float(hidden + (stack.looks[0].since == -math.inf))
