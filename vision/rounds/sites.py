"""The sites where backs have lain, and what was seen at each."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from blitzcam.vision.rounds.history import LASTING_S, PlaceHistory
from blitzcam.vision.rounds.rates import GRADES
from blitzcam.vision.tracking.events import Landed, Lifted, Millimetres, Showed

ON_THE_STACK_MM = 65.0
"""A card that lands this far from a stack's middle still lies on it."""
SLIDING_S = 2.5
"""The longest from a stack's vanishing to its showing elsewhere, or its landing on another."""
SETTLING_S = 0.15
"""A card can be read this long before it is reported to have landed."""
ONE_LOOK_S = 0.45
"""Looks within this time are of one card, as it comes to rest and the hand leaves it."""
SAME_LANDING_S = 0.1
ECHO_S = 0.4
MISSORTED = 0.012
"""The chance that a card is put on another deck's stack."""
_LEAST_BELIEF = 1e-4


@dataclass(frozen=True, eq=False)
class Site:
    places: tuple[PlaceHistory, ...]
    """More than one if it sprawls, was lost sight of or was slid."""

    @property
    def at(self) -> Millimetres:
        return self.places[-1].at

    @property
    def first(self) -> float:
        return self.looks[0].time

    @cached_property
    def gone_at(self) -> float:
        return max(place.emptied.time if place.emptied else math.inf for place in self.places)

    @cached_property
    def deck(self) -> str | None:
        votes = defaultdict[str | None, float](float)
        for place in self.places:
            for deck, cards in place.decks.items():
                votes[deck] += cards
        return deck_of(votes)

    @cached_property
    def looks(self) -> list[Showed]:
        """One for each time that it came into view."""
        looks: list[Showed] = []
        gone = {place.number: place.emptied.since for place in self.places if place.emptied}
        for look in sorted((e for p in self.places for e in p.events if isinstance(e, Showed)), key=lambda e: e.time):
            if not looks:
                looks.append(look)
            elif not self._is_of_one_card(looks[-1], look, is_first=len(looks) == 1):
                since = min(look.since, gone.get(looks[-1].place, math.inf))
                looks.append(look if look.place == looks[-1].place else replace(look, since=max(since, looks[-1].time)))
            else:
                last = looks[-1]
                # A look at the old top, just before the card came, says nothing of its deck.
                read = [look.card] if last.changed < 0.5 < look.changed else [last.card, look.card]
                card = max(read, key=lambda card: max(card.backs.values(), default=0))
                looks[-1] = replace(
                    look if last.changed < min(look.changed, GRADES[-1]) else last, since=last.since, card=card
                )
        return looks

    def _is_of_one_card(self, last: Showed, look: Showed, is_first: bool) -> bool:
        if look.time > last.time + ONE_LOOK_S or not may_be_one(last, look):
            return False
        landed = [each.time for each in self.landings if each.probability > 0.5]
        return is_first + sum(
            last.since - SETTLING_S < time < look.time + SETTLING_S for time in landed
        ) < 2 or not any(last.time < time < look.time + SETTLING_S for time in landed)

    @cached_property
    def landings(self) -> list[Landed]:
        """Of two that are too close together to be two cards, the stronger."""
        every = [event for place in self.places for event in place.events if isinstance(event, Landed)]
        # On a stack nothing is lifted but a wrong card. The net may have mistaken the way that a card went.
        every += [Landed(each.time, each.place, each.probability / 2) for each in self.liftings]
        first, kept = min(place.events[0].time for place in self.places), list[Landed]()
        for each in sorted(every, key=lambda each: -each.probability):
            apart_s = SAME_LANDING_S * (1 if each.probability > 0.5 else 2)
            if each.time < first or all(abs(each.time - other.time) > apart_s for other in kept):
                kept.append(each)
        return sorted(kept, key=lambda each: each.time)

    @cached_property
    def liftings(self) -> list[Lifted]:
        """Not that of the whole stack, as it is taken away."""
        every = (event for place in self.places for event in place.events if isinstance(event, Lifted))
        return [each for each in every if each.time < self.gone_at - LASTING_S]

    @cached_property
    def changes(self) -> list[Showed]:
        """The looks that show a new top. At a place that was found anew, only another deck is one."""
        return [b for a, b in pairwise(self.looks) if b.changed > 0.5 and (a.place == b.place or not may_be_one(a, b))]

    @cached_property
    def news(self) -> dict[int, float]:
        """By the index of a look: the tracker's chance that it shows a card that has come since the last, and stays.

        A place that is found anew always counts as changed, and so does one whose wrong card is taken off.
        """
        looks, news = self.looks, {}
        for index, (before, look) in enumerate(pairwise(looks), 1):
            if look.uncovered > 0.5 or (look.place == before.place and self.stray(before) < 0.5):
                taken_off = looks[index + 1].uncovered if index + 1 < len(looks) and self.stray(look) < 0.5 else 0
                news[index] = look.changed * (max(look.uncovered, taken_off) < 0.5)
        return news

    @cached_property
    def plain(self) -> list[float]:
        """When a card was seen to land, and the top then changed."""
        landed = (e for e in self.landings if e.probability > (GRADES[-2] if self.is_echo(e) else 0.5))
        return [each.time for each in landed if any(hides(look, each.time) for look in self.changes)]

    def is_echo(self, landing: Landed) -> bool:
        """A card is often reported a second time, more faintly."""
        near = (each for each in self.landings if abs(each.time - landing.time) < ECHO_S)
        return any(each.probability > landing.probability for each in near)

    def is_bared_by(self, landing: Landed) -> bool:
        """Whether a wrong card went from the top just then."""
        pairs = pairwise(self.looks)
        return any(hides(look, landing.time) and self.stray(before) > 0.5 > self.stray(look) for before, look in pairs)

    @property
    def last(self) -> float:
        return max([self.first, *self.plain])

    def stray(self, look: Showed) -> float:
        """The chance that a look at a stack shows a card of another deck."""
        own = (look.card.backs.get(self.deck, 0) + look.card.backs.get(None, 0) / 2 + _LEAST_BELIEF) * (1 - MISSORTED)
        other = (sum(p for deck, p in look.card.backs.items() if deck != self.deck) + sum(look.card.faces)) * MISSORTED
        return other / (own + other)


