"""Finds the sequences of moves that explain a sorting. Each sorter's hand makes one move at a time, at its own pace.

So a report that comes between two moves is mostly false, and a pause of just one move's length mostly hides a card.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.rounds.probability import NEGLIGIBLE, normalised

QUICKEST_S = 0.4
"""From one hand's card to its next. Cards that land closer together are from several sorters."""
HASTY = (0.02, 0.15)
"""The share of one sorter's cards that seem quicker even so, at the least and the most."""
MOST_HANDS = 3
"""With more, the cards come as if at random."""
IDLE_S = 3.0
"""A hand that has waited this long may begin again at any time."""
RESUMING = 0.33
"""The chance that it does so in each second."""
BEAM = 40

_STEP_S = 0.02
_USUAL_MIX = np.array([8.0, 1.0, 0.5])
"""Before a sorting's own are seen: as many moves that come in time, after a pause, and at random."""
_LEAST_SPREAD = 0.15


class HandMove(NamedTuple):
    """One thing that may have happened at a moment."""

    weight: float
    """The likelihood of the moment's own reports, against their being false, times the seconds that it stands for."""
    deck: str | None
    cards: tuple[float, ...]
    """The distribution of the cards that the deck gains by it."""
    explains: int = 0
    """Signs, as bits."""
    takes_time: bool = True
    """It isn't done in passing."""
    busy_until: float = -math.inf
    """The hand's next move is timed from then."""


class Occasion(NamedTuple):
    time: float
    moves: tuple[HandMove, ...]
    """At most one of them happened."""


@dataclass(frozen=True)
class Dealing:
    chances: tuple[float, ...]
    """By moment: that a card came."""
    counts: dict[str | None, Array]
    hands: int


_State = tuple[tuple[float, ...], int]
"""When each hand last moved, and the signs that are explained and might be again."""


@lru_cache(maxsize=4)
def find_dealing(moments: tuple[Occasion, ...], signs: tuple[float, ...], plain: tuple[float, ...]) -> Dealing:
    """A sign is so many times likelier if any move explains it. `plain` are the times of the moves beyond doubt."""
    times = np.array(plain)
    searches = {n: _search(moments, signs, n, _pace(times, n)) for n in {_fewest_hands(times, each) for each in HASTY}}
    hands = max(sorted(searches), key=lambda n: searches[n][0])
    layers = searches[hands][1]
    decks = Counter(deck for moment in moments for deck in dict.fromkeys(move.deck for move in moment.moves))
    # For each state and deck: the weight of the paths that lead there, by the count that they give.
    counts = np.zeros((1, len(decks), max(decks.values()) + 2))
    counts[..., 0] = 1
    forward = []
    for moment, steps in zip(moments, layers, strict=True):
        forward.append(counts[:, 0].sum(axis=1))
        *moved, following = (steps @ counts.reshape(len(counts), -1)).reshape(len(steps), -1, *counts.shape[1:])
        for move, reached in zip(moment.moves, moved, strict=True):
            own = reached[:, [*decks].index(move.deck)]
            before = own.copy()
            own *= move.cards[0]
            for cards, chance in enumerate(move.cards[1:], 1):
                own[:, cards:] += chance * before[:, :-cards]
            following += reached
        counts = following
    chances, backward = [], np.ones(len(counts))
    for moment, steps, before in zip(moments[::-1], layers[::-1], forward[::-1], strict=True):
        by_move = backward @ steps
        shares = normalised(by_move @ before).tolist()
        chances.append(sum(share * (1 - move.cards[0]) for move, share in zip(moment.moves, shares, strict=False)))
        backward = by_move.sum(axis=0)
    return Dealing(tuple(chances[::-1]), dict(zip(decks, normalised(counts.sum(axis=0)), strict=True)), hands)


def _fewest_hands(times: Array, hasty: float) -> int:
    """0 for more than `MOST_HANDS`."""
    quick = {hands: (times[hands:] - times[:-hands] < QUICKEST_S).sum() for hands in range(1, MOST_HANDS + 1)}
    return next((hands for hands, cards in quick.items() if cards <= hasty * (len(times) + 10) / hands), 0)


