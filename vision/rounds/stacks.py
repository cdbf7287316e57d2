"""Picks the decks' stacks from all the places where backs have lain: heaps, hands and the players' own cards too."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.fitted import Features, chances_of
from blitzcam.vision.rounds.history import LASTING_S, History, PlaceHistory
from blitzcam.vision.rounds.landings import Dealt, StackEvents, add_missing, arrival_features, cards_dealt, cards_unseen
from blitzcam.vision.rounds.probability import normalised, successes, total_of
from blitzcam.vision.rounds.rows import Row, row_at
from blitzcam.vision.tracking.events import Landed, Lifted, Millimetres, Showed

ON_THE_STACK_MM = 65.0
"""A card that lands this far from a stack's middle still lies on it."""
SAME_SITE_MM = 50.0
BETWEEN_STACKS_MM = 300.0
"""Sorted stacks lie nearer to one another than the players' Blitz Piles do."""
SLIDING_S = 2.5
"""The longest from a stack's vanishing to its showing elsewhere, or its landing on another."""
IDLE_S = 5.0
"""What shows at a stack's site this long after its last card has nothing to do with it."""
LEAST_CHANCE = 0.003
MOST_UNSEEN = 12


@dataclass(frozen=True, eq=False)
class DeckStack:
    """The backs of one deck at one site, whether or not they are being sorted there."""

    places: tuple[PlaceHistory, ...]
    """More than one if it sprawls, or was lost sight of."""
    events: StackEvents
    chance: float = 0.0
    cards: tuple[Dealt, ...] = ()
    unseen: float = 0.0
    """The expected number of further cards. They widen the count, and leave its likeliest value as it is."""
    arrivals: Features = field(default_factory=dict)

    @property
    def deck(self) -> str | None:
        return self.events.deck

    @property
    def at(self) -> Millimetres:
        return self.places[-1].at

    @property
    def first(self) -> float:
        return self.events.looks[0].time

    @cached_property
    def landings(self) -> list[float]:
        """The times of the plain ones."""
        plain = (each for each in self.events.arrivals if each.landed > 0.2 and each.strength > 0.4)
        return [each.time for each in plain if self.events.otherness(each.look) < 0.5]

    @cached_property
    def changes(self) -> float:
        """Of its top."""
        return sum(each.changed for each in self.events.arrivals)

    @cached_property
    def sure_landings(self) -> int:
        """Those that changed its top too, unless a neat sorter's cards all lie alike."""
        landed = sum(each.landed > 0.9 for each in self.events.arrivals)
        return max(
            sum(each.strength > 0.9 for each in self.events.arrivals), (landed - 1) * (self.changes < landed / 2)
        )

    @cached_property
    def last(self) -> float:
        return max([self.first, *(card.time for card in self.cards if card.chance > 0.5)])

    @cached_property
    def gone_at(self) -> float:
        return max(place.emptied.time if place.emptied else math.inf for place in self.places)

    @property
    def was_turned_up(self) -> bool:
        tops = (top for pile in self.places[-1].pile.spot.piles for top in pile.tops if top.is_face)
        return any(self.last < top.first < min(self.gone_at + SLIDING_S, top.last - LASTING_S) for top in tops)

    def count(self, deck: str | None) -> Array:
        count = self.chance * successes(card.chance for card in self.cards if card.deck == deck)
        if self.unseen and deck == self.deck:
            count = np.convolve(count, normalised((self.unseen / (1 + self.unseen)) ** np.arange(MOST_UNSEEN)))
        count[0] += 1 - self.chance
        return count


@dataclass(frozen=True)
class Sorting:
    candidates: tuple[DeckStack, ...] = ()
    features: Features = field(default_factory=dict)

    @cached_property
    def stacks(self) -> list[DeckStack]:
        """The possible ones."""
        return [stack for stack in self.candidates if stack.cards]

    @cached_property
    def likely(self) -> list[DeckStack]:
        return [stack for stack in self.stacks if stack.chance > 0.5]

    @cached_property
    def counts(self) -> dict[str | None, Array]:
        decks = dict.fromkeys(card.deck for stack in self.stacks for card in stack.cards)
        return {deck: total_of(stack.count(deck) for stack in self.stacks) for deck in decks}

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

    def may_be_blitz_piles(self, size: int, rows: Sequence[Row], faces_laid: bool) -> bool:
        """They too are counted out face down, a deck to each, while faces are laid beside them."""
        own = sum(stack.was_turned_up or bool(row_at(rows, stack.at)) for stack in self.likely)
        even = sum(len(stack.landings) <= size + 1 for stack in self.likely) > len(self.likely) / 2
        return even and (own >= len(self.likely) / 2 or (faces_laid and not self.lies_together))

    def cleared(self, by: float) -> float:
        """The share of the stacks that were gone. One that was only moved before the end has no say."""
        last = [stack for stack in self.likely if stack.gone_at > self.last - LASTING_S]
        return sum(stack.gone_at < by for stack in last) / (len(last) or 1)


