"""Counts the cards that came to each stack, from its landings and the looks at its top.

Neither is enough alone. A card on its way to the next stack passes for a landing, squaring up changes the top, and a
neat sorter's card lies just like its twin below.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.fitted import Features, chances_of
from blitzcam.vision.rounds.probability import logit
from blitzcam.vision.tracking.events import Gap, Landed, Lifted, Showed

SAME_LANDING_S = 0.12
"""Reports that are closer together are of one card."""
ECHO_S = 0.24
"""And so is a faint one this close to a stronger."""
SETTLING_S = 0.15
"""A card can be read this long before it is reported to have landed."""
READING_S = 0.3
"""The usual time from a landing to the look at it."""
DEALING_S = 1.5
"""The longest that a card usually takes from the heap to its stack."""
LEAST_CHANGE = 0.25
"""For a look to stand for a card by itself."""
HIDDEN_AT_FIRST = 0.002
"""The chance that a stack lies behind an arm while it gets its first cards."""
LEFT_ON_THE_WRONG_STACK = 0.5
"""The chance for a card that wasn't seen to be taken off again."""


@dataclass(frozen=True)
class Dealt:
    """A card that may have come to a stack."""

    time: float
    chance: float
    deck: str | None


@dataclass
class Arrival:
    """A moment at which a card may have come."""

    time: float
    landed: float = 0.0
    look: Showed | None = None
    """The most changed of those that it would explain."""

    @property
    def changed(self) -> float:
        return self.look.changed if self.look else 0.0

    @property
    def strength(self) -> float:
        return (self.landed + self.changed) / 2


@dataclass(frozen=True, eq=False)
class StackEvents:
    deck: str | None
    looks: Sequence[Showed]
    """In order of time. The first is of the card that founded it."""
    landings: Sequence[Landed]
    liftings: Sequence[Lifted]
    arrivals: list[Arrival] = field(default_factory=list)

    def __post_init__(self) -> None:
        arrivals = self.arrivals
        for landing in sorted(self.landings, key=lambda each: -each.probability):
            apart_s = ECHO_S if landing.probability < 0.6 else SAME_LANDING_S
            if all(abs(landing.time - other.time) > apart_s for other in arrivals):
                arrivals.append(Arrival(landing.time, landing.probability))
        for before, look in zip(self.looks, self.looks[1:], strict=False):
            if look.changed < LEAST_CHANGE / 5:
                continue
            since = max(look.since, before.time) - READING_S
            causes = [each for each in arrivals if since < each.time < look.time + SETTLING_S]
            # A landing that was looked at already explains only a card that was still sliding.
            causes = [each for each in causes if each.changed < 0.9 or look.time - each.time < 2 * READING_S]
            if cause := max(causes, key=lambda each: each.landed, default=None):
                cause.look = look if look.changed >= cause.changed - 0.05 else cause.look
            elif look.changed > LEAST_CHANGE:
                arrivals.append(Arrival(max(since + READING_S, look.time - READING_S), look=look))
        arrivals.sort(key=lambda each: each.time)

    @property
    def times(self) -> list[float]:
        """Of the first card, and of any that are likelier than not to have come after it."""
        return [self.looks[0].time, *(each.time for each in self.arrivals if each.strength > 0.3)]

    def taken_off(self, look: Showed | None) -> float:
        """The chance that the next change after a look uncovered the card below again."""
        later = (each for each in self.looks if look and each.time > look.time and each.changed > 0.5)
        return next((each.uncovered for each in later), 0.0)

    def otherness(self, look: Showed | None) -> float:
        """The chance that it shows the back of another known deck."""
        return sum(p for deck, p in look.card.backs.items() if deck not in (self.deck, None)) if look else 0.0


def add_missing(stack: StackEvents, others: Sequence[StackEvents], heap_looks: Sequence[Showed]) -> None:
    """An arrival for each back of its deck that was next to be dealt during the sorting, and wasn't seen to land."""
    every = [time for each in (stack, *others) for time in each.times]
    times = [time for each in (stack, *others) if each.deck == stack.deck for time in each.times]
    for look in sorted(heap_looks, key=lambda look: -look.time):
        if look.card.backs.get(stack.deck, 0) > 0.9 and min(every) - DEALING_S < look.time < max(every):
            if all(not -READING_S < time - look.time < 2 * DEALING_S for time in times):
                stack.arrivals.append(Arrival(look.time + DEALING_S / 2))
            times.append(look.time)


