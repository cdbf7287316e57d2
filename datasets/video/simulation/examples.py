"""Labels the choices that `vision.rounds` makes, from events whose truth is known: simulated ones and the tracker's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from blitzcam.datasets.evaluation.video.events import read_events, tracked
from blitzcam.datasets.video.faults import TIME_FAULTS
from blitzcam.datasets.video.labels import LiveLabels, read_labels
from blitzcam.datasets.video.simulation.evenings import evening, sorting
from blitzcam.datasets.video.simulation.grading import Frames, follow_events
from blitzcam.datasets.video.simulation.script import Script
from blitzcam.video.setup import Setup
from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.fitted import Features, as_matrix
from blitzcam.vision.rounds.landings import DEALING_S
from blitzcam.vision.rounds.phases import Observed
from blitzcam.vision.rounds.play import read_play
from blitzcam.vision.rounds.posterior import CountEvidence
from blitzcam.vision.rounds.reading import read_round
from blitzcam.vision.rounds.relocation import MOST_SCALING
from blitzcam.vision.rounds.stacks import DeckStack, Sorting

SAME_LANDING_S = 0.4
SAME_STACK_MM = 60.0
FIRST_LOOK_S = 5.0
"""The longest from a stack's first card to its being read."""
FILM_WEIGHT = 4.0
"""An example from the real tracker counts as this many simulated ones."""


@dataclass(frozen=True)
class Choices:
    names: tuple[str, ...]
    options: Array
    """(choices, options, features + 1)"""
    right: Array
    weight: float


@dataclass(frozen=True)
class Sorted:
    """A card of a stack's own deck came to rest on it, or the stack itself did."""

    time: float
    deck: str
    at: complex
    """In millimetres, though not from the tracker's origin."""
    is_card: bool = True


@dataclass(frozen=True)
class Truth:
    """Of the first round."""

    setup: Setup
    frames: Frames
    sorting: Sequence[Sorted] = ()
    backs: Mapping[str, int] = field(default_factory=dict)
    filmed: bool = False
    """Then the events have the tracker's own coordinates."""

    @property
    def weight(self) -> float:
        return FILM_WEIGHT if self.filmed else 1.0

    def alignment(self, seen: Sequence[complex], true: Sequence[complex]) -> Array | None:
        """The polynomial from the events' coordinates to the truth's, by pairs of which a few may be wrong."""
        if not self.filmed:
            return np.array([1, 0])
        pairs = np.array([seen, true])
        while len(set(pairs[0])) > 1:
            misses = np.abs(np.polyval(fit := np.polyfit(pairs[0], pairs[1], 1), pairs[0]) - pairs[1])
            if misses.max() < SAME_STACK_MM / 2:
                return fit if MOST_SCALING > abs(fit[0]) > 1 / MOST_SCALING else None
            pairs = np.delete(pairs, misses.argmax(), axis=1)
        return None


def simulated(script: Script, frames: Frames, *, filmed: bool = False) -> Truth:
    truth = script.rounds[0]
    decks: dict[int, str] = {}
    landings = [
        Sorted(move.end, card.deck, complex(*move.poses[-1].at), move.kind != "slide")
        for move in script.moves
        for card in move.cards[-1:]
        if move.kind in ("sort", "correct", "slide") and decks.setdefault(move.poses[0].pile, card.deck) == card.deck
    ]
    seats = {seat.name: seat.degrees for seat in script.seats}
    backs = {seat.deck: cards for seat, cards in zip(script.seats, truth.centre, strict=True)}
    return Truth(Setup("follow" if truth.plays else "count", seats=seats), frames, landings, backs, filmed)


def filmed(folder: Path) -> Iterator[Truth]:
    """Each film that was rendered into the folder is tracked once, and its events are kept beside it."""
    for path in sorted(folder.glob("*.json")):
        labels, seed = read_labels(path), int(path.stem.rpartition("-")[2])
        # Films with a gap are flagged, not counted through.
        if not isinstance(labels, LiveLabels) and not set(labels.conditions.faults) & set(TIME_FAULTS):
            script = sorting(seed, **labels.choices) if labels.kind == "count" else evening(seed, **labels.choices)
            yield simulated(script, read_events(tracked(path.with_suffix(".mp4")))[1], filmed=True)


def examples_in(truth: Truth) -> Iterator[tuple[str, Choices]]:
    """By model."""
    for seen in _observed(truth):
        yield from _of_the_sorting(truth, seen.sorting)


