"""A beam search with recombination: stories that reach the same state go on as one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

WIDTH = 128
"""Before anything has moved, the seven piles of a two-player row can be told apart in some 60 ways."""
NEGLIGIBLE = 3e-5
"""As a share of the likeliest state."""
REMEMBERED_STEPS = 2048
"""A round is read afresh many times, and only its last few steps are new. A row takes some 150 in all."""

State = TypeVar("State", bound=Hashable)


class Step(Hashable, Protocol[State]):
    """An observation."""

    def after(self, state: State, /) -> Iterable[tuple[State, float, bool]]:
        """Each state that can follow, with its likelihood, and whether that way is one to be counted."""


@dataclass(frozen=True, eq=False)
class _Beam(Generic[State]):
    weights: dict[State, float]
    arcs: Sequence[tuple[int, int, float, bool]] = ()
    """From a state of the beam before to one of this, with its share of the latter's weight."""


def search(
    start: State, steps: Iterable[Step[State]], at_the_end: Callable[[State], float]
) -> tuple[dict[State, float], list[float]]:
    """The chance of each final state, and by step the chance that a counted way was taken."""
    beams = [_first(start)]
    for step in steps:
        beams.append(_next(beams[-1], step))
    weights = {state: weight * at_the_end(state) for state, weight in beams[-1].weights.items()}
    total = sum(weights.values())
    ends = {state: weight / total for state, weight in weights.items()}
    chances, counted = list(ends.values()), []
    for before, beam in zip(beams[-2::-1], beams[::-1], strict=False):
        earlier = [0.0] * len(before.weights)
        counted.append(0.0)
        for source, target, share, counts in beam.arcs:
            earlier[source] += share * chances[target]
            counted[-1] += counts and share * chances[target]
        chances = earlier
    return ends, counted[::-1]


@lru_cache(maxsize=1)
def _first(start: State) -> _Beam[State]:
    return _Beam({start: 1.0})


@lru_cache(maxsize=REMEMBERED_STEPS)
def _next(beam: _Beam[State], step: Step[State]) -> _Beam[State]:
    ways = [
        (source, after, weight * likelihood, counts)
        for source, (state, weight) in enumerate(beam.weights.items())
        for after, likelihood, counts in step.after(state)
    ]
    best = max(way[2] for way in ways)
    merged: dict[State, list[tuple[int, float, bool]]] = defaultdict(list)
    for source, after, weight, counts in ways:
        if weight > NEGLIGIBLE * best:
            merged[after].append((source, weight / best, counts))
    totals = ((state, arcs, sum(arc[1] for arc in arcs)) for state, arcs in merged.items())
    kept = sorted(totals, key=lambda each: -each[2])[:WIDTH]
    return _Beam(
        {state: total for state, _, total in kept},
        [(source, i, w / total, counts) for i, (_, arcs, total) in enumerate(kept) for source, w, counts in arcs],
    )
