"""Logistic regression, and its form for a choice among several, by Newton's method."""

from collections.abc import Sequence

import numpy as np

from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.calibration import Features
from blitzcam.vision.inference.logits import softmax

_AGAINST = frozenset(
    {"sliver", "corner sigma", "misfit", "claimed", "crowded", "no numeral", "off colour", "ink", "absent"}
    | {"strange", "strange, if clear", "strange, if apart", "unknown, if alone", "doubted, if unknown"}
    | {"design", "design, squared", "design, if clear", "design of peers", "ink, if clear", "misfit, if odd"}
    | {"doubted, if no numeral", "doubted, if apart", "covered, if apart"}
    | {"left out among piles", "overlapped", "covered", "doubtful top", "swayed by the total"}
)
"""The features that can only speak against their model's claim."""
_EITHER_WAY = frozenset({"bias", "unknown", "unknown, if clear", "taught", "finer", "whole table"})
"""All the rest can only speak for it. A weight of the wrong sign would be a quirk of the renderer."""
_PRIOR_LOGITS = 2.0
"""What a feature is taken to decide over its range, where the trials hold no case of it."""
_PRIOR_SIGMA_LOGITS = 3.0
"""Wide enough for a few dozen cases to overrule that."""
_STEPS = 50
"""Newton's method needs about ten."""
_SETTLED = 1e-3
"""A step smaller than the weights are written to."""


def fit_binary(examples: Sequence[tuple[Features, Array | bool]]) -> dict[str, float]:
    """Each example's features and truths are of one shape."""
    choices = []
    for features, truths in examples:
        flat = np.ravel(truths)
        pairs = {name: np.outer(np.broadcast_to(value, flat.shape), (0, 1)) for name, value in features.items()}
        choices.append((pairs, flat.astype(int), 1.0))
    return fit_choice(choices)


def fit_choice(examples: Sequence[tuple[Features, Array, float]]) -> dict[str, float]:
    """Each example is (n, options) features, the n true options, and a weight. The number of options may differ."""
    examples = [example for example in examples if len(example[1])]
    names = list(examples[0][0])
    blocks = [np.stack([features[name] for name in names], axis=-1) for features, _, _ in examples]
    most = max(block.shape[1] for block in blocks)
    x = np.concatenate([np.pad(block, ((0, 0), (0, most - block.shape[1]), (0, 0))) for block in blocks])
    barred = np.concatenate([np.tile(np.arange(most) >= block.shape[1], (len(block), 1)) for block in blocks])
    chosen = np.concatenate([truths for _, truths, _ in examples])[:, None] == np.arange(most)
    weights = np.concatenate([np.full(len(truths), weight) for _, truths, weight in examples])
    signs = np.array([0 if name in _EITHER_WAY else -1 if name in _AGAINST else 1 for name in names])
    spans = np.ptp(x, axis=(0, 1))
    spans[spans == 0] = 1
    prior, precision = signs * _PRIOR_LOGITS / spans, (spans / _PRIOR_SIGMA_LOGITS) ** 2 * np.where(signs, 1, 0.1)
    w, free = np.zeros(len(names)), np.ones(len(names), bool)
    while True:
        w[free] = _newton(x[..., free], barred, chosen, weights, prior[free], precision[free])
        if not (w * signs < 0).any():
            return {name: round(weight, 3) for name, weight in zip(names, w.tolist(), strict=True)}
        worst = np.argmin(w * signs * spans)
        w[worst], free[worst] = 0, False


def _newton(x: Array, barred: Array, chosen: Array, weights: Array, prior: Array, precision: Array) -> Array:
    def predicted(w: Array) -> Array:
        return softmax(np.where(barred, -np.inf, x @ w))

    def loss(w: Array) -> float:
        return float(precision @ (w - prior) ** 2 / 2 - weights @ np.log(predicted(w)[chosen] + 1e-300))

    w = prior
    for _ in range(_STEPS):
        p = predicted(w)
        centred = x - p[:, None] @ x
        gradient = precision * (w - prior) - weights @ centred[chosen]
        scaled = (centred * np.sqrt(p * weights[:, None])[..., None]).reshape(-1, len(w))
        step, before = np.linalg.solve(scaled.T @ scaled + np.diag(precision), gradient), loss(w)
        while loss(w - step) > before and np.abs(step).max() > _SETTLED:
            step /= 2
        w = w - step
        if np.abs(step).max() <= _SETTLED:
            break
    return w