def read_sorting(history: History, since: float, rows: Sequence[Row] = ()) -> Sorting:
    """From the backs that were laid after `since`. `rows` are where the players' own cards lay."""
    stacks = _candidates([place for place in history.places if place.events and place.events[0].time >= since])
    if not stacks:
        return Sorting()
    own = [_by_itself(stack, rows) for stack in stacks]
    features = {name: np.array([each[name] for each in own]) for name in own[0]}
    features |= _among_the_others(stacks, features["in_a_row"], history)
    chances = chances_of("stack", features).tolist()
    likely = [stack.events for stack, chance in zip(stacks, chances, strict=True) if chance > 0.5]
    heaps = [stack for stack, mixed in zip(stacks, features["mixed"], strict=True) if mixed > 0.3]
    heap_looks = [look for heap in heaps for look in heap.events.looks]
    for index, (stack, chance) in enumerate(zip(stacks, chances, strict=True)):
        if chance > LEAST_CHANCE:
            others = [other for other in likely if other is not stack.events]
            add_missing(stack.events, others, heap_looks)
            arrivals = arrival_features(stack.events, others, heap_looks)
            cards = (Dealt(stack.first, 0.999, stack.deck), *cards_dealt(stack.events, arrivals, others))
            unseen = cards_unseen(stack.events, others, history.gaps)
            stacks[index] = replace(stack, chance=chance, cards=cards, unseen=unseen, arrivals=arrivals)
    return Sorting(tuple(_without_moves(stacks)), features)


def _candidates(places: Sequence[PlaceHistory]) -> list[DeckStack]:
    chains: dict[str | None, list[list[PlaceHistory]]] = defaultdict(list)
    for place in sorted(places, key=lambda place: place.events[0].time):
        if votes := place.decks:
            of_its_deck = chains[max(votes, key=votes.__getitem__)]
            if fits := [chain for chain in of_its_deck if _continues(place, chain)]:
                max(fits, key=lambda chain: sum(len(each.events) for each in chain)).append(place)
            else:
                of_its_deck.append([place])
    stacks = []
    for deck, chain in ((key, each) for key, of_deck in chains.items() for each in of_deck):
        events = sorted((event for place in chain for event in place.events), key=lambda event: event.time)
        looks = [event for event in events if isinstance(event, Showed)]
        landings = [event for event in events if isinstance(event, Landed)]
        liftings = [event for event in events if isinstance(event, Lifted)]
        stacks.append(DeckStack(tuple(chain), StackEvents(deck, looks, landings, liftings)))
    return sorted(stacks, key=lambda stack: stack.first)


def _continues(new: PlaceHistory, chain: Sequence[PlaceHistory]) -> bool:
    return any(
        math.dist(new.at, old.at) < ON_THE_STACK_MM
        and (not old.emptied or new.first < old.emptied.time + SLIDING_S * min(len(old.events), 6) / 2)
        for old in chain
    )


def _by_itself(stack: DeckStack, rows: Sequence[Row]) -> dict[str, float]:
    """Cards land on a stack and change its top. They are lifted off a heap, and a pattern on a shirt never changes."""
    events, landed, sure = stack.events, len(stack.landings), stack.sure_landings
    until = min(stack.gone_at, max([stack.first, *stack.landings]) + IDLE_S) + SLIDING_S
    tops = (top for pile in stack.places[0].pile.spot.piles for top in pile.tops)
    return {
        "landed": math.log1p(landed) / 2,
        "any_landed": landed > 0,
        "plainly_landed": math.log1p(sure) / 2,
        "faintly_landed": math.log1p(len(events.arrivals) - sure) / 2 / (1 + sure),
        "never_changed": (stack.changes + sure < 0.5) * math.log(len(events.looks)) / 2,
        "changed_without_landing": max(stack.changes - landed, 0) / (stack.changes + 2),
        "lifted": min(sum(each.probability for each in events.liftings) / (1 + landed), 1.5),
        "unsure_deck": 4 - 4 * max(chance for look in events.looks for chance in look.card.backs.values()),
        "no_deck": (stack.deck is None) / (1 + landed),
        "faces": math.log1p(sum(top.is_face and stack.first - SLIDING_S < top.first < until for top in tops)) / 2,
        "brief": math.exp((stack.first - stack.gone_at) / 2),
        "there_from_the_start": events.looks[0].since == -math.inf,
        "in_a_row": bool(row_at(rows, stack.at)),
    }