def _pace(times: Array, hands: int) -> Array:
    """The density of the time from each hand's move to its next, in steps of `_STEP_S`."""
    steps = (np.arange(round(IDLE_S / _STEP_S) + 1) + 0.5) * _STEP_S
    if not hands:
        return np.full(len(steps), 1 / np.diff(times).clip(_STEP_S, IDLE_S).mean())
    waits = times[hands:] - times[:-hands]
    logs = np.log(np.append(waits, 1.0).clip(_STEP_S))
    usual = float(np.median(logs))
    spread = max(1.5 * float(np.median(np.abs(logs - usual))), _LEAST_SPREAD) * (1 + 3 / len(logs))
    in_time = np.exp(-(((np.log(steps) - usual) / spread) ** 2) / 2) / (steps * spread * math.sqrt(math.tau))
    paused = np.convolve(in_time, np.exp(-steps))[: len(steps)] * _STEP_S
    kinds = np.array([in_time, paused, np.exp(-steps) * np.minimum(steps / QUICKEST_S, 1) ** 2])
    seen, mix = kinds[:, (waits[waits < IDLE_S] / _STEP_S).astype(int)].T, normalised(_USUAL_MIX)
    for _ in range(5):
        mix = normalised(_USUAL_MIX + normalised(seen * mix).sum(axis=0))
    return np.asarray(mix @ kinds)


def _step(seconds: float) -> int:
    return max(int(seconds / _STEP_S), 0)


def _search(moments: Sequence[Occasion], signs: Sequence[float], hands: int, waits: Array) -> tuple[float, list[Array]]:
    """The log likelihood, and each moment's weights, as (its moves and then none, states after, states before)."""
    idling = max(1 - float(waits.sum()) * _STEP_S, 0.01)
    density, lasting = waits.tolist(), (waits[::-1].cumsum()[::-1] * _STEP_S + idling).tolist()
    still_open = [0] * (len(moments) + 1)
    for index in reversed(range(len(moments))):
        still_open[index] = still_open[index + 1]
        for move in moments[index].moves:
            still_open[index] |= move.explains
    for_it = sum(1 << bit for bit, ratio in enumerate(signs) if ratio > 1)

    @cache
    def ratio_of(bits: int) -> float:
        return signs[bits.bit_length() - 1] * ratio_of(bits ^ 1 << bits.bit_length() - 1) if bits else 1.0

    states: dict[_State, float] = {((-math.inf,) * hands, 0): 1.0}
    layers, logs = [], 0.0
    for index, (now, moves) in enumerate(moments):
        kept, closing = still_open[index + 1], still_open[index] & ~still_open[index + 1] & for_it
        steps, weights = list[tuple[int, _State, int, float]](), defaultdict[_State, float](float)
        for source, ((lasts, explained), so_far) in enumerate(states.items()):
            times, rested = lasts, 1.0
            if hands and any(-math.inf < last < now - IDLE_S for last in lasts):
                times = tuple(last if last >= now - IDLE_S else -math.inf for last in lasts)
                rested = idling ** (times.count(-math.inf) - lasts.count(-math.inf))
            options = [(-1, times, explained, rested)]
            options += [
                (n, times, explained | m.explains, rested * m.weight) for n, m in enumerate(moves) if not m.takes_time
            ]
            for hand in range(hands or 1):
                rate = density[_step(now - times[hand])] if hands and times[hand] > -math.inf else None
                rate = (RESUMING if hands else density[0]) if rate is None else rate
                others = (*times[:hand], *times[hand + 1 :])
                for number, move in (pair for pair in enumerate(moves) if pair[1].takes_time):
                    weight = rested * rate * move.weight * ratio_of(move.explains & ~explained & ~for_it)
                    after = tuple(sorted((*others, max(now, move.busy_until))))[:hands]
                    options.append((number, after, explained | move.explains, weight))
            for number, after, bits, weight in options:
                # A sign is paid for when nothing can explain it any more, so that the states stay comparable.
                step, state = weight / ratio_of(closing & ~bits), (after, bits & kept)
                weights[state] += so_far * step
                steps.append((number, state, source, step))
        scores = {
            state: weight * math.prod(lasting[_step(now - last)] for last in state[0] if last > -math.inf)
            for state, weight in weights.items()
        }
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:BEAM]
        targets = {state: at for at, state in enumerate(best) if scores[state] > NEGLIGIBLE * scores[best[0]]}
        layers.append(layer := np.zeros((len(moves) + 1, len(targets), len(states))))
        for number, state, source, step in steps:
            if state in targets:
                layer[number, targets[state], source] += step / weights[best[0]]
        states = {state: weights[state] / weights[best[0]] for state in targets}
        logs += math.log(weights[best[0]])
    return logs + math.log(sum(states.values())), layers
