"""Gives the cards that came to a pile to the seats whose arms were there."""

from dataclasses import dataclass

import numpy as np

from blitzcam.vision.live.arms import Reaches

_PRESENT = 0.15
_PAUSE_SECONDS = 0.12
_LEAST_SECONDS = 0.04
_CLEAR_RATIO = 1.5


@dataclass(frozen=True)
class Visit:
    seat: int
    start: float
    end: float
    weight: float
    """The seconds for which the arm plainly ended at the pile."""


def visits(reaches: Reaches) -> list[Visit]:
    """In order of arrival."""
    found = []
    spans = np.gradient(reaches.times).clip(max=_PAUSE_SECONDS) if len(reaches.times) > 1 else reaches.times * 0
    for seat, strengths in enumerate(reaches.strengths.T):
        there = np.flatnonzero(strengths > _PRESENT)
        paused = (np.diff(reaches.times[there]) > _PAUSE_SECONDS) & (np.diff(there) > 1)
        for run in np.split(there, np.flatnonzero(paused) + 1):
            if (weight := float(strengths[run] @ spans[run])) > _LEAST_SECONDS:
                found.append(Visit(seat, float(reaches.times[run[0]]), float(reaches.times[run[-1]]), weight))
    return sorted(found, key=lambda visit: visit.start)


def bringers(seen: list[Visit], cards: int) -> list[int | None]:
    """The seat for each of that many cards, of which only the last was seen at rest."""
    ranked = sorted(seen, key=lambda visit: -visit.weight)
    chosen, others = ranked[:cards], ranked[cards:]
    if len(chosen) < cards:
        # Which card an arm brought is then a guess, except for the one on top.
        return [*[None] * (cards - 1), max(chosen, key=lambda visit: visit.end).seat if chosen else None]
    return [
        None if any(o.seat != visit.seat and o.weight * _CLEAR_RATIO > visit.weight for o in others) else visit.seat
        for visit in sorted(chosen, key=lambda visit: visit.start)
    ]