def _among_the_others(stacks: Sequence[DeckStack], in_a_row: Array, history: History) -> dict[str, Array]:
    """A deck has one stack, or one for each sorter. It shows no other deck, and lies there until the sorting ends."""
    first, gone = np.array([(stack.first, min(stack.gone_at, 1e9)) for stack in stacks]).T
    landed, sure = np.array([(len(stack.landings), stack.sure_landings) for stack in stacks]).T
    last = np.array([max([stack.first, *stack.landings]) for stack in stacks])
    at, decks = np.array([complex(*stack.at) for stack in stacks]), np.array([stack.deck or "" for stack in stacks])
    apart, alike = np.abs(at[:, None] - at), decks[:, None] == decks

    # The decks that have shown at its site meanwhile, in its own places and in others.
    kinds = dict.fromkeys(deck for stack in stacks for place in stack.places for deck in place.decks if deck)
    shown = np.array([[sum(p.decks.get(deck, 0) for p in stack.places) for deck in kinds] for stack in stacks])
    meanwhile = (gone > first[:, None] - SLIDING_S) & (first < np.minimum(gone, last + IDLE_S)[:, None] + SLIDING_S)
    shown = ((apart < SAME_SITE_MM) & meanwhile) @ shown
    other_decks = (shown * (decks[:, None] != np.array([*kinds], str))).sum(axis=1)
    mixed = other_decks / (shown.sum(axis=1) + 1)

    # Face-up piles that are turned over onto a heap land there as cards do.
    piles = (pile for spot in history.spots for pile in spot.piles if pile.emptied_at > first.min() - LASTING_S)
    picked_up = np.array([pile.emptied_at for pile in piles if pile.tops[-1].is_face and pile.lasted])
    gathered = ((picked_up > first[:, None] - LASTING_S) & (picked_up < last[:, None] + LASTING_S)).sum(axis=1)
    gathering = gathered / (1 + landed)

    # The other decks' plainest stacks tell when and where the sorting is.
    plainness = (landed + 2 * sure) / 3 * np.clip(1.2 - 3 * mixed, 0, 1) * (1 - 0.6 * in_a_row) / (1 + gathering**2)
    plain = plainness > min(1.5, 0.3 * plainness.max())
    around = plain & ~alike if (plain & ~alike).any(axis=1).all() else np.tile(plain | ~plain.any(), (len(stacks), 1))
    began, ended = np.where(around, first, np.inf).min(axis=1), np.where(around, last, -np.inf).max(axis=1)
    np.fill_diagonal(alike, val=False)
    rivals = alike & (first < gone[:, None] - LASTING_S) & (gone > first[:, None] + LASTING_S)
    rival = (rivals * (plainness + 0.5 * (gone > ended) * (1 - mixed) * ~in_a_row)).max(axis=1)
    successors = alike & (last > gone[:, None] - LASTING_S) & (first < gone[:, None] + SLIDING_S)
    return {
        "plain": np.log1p(plainness) / 2,
        "mixed": mixed,
        "other_decks": np.log1p(other_decks) / 2,
        "gathering": np.minimum(gathering, 2),
        "gone_before_the_end": np.clip((ended - gone + LASTING_S) / 2, 0, 1),
        "there_before": np.clip((began - first) / 5, 0, 1.5),
        "came_after": np.clip((first - ended) / 3, 0, 1.5),
        "far_from_the_others": np.minimum(np.where(around, apart, np.inf).min(axis=1) / 400, 1.5),
        "any_rival": np.minimum(2 * rival, 1),
        "rival": rival / (rival + plainness + 0.5),
        "doubled_decks": np.minimum(((rivals & plain).any(axis=1) & plain).sum(), 4) / 4,
        "succeeded": np.minimum((successors * (plainness + (gone > ended))).max(axis=1), 1),
    }


def _without_moves(stacks: list[DeckStack]) -> list[DeckStack]:
    """What shows or lands just after another stack of its deck has vanished is that stack."""
    for gone in sorted((stack for stack in stacks if stack.chance > 0.5), key=lambda stack: stack.gone_at):
        options = [
            (stack.chance < 0.5, order > 0, abs(card.time - gone.gone_at), index, order)
            for index, stack in enumerate(stacks)
            if stack.deck == gone.deck and stack.events is not gone.events and stack.gone_at > gone.gone_at
            for order, card in enumerate(stack.cards)
            if card.chance > 0.3 and -LASTING_S < card.time - gone.gone_at < SLIDING_S
        ]
        if options:
            *_, index, order = min(options)
            cards = list(stacks[index].cards)
            cards[order] = replace(cards[order], chance=cards[order].chance * (1 - 0.99 * gone.chance))
            stacks[index] = replace(stacks[index], cards=tuple(cards))
    return stacks
