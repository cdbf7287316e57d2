"""Distributions over counts and over assignments. A count's distribution is an array that is indexed by the count."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from blitzcam.vision.arrays import Array

NEGLIGIBLE = 1e-5
"""As a share of the likeliest alternative."""
MOST_PARTIAL_ASSIGNMENTS = 300


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def logit(chance: float, least: float = 1e-3) -> float:
    chance = min(max(chance, least), 1 - least)
    return math.log(chance / (1 - chance))


def normalised(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def total_of(counts: Iterable[Array]) -> Array:
    total = np.ones(1)
    for count in counts:
        total = np.convolve(total, count)
    return total


def successes(chances: Iterable[float]) -> Array:
    """The number of independent events that happen."""
    return total_of(np.array([1 - chance, chance]) for chance in chances if chance > NEGLIGIBLE)


def resized(count: Array, length: int) -> Array:
    return np.concatenate([count[:length], np.zeros(max(0, length - len(count)))])


def blurred(count: Array, under: float, over: float) -> Array:
    """For a count that may be short by each further card with the chance `under`, or long with `over`."""
    steps = np.arange(1, 5)
    kernel = np.concatenate([(over**steps)[::-1], [1], under**steps])
    return normalised(np.convolve(count, kernel)[len(steps) :])


def likeliest(count: Array, most: int = 4) -> tuple[int, ...]:
    """The counts worth offering as answers."""
    order = np.argsort(-count, kind="stable")[:most].tolist()
    return tuple(value for value in order if count[value] > 0.002 * count[order[0]])


def assignment(weights: Array) -> Array:
    """(rows, columns) The marginals of giving each row a column of its own. The last column takes any number."""
    rows, spare = len(weights), weights.shape[1] - 1
    options = [
        [(column, weight) for column, weight in enumerate(row) if weight > NEGLIGIBLE * max(row) or column == spare]
        for row in weights.tolist()
    ]
    # Each layer maps the set of columns that are taken, as bits, to its weight.
    layers: list[dict[int, float]] = [{0: 1.0}]
    for choices in options:
        layer: dict[int, float] = defaultdict(float)
        for taken, so_far in layers[-1].items():
            for column, weight in choices:
                if not taken >> column & 1:
                    layer[taken | (column != spare) << column] += so_far * weight
        layers.append(dict(sorted(layer.items(), key=lambda pair: -pair[1])[:MOST_PARTIAL_ASSIGNMENTS]))
    marginals, rest = np.zeros(weights.shape), dict.fromkeys(layers[-1], 1.0)
    for row in reversed(range(rows)):
        earlier: dict[int, float] = defaultdict(float)
        for taken, so_far in layers[row].items():
            for column, weight in options[row]:
                if not taken >> column & 1:
                    onward = weight * rest.get(taken | (column != spare) << column, 0.0)
                    earlier[taken] += onward
                    marginals[row, column] += so_far * onward
        rest = earlier
    return normalised(marginals)