def counts_in(truth: Truth) -> Iterator[tuple[CountEvidence, list[int]]]:
    """Where a sorting can be checked against something: what was seen, and every player's true count."""
    for seen in _observed(truth):
        played = read_play(seen.centre, truth.setup.people, seen.view, seen.blitz_at, seen.backs)
        reading = read_round(seen.centre, played, seen.sorting, truth.setup.people, None, over=True)
        if reading.evidence.backs and reading.evidence.total is not None:
            yield reading.evidence, [truth.backs.get(line.deck or "", 0) for line in reading.lines]


def _observed(truth: Truth) -> Iterator[Observed]:
    for followed in follow_events(truth.setup, truth.frames):
        assert isinstance(followed.final.observed, Observed)
        yield followed.final.observed


def _yes_or_no(features: Features, yes: Sequence[bool] | Array, weight: float) -> Choices:
    matrix = as_matrix(features)
    return Choices(tuple(features), np.stack([0 * matrix, matrix], axis=1), np.array(yes, int), weight)


def _of_the_sorting(truth: Truth, sorting: Sorting) -> Iterator[tuple[str, Choices]]:
    pairs = [(complex(*stack.at), at) for stack in sorting.candidates if (at := _where(stack, truth)) is not None]
    to_truth = truth.alignment([seen for seen, _ in pairs], [true for _, true in pairs])
    if to_truth is None or not sorting.candidates:
        return
    there = [
        [
            each
            for each in truth.sorting
            if each.deck == stack.deck and stack.first - FIRST_LOOK_S < each.time < stack.gone_at
            if min(abs(np.polyval(to_truth, complex(*place.at)) - each.at) for place in stack.places) < SAME_STACK_MM
        ]
        for stack in sorting.candidates
    ]
    yield "stack", _yes_or_no(sorting.features, list(map(bool, there)), truth.weight)
    for stack, events in zip(sorting.candidates, there, strict=True):
        if events and stack.cards and stack.events.arrivals:
            if truth.filmed and sum(other.deck == stack.deck for other in sorting.likely) == 1:
                # The tracker's coordinates drift, and a stack may be slid or long hidden.
                events = [each for each in truth.sorting if each.deck == stack.deck]
            are_cards = _are_cards(stack, events)
            # Where a plain card isn't in the truth, it is the matching that has failed.
            if not truth.filmed or all(
                is_card or each.strength < 0.97 or stack.events.otherness(each.look)
                for each, is_card in zip(stack.events.arrivals, are_cards, strict=True)
            ):
                yield "landing", _yes_or_no(stack.arrivals, are_cards, truth.weight)


def _where(stack: DeckStack, truth: Truth) -> complex | None:
    """Where it truly lay, if it plainly is a stack."""
    own = [each for each in truth.sorting if each.deck == stack.deck]
    met = [each.at for time in stack.landings for each in own if abs(each.time - time) < SAME_LANDING_S / 2]
    lifted = sum(each.probability for each in stack.events.liftings)
    plain = len(met) > max(2, 0.7 * len(stack.landings), 4 * lifted)
    return complex(np.median(np.real(met[-3:])), np.median(np.imag(met[-3:]))) if plain else None


def _are_cards(stack: DeckStack, there: Sequence[Sorted]) -> list[bool]:
    arrivals, are_cards = stack.events.arrivals, [False] * len(stack.events.arrivals)
    pairs = sorted(
        (min(abs(arrival.time - true.time), SAME_LANDING_S) / 4 - arrival.strength, order, index)
        for order, true in enumerate(there)
        for index, arrival in enumerate(arrivals)
        if true.is_card
        if abs(arrival.time - true.time) < (SAME_LANDING_S if arrival.strength else DEALING_S)
        or (arrival.changed > 0.5 and arrival.look and arrival.look.since < true.time < arrival.look.time)
    )
    matched: dict[int, int] = {}
    for _, order, index in pairs:
        if order not in matched and not are_cards[index]:
            matched[order], are_cards[index] = index, True
    # One of those that came before the first look is the card that founded the stack.
    early = [order for order, true in enumerate(there) if true.time < stack.first + SAME_LANDING_S / 2]
    if early and all(order in matched for order in early):
        are_cards[min((matched[order] for order in early), key=lambda index: arrivals[index].strength)] = False
    return are_cards
