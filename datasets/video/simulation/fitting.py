"""Fits the models of `vision.rounds` to examples, and the chances of the mistakes that they don't foresee."""

import json
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from blitzcam.datasets.video.simulation.examples import Choices, Truth, counts_in, examples_in
from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.logits import softmax
from blitzcam.vision.rounds.fitted import FILE, fitted
from blitzcam.vision.rounds.posterior import Slips, join_counts

HIDDEN_UNITS = 10
DIRECT_RIDGE = 0.05
HIDDEN_RIDGE = 2.0
"""The greater, so that what a plain regression can say is left to it. That carries over best to other cameras."""
SHARPENING = {"landing": 1.3}
"""Their chances are added up to a count. A card that is taken for its neighbour leaves that right, so counts are
likeliest with logits this much larger."""
STEPS = 800
LEARNING_RATE = 0.12
MOST_EASY_CHOICES = 4000
"""Of those that the present model is right and sure about. The rest of them are stood in for by these."""
SLIP_FACTORS = (2.0, 1.4)
"""The steps of the search: coarse, then fine."""
LEAST_GAIN = 0.15
"""In log likelihood. A chance that the rounds say less about stays as it is."""
INEXPLICABLE = 1e-3
"""The likelihood of a round that no slip explains, such as one whose seats were mistaken."""


def fit_models(truths: Iterable[Truth], models: Collection[str]) -> None:
    examples: dict[str, list[Choices]] = defaultdict(list)
    for truth in truths:
        for model, choices in examples_in(truth):
            examples[model].append(choices)
    for model in models:
        write(model, fit_model(examples[model], SHARPENING.get(model, 1.0)))


def fit_model(examples: Sequence[Choices], sharpening: float = 1.0) -> dict[str, list[float]]:
    """The rows of weights that make the right options likeliest."""
    most = max(each.options.shape[1] for each in examples)
    pads = [((0, 0), (0, most - each.options.shape[1])) for each in examples]
    x = np.concatenate([np.pad(each.options, (*pad, (0, 0))) for each, pad in zip(examples, pads, strict=True)])
    # An option of all zeros, even its bias, has the logit 0. Padding is no option at all.
    barred = np.concatenate(
        [
            np.pad(np.zeros(each.options.shape[:2]), pad, constant_values=-np.inf)
            for each, pad in zip(examples, pads, strict=True)
        ]
    )
    right = np.eye(most)[np.concatenate([each.right for each in examples])]
    counts = np.concatenate([np.full(len(each.right), each.weight) for each in examples])
    inputs, output = _descend(x, barred, right, counts, *_start(x.shape[-1]), STEPS // 8)
    # Most choices are easy, and a sample of those says as much as all.
    easy = (softmax(_forward(x, inputs, output)[0] + barred) * right).sum(axis=1) > 0.998
    share = min(1.0, MOST_EASY_CHOICES / (easy.sum() + 1))
    kept = ~easy | (np.random.default_rng(0).random(len(x)) < share)
    counts = counts / np.where(easy, share, 1)
    inputs, output = _descend(x[kept], barred[kept], right[kept], counts[kept], inputs, output, STEPS)
    inputs[:, 0] *= sharpening
    output *= sharpening
    rows = zip((*examples[0].names, "bias", "output"), (*inputs, output), strict=True)
    return {name: [round(weight, 2) for weight in row.tolist()] for name, row in rows}


def fit_slips(films: Iterable[Truth]) -> None:
    """The chances under which the true counts are likeliest. Simulated events hold no mistake that is unforeseen."""
    examples = [example for film in films for example in counts_in(film)]

    def loss(slips: Slips) -> float:
        return -sum(math.log(join_counts(seen, slips).chance_of(true) + INEXPLICABLE) for seen, true in examples)

    slips = dict(fitted()["slips"])
    least = loss(slips)
    for factor in SLIP_FACTORS:
        for name in slips:
            for step in (factor, 1 / factor):
                while (tried := loss(other := slips | {name: slips[name] * step})) < least - LEAST_GAIN:
                    slips, least = other, tried
    write("slips", {name: float(f"{chance:.2g}") for name, chance in slips.items()})


def write(model: str, rows: dict[str, Any]) -> None:
    """A line for each feature."""
    blocks = [
        f'  "{name}": {{\n' + ",\n".join(f'    "{key}": {json.dumps(row)}' for key, row in each.items()) + "\n  }"
        for name, each in (fitted() | {model: rows}).items()
    ]
    FILE.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8")
    fitted.cache_clear()


def _start(features: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    return rng.normal(0, 0.3, (features, 1 + HIDDEN_UNITS)), rng.normal(0, 0.3, HIDDEN_UNITS)


def _forward(x: Array, inputs: Array, output: Array) -> tuple[Array, Array]:
    units = x.reshape(-1, x.shape[-1]) @ inputs
    hidden = np.tanh(units[:, 1:])
    return (units[:, 0] + hidden @ output).reshape(x.shape[:-1]), hidden


def _descend(
    x: Array, barred: Array, right: Array, counts: Array, inputs: Array, output: Array, steps: int
) -> tuple[Array, Array]:
    """By Adam, on all the examples at once."""
    x, weights = x.astype(np.float32), np.append(inputs, output).astype(np.float32)
    ridge = np.append(
        np.tile([DIRECT_RIDGE] + [HIDDEN_RIDGE] * HIDDEN_UNITS, len(inputs)), [HIDDEN_RIDGE] * len(output)
    )
    mean, square = np.zeros((2, len(weights)))
    inputs, output = weights[: inputs.size].reshape(inputs.shape), weights[inputs.size :]
    for step in range(1, steps + 1):
        logits, hidden = _forward(x, inputs, output)
        errors = ((softmax(logits + barred) - right) * counts[:, None]).astype(np.float32).reshape(-1, 1)
        back = np.hstack([errors, errors * output * (1 - hidden**2)])
        gradient = np.append(x.reshape(len(back), -1).T @ back, errors.T @ hidden) + ridge * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.98 * square + 0.02 * gradient**2
        rate = LEARNING_RATE * min(1, 2 - 2 * step / (steps + 1))
        weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.98**step)) + 1e-8)
    return inputs, output
