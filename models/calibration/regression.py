"""Logistic regression, and its form for a choice among several, with a sign and a prior for each weight."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.calibration import Features

_AGAINST = frozenset(
    {"sliver", "corner sigma", "misfit", "claimed", "crowded", "no numeral", "off colour", "ink", "absent"}
    | {"strange", "strange, if clear", "strange, if apart", "unknown, if alone", "doubted, if unknown"}
    | {"design", "design, squared", "design, if clear", "design of peers", "ink, if clear", "misfit, if odd"}
    | {"doubted, if no numeral", "doubted, if apart", "covered, if apart", "design, beside the best"}
    | {"disputed", "edge, if disputed", "on a picture, if disputed"}
    | {"nearer than they", "overlapped", "covered", "doubtful top", "swayed by the total", "chance, if faint"}
    | {"squeeze", "small", "part of a card", "part of a silhouette", "two sides go on", "other colour beside"}
    | {
        "picture",
        "unconfirmed",
        "passed over",
        "other paper",
        "read twice",
        "another's numeral",
        "unexplained",
        "refiner's outline",
    }
)
"""The features that can only speak against their model's claim."""
_EITHER_WAY = frozenset({"bias", "unknown", "unknown, if clear", "taught", "finer"})
"""All the rest can only speak for it. A weight of the wrong sign would be a quirk of the renderer."""
_PRIOR_LOGITS = 2.0
"""What a feature is taken to decide over its range, where the trials hold no case of it."""
_PRIOR_SIGMA_LOGITS = 3.0
"""Wide enough for a few dozen cases to overrule that."""
_LEAST_SPAN = 0.2
"""A feature that hardly varies in the trials would otherwise get a huge weight."""


def fit_binary(examples: Sequence[tuple[Features, Array | bool]]) -> dict[str, float]:
    """Each example's features and truths are of one shape."""
    choices = []
    for features, truths in examples:
        flat = np.ravel(truths)
        pairs = {name: np.outer(np.broadcast_to(value, flat.shape), (0, 1)) for name, value in features.items()}
        choices.append((pairs, flat.astype(int), 1.0))
    return fit_choice(choices)


def fit_choice(examples: Sequence[tuple[Features, Array, float]], usual_loss: float = math.inf) -> dict[str, float]:
    """Each example is (n, options) features, the n true options, and a weight. The number of options may differ.

    Past `usual_loss`, an example's loss grows only as its logarithm. That makes the weights somewhat too steep.
    """
    examples = [example for example in examples if len(example[1])]
    names = list(examples[0][0])
    blocks = [np.stack([features[name] for name in names], axis=-1) for features, _, _ in examples]
    most = max(block.shape[1] for block in blocks)
    x = np.concatenate([np.pad(block, ((0, 0), (0, most - block.shape[1]), (0, 0))) for block in blocks])
    barred = np.concatenate([np.tile(np.arange(most) >= block.shape[1], (len(block), 1)) for block in blocks])
    chosen = np.concatenate([truths for _, truths, _ in examples])[:, None] == np.arange(most)
    weights = np.array([weight for _, _, weight in examples])
    example_of = np.repeat(np.arange(len(examples)), [len(truths) for _, truths, _ in examples])
    signs = np.array([0 if name in _EITHER_WAY else -1 if name in _AGAINST else 1 for name in names])
    spans = np.ptp(x, axis=(0, 1))
    spans = np.where(spans, spans.clip(min=_LEAST_SPAN), 1)
    prior, precision = signs * _PRIOR_LOGITS / spans, (spans / _PRIOR_SIGMA_LOGITS) ** 2 * np.where(signs, 1, 0.1)

    def loss(scaled: Array) -> tuple[float, Array]:
        w = scaled / spans
        logs = log_softmax(np.where(barred, -np.inf, x @ w), axis=1)
        losses = np.bincount(example_of, -logs[chosen])
        slopes = 1 / (1 + losses / usual_loss)
        tempered = usual_loss * np.log1p(losses / usual_loss) if math.isfinite(usual_loss) else losses
        errors = (np.exp(logs) - chosen) * (weights * slopes)[example_of, None]
        gradient = precision * (w - prior) + np.tensordot(errors, x, 2)
        return precision @ (w - prior) ** 2 / 2 + weights @ tempered, gradient / spans

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    best = minimize(loss, prior * spans, jac=True, bounds=bounds).x / spans
    return {name: round(weight, 3) for name, weight in zip(names, best.tolist(), strict=True)}