def arrival_features(stack: StackEvents, others: Sequence[StackEvents], heap_looks: Sequence[Showed]) -> Features:
    """By arrival. `others` are the likely stacks beside it, and `heap_looks` show the cards before they are dealt."""
    own, rest = stack.arrivals, [each for other in others for each in other.arrivals]
    times, landed, changed, strength = _columns(own)
    rest_times, rest_landed, rest_changed, rest_strength = _columns(rest)
    look_times = np.array([look.time for look in stack.looks])
    after = [*stack.looks, None]
    nexts = [after[index] for index in np.searchsorted(look_times, times + 0.05)]
    lasts = [after[max(0, index - 1)] for index in np.searchsorted(look_times, times - SETTLING_S)]
    hidden = np.array([bool(look and look.since < time + READING_S) for look, time in zip(nexts, times, strict=True)])
    apart, rest_apart = np.abs(times[:, None] - times), np.abs(times[:, None] - rest_times)
    np.fill_diagonal(apart, np.inf)
    lifted = np.array([(each.time, each.probability) for each in stack.liftings]).reshape(-1, 2)
    heap = np.array([(look.time, look.card.backs.get(stack.deck, 0)) for look in heap_looks]).reshape(-1, 2)
    on_the_heap = np.abs(times[:, None] - heap[:, 0] - DEALING_S / 2 - READING_S) < DEALING_S / 2
    # One hand deals one card at a time, at a fairly even pace.
    plain = np.sort([*times[strength > 0.6], *rest_times[rest_strength > 0.6], stack.looks[0].time])
    pace = float(np.median(np.diff(plain))) + 0.05 if len(plain) > 2 else 1.0
    spans = np.abs(times[:, None] - plain)
    room = np.where(spans > 0, spans, np.inf).min(axis=1) / pace
    every_landed, every_changed = np.append(landed, rest_landed), np.append(changed, rest_changed)
    usual_landing = (every_landed[every_changed > 0.9].sum() + 1.7) / ((every_changed > 0.9).sum() + 2)
    after_another = np.array([stack.otherness(look) + sum(look.card.faces) for look in lasts if look])
    settling = np.exp(-np.maximum(times - [look.time for look in lasts if look], 0) / READING_S)
    landed_logit = np.array([logit(each, 0.02) for each in landed])
    return {
        "landed": landed,
        "landed_logit": landed_logit / 3,
        "changed": changed,
        "changed_logit": np.array([logit(each, 0.01) for each in changed]) / 4,
        "landed_and_changed": np.minimum(2 * landed, 1) * changed,
        "was_hidden": hidden,
        "next_look_changed": hidden * np.array([look.changed if look else 0 for look in nexts]),
        "never_looked_at": times > look_times[-1],
        "looked_late": np.array([min(each.look.time - each.time, 2) if each.look else 0 for each in own]),
        "long_hidden": np.array([min(each.look.time - each.look.since, 3) / 3 if each.look else 0 for each in own]),
        "new_place": np.array(
            [bool(each.look and each.look.place != last.place) for each, last in zip(own, lasts, strict=True) if last]
        ),
        "with_the_first_card": np.exp(-np.maximum(times - look_times[0], 0) / READING_S),
        "before_the_first_look": times < look_times[0],
        "other_deck": np.array([stack.otherness(each.look) for each in own]),
        "after_another_card": after_another,
        "only_changed_back": after_another * (1 - landed),
        "visibility": np.array([each.look.visibility if each.look else 1 for each in own]) * 4 - 4,
        "still_held_before": np.array([4 - 4 * look.visibility for look in lasts if look]) * settling,
        "looked_just_before": settling,
        "uncovered": np.array([each.look.uncovered if each.look else 0 for each in own]),
        "taken_off_again": np.array([stack.taken_off(each.look) for each in own]),
        "lifted": _most(lifted[:, 1], np.abs(times[:, None] - lifted[:, 0]), READING_S),
        "stronger_here": np.maximum(_most(strength, apart, 0.45) - strength, 0),
        "another_here": _most(strength, apart, 0.45),
        "another_elsewhere": _most(rest_strength, rest_apart, 0.2),
        "room_in_the_rhythm": np.minimum(room, 1.2),
        "pace": min(pace, 1.5),
        "was_on_the_heap": (on_the_heap * heap[:, 1]).max(axis=1, initial=0),
        "only_on_the_heap": strength == 0,
        "heap_was_seen": on_the_heap.any(axis=1),
        # What this camera and this sorter usually give for a card.
        "usual_change": (1 - changed) * (changed[landed > 0.6].sum() + 1.8) / ((landed > 0.6).sum() + 2),
        "usual_change_anywhere": (every_changed[every_landed > 0.6].sum() + 1.8) / ((every_landed > 0.6).sum() + 2),
        "usual_landing": usual_landing,
        "fainter_than_usual": np.maximum(logit(usual_landing, 0.05) - landed_logit, 0) / 3,
        "no_landing_though_usual": (landed < 0.1) * usual_landing**3,
    }


