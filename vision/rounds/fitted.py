"""The small fitted models, which `python -m blitzcam.datasets.video.simulation fit` writes to `models/rounds.json`.

Each is a logistic regression with one hidden layer beside it. A feature has a row of weights: the first goes straight
to the logit, and the others to the hidden units.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from blitzcam import models
from blitzcam.vision.arrays import Array
from blitzcam.vision.inference.logits import sigmoid

FILE = Path(models.__file__).with_name("rounds.json")
"""It belongs to this code's features rather than to the nets, so `BLITZCAM_MODELS` doesn't replace it."""

Features = Mapping[str, Array | float]
"""By name, of shapes that broadcast."""


@cache
def fitted() -> dict[str, Any]:
    return dict(json.loads(FILE.read_text(encoding="utf-8")))


def as_matrix(features: Features) -> Array:
    """(..., features + 1) The last column is the bias."""
    matrix = np.ones((*np.broadcast_shapes(*set(map(np.shape, features.values()))), len(features) + 1))
    for index, values in enumerate(features.values()):
        matrix[..., index] = values
    return matrix


def logits_of(model: str, features: Features) -> Array:
    rows = fitted()[model]
    units = as_matrix(features) @ np.array([rows[name] for name in (*features, "bias")])
    return np.asarray(units[..., 0] + np.tanh(units[..., 1:]) @ rows["output"])


def chances_of(model: str, features: Features) -> Array:
    return sigmoid(logits_of(model, features))
