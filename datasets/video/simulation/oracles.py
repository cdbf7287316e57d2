"""Replaces one kind of a simulated tracker's events with the truth, and leaves the others as they were.

What arms hide stays hidden: an oracle corrects the looks that were taken, and adds none.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from blitzcam.datasets.video.simulation.readings import HEADINGS
from blitzcam.datasets.video.simulation.script import Lying, Script
from blitzcam.game.cards import COLOURS, DECK_SIZE, TOP_NUMBER
from blitzcam.vision.tracking.events import (
    Belief,
    CameraLost,
    Emptied,
    Event,
    Gap,
    Landed,
    Lifted,
    PlaneFitted,
    Reached,
    Showed,
)

CERTAIN = 0.999
"""The tracker reports nothing surer."""
REPORTED_AFTER_S = 0.2

Report = tuple[float, Event]
"""When an event is reported, and the event. They come in order of time."""
Piles = Mapping[int, Sequence[Lying]]
"""By place: the states of the pile that truly lies there. A card in passing or a pattern on a shirt has none."""


def true_faces(reports: Sequence[Report], piles: Piles, _: Script) -> Iterator[Report]:
    """Each look at a pile gives its top card's face or deck."""
    for time, event in reports:
        if isinstance(event, Showed) and event.place in piles:
            card, pose = _lying(piles, event).cards[-1]
            index = COLOURS.index(card.colour) * TOP_NUMBER + card.number - 1
            faces = tuple(float(pose.face_up and each == index) for each in range(DECK_SIZE))
            yield time, replace(event, card=Belief(faces, {} if pose.face_up else {card.deck: 1.0}))
        else:
            yield time, event


def true_places(reports: Sequence[Report], piles: Piles, _: Script) -> Iterator[Report]:
    """No place is lost or invented, and each look tells where the top card lies and whether it has changed."""
    looks: dict[int, Showed] = {}
    """The latest, by the pile's number, while it lies there."""
    for time, event in reports:
        if isinstance(event, Gap | PlaneFitted | CameraLost):
            yield time, event
        elif event.place in piles:
            pile = piles[event.place][0].cards[0][1].pile
            last = looks.get(pile)
            if isinstance(event, Showed):
                top = _lying(piles, event).cards[-1]
                changed = 1 - CERTAIN if last and _lying(piles, last).cards[-1] == top else 1.0
                place = last.place if last else event.place
                looks[pile] = replace(event, place=place, at=top[1].at, changed=changed)
                yield time, looks[pile]
            elif last and isinstance(event, Emptied):
                if any(not state.cards for state in piles[event.place] if last.time < state.since <= event.time):
                    yield time, replace(event, place=looks.pop(pile).place)
            elif last:
                yield time, replace(event, place=last.place)


def true_landings(reports: Sequence[Report], piles: Piles, _: Script) -> Iterator[Report]:
    """One for each move onto or off a face-down stack, so cards that stick together still land as one."""
    yield from (report for report in reports if not isinstance(report[1], Landed | Lifted))
    firsts = {event.place: event for _, event in reports[::-1] if isinstance(event, Showed) and event.place in piles}
    ends = {event.place: event.time for _, event in reports if isinstance(event, Emptied)}
    for place, first in firsts.items():
        earlier = (end for each, end in ends.items() if piles.get(each) is piles[place] and end <= first.time)
        since, until = max(earlier, default=-math.inf), ends.get(place, math.inf)
        for before, after in pairwise(piles[place]):
            grown = len(after.cards) - len(before.cards)
            stacked = before.cards and after.cards and not after.cards[-1][1].face_up
            if since < after.since < until and grown and stacked:
                event = (Landed if grown > 0 else Lifted)(after.since, place, CERTAIN)
                yield max(event.time + REPORTED_AFTER_S, first.time), event


def true_arms(reports: Sequence[Report], piles: Piles, script: Script) -> Iterator[Report]:
    """The first look at each card that was played comes with the direction of its player."""
    answered = set[Lying]()
    for time, event in reports:
        if not isinstance(event, Reached):
            yield time, event
        if not isinstance(event, Showed) or event.place not in piles or (state := _lying(piles, event)) in answered:
            continue
        answered.add(state)
        card, pose = state.cards[-1]
        if state.move and state.move.kind in ("play", "misplay") and card in state.move.cards:
            x, y = script.seats[state.move.seat].at
            step = round(math.atan2(pose.at[0] - x, y - pose.at[1]) / math.tau * HEADINGS) % HEADINGS
            headings = tuple(float(each == step) for each in range(HEADINGS))
            yield time, Reached(event.time, event.place, state.since, headings)


ORACLES: dict[str, Callable[[Sequence[Report], Piles, Script], Iterator[Report]]] = {
    "faces": true_faces,
    "places": true_places,
    "landings": true_landings,
    "arms": true_arms,
}


def _lying(piles: Piles, look: Showed) -> Lying:
    """A look may be reported just after its card has gone."""
    states = piles[look.place]
    before = states[: max(bisect_left(states, look.time, key=lambda state: state.since), 1)]
    return next(state for state in reversed(before) if state.cards)