def cards_dealt(stack: StackEvents, features: Features, others: Sequence[StackEvents]) -> list[Dealt]:
    """After the card that founded the stack."""
    chances = chances_of("landing", features).tolist()
    cards = [Dealt(each.time, chance, stack.deck) for each, chance in zip(stack.arrivals, chances, strict=True)]
    if stack.otherness(stack.looks[0]) > 0.5:
        # It was begun with a card of another deck, so its founder came later.
        founded_at = next((look.time for look in stack.looks if stack.otherness(look) < 0.5), -math.inf)
        cards = [card for card in cards if card.time > founded_at + SETTLING_S]
    # A back that peeps from under the first one was there before it.
    explained = max((card.chance for card in cards if card.time < stack.looks[0].time + SETTLING_S), default=0)
    under = Dealt(stack.looks[0].time, _lay_on_a_back(stack, others) * (1 - explained), stack.deck)
    return [*cards, *_strays(stack, chances, others), under]


def _is_its_decks_first(stack: StackEvents, others: Sequence[StackEvents]) -> bool:
    """A later one may be the same stack, moved."""
    return all(other.deck != stack.deck or other.looks[0].time > stack.looks[0].time for other in others)


def _lay_on_a_back(stack: StackEvents, others: Sequence[StackEvents]) -> float:
    """The chance for its first card. Faint signs of it are mostly false, and plain ones are never beyond doubt."""
    # Where another deck's card came first, the back must still peep from under the first of its own.
    own = next((look for look in stack.looks if stack.otherness(look) < 0.5), stack.looks[0])
    peeping = min(look.under[-1] if look.under else 0.0 for look in (stack.looks[0], own))
    return min(1.4 * peeping**4, 0.8) * _is_its_decks_first(stack, others)


def _strays(stack: StackEvents, chances: Sequence[float], others: Sequence[StackEvents]) -> list[Dealt]:
    """A card of another deck that was never moved to its own stack still counts for that deck."""
    cards = []
    for arrival, chance in zip(stack.arrivals, chances, strict=True):
        if not (look := arrival.look) or stack.otherness(look) < 0.5:
            continue
        deck = max(look.card.backs, key=look.card.backs.__getitem__)
        until = next((each.time for each in stack.looks if each.time > look.time and stack.otherness(each) < 0.5), None)
        lifted = any(look.time < each.time < (until or math.inf) and each.probability > 0.3 for each in stack.liftings)
        moved = any(
            arrival.time < time < (until or math.inf) + DEALING_S
            for other in others
            if other.deck == deck
            for time in other.times
        )
        if not lifted and not moved:
            cards.append(Dealt(arrival.time, (1 - chance) * arrival.landed * LEFT_ON_THE_WRONG_STACK, deck))
    return cards


def cards_unseen(stack: StackEvents, others: Sequence[StackEvents], gaps: Sequence[Gap]) -> float:
    """How many may have come before it was first seen, or in a gap besides the one that changed the top."""
    # The rate is a mean over the sorting, and cards come in runs.
    rate = 1.5 * len(stack.times) / max(stack.looks[-1].time - stack.looks[0].time, 5.0)
    expected = float(stack.looks[0].since == -math.inf)
    expected += _lay_on_a_back(stack, others) ** 2 * (1 if min(stack.times) == stack.looks[0].time else 0.1)
    first, rest = stack.looks[0].time, np.array([time for other in others for time in other.times])
    if _is_its_decks_first(stack, others):
        # A deck that is common later on is unlikely to have had no card for long.
        earlier, odds = int((rest < first).sum()), (len(stack.times) - 1) / ((rest > first).sum() + 3)
        expected += min(HIDDEN_AT_FIRST * (1 + odds) ** min(earlier / 2, 50), earlier * odds)
    for gap in gaps:
        look = next((each for each in stack.looks if each.time >= gap.time), None)
        if look and look.since < gap.time:
            expected += rate * (gap.time - gap.since) * max(look.changed, 0.1)
    return expected


def _columns(arrivals: Sequence[Arrival]) -> Array:
    return np.array([(each.time, each.landed, each.changed, each.strength) for each in arrivals]).reshape(-1, 4).T


def _most(values: Array, apart_s: Array, within_s: float) -> Array:
    return np.asarray((values * np.exp(-((apart_s / within_s) ** 2) / 2)).max(axis=1, initial=0))
