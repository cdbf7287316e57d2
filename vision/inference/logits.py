"""Between logits and probabilities."""

import numpy as np

from blitzcam.vision.arrays import Array

CERTAIN_LOGIT = 9.0
"""Beyond this a model's own assumptions, such as that errors are independent, are less sure than its result."""


def sigmoid(logit: Array | float) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(np.multiply(logit, 0.5)))


def softmax(logits: Array) -> Array:
    """Along the last axis."""
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def logit_of(probability: Array | float, limit: float) -> Array:
    """Within `limit` of 0, so that 0 and 1 have one too."""
    bounded = np.clip(probability, sigmoid(-limit), sigmoid(limit))
    return np.asarray(np.log(bounded / (1 - bounded)))