def deck_of(chances: Mapping[str | None, float]) -> str | None:
    return max(chances, key=chances.__getitem__, default=None)


def hides(look: Showed, time: float) -> bool:
    """Whether what landed then would first show in this look."""
    return look.since - SETTLING_S < time < look.time + SETTLING_S


def find_sites(places: Sequence[PlaceHistory]) -> list[Site]:
    chains: list[list[PlaceHistory]] = []
    for place in sorted((place for place in places if place.decks), key=lambda place: place.events[0].time):
        if fits := [chain for chain in chains if any(_continues(place, old) for old in chain[-3:])]:
            max(fits, key=lambda chain: sum(len(each.events) for each in chain)).append(place)
        else:
            chains.append([place])
    return [Site(tuple(chain)) for chain in chains]


def _continues(new: PlaceHistory, old: PlaceHistory) -> bool:
    if math.dist(new.at, old.at) > ON_THE_STACK_MM:
        return False
    first, gone = new.events[0].time, old.emptied.time if old.emptied else math.inf
    if gone < first + SETTLING_S:
        return first < gone + SLIDING_S
    # What is gone again at once was only held over it.
    lasted = not new.emptied or new.emptied.time > min(first + SLIDING_S, gone)
    return lasted and deck_of(new.decks) == deck_of(old.decks)


def may_be_one(first: Showed, second: Showed) -> bool:
    shared = sum(math.sqrt(chance * second.card.backs.get(deck, 0)) for deck, chance in first.card.backs.items())
    return shared > 0.1 or not (first.card.backs or second.card.backs)
